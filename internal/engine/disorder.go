package engine

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// A run of blocks learns that its order is noise from how much it changes.

// displaced returns the blocks whose moves are evidence on the order. An edited
// block of a record is among them, so that a shuffle is learned though a count
// changes in every row.
func (o *reordering) displaced() []int {
	return o.pairs.MovedAmong(func(j int) bool {
		tie := o.pairs.Ties[j]
		isRow := tie == match.Edited && o.New[j].Record != 0 && o.Old[o.pairs.OldOf[j]].Now.Present()
		return (tie == match.Equal || isRow) && o.staysContent(j)
	})
}

// learn notes a reordering in every slot of the runs that had one, and in the
// others that they kept theirs. A run is the blocks that a move crossed, and
// their neighbours in the same markup, which stayed by chance.
func (o *reordering) learn(moved []int) {
	done := 0
	keepUpTo := func(end int) {
		for ; done < end; done++ {
			o.New[done].Order.Kept(&o.visit)
		}
	}
	if moved != nil && o.visit.Learns && !o.engine.Off.Has(reason.Order) {
		crossed := o.pairs.Crossed(moved)
		for j := 0; j < len(crossed); j++ {
			if crossed[j] {
				first, end := o.runAround(j, done, crossed)
				keepUpTo(first)
				o.reordered(first, end, o.disorder(first, end, crossed, moved))
				done, j = end, end
			}
		}
	}
	keepUpTo(len(o.New))
}

// runAround returns the run that starts with the crossed block j, or before it
// and not before from.
func (o *reordering) runAround(j, from int, crossed []bool) (first, end int) {
	paths := map[uint32]bool{}
	inRun := func(j int) bool { return paths[o.blocks[j].Path] && o.New[j].IsContent() }
	for end = j; end < len(crossed) && (crossed[end] || inRun(end)); end++ {
		paths[o.blocks[end].Path] = true
	}
	for first = j; first > from && inRun(first-1); {
		first--
	}
	return first, end
}

// rankedLength is the fewest entries of which chance hardly ever swaps only two neighbours.
const rankedLength = 5

// disorder says how much the order of a run changed.
func (o *reordering) disorder(first, end int, crossed []bool, moved []int) memory.Disorder {
	from, _ := slices.BinarySearch(moved, first)
	to, _ := slices.BinarySearch(moved, end)
	moved = moved[from:to]
	entries := 0
	for k, j := range moved {
		movedWithLast := k > 0 && moved[k-1] == j-1 && o.pairs.OldOf[j-1] == o.pairs.OldOf[j]-1
		if !movedWithLast {
			entries++
		}
	}
	passed := 0
	for _, wasCrossed := range crossed[first:end] {
		if wasCrossed {
			passed++
		}
	}
	switch {
	case entries > 1:
		return memory.Shuffled
	case rankedLength*len(moved) <= end-first && passed <= 2*len(moved):
		return memory.Swapped
	}
	return memory.Shifted
}

func (o *reordering) reordered(first, end int, d memory.Disorder) {
	run := o.New[first:end]
	var key uint32
	for k := range run {
		key = cmp.Or(key, run[k].Order.Key)
	}
	key = cmp.Or(key, max(uint32(form.Mix(run[0].Now.Hash, uint64(o.visit.Number))), 1))
	for k := range run {
		order := &run[k].Order
		if run[k].Is(memory.Ranked) { // its order is its content
			order.Reordered(memory.Nudged, &o.visit)
		} else {
			order.Reordered(d, &o.visit)
		}
		if !order.Unmuted && !order.Told {
			order.Key = key
		}
	}
}
