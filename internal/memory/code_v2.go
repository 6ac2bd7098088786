package memory

import (
	"cmp"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/pack"
)

// Formats 1 and 2 kept evidence with each slot and list. This file reads it into the table.

// An oldReader reads knowledge of format 1 or 2.
type oldReader struct {
	coder
	table Table
	// position is that of the slot being read.
	position int
	// order is that of the last slot, and run the key that it was given.
	order oldOrder
	run   uint32
}

// An oldOrder is what one slot knew of the order of its run.
type oldOrder struct {
	Evidence
	key                    uint32
	told, pending, unmuted bool
}

func (k *Knowledge) readEarlierFormat(c coder) {
	k.Evidence = Table{}
	r := &oldReader{coder: c, table: k.Evidence}
	previous := &Slot{}
	pack.Slice(c.Codec, &k.Slots, func(s *Slot) {
		r.slot(s, previous)
		previous = s
		r.position++
	})
	if c.isFirstVersion() {
		k.Sections.Code(c.Codec)
		k.Reading = pack.FirstVersion
		return
	}
	c.page(k)
	var lists []struct{}
	pack.Slice(c.Codec, &lists, func(*struct{}) { r.list() })
	pack.Slice(c.Codec, &k.hidden, func(b *Block) { c.block(b, blockParts{present: true}) })
}

func (r *oldReader) slot(s, previous *Slot) {
	var placed, hasPast, named, ordered, isItem, inOtherRecord, hasField bool
	var parts blockParts
	r.Flags(&placed, &parts.present, &parts.read, &parts.valued, &parts.linked, &hasPast, &named, &ordered, &isItem, &inOtherRecord, &hasField)
	s.Place, s.Record = previous.Place, previous.Record
	r.start(s, placed, parts, named)
	r.readOrder(s, ordered)
	r.membership(s, isItem, inOtherRecord, hasField)
	r.Require(parts.present || hasPast)
	if !hasPast {
		return
	}
	s.Name(r.visits, r.position)
	s.Past = &History{}
	if r.isFirstVersion() {
		r.firstHistory(s)
	} else {
		r.secondHistory(s)
	}
}

// put enters evidence on a topic, unless there is none or the table has stronger.
func (r *oldReader) put(t Topic, e Evidence) {
	known, isKnown := r.table[t]
	isStronger := e.wish > known.wish || known.wish == noWish && e.scoreOn(r.visits, t.scale()) > known.scoreOn(r.visits, t.scale())
	if (e.at != 0 || e.wish != noWish) && (!isKnown || isStronger) {
		r.table[t] = e
	}
}

func (r *oldReader) evidence() (e Evidence) {
	r.score(&e)
	return e
}

func (r *oldReader) readOrder(s *Slot, stored bool) {
	switch o := &r.order; {
	case r.isFirstVersion():
		*o = r.firstOrder(stored)
	case stored:
		var differed bool
		o.Evidence = r.evidence()
		r.Flags(&o.told, &o.pending, &o.unmuted, &differed)
		pack.Hash(r.Codec, &o.key, 4)
	}
	o := r.order
	switch {
	case o.unmuted:
		o.Evidence = Evidence{wish: matters}
	case o.told:
		o.Evidence = Evidence{wish: isNoise}
	}
	s.MoveIsHeld = o.pending
	switch {
	case o.Evidence != Evidence{}: // neighbours with no key share one
		r.run = cmp.Or(o.key, r.run, max(uint32(form.Mix(s.Now.Hash, uint64(r.position))), 1))
		s.Run = r.run
		r.put(RunTopic(s.Run), o.Evidence)
	case s.Now.Present():
		r.run = 0
	}
}

func (r *oldReader) secondHistory(s *Slot) {
	h := s.Past
	var settled, tokenized, numbered, told, priced, hasGone bool
	r.Flags(&settled, &tokenized, &h.framed, &h.returned, &numbered, &told, &priced, &h.unmuted, &hasGone)
	r.accepted(h, &s.Now, settled)
	r.block(&h.gone, blockParts{present: hasGone})
	r.visit(&h.changedAt)
	flips := r.evidence()
	pack.Int(r.Codec, &flips.differedAt)
	r.put(s.topic(Flips), flips)
	r.states(&h.known)
	r.put(s.topic(Reorders), r.evidence())
	words := r.evidence()
	words.differedAt = flips.differedAt
	r.put(s.topic(Renews), words)
	if h.framed {
		r.frame(&h.frame)
	}
	if tokenized {
		r.tokens(h, settled)
	}
	if numbered {
		r.eachNumeral(s, r.secondNumeral)
	}
	r.rarities(h, priced, told)
}

// eachNumeral reads the evidence on each numeral of a slot. read reports whether it is an identifier.
func (r *oldReader) eachNumeral(s *Slot, read func(s *Slot, i int) bool) {
	var numerals []struct{}
	i := 0
	pack.Slice(r.Codec, &numerals, func(*struct{}) {
		r.Require(i < form.MaxNumerals)
		if read(s, i) {
			s.Past.ids |= 1 << i
		}
		i++
	})
}

func (r *oldReader) secondNumeral(s *Slot, i int) (isID bool) {
	var steps uint8
	r.put(s.token(i, Renews), r.evidence())
	r.Flags(&isID)
	pack.Int(r.Codec, &steps)
	if steps > 0 {
		pace := Evidence{score: int16(int(steps) * pacing.changed), at: max(r.visits, 1)}
		pack.Int(r.Codec, &pace.pacedAt)
		r.put(s.token(i, TracksTime), pace)
	}
	return isID
}

// list reads what a list had learned. Behaviours past Grows are no longer learned, and are dropped.
func (r *oldReader) list() {
	t := Topic{Scope: OfField}
	var unmuted bool
	pack.Hash(r.Codec, &t.Place, 4)
	pack.Hash(r.Codec, &t.Part, fieldBytes)
	pack.Int(r.Codec, &t.Behaviour)
	e := r.evidence()
	pack.Int(r.Codec, &e.differedAt)
	r.Flags(&unmuted)
	if unmuted {
		e = Evidence{wish: matters}
	}
	switch {
	case t.Behaviour == 0:
		r.put(ListTopic(t.Place), e)
	case t.Behaviour <= Grows:
		r.put(t, e)
	}
}

// ReadArea reads the evidence on an area of the screenshot from format 2.
func (t Table) ReadArea(c *pack.Codec, visits int32, area uint32, proven bool) {
	r := &oldReader{coder: coder{c, visits}, table: t}
	flips := r.evidence()
	if proven {
		flips.differedAt = flips.at
	}
	r.put(Topic{Scope: OfArea, Behaviour: Flips, Place: area}, flips)
	r.put(Topic{Scope: OfArea, Behaviour: Renews, Place: area}, r.evidence())
}
