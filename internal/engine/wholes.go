package engine

import (
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// A presence says at which times a record has had blocks.
type presence uint8

const (
	inAccepted presence = 1 << iota
	inLast
	inNow
)

// came and went compare the present with another time.
func (p presence) came(since presence) bool { return p&inNow != 0 && p&since == 0 }
func (p presence) went(since presence) bool { return p&inNow == 0 && p&since != 0 }

// lasts reports whether the record is there, and was on the last capture.
func (p presence) lasts() bool { return p&inNow != 0 && p&inLast != 0 }

// presences returns that of each record, by its number.
func (c *Comparison) presences() []presence {
	all := make([]presence, len(c.next.records)+1)
	for k := range c.next.slots {
		slot, was := &c.next.slots[k], c.marks[k].was
		p := &all[slot.Record]
		if was.Accepted().Present() {
			*p |= inAccepted
		}
		if was.Now.Present() {
			*p |= inLast
		}
		if slot.Now.Present() {
			*p |= inNow
		}
	}
	for r := len(c.next.records); r > 0; r-- {
		all[c.next.records[r-1].Parent] |= all[r]
	}
	return all
}

// wholes returns, for each record's number, the outermost record around it that
// came or went since the accepted version, or 0.
func (c *Comparison) wholes() []int32 {
	wholes := make([]int32, len(c.lists.presence))
	for r := 1; r < len(wholes); r++ {
		wholes[r] = wholes[c.next.records[r-1].Parent]
		if p := c.lists.presence[r]; wholes[r] == 0 && (p.came(inAccepted) || p.went(inAccepted)) {
			wholes[r] = int32(r)
		}
	}
	return wholes
}

// decideWholes makes one verdict of those on the blocks of a record that came or
// went. It is reported with all its text, or not at all.
func (c *Comparison) decideWholes() {
	wholes := c.wholes()
	reported := make([]bool, len(wholes))
	for k := range c.next.slots {
		slot, m := &c.next.slots[k], &c.marks[k]
		if whole := wholes[slot.Record]; whole != 0 && differs(slot) && !m.inRotation {
			record := &c.next.records[whole-1]
			isNews := record.IsEntry() || isListed(record, slot) && !c.visit.FlipsWhole
			isOnlyCyclic := slot.Cyclic(&c.visit) && slot.Muted(&c.visit) != reason.Feedback
			returnsTooRarely := isNews && isOnlyCyclic && !m.was.LongCyclic(&c.visit) && !slot.Proven(&c.visit)
			reported[whole] = reported[whole] || m.edit != 0 || returnsTooRarely
		}
	}
	for k := range c.next.slots {
		slot, m := &c.next.slots[k], &c.marks[k]
		if reported[wholes[slot.Record]] && differs(slot) {
			m.edit, m.ignored = kindOf(slot.Accepted(), &slot.Now), 0
		}
	}
}

// isListed reports whether a slot's record is a thing that a list offers or reports,
// whose return is news. A line of plain words may be copy under test.
func isListed(record *memory.Record, slot *memory.Slot) bool {
	hasFigure := len(slot.Now.Get().Numerals)+len(slot.Accepted().Get().Numerals) > 0
	return !record.Loose || hasFigure
}

// differs reports whether a slot's block is not the accepted one.
func differs(slot *memory.Slot) bool { return slot.Accepted().Hash != slot.Now.Hash }
