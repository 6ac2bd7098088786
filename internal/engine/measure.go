package engine

import (
	"slices"

	"github.com/cif/cif/internal/document"
)

// Measures say how large a change is.
type Measures struct {
	// Score is the edited blocks' share of the watched text, removed text included.
	Score float64
	// Sections are those with edits, and Percentage is their share of all.
	Sections   []document.SectionID
	Percentage float64
	// Hidden says that there are edits, and that the model does not see them.
	Hidden bool
	// Alerts says that the edits are enough to report.
	Alerts bool
}

func (c *Comparison) measure() {
	if len(c.Edits) == 0 {
		return
	}
	edited, size := 0, c.size
	mustAlert := false
	seen := map[document.SectionID]bool{}
	for _, e := range c.Edits {
		if e.Kind != Moved {
			edited += max(e.beforeSize, e.afterSize)
			size += max(e.beforeSize-e.afterSize, 0)
		}
		if !seen[e.Section] {
			seen[e.Section] = true
			c.Sections = append(c.Sections, e.Section)
		}
		mustAlert = mustAlert || e.Mattered || c.next.Feed && e.Kind == Added
	}
	c.Score = min(float64(edited)/float64(max(size, 1)), 1)
	all := max(len(c.sections.Sections), len(c.before.Sections.Last()), len(c.Sections))
	c.Percentage = 100 * float64(len(c.Sections)) / float64(all)

	e := c.engine
	c.Hidden = e.Model.hides(c, &e.Params)
	largeEnough := c.Score >= e.LeastScore && c.Percentage >= e.LeastPercentage
	c.Alerts = mustAlert || largeEnough && !c.Hidden
}

// Trained reports whether enough was known to vouch for "no change".
func (c *Comparison) Trained() bool { return c.engine.Model.trained(c, &c.engine.Params) }

// A Turnover is the text that went and came with no likeness between them.
type Turnover struct {
	// Lost and Gained are in bytes, and LostBlocks counts the blocks that went.
	Lost, Gained, LostBlocks int
}

// Turnover measures the edits that replace text.
func (c *Comparison) Turnover() (t Turnover) {
	for _, e := range c.Edits {
		if e.rewritten || e.Kind == Added || e.Kind == Removed {
			t.Lost += e.beforeSize
			t.Gained += e.afterSize
			t.LostBlocks += min(e.beforeSize, 1)
		}
	}
	return t
}

// A redesign loses most of the old text to about as much new, on more than a snippet.
const (
	redesignBlocks, redesignBytes = 5, 200
	// redesignPercent is how much of the old text goes, and of the new is new.
	redesignPercent = 60
	// mostShrinkage is how many times smaller the new text may be. A page that
	// shrinks more has lost its content, and has not been redesigned.
	mostShrinkage = 4
)

// IsRedesign reports whether most of the stable text was replaced at once.
func (c *Comparison) IsRedesign() bool {
	t := c.Turnover()
	moreThanSnippet := t.LostBlocks >= redesignBlocks && t.Lost >= redesignBytes
	mostlyLost := 100*t.Lost >= redesignPercent*c.acceptedSize
	mostlyNew := 100*t.Gained >= redesignPercent*c.size
	replaced := mostlyLost && mostlyNew && mostShrinkage*t.Gained >= t.Lost
	return !c.next.Feed && moreThanSnippet && replaced && !c.onlyListsTurned()
}

// IsStructural reports whether sections came, went or moved.
func (c *Comparison) IsStructural() bool {
	return !c.next.Feed && slices.ContainsFunc(c.Edits, func(e Edit) bool { return e.structural })
}

// onlyListsTurned reports whether most of the edits are entries that came to or
// went from a list that is still there. A list under another heading has another
// key, and is still there if one as long has taken its place.
func (c *Comparison) onlyListsTurned() bool {
	type lengths struct{ accepted, now int }
	lists := map[uint32]lengths{}
	for r, record := range c.next.records {
		l := lists[record.List]
		if c.lists.presence[r+1]&inAccepted != 0 {
			l.accepted++
		}
		if c.lists.presence[r+1]&inNow != 0 {
			l.now++
		}
		lists[record.List] = l
	}
	exists := map[lengths]bool{}
	for _, l := range lists {
		exists[l] = true
	}
	inLists, all := 0, 0
	for _, e := range c.Edits {
		all += e.beforeSize + e.afterSize
		r := c.next.slots[e.slot].Record
		if r == 0 {
			continue
		}
		l := lists[c.next.records[r-1].List]
		lasts := min(l.accepted, l.now) > 0
		wasSwapped := exists[lengths{l.now, l.accepted}]
		if lasts || wasSwapped {
			inLists += e.beforeSize + e.afterSize
		}
	}
	return 2*inLists > all
}
