package engine

import (
	"slices"

	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// A reordering judges the order of a capture's blocks.
type reordering struct {
	*Comparison
	*match.Input
	pairs *match.Pairs
	// ignored holds the reason for each block whose move is no edit.
	ignored []reason.Reason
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
	o.ignored = make([]reason.Reason, len(in.New))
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

// shuffledLists returns the keys of the lists whose entries may come in any order.
func (o *reordering) shuffledLists() map[uint32]bool {
	lists := map[uint32]bool{}
	for j := range o.New {
		slot := &o.New[j]
		if slot.Is(memory.Title) && o.whyFree(j) == reason.Order {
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
	case slot.Is(memory.Pinned):
		return reason.None
	case why == reason.None && slot.Cyclic(&o.visit):
		return reason.Cyclic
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
	paths := map[uint32]*memory.Order{}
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
