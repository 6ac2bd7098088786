package engine

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/reason"
)

// A reordering judges the order of a capture's blocks.
type reordering struct {
	*Comparison
	*match.Input
	pairs *match.Pairs
	// ignored holds the reason for each block whose move is no edit.
	ignored []reason.Reason
	tied    []bool // see findTies
}

// decideOrder marks the blocks that moved as pending, or returns a reason for
// each. It returns nil if none has moved.
func (c *Comparison) decideOrder(in *match.Input, pairs *match.Pairs) []reason.Reason {
	o := reordering{Comparison: c, Input: in, pairs: pairs}
	o.shareWithNewBlocks()
	anyMoved := pairs.Moved(func(int) bool { return true })
	for j, tie := range pairs.Ties {
		if tie == match.Stray {
			anyMoved = append(anyMoved, j)
		}
	}
	if anyMoved == nil {
		o.learn(o.displaced())
		return nil
	}
	o.ignored, o.tied = make([]reason.Reason, len(in.New)), o.findTies()
	shuffled := o.shuffledLists()
	for _, j := range anyMoved {
		switch slot := &in.New[j]; {
		case o.staysContent(j) && pairs.Ties[j] != match.Stray: // judged below, among the content alone
		case pairs.Ties[j] != match.Stray && slot.Record != 0 && shuffled[in.NewRecords[slot.Record-1].List]:
			o.ignored[j] = reason.Order // an entry that is an advert on one visit, and not on the other
		case slot.IsContent() || in.Old[pairs.OldOf[j]].IsContent():
			slot.Order.Pending = true
		default:
			o.ignored[j] = whyUnwatched(slot)
		}
	}

	if c.visit.Repeat {
		o.learn(o.displaced())
	}
	o.judge(pairs.Moved(o.staysContent))
	if !c.visit.Repeat {
		o.learn(o.displaced())
	}
	return o.ignored
}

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

// shuffledLists returns the keys of the lists whose entries may come in any order.
func (o *reordering) shuffledLists() map[uint32]bool {
	lists := map[uint32]bool{}
	for j := range o.New {
		slot := &o.New[j]
		if slot.Is(history.Title) && o.whyFree(j) == reason.Order {
			lists[o.NewRecords[slot.Record-1].List] = true
		}
	}
	return lists
}

func (o *reordering) staysContent(j int) bool {
	return o.New[j].IsContent() && o.Old[o.pairs.OldOf[j]].IsContent()
}

// whyFree returns the reason why block j may stand anywhere in its run, or None.
func (o *reordering) whyFree(j int) reason.Reason {
	slot := &o.New[j]
	switch why := slot.Order.Reason(&o.visit); {
	case slot.Is(history.Pinned):
		return reason.None
	case why == reason.None && slot.Cyclic(&o.visit):
		return reason.Cyclic
	case why == reason.None && o.isTied(slot):
		return reason.Order
	default:
		return why
	}
}

func (o *reordering) judge(moved []int) {
	isFixed := func(j int) bool { return o.staysContent(j) && o.whyFree(j) == reason.None }
	if !slices.ContainsFunc(moved, func(j int) bool { return !isFixed(j) }) {
		for _, j := range moved {
			o.New[j].Order.Pending = true
		}
		return
	}
	// A shuffled list must not serve as cover for a move among the other blocks,
	// nor for one of its own entries that goes elsewhere.
	fixedMoved := o.pairs.Moved(isFixed)
	for _, j := range fixedMoved {
		o.New[j].Order.Pending = true
	}
	hasLeftRun := o.pairs.Passed(isFixed)
	for _, j := range moved {
		why := o.whyFree(j)
		escaped := why == reason.Order && fixedMoved == nil && hasLeftRun(j)
		switch slot := &o.New[j]; {
		case escaped:
			slot.Order.Pending = true
		case why != reason.None:
			o.ignored[j], slot.Order.Pending = why, false
		case !slot.Order.Pending: // it only seems to have moved, as others went past it
			o.ignored[j] = reason.Order
		}
	}
	for j, i := range o.pairs.OldOf {
		if slot := &o.New[j]; i != match.None && o.Old[i].Order.Pending && o.whyFree(j) != reason.None {
			slot.Order.Pending = false // repeats have explained a move that was held back
		}
	}
}

// shareWithNewBlocks gives each new block the order of a neighbour in the same markup.
func (o *reordering) shareWithNewBlocks() {
	paths := map[uint32]*history.Order{}
	for j, i := range o.pairs.OldOf {
		if order := &o.New[j].Order; order.Key != 0 && i != match.None && o.Old[i].Now.Present() {
			paths[o.blocks[j].Path] = order
		}
	}
	if len(paths) == 0 {
		return
	}
	for j, i := range o.pairs.OldOf {
		order, path := &o.New[j].Order, o.blocks[j].Path
		isNew := i == match.None || !o.Old[i].Now.Present()
		switch {
		case !isNew && order.Key != 0:
			paths[path] = order
		case isNew && paths[path] != nil && o.touches(j, paths[path].Key):
			order.Share(*paths[path])
		}
	}
}

// newRunReach is how many blocks a new entry of a list may have.
const newRunReach = 64

// touches reports whether the nearest block that is not new, on either side of
// block j, is in the run with that key.
func (o *reordering) touches(j int, key uint32) bool {
	if j > 0 && o.New[j-1].Order.Key == key {
		return true
	}
	for next := j + 1; next < min(j+newRunReach, len(o.New)); next++ {
		if i := o.pairs.OldOf[next]; i != match.None && o.Old[i].Now.Present() {
			return o.New[next].Order.Key == key
		}
	}
	return false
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
func (o *reordering) disorder(first, end int, crossed []bool, moved []int) history.Disorder {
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
		return history.Shuffled
	case rankedLength*len(moved) <= end-first && passed <= 2*len(moved):
		return history.Swapped
	}
	return history.Shifted
}

func (o *reordering) reordered(first, end int, d history.Disorder) {
	run := o.New[first:end]
	var key uint32
	for k := range run {
		key = cmp.Or(key, run[k].Order.Key)
	}
	key = cmp.Or(key, max(uint32(form.Mix(run[0].Now.Hash, uint64(o.visit.Number))), 1))
	ranked := history.Nudged
	if o.isScattered(first, end) {
		ranked = history.Swapped
	}
	for k := range run {
		order := &run[k].Order
		if run[k].Is(history.Ranked) { // its order is its content
			order.Reordered(ranked, &o.visit)
		} else {
			order.Reordered(d, &o.visit)
		}
		if !order.Unmuted && !order.Told {
			order.Key = key
		}
	}
}

// scatteredPart is how far the blocks of a run go on average when it is shuffled, as
// a divisor of its length. Chance takes them a third of the way.
const scatteredPart = 6

// isScattered reports whether the new order of a run owes little to the old.
func (o *reordering) isScattered(first, end int) bool {
	origins := slices.DeleteFunc(slices.Clone(o.pairs.OldOf[first:end]), func(i int) bool { return i == match.None })
	sorted, distance := slices.Sorted(slices.Values(origins)), 0
	for now, origin := range origins {
		was, _ := slices.BinarySearch(sorted, origin)
		distance += max(now-was, was-now)
	}
	return scatteredPart*distance >= len(origins)*len(origins)
}
