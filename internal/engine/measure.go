package engine

import (
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/edit"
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
	edited, size, mustAlert := 0, c.list.Size, false
	seen := map[document.SectionID]bool{}
	for i := range c.Edits {
		e := &c.Edits[i]
		if before, after := e.Sizes(); e.Kind != edit.Moved {
			edited += max(before, after)
			size += max(before-after, 0)
		}
		if !seen[e.Section] {
			seen[e.Section] = true
			c.Sections = append(c.Sections, e.Section)
		}
		mustAlert = mustAlert || e.Mattered || c.next.Feed && e.Kind == edit.Added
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

// Turnover measures the edits that replace text.
func (c *Comparison) Turnover() edit.Turnover {
	if len(c.Edits) == 0 {
		return edit.Turnover{}
	}
	return c.list.Turnover()
}

// IsRedesign reports whether most of the stable text was replaced at once.
func (c *Comparison) IsRedesign() bool { return len(c.Edits) > 0 && c.list.IsRedesign() }

// IsStructural reports whether sections came, went or moved.
func (c *Comparison) IsStructural() bool { return len(c.Edits) > 0 && c.list.IsStructural() }
