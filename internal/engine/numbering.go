package engine

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/history"
)

// A list may number its records by their positions. When one comes or goes, all
// that follow get another number, and that says nothing new.

// A numbering follows the first figure of a field down its list, on the last
// capture and on this.
type numbering struct{ before, after sequence }

// A sequence is figures that should each be one more than the last.
type sequence struct {
	first, length int32
	isBroken      bool
}

func (s *sequence) add(b *history.Block) {
	numerals := b.Get().Numerals
	if len(numerals) == 0 { // no block, or one such as a link to more
		return
	}
	if numerals[0].Measure != form.Count {
		s.isBroken = true
		return
	}
	if s.length == 0 {
		s.first = numerals[0].Value
	}
	s.isBroken = s.isBroken || numerals[0].Value != s.first+s.length
	s.length++
}

// isByPosition reports whether the records count up from the same start both times.
// It is false if two have changed places, as in a ranking.
func (n *numbering) isByPosition() bool {
	isLong := min(n.before.length, n.after.length) >= leastMoved
	return isLong && !n.before.isBroken && !n.after.isBroken && n.before.first == n.after.first
}

// markRenumbered marks those of the changed slots that only have the number of
// another position.
func (c *Comparison) markRenumbered(changed []int) {
	numberings := map[history.Topic]*numbering{}
	var candidates []int
	for _, k := range changed {
		if history.OnlyFirstFigureDiffers(&c.marks[k].was.Now, &c.next.slots[k].Now) {
			candidates = append(candidates, k)
			numberings[c.fieldOf(k)] = &numbering{}
		}
	}
	if candidates == nil {
		return
	}
	for k := range c.next.slots {
		if c.next.slots[k].Record == 0 {
			continue
		}
		if n := numberings[c.fieldOf(k)]; n != nil {
			n.before.add(&c.marks[k].was.Now)
			n.after.add(&c.next.slots[k].Now)
		}
	}
	for _, k := range candidates {
		c.marks[k].isRenumbered = numberings[c.fieldOf(k)].isByPosition()
	}
}
