package memory

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/pack"
)

// StoredSize estimates the bytes that Code writes.
func (k *Knowledge) StoredSize() int {
	const perSlot = 20
	return perSlot * len(k.Slots)
}

// Code writes or reads all but the text.
func (k *Knowledge) Code(codec *pack.Codec) {
	pack.Int(codec, &k.Visits)
	c := coder{codec, k.Visits}
	pack.Hash(codec, &k.Rules, 8)
	c.Array(k.Stable[:])
	isTable := k.Dialect != nil
	c.Flags(&k.Feed, &isTable)
	if dialect := pack.Optional(codec, &k.Dialect, isTable); dialect != nil {
		dialect.Code(codec)
	}
	k.Dropped.Code(codec)
	if c.Version() < pack.Version {
		k.readEarlierFormat(c)
	} else {
		c.slots(&k.Slots)
		c.page(k)
		k.Evidence.Code(codec, k.Visits)
	}
	for i := range k.Slots {
		c.Require(0 <= k.Slots[i].Record && int(k.Slots[i].Record) <= len(k.Records))
	}
}

type coder struct {
	*pack.Codec
	visits int32
}

func (c coder) isFirstVersion() bool { return c.Version() == pack.FirstVersion }

func (c coder) page(k *Knowledge) {
	k.Sections.Code(c.Codec)
	pack.Int(c.Codec, &k.Reading)
	c.String(&k.Language)
	codeRecords(c.Codec, &k.Records)
}

// visit codes a visit's number as its age, which stays small however old the page.
func (c coder) visit(at *int32) {
	age := c.visits - *at
	pack.Int(c.Codec, &age)
	if c.Reading() {
		*at = c.visits - age
	}
}

func (c coder) slots(slots *[]Slot) {
	previous := &Slot{}
	pack.Slice(c.Codec, slots, func(s *Slot) {
		c.slot(s, previous)
		previous = s
	})
}

// slot codes a slot. What it shares with the previous one is not stored again.
func (c coder) slot(s, previous *Slot) {
	placed, hasPast, named := s.Place != previous.Place, s.Past != nil, s.ID != 0
	inOtherRun, isItem := s.Run != previous.Run, s.Item != Item{}
	inOtherRecord, hasField := s.Record != previous.Record, s.Field != 0
	parts := partsOf(&s.Now)
	c.Flags(&placed, &parts.present, &parts.read, &parts.valued, &parts.linked, &inOtherRecord, &hasField,
		&hasPast, &named, &inOtherRun, &isItem, &s.MoveIsHeld)
	if c.Reading() {
		s.Place, s.Record, s.Run = previous.Place, previous.Record, previous.Run
	}
	c.start(s, placed, parts, named)
	if inOtherRun {
		pack.Hash(c.Codec, &s.Run, 4)
	}
	c.membership(s, isItem, inOtherRecord, hasField)
	pack.Int(c.Codec, &s.Distance)
	if h := pack.Optional(c.Codec, &s.Past, hasPast); h != nil {
		c.history(h, &s.Now)
	}
	c.Require((parts.present || hasPast) && s.Distance <= grade.Farthest)
}

// start codes a slot's place, block and ID.
func (c coder) start(s *Slot, placed bool, parts blockParts, named bool) {
	if placed {
		pack.Int(c.Codec, &s.Section)
		pack.Int(c.Codec, &s.Role)
	}
	c.block(&s.Now, parts)
	if named {
		pack.Hash(c.Codec, &s.ID, 4)
	}
}

// membership codes what a slot is in its feed, or in its record.
func (c coder) membership(s *Slot, isItem, inOtherRecord, hasField bool) {
	if isItem {
		pack.Hash(c.Codec, &s.Item.Identities[0], 4)
		pack.Hash(c.Codec, &s.Item.Identities[1], 4)
	}
	if isItem && !c.isFirstVersion() {
		pack.Int(c.Codec, &s.Item.Published)
	}
	if inOtherRecord {
		pack.Int(c.Codec, &s.Record)
	}
	if hasField {
		pack.Hash(c.Codec, &s.Field, fieldBytes)
	}
}

