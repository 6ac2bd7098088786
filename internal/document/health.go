package document

import (
	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/read"
)

// describe sums up a whole, labelled page for the check of its health.
func describe(r *read.Reading, labels layout.Labels) *health.Page {
	isData := r.Format != read.HTML && r.Format != read.Plain
	return health.Describe(r.Whole, labels, r.Ending, isData)
}
