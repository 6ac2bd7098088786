package engine

import (
	"slices"

	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/reason"
)

// decideOrder marks the blocks that moved as pending, or ignores them.
func (c *Comparison) decideOrder(in *match.Input, pairs *match.Pairs) {
	anyMoved := pairs.Moved(func(int) bool { return true })
	for j, tie := range pairs.Ties {
		if tie == match.Stray {
			anyMoved = append(anyMoved, j)
		}
	}
	if anyMoved == nil {
		return
	}
	staysContent := func(j int) bool { return in.New[j].IsContent() && in.Old[pairs.OldOf[j]].IsContent() }
	for _, j := range anyMoved {
		switch slot := &in.New[j]; {
		case staysContent(j) && pairs.Ties[j] != match.Stray: // judged below, among the content alone
		case slot.IsContent() || in.Old[pairs.OldOf[j]].IsContent():
			slot.Order.Pending = true
		default:
			c.ignore(whyUnwatched(slot), &slot.Now, &slot.Now)
		}
	}

	moved := pairs.Moved(staysContent)
	if c.visit.Repeat {
		c.learnOrder(in, pairs, moved)
	}
	muted := func(j int) bool { return in.New[j].Order.Muted() && !in.New[j].Is(history.Pinned) }
	for _, j := range moved {
		switch slot := &in.New[j]; {
		case !muted(j):
			slot.Order.Pending = true
		case slot.Order.Told:
			c.ignore(reason.Feedback, &slot.Now, &slot.Now)
		default:
			c.ignore(reason.Order, &slot.Now, &slot.Now)
		}
	}
	// A shuffled list must not serve as cover for a move among the other blocks.
	if slices.ContainsFunc(moved, muted) {
		for _, j := range pairs.Moved(func(j int) bool { return staysContent(j) && !muted(j) }) {
			in.New[j].Order.Pending = true
		}
	}
	if !c.visit.Repeat {
		c.learnOrder(in, pairs, moved)
	}
}

// learnOrder notes a reordering in every slot of the runs that had one. A run is
// the blocks that a move crossed, and their neighbours in the same markup, which
// stayed by chance.
func (c *Comparison) learnOrder(in *match.Input, pairs *match.Pairs, moved []int) {
	if c.engine.Off.Has(reason.Order) {
		return
	}
	crossed := pairs.Crossed(moved)
	done := 0
	for j := 0; j < len(crossed); j++ {
		if !crossed[j] {
			continue
		}
		paths := map[uint32]bool{}
		inRun := func(j int) bool { return paths[c.blocks[j].Path] && in.New[j].IsContent() }
		first := j
		for ; j < len(crossed) && (crossed[j] || inRun(j)); j++ {
			paths[c.blocks[j].Path] = true
		}
		for first > done && inRun(first-1) {
			first--
		}
		for k := first; k < j; k++ {
			in.New[k].Order.Reordered(&c.visit)
		}
		done = j
	}
}