func (c coder) history(h *History, now *Block) {
	settled, tokenized := h.accepted.Hash == now.Hash, h.tokens != nil || h.acceptedTokens != nil
	told, priced, hasGone, pooled := h.told.any(), h.currencies != nil, h.gone.Present(), h.pool != 0
	c.Flags(&settled, &tokenized, &h.framed, &h.returned, &pooled, &told, &priced, &h.unmuted, &hasGone)
	c.accepted(h, now, settled)
	c.block(&h.gone, blockParts{present: hasGone})
	c.visit(&h.changedAt)
	c.states(&h.known)
	pack.Int(c.Codec, &h.ids)
	if pooled {
		pack.Hash(c.Codec, &h.pool, 4)
	}
	if h.framed {
		c.frame(&h.frame)
	}
	if tokenized {
		c.tokens(h, settled)
	}
	c.rarities(h, priced, told)
}

func (c coder) accepted(h *History, now *Block, settled bool) {
	if !settled {
		c.anyBlock(&h.accepted)
	} else if c.Reading() {
		h.accepted = *now
	}
}

func (c coder) states(known *[]state) {
	pack.Slice(c.Codec, known, func(s *state) {
		pack.Hash(c.Codec, &s.key, 8)
		c.visit(&s.seenAt)
		c.Flags(&s.unreported)
	})
}

// rarities codes a history's currencies and feedback.
func (c coder) rarities(h *History, priced, told bool) {
	if priced {
		pack.Slice(c.Codec, &h.currencies, c.anyBlock)
	}
	if f := &h.told; told {
		pack.Int(c.Codec, &f.numerals)
		c.Flags(&f.prices, &f.presence, &f.words)
		c.frame(&f.frame)
		pack.Int(c.Codec, &f.key)
	}
}

func (c coder) frame(f *frame) {
	const most = 1 << 30 // so that their sum cannot overflow
	pack.Int(c.Codec, &f.head)
	pack.Int(c.Codec, &f.tail)
	c.Require(uint(f.head) < most && uint(f.tail) < most)
}

func (c coder) tokens(h *History, settled bool) {
	token := func(t *uint32) { pack.Hash(c.Codec, t, 4) }
	pack.Slice(c.Codec, (*[]uint32)(&h.tokens), token)
	if !settled {
		pack.Slice(c.Codec, (*[]uint32)(&h.acceptedTokens), token)
	} else if c.Reading() {
		h.acceptedTokens = h.tokens
	}
}

// Code writes or reads the table. visits is the number of the last visit.
func (t *Table) Code(codec *pack.Codec, visits int32) {
	c := coder{codec, visits}
	topics := slices.SortedFunc(maps.Keys(*t), compareTopics)
	if c.Reading() {
		*t = Table{}
	}
	pack.Slice(codec, &topics, func(topic *Topic) {
		c.topic(topic)
		e := (*t)[*topic]
		c.score(&e)
		pack.Int(codec, &e.wish)
		pack.Int(codec, &e.differedAt)
		pack.Int(codec, &e.pacedAt)
		if c.Reading() {
			(*t)[*topic] = e
		}
	})
}

func (c coder) topic(t *Topic) {
	pack.Int(c.Codec, &t.Scope)
	pack.Int(c.Codec, &t.Behaviour)
	pack.Hash(c.Codec, &t.Place, 4)
	pack.Int(c.Codec, &t.Part)
	c.Require(t.Scope < scopes && t.Behaviour < behaviours && t.scale() != nil)
}

// score codes a score and its visit.
func (c coder) score(e *Evidence) {
	var age int32 // zero for none
	if e.at != 0 {
		age = c.visits - e.at + 1
	}
	pack.Int(c.Codec, &age)
	if age == 0 {
		return
	}
	const lowest = -8
	aboveLowest := e.score - lowest
	pack.Int(c.Codec, &aboveLowest)
	if c.Reading() {
		e.at, e.score = c.visits-age+1, aboveLowest+lowest
	}
}
