package engine

import (
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// largestPool is the most slots, empty ones included, that show a few texts of a
// pool. A longer run that has changed is a page that was rewritten.
const largestPool = 32

// joinPools finds the runs of neighbouring slots that draw their blocks from one
// pool, and lets each share what it has learned.
func (c *Comparison) joinPools() {
	if c.engine.Off.Has(reason.Cyclic) || c.next.Feed {
		return
	}
	for first := 0; first < len(c.next.slots); first++ {
		end, changed := first, false
		for ; end < len(c.next.slots) && c.mayBeInPool(end); end++ {
			changed = changed || c.marks[end].was.Now.Hash != c.next.slots[end].Now.Hash
		}
		if changed && end-first > 1 && end-first <= largestPool && c.sharesBlocks(first, end) {
			c.joinPool(first, end)
		}
		first = end
	}
}

// mayBeInPool reports whether slot k has changed lately, and stands on its own.
func (c *Comparison) mayBeInPool(k int) bool {
	slot, was := &c.next.slots[k], c.marks[k].was
	if slot.Past == nil && was.Now.Hash == slot.Now.Hash {
		return false
	}
	standsAlone := slot.Record == 0 || c.next.records[slot.Record-1].Loose
	return standsAlone && slot.IsContent() && !slot.Is(memory.Pinned)
}

// sharesBlocks reports whether a slot of the run holds, or has just held, a
// distinctive block that another has held before.
func (c *Comparison) sharesBlocks(first, end int) bool {
	holders := map[uint64]int{}
	const several = -1
	for k := first; k < end; k++ {
		if past := c.next.slots[k].Past; past != nil {
			for key := range past.Known {
				if _, held := holders[key]; held {
					holders[key] = several
				} else {
					holders[key] = k
				}
			}
		}
	}
	for k := first; k < end; k++ {
		for _, b := range [...]*memory.Block{&c.next.slots[k].Now, &c.marks[k].was.Now} {
			if holder, held := holders[b.Key()]; held && holder != k && match.IsDistinctive(b) {
				return true
			}
		}
	}
	return false
}

func (c *Comparison) joinPool(first, end int) {
	slots, blocks := make([]*memory.Slot, 0, end-first), make([]*memory.Block, 0, end-first)
	for k := first; k < end; k++ {
		slot, was := &c.next.slots[k], &c.marks[k].was.Now
		slots, blocks = append(slots, slot), append(blocks, was)
	}
	memory.JoinPool(slots, blocks, &c.visit)
}
