package cif

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cif/cif/internal/condition"
)

// conditions are the compiled [Options.When].
type conditions = condition.Set

func compileConditions(when []string) (conditions, error) {
	set, err := condition.Parse(when)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOption, err)
	}
	return set, nil
}

// applyConditions returns which edits fail the conditions, if they are being
// reported, and the history of prices to use next. It takes a change of the
// screenshot out of the result unless the text passes too, and says in the
// result which conditions could not be decided.
func (p *pending) applyConditions(r *Result, s *offerState, reported bool) (failing []bool, next condition.History) {
	if len(p.conditions) == 0 {
		return nil, nil
	}
	change := &condition.Change{Reader: s.reader, Page: s.page, PriceBefore: s.acceptedPrice}
	if reported && !p.renews() {
		change.Edits = p.comparison.Edits
	}
	verdict := p.conditions.Judge(change, s.history)
	r.Detail = strings.Join(verdict.Doubts, "; ")
	if r.Visual != nil && verdict.PageFails && !slices.Contains(verdict.Failing, false) {
		r.Visual = nil
		r.Ignored = append(r.Ignored, Ignored{Reason: ReasonCondition, After: "a change of the screenshot"})
	}
	if change.Edits == nil {
		return nil, verdict.History
	}
	return verdict.Failing, verdict.History
}
