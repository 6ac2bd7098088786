package document

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// readOffer finds the offer of a page of HTML. What the watched blocks do not
// show of it is added to them, so that its change is an edit like any other.
// Under a selector nothing is added, since only the selection is watched.
func (d *Document) readOffer(r *read.Reading, labels layout.Labels) {
	if r.Format != read.HTML {
		return
	}
	found := offer.Read(r.Whole)
	if found.ReadTree {
		d.Sum = r.SumWithTree()
	}
	d.Offer = found.Offer
	if d.Offer == nil || d.Selected {
		return
	}
	lines := found.Unshown(func(text string) bool { return d.showsOutsideChrome(text, labels) })
	if len(lines) == 0 {
		return
	}
	d.Page.Text += strings.Join(lines, "\n") + "\n"
	d.Page.Blocks = slices.Clip(d.Page.Blocks)
	for _, line := range lines {
		d.Page.Blocks = append(d.Page.Blocks, page.Block{Text: line, Hash: page.Hash(line)})
	}
}

// showsOutsideChrome reports whether a text is in the content, or in what an
// ignore selector matched: the watcher wants no line in the place of that.
func (d *Document) showsOutsideChrome(text string, labels layout.Labels) bool {
	for i := range d.Page.Blocks {
		isChrome := i < len(labels.Types) && labels.Types[i] != layout.Content
		if !isChrome && strings.Contains(d.Page.Blocks[i].Text, text) {
			return true
		}
	}
	return false
}
