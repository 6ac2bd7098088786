package cif

import "github.com/cif/cif/internal/pack"

// conditions are the compiled [Options.When].
type conditions struct{}

func compileConditions([]string) (conditions, error) { return conditions{}, nil }

// An offerState is what a State remembers of offers and conditions.
type offerState struct{}

func (*offerState) code(*pack.Codec) {}

// applyOffers adds the page's offer to a result, and holds its change to the
// conditions. It may annotate the edits, and returns which of them fail, or nil.
func (p *pending) applyOffers(*Result, []Edit, bool) (failing []bool, next offerState) {
	return nil, p.state.offers
}
