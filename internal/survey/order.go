package survey

import (
	"cmp"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// learnOrder counts each reordering for the runs that its blocks are in. Those in none become one.
func (s *Survey) learnOrder() {
	for _, reordering := range s.Reorderings() {
		first := &s.Slots[reordering.Slots[0]]
		newRun := max(uint32(form.Mix(first.Now.Hash, uint64(s.visit.Number))), 1)
		disorders := map[uint32]memory.Disorder{}
		for _, k := range reordering.Slots {
			slot := &s.Slots[k]
			slot.Run = cmp.Or(slot.Run, newRun)
			if _, counted := disorders[slot.Run]; !counted {
				disorders[slot.Run] = reordering.Disorder
			}
			if slot.Is(memory.Ranked) { // its order is its content
				disorders[slot.Run] = memory.Nudged
			}
		}
		for run, disorder := range disorders {
			s.visit.Reordered(run, disorder)
		}
	}
}

// shareRuns takes the slots out of runs that are forgotten, and puts each new block in
// the run of a neighbour in the same markup.
func (s *Survey) shareRuns() {
	runs := map[uint32]uint32{} // by the path of a block
	for k := range s.Slots {
		slot, change := &s.Slots[k], &s.Changes[k]
		if slot.Run != 0 && !s.visit.Seen(memory.RunTopic(slot.Run)) {
			slot.Run = 0
		}
		if slot.Run != 0 && change.Block != nil && change.Was.Now.Present() {
			runs[change.Block.Path] = slot.Run
		}
	}
	for k := 0; k < len(s.Slots) && len(runs) > 0; k++ {
		slot, change := &s.Slots[k], &s.Changes[k]
		switch isNew := !change.Was.Now.Present(); {
		case change.Block == nil:
		case !isNew && slot.Run != 0:
			runs[change.Block.Path] = slot.Run
		case isNew && runs[change.Block.Path] != 0 && s.touches(k, runs[change.Block.Path]):
			slot.Run = runs[change.Block.Path]
		}
	}
}

// newRunReach is how many blocks a new entry of a list may have.
const newRunReach = 64

// touches reports whether the nearest block that is not new, on either side of slot k, is in a run.
func (s *Survey) touches(k int, run uint32) bool {
	isIn := func(step int) bool {
		for next := k + step; 0 <= next && next < len(s.Slots) && step*(next-k) < newRunReach; next += step {
			if slot := &s.Slots[next]; slot.Now.Present() && (slot.Run == run || s.Changes[next].Was.Now.Present()) {
				return slot.Run == run
			}
		}
		return false
	}
	return isIn(-1) || isIn(+1)
}
