// Package document turns a body into what the engine compares: labelled blocks
// in sections. It joins the readers, the layout and the check of health.
package document

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// A Document is a capture as a visitor sees it. It is immutable.
type Document struct {
	Page page.Page
	// Sections hold each of the page's blocks once, in order.
	Sections []Section
	// Digest is a quick hash of the blocks and of all that is known of them.
	// Documents with one digest get one verdict.
	Digest uint64
	// Sum is equal only for documents with equal blocks, lists and regions. It is known
	// early, and spares a capture with nothing new most of its work. On a page that may
	// have an offer it covers the tree too. It is zero if there is none.
	Sum uint64

	// Feed says that the blocks are the items of a feed, which Items lists.
	Feed  bool
	Items []Item

	// Offer is that of the whole page, or nil if it is not about one product.
	Offer *offer.Offer

	// Selected says that the blocks are what a selector or an engine picked, and
	// Matched that it picked something.
	Selected, Matched bool
	// Hashed says that the one block is the hash of a binary body. It looks like
	// noise, and is all that there is to watch.
	Hashed bool

	// Fault is what rules the capture out with no history, and Detail explains it.
	Fault  health.Fault
	Detail string
	// Health describes a whole page, and is nil for a selection from JSON or XML.
	Health *health.Page
}

// An Item is an entry of a feed.
type Item = read.Item

// The faults that reading finds.
const (
	NoMatch    health.Fault = "no_match"
	Unreadable health.Fault = "unreadable"
)

// ContentHash is the hash of all text. It takes a tenth of a detection's time,
// so callers ask for it only when the digest has changed.
func (d *Document) ContentHash() [32]byte { return sha256.Sum256([]byte(d.Page.Text)) }

// Check returns why the capture is no version of its page, or "". rendered says
// that the page's scripts have run.
func (d *Document) Check(h health.History, rendered bool) health.Fault {
	if d.Health == nil {
		return d.Fault
	}
	fault := health.Check(d.Health, h)
	if !d.Matched {
		return cmp.Or(fault, d.Fault)
	}
	hasText := len(d.Page.Blocks) > 0
	showsNothing := fault == health.Shell || fault == health.Empty || fault == health.Collapsed
	if hasText && showsNothing && !slices.ContainsFunc(d.Page.Blocks, health.SaysLoading) {
		return "" // the selector reaches data that the page does not show
	}
	awaitsScript := !hasText && h.Size == 0 && d.Health.Scripted && !rendered
	if awaitsScript {
		return health.Shell
	}
	return cmp.Or(fault, d.Fault)
}
