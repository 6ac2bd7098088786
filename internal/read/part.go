package read

import (
	"golang.org/x/net/html"

	"github.com/cif/cif/internal/page"
)

// An Extractor returns the selected parts of a source.
type Extractor func() ([]Fragment, error)

// A Fragment is one selected part, with one of Node, JSON, Item and Text set.
type Fragment struct {
	Node *html.Node
	JSON []byte
	Item *Item
	Text string
	// Chrome says that Text stands around the content.
	Chrome bool
}

// An Item is an entry of a feed.
type Item struct{ ID, Title, Link, Published, Text, Extra string }

// A Part is what selectors leave of a body.
type Part struct {
	Page *page.Page
	// Kept is the number of blocks that no ignore selector matched. The others
	// come last, so that their changes can be listed.
	Kept int
	// Chrome is how many of those, at their end, an engine has marked as chrome.
	Chrome int
	// Selected says that a selector or an engine picked the blocks, and Matched
	// that there was something to pick.
	Selected, Matched bool
	// Missing says that there was nothing to pick, and should have been.
	Missing bool
	// Items holds the item of each block, if the part is a feed, and is nil otherwise.
	Items []Item
}

// readExtracted reads what an engine picks.
func (r *reader) readExtracted() error {
	fragments, err := r.extract()
	if err != nil {
		return err
	}
	return r.readFragments(fragments, true)
}

func (r *reader) readFragments(fragments []Fragment, selected bool) error {
	sink := r.newSink(true, false)
	m := r.newMatcher()
	defer m.cancel()
	var w *fragmentWriter
	produce := func() error {
		w = newFragmentWriter(sink, m, r.base)
		return w.writeAll(fragments)
	}
	if err := produce(); err != nil {
		return err
	}
	if err := r.revealIfNeeded(sink, produce); err != nil {
		return err
	}
	p, err := r.pageOfFragments(w)
	if err != nil {
		return err
	}
	if r.Whole != nil {
		p.Language = r.Whole.Language
	}
	part := &Part{Page: p, Chrome: w.chrome, Selected: selected, Matched: len(fragments) > 0}
	if len(w.items) == len(p.Blocks) { // items mixed with other fragments are plain blocks
		part.Items = w.items
	}
	r.setPart(part)
	return nil
}

// pageOfFragments returns the page with the records of its data, or if it has
// none, with those of its HTML.
func (r *reader) pageOfFragments(w *fragmentWriter) (*page.Page, error) {
	if len(w.records) > 0 {
		return w.Page()
	}
	return r.pageOf(w.sink)
}

// setPart works out what follows from a part's blocks and from whether it matched.
func (r *reader) setPart(part *Part) {
	blocks := part.Page.Blocks
	part.Kept = len(blocks)
	for part.Kept > 0 && blocks[part.Kept-1].Flags&page.Excluded != 0 {
		part.Kept--
	}
	switch {
	case part.Matched:
	case r.isFeed:
		part.Items = []Item{}
	default:
		part.Missing = !r.opts.AllowMissing
	}
	r.Part = part
}
