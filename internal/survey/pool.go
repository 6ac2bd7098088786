package survey

import (
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// largestPool is the most slots, empty ones included, that show a few texts of a
// pool. A longer run that has changed is a page that was rewritten.
const largestPool = 32

// JoinPools finds the runs of neighbouring slots that draw their blocks from one
// pool, and lets each share what it has learned.
func (s *Survey) JoinPools() {
	if s.visit.Off.Has(reason.Cyclic) || s.IsFeed {
		return
	}
	for first := 0; first < len(s.Slots); first++ {
		end, changed := first, false
		for ; end < len(s.Slots) && s.mayBeInPool(end); end++ {
			changed = changed || s.Changes[end].Was.Now.Hash != s.Slots[end].Now.Hash
		}
		if changed && end-first > 1 && end-first <= largestPool && s.sharesBlocks(first, end) {
			s.joinPool(first, end)
		}
		first = end
	}
}

// mayBeInPool reports whether slot k has changed lately, and stands on its own.
func (s *Survey) mayBeInPool(k int) bool {
	slot, was := &s.Slots[k], s.Changes[k].Was
	if slot.Past == nil && was.Now.Hash == slot.Now.Hash {
		return false
	}
	standsAlone := slot.Record == 0 || s.Records[slot.Record-1].Loose
	return standsAlone && slot.IsContent() && !slot.Is(memory.Pinned)
}

// sharesBlocks reports whether a slot of the run holds, or has just held, a
// distinctive block that another has held before.
func (s *Survey) sharesBlocks(first, end int) bool {
	holders := map[uint64]int{}
	const several = -1
	for k := first; k < end; k++ {
		if past := s.Slots[k].Past; past != nil {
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
		for _, b := range [...]*memory.Block{&s.Slots[k].Now, &s.Changes[k].Was.Now} {
			if holder, held := holders[b.Key()]; held && holder != k && match.IsDistinctive(b) {
				return true
			}
		}
	}
	return false
}

func (s *Survey) joinPool(first, end int) {
	slots, blocks := make([]*memory.Slot, 0, end-first), make([]*memory.Block, 0, end-first)
	for k := first; k < end; k++ {
		slot, was := &s.Slots[k], &s.Changes[k].Was.Now
		slot.Name(s.visit.Number, k)
		slots, blocks = append(slots, slot), append(blocks, was)
	}
	memory.JoinPool(slots, blocks, s.visit)
}
