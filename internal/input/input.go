// Package input turns a body into a page of blocks. It has one reader for each
// format, and knows which one a body needs.
package input

import (
	"github.com/andybalholm/cascadia"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// Options say what to read, and within which limits.
type Options struct {
	MaxBlocks, MaxNesting, MaxJSONDepth int
	// InlineTargets writes the address of each link and image into the text.
	InlineTargets bool
	// Look turns on Page.Look.
	Look bool
	// CSS selects the elements to watch, and Ignored those that never alert.
	CSS, Ignored cascadia.SelectorGroup
	// AllowMissing makes a selection of nothing an empty page.
	AllowMissing bool
	// SelectsFeed says that Source.Extract gives the items of a feed.
	SelectsFeed bool
}

// A Source is a body, and the means to pick parts of it.
type Source struct {
	Body        []byte
	ContentType string
	// Edition is the way to read it.
	Edition page.Edition
	// Extract is that of a selector that is not CSS, and ExtractFeed is for a
	// body that turns out to be a feed. Either may be nil.
	Extract, ExtractFeed Extractor
}

// A Reading is what a body says. Call Release once the Regions of its pages
// have served.
type Reading struct {
	Format Format
	// Whole is all of the body. It is nil if an engine picked parts of a body
	// that is not HTML.
	Whole *page.Page
	// Ending tells how HTML stops.
	Ending markup.Ending
	// Part is what is watched in place of Whole, or nil.
	Part *Part

	writers []*page.Writer
}

// Release gives up the memory of the Regions of the reading's pages.
func (r *Reading) Release() {
	for _, w := range r.writers {
		w.Release()
	}
	r.writers = nil
}

// dataReaders holds the reader of each format but HTML, which alone has a
// layout and can be searched by a selector of ours.
var dataReaders = [...]func(*page.Writer, *Source, *Options) error{
	Plain:     readPlain,
	XML:       readXML,
	JSON:      readJSON,
	MaybeJSON: readJSON,
}

// A reader makes the Reading of one source.
type reader struct {
	Reading
	src  *Source
	opts *Options
	// extract is the engine that picks parts of the source, or nil.
	extract Extractor
	isFeed  bool // what extract picks are the items of a feed
}

// Read reads a source with the reader of its format.
func Read(src *Source, opts *Options) (*Reading, error) {
	format, isFeed, err := Sniff(src.Body, src.ContentType)
	if err != nil {
		return nil, err
	}
	r := &reader{Reading: Reading{Format: format}, src: src, opts: opts, extract: src.Extract, isFeed: opts.SelectsFeed}
	if isFeed && src.ExtractFeed != nil {
		r.extract, r.isFeed = src.ExtractFeed, true
	}
	switch {
	case format == HTML || opts.CSS != nil:
		r.Format = HTML
		err = r.readHTML()
	case r.extract != nil:
		err = r.readExtracted()
	default:
		err = r.readData()
	}
	if err != nil {
		return nil, err
	}
	return &r.Reading, nil
}

func (r *reader) newWriter() *page.Writer {
	w := page.NewWriter(r.opts.MaxBlocks)
	r.writers = append(r.writers, w)
	return w
}

func (r *reader) readData() error {
	w := r.newWriter()
	err := dataReaders[r.Format](w, r.src, r.opts)
	if r.Format == MaybeJSON && err != nil && !isBrokenJSON(r.src.Body, err) {
		r.Format = Plain
		return r.readData()
	}
	if err != nil {
		return err
	}
	r.Whole, err = w.Page()
	return err
}

func readPlain(w *page.Writer, src *Source, _ *Options) error {
	text, err := Decode(src.Body, src.ContentType)
	w.Lines(text)
	return err
}
