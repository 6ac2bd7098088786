package engine

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
)

// place puts the visit's blocks in the old slots, or in new ones.
func (c *Comparison) place(old []memory.Slot) {
	if c.doc != nil {
		c.next.Feed, c.next.Edition = c.doc.Feed, page.Reading
		c.next.Dialect = c.doc.Page.Dialect
		c.next.language = strings.Clone(c.doc.Page.Language)
	}
	c.visit.Learns = c.visit.Learns && !c.next.Feed
	if c.doc == nil {
		c.keepBlocks(old)
		return
	}
	old, hidden := cutHidden(old)
	c.placeShown(old)
	c.placeHidden(hidden)
	c.readWished()
}

func (c *Comparison) placeShown(old []memory.Slot) {
	in := c.fill()
	in.Old, in.OldRecords, in.Reflows = old, c.before.records, !c.engine.Off.Has(reason.Reflow)
	c.markProse(in.New, in.Texts)
	c.read(in)
	if c.doc.Feed {
		pairs := match.Feed(in)
		passOn(in, &pairs)
		c.merge(in, &pairs, nil)
		return
	}
	pairs := match.Page(in)
	c.readUnpairedProse(in, &pairs)
	passOn(in, &pairs)
	c.merge(in, &pairs, c.decideOrder(in, &pairs))
}

// keepBlocks fills the slots with what they held.
func (c *Comparison) keepBlocks(old []memory.Slot) {
	c.next.slots, c.marks = slices.Clone(old), make([]mark, len(old))
	for k := range old {
		c.marks[k] = mark{was: &old[k], from: int32(k), block: match.None}
		c.next.slots[k].Order.Kept(&c.visit)
	}
}

// passOn gives each block's slot what its partner had learned.
func passOn(in *match.Input, pairs *match.Pairs) {
	for j, i := range pairs.OldOf {
		if i == match.None {
			continue
		}
		was, slot := &in.Old[i], &in.New[j]
		slot.Past, slot.ID, slot.Order = was.Past, was.ID, was.Order
		slot.KeepWishes(was.Place)
		if was.Now.Hash == slot.Now.Hash && was.Now.IsRead() {
			slot.Now.Reading = was.Now.Reading // its own, and not that of a twin
		}
	}
}

// merge puts the filled slots in page order, each followed by the slots that
// followed it and are now empty. moves holds the reason for each block whose move
// is ignored, and may be nil.
func (c *Comparison) merge(in *match.Input, pairs *match.Pairs, moves []reason.Reason) {
	count := len(in.New)
	for i := range in.Old {
		if pairs.Emptied(i) {
			count++
		}
	}
	slots := in.New[:0]
	c.next.records = in.NewRecords
	var recordNumbers []int32
	if count > len(in.New) {
		slots, recordNumbers = make([]memory.Slot, 0, count), c.carryRecords(in, pairs)
	}
	c.marks = make([]mark, 0, count)
	addEmptyAfter := func(i int) {
		for i++; i < len(in.Old) && pairs.NewOf[i] == match.None; i++ {
			if was := &in.Old[i]; pairs.Emptied(i) {
				slots = append(slots, memory.Slot{Place: was.Place, Past: was.Past, ID: was.ID, Record: recordNumbers[was.Record], Field: was.Field, Distance: was.Distance})
				c.marks = append(c.marks, mark{was: was, from: int32(i), block: match.None})
			}
		}
	}
	addEmptyAfter(-1)
	for j, i := range pairs.OldOf {
		m := mark{was: &noSlot, from: int32(i), block: int32(j), guessed: pairs.Ties[j] == match.Guessed}
		switch {
		case i != match.None:
			m.was = &in.Old[i]
		case pairs.Ties[j] == match.Reflow:
			m.was, m.ignored = &in.New[j], reason.Reflow
		case c.isBaseline:
			m.was = &in.New[j]
		}
		if moves != nil && moves[j] != reason.None {
			m.ignored = moves[j]
			if in.New[j].Order.Reason(&c.visit) == moves[j] {
				m.muteKey = in.New[j].Order.Key
			}
		}
		slots, c.marks = append(slots, in.New[j]), append(c.marks, m)
		if i != match.None {
			addEmptyAfter(i)
		}
	}
	c.next.slots = slots
}
