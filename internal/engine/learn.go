package engine

import (
	"slices"

	"github.com/cif/cif/internal/memory"
)

// An Outcome is what the caller does with a comparison's edits.
type Outcome uint8

// The outcomes.
const (
	Accept Outcome = iota // they are reported, and become the accepted version
	Defer                 // they are too small: edits add up, and moves are let go
	Hold                  // the verdict waits for another fetch
)

// Outcome is what becomes of the edits in the usual course.
func (c *Comparison) Outcome() Outcome {
	if c.Alerts || c.before.Sections.Observations() == 0 {
		return Accept
	}
	return Defer
}

// Learn returns the knowledge after the visit, and the visit's stable hash under
// it. Call it once.
func (c *Comparison) Learn(o Outcome) (*Knowledge, [32]byte) {
	next := c.commit(o)
	accepted := o == Accept || len(c.Edits) == 0
	if accepted {
		next.stable = c.hash
	}
	if c.successor != nil {
		next = c.adoptSuccessor(next)
	}
	e := c.engine
	next.Sections = c.before.Sections.Observe(&c.sections, c.visit.At, &e.Params)
	next.Sections.Trim(len(next.slots))
	return next, e.Model.settle(c, &next.Sections, accepted || c.successor != nil, &e.Params)
}

// commit returns the knowledge of slots after the visit.
func (c *Comparison) commit(o Outcome) *Knowledge {
	next := c.next
	if c.atRest {
		return &next
	}
	kept := next.slots[:0]
	for k := range next.slots {
		slot, edit := &next.slots[k], c.marks[k].edit
		if o != Hold && edit != 0 && edit != Moved {
			slot.Report(o == Accept, &c.visit)
		}
		if slot.Past != nil && slot.ID == 0 {
			slot.ID = newID(slot, c.visit.Number, k)
		}
		slot.Order.Pending = slot.Order.Pending && o == Hold
		if slot.Now.Present() || slot.Past != nil {
			kept = append(kept, *slot)
		}
	}
	next.slots = limitSpare(kept, c.visit.Number)
	if len(next.slots) < len(c.marks) {
		next.dropUnusedRecords()
	}
	return &next
}

// leastSpare is how many empty slots may wait for their block to return, on a page
// that has fewer filled ones.
const leastSpare = 64

// limitSpare drops the spare slots past the limit, the longest empty first. Those
// that were emptied on this visit stay, since their edits may come back as feedback.
func limitSpare(slots []memory.Slot, visit int32) []memory.Slot {
	var times []int32
	for i := range slots {
		if since, spare := slots[i].Spare(); spare {
			times = append(times, since)
		}
	}
	maxSpare := max(leastSpare, len(slots)-len(times))
	if len(times) <= maxSpare {
		return slots
	}
	slices.Sort(times)
	cutoff := times[len(times)-maxSpare-1]
	return slices.DeleteFunc(slots, func(s memory.Slot) bool {
		since, spare := s.Spare()
		return spare && since <= cutoff && since < visit
	})
}
