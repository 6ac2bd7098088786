package document

import (
	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/input"
	"github.com/cif/cif/internal/layout"
)

// describe sums up a whole, labelled page for the check of its health.
func describe(r *input.Reading, labels layout.Labels) *health.Page {
	isData := r.Format != input.HTML && r.Format != input.Plain
	return health.Describe(r.Whole, labels, r.Ending, isData)
}
