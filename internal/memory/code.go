package memory

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/pack"
)

// Code writes or reads slots, without their text. visits is the number of the last visit.
func Code(c *pack.Codec, slots *[]Slot, visits int32) {
	k := coder{c, visits}
	previous := &Slot{}
	pack.Slice(c, slots, func(s *Slot) {
		k.slot(s, previous)
		previous = s
	})
}

type coder struct {
	*pack.Codec
	visits int32
}

func (c coder) isFirstVersion() bool { return c.Version() == pack.FirstVersion }

// visit codes a visit's number as its age, which stays small however old the page.
func (c coder) visit(at *int32) {
	age := c.visits - *at
	pack.Int(c.Codec, &age)
	if c.Reading() {
		*at = c.visits - age
	}
}

// slot codes a slot. What it shares with the previous one is not stored again.
func (c coder) slot(s, previous *Slot) {
	placed, hasPast, named := s.Place != previous.Place, s.Past != nil, s.ID != 0
	ordered, isItem := s.Order != previous.Order, s.Item != Item{}
	inOtherRecord, hasField := s.Record != previous.Record, s.Field != 0
	parts := partsOf(&s.Now)
	c.Flags(&placed, &parts.present, &parts.read, &parts.valued, &parts.linked, &hasPast, &named, &ordered, &isItem, &inOtherRecord, &hasField)
	if c.Reading() {
		s.Place, s.Record = previous.Place, previous.Record
	}
	if placed {
		pack.Int(c.Codec, &s.Section)
		pack.Int(c.Codec, &s.Role)
	}
	c.block(&s.Now, parts)
	if named {
		pack.Hash(c.Codec, &s.ID, 4)
	}
	c.order(&s.Order, previous.Order, ordered)
	if isItem {
		c.item(&s.Item)
	}
	if inOtherRecord {
		pack.Int(c.Codec, &s.Record)
	}
	if hasField {
		pack.Hash(c.Codec, &s.Field, fieldBytes)
	}
	if c.Version() > pack.SecondVersion {
		pack.Int(c.Codec, &s.Distance)
		c.Require(s.Distance <= grade.Farthest)
	}
	if h := pack.Optional(c.Codec, &s.Past, hasPast); h != nil {
		c.history(h, &s.Now)
	}
	c.Require(parts.present || hasPast)
}

func (c coder) item(item *Item) {
	pack.Hash(c.Codec, &item.Identities[0], 4)
	pack.Hash(c.Codec, &item.Identities[1], 4)
	if !c.isFirstVersion() {
		pack.Int(c.Codec, &item.Published)
	}
}

func (c coder) order(o *Order, previous Order, stored bool) {
	switch {
	case stored && c.isFirstVersion():
		c.firstOrder(o)
	case stored:
		o.Code(c.Codec, c.visits)
		c.Flags(&o.Told, &o.Pending, &o.Unmuted, &o.differed)
		pack.Hash(c.Codec, &o.Key, 4)
	case c.Reading() && !c.isFirstVersion():
		*o = previous
	}
}

func (c coder) history(h *History, now *Block) {
	if c.isFirstVersion() {
		c.firstHistory(h, now)
		return
	}
	settled, tokenized := h.accepted.Hash == now.Hash, h.tokens != nil || h.acceptedTokens != nil
	told, numbered, priced := h.told.any(), h.numerals != nil, h.currencies != nil
	hasGone := h.gone.Present()
	c.Flags(&settled, &tokenized, &h.words.framed, &h.variants.returned, &numbered, &told, &priced, &h.unmuted, &hasGone)
	c.accepted(h, now, settled)
	c.block(&h.gone, blockParts{present: hasGone})
	c.visit(&h.changedAt)
	c.variants(&h.variants)
	h.shuffle.Code(c.Codec, c.visits)
	h.words.Code(c.Codec, c.visits)
	if h.words.framed {
		c.frame(&h.words.frame)
	}
	if tokenized {
		c.tokens(h, settled)
	}
	if numbered {
		pack.Slice(c.Codec, (*[]numeral)(&h.numerals), c.numeralHistory)
		c.Require(len(h.numerals) <= form.MaxNumerals)
	}
	if priced {
		pack.Slice(c.Codec, &h.currencies, c.anyBlock)
	}
	if told {
		c.feedback(&h.told)
	}
}

func (c coder) accepted(h *History, now *Block, settled bool) {
	if !settled {
		c.anyBlock(&h.accepted)
	} else if c.Reading() {
		h.accepted = *now
	}
}

func (c coder) variants(r *variants) {
	r.Code(c.Codec, c.visits)
	pack.Int(c.Codec, &r.differedAt)
	pack.Slice(c.Codec, &r.known, func(s *state) {
		pack.Hash(c.Codec, &s.key, 8)
		c.visit(&s.seenAt)
		c.Flags(&s.unreported)
	})
}

func (c coder) numeralHistory(n *numeral) {
	n.Code(c.Codec, c.visits)
	c.Flags(&n.id)
	pack.Int(c.Codec, &n.steps)
	if n.steps > 0 {
		pack.Int(c.Codec, &n.steppedAt)
	}
}

func (c coder) feedback(f *feedback) {
	pack.Int(c.Codec, &f.numerals)
	c.Flags(&f.prices, &f.presence, &f.words)
	c.frame(&f.frame)
	pack.Int(c.Codec, &f.key)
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
