package cif

import (
	"slices"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/page"
)

// A Document is a capture as a reader sees it: blocks of text, free of markup,
// encoding and white space. It is immutable.
type Document struct {
	content  *document.Document
	detector *Detector // that made it
	// capture is kept so that it can be read again, as an earlier release did.
	capture     *Capture
	body        uint64 // a quick hash of the raw bytes
	fingerprint uint64
	picture     *picture
	// review marks a capture that a Monitor judges again, after its refetches.
	review bool
}

// A Block is a paragraph, a heading, a list item, a table row with tabs between
// its cells, a line of plain text, or a JSON value with its path.
type Block struct {
	Text string
	// Targets are the addresses of its links and images, without the parameters
	// that track, carry a session or defeat a cache.
	Targets []string
}

// Blocks returns all blocks, chrome included, in the page's order.
func (d *Document) Blocks() []Block { return d.export(d.content.Page.Blocks) }

func (d *Document) export(blocks []page.Block) []Block {
	exported := make([]Block, len(blocks))
	for i, b := range blocks {
		exported[i] = Block{b.Text, slices.Clone(d.content.Page.Targets[b.FirstTarget:b.EndTarget])}
	}
	return exported
}

// Fault returns why the capture is no version of its page, with a sentence for
// people if there is more to say, or "" if it looks sound. A [Detector] also
// judges by the URL's history.
func (d *Document) Fault() (fault Fault, detail string) {
	return Fault(d.content.Check(health.History{}, d.capture.Rendered)), d.content.Detail
}

// occasion returns a visit at the time of the document, without its content.
func (d *Document) occasion() engine.Visit {
	return engine.Visit{At: d.capture.Time, Repeat: d.capture.Repeat || d.review, Review: d.review}
}

// visit returns the document as the engine takes it.
func (d *Document) visit() engine.Visit {
	v := d.occasion()
	v.Document = d.content
	return v
}
