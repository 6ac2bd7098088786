package document

import (
	"strings"

	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/input"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/page"
)

// describe sums up a whole, labelled page for the check of its health.
func describe(r *input.Reading, labels layout.Labels) *health.Page {
	p := r.Whole
	h := &health.Page{
		Size: labels.ContentSize, Total: len(p.Text),
		Scripted: p.Scripted, Ending: r.Ending, Data: r.Format != input.HTML && r.Format != input.Plain,
	}
	isBrief := 0 < h.Size && h.Size <= health.Brief
	for i := range p.Blocks {
		b := &p.Blocks[i]
		switch {
		case b.Flags&page.Title != 0:
			h.Title = b.Text
			h.Total -= len(b.Text) + 1
		case isBrief && labels.Types[i] == layout.Content:
			h.Content = append(h.Content, strings.TrimSpace(b.Text))
		}
	}
	return h
}
