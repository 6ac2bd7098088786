// Package read turns a body into a page of blocks and records. It has one
// reader for each format, and knows which one a body needs.
//
// The files come in groups, by the start of their names:
//
//	html                  the page that a browser would show
//	json, xml, csv, text  the other formats, which write through data.go
//	lists                 finds the records in a page of HTML
//	part                  what a selector or an engine picks
package read

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/cif/cif/internal/css"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// Errors for a body that is not text, and that nothing was given to read.
var (
	ErrBinary = errors.New("the body is not text, or is UTF-16 without a byte-order mark")
	ErrPDF    = errors.New("the body is a PDF, which needs the engine of package pdf and no other selector")
)

// Options say what to read, and within which limits.
type Options struct {
	MaxBlocks, MaxNesting, MaxJSONDepth int
	// MaxSelectTime bounds the CSS selectors. Zero means no bound.
	MaxSelectTime time.Duration
	// InlineTargets writes the address of each link and image into the text.
	InlineTargets bool
	// Look turns on Page.Look.
	Look bool
	// CSS selects the elements to watch, and Ignored those that never alert.
	// CSSForXML is CSS without the prefixes of names.
	CSS, CSSForXML, Ignored css.Selector
	// AllowMissing makes a selection of nothing an empty page.
	AllowMissing bool
	// SelectsFeed says that Source.Extract gives the items of a feed.
	SelectsFeed bool
	// HashBinary reads a body that is not text, and that no engine reads, as its hash.
	HashBinary bool
}

// A Source is a body, and the means to pick parts of it.
type Source struct {
	Body             []byte
	ContentType, URL string
	// Dialect is the one in which to write a table of CSV or TSV, or nil for its own.
	Dialect *page.Dialect
	// Known is either sum of a reading that the caller has no use for again, or zero.
	Known uint64
	// Extract is that of a selector that is not CSS. The others are for a body
	// that turns out to be a feed, a PDF or other binary data. Any may be nil.
	Extract, ExtractFeed, ExtractPDF, ExtractBinary Extractor
}

// A Reading is what a body says. Call Release once the Regions and Trees of its pages
// have served.
type Reading struct {
	Format Format
	// Whole is all of the body. It is nil if only parts were read of a body that
	// is not HTML.
	Whole *page.Page
	// Part is what is watched in place of Whole, or nil.
	Part *Part

	// Ending tells how HTML stops.
	Ending markup.Ending
	// Hashed says that the one block of Part is the hash of a binary body.
	Hashed bool

	// Sum is a hash of all of a reading of HTML but its Tree, and zero for other
	// formats.
	Sum uint64
	// IsKnown says that the source's Known is a sum of the reading. Its pages then have no lists
	// and no notes.
	IsKnown bool

	sumWithTree uint64 // zero until it is asked for

	writers []*page.Writer
	trees   []*page.Tree
}

// Release gives up the memory of the Regions and Trees of the reading's pages.
func (r *Reading) Release() {
	for _, w := range r.writers {
		w.Release()
	}
	for _, t := range r.trees {
		t.Release()
	}
	r.writers, r.trees = nil, nil
}

// dataReaders holds the reader of each format of text but HTML, which alone has a layout.
var dataReaders = [...]func(*dataWriter, *Source, *Options) error{
	Plain:     readPlain,
	XML:       readXML,
	JSON:      readJSON,
	MaybeJSON: readJSON,
	CSV:       readCSV,
	TSV:       readTSV,
}

// A reader makes the Reading of one source.
type reader struct {
	Reading
	ctx  context.Context
	src  *Source
	opts *Options
	kind Kind
	base page.Base
	// extract is the engine that picks parts of the source, or nil.
	extract Extractor
	isFeed  bool // what extract picks are the items of a feed

	// markup is decoded HTML. It may share the memory of the body.
	markup  string
	sinks   []*htmlSink
	builder *markup.Builder // that of the tree, while HTML is read
	// outlined holds the pages of HTML, which await their lists.
	outlined []outlinedPage
}

type outlinedPage struct {
	page *page.Page
	sink *htmlSink // that wrote it
}

// Read reads a source with the reader of its format.
func Read(ctx context.Context, src *Source, opts *Options) (*Reading, error) {
	r := &reader{ctx: ctx, src: src, opts: opts, kind: Sniff(src), base: page.NewBase(src.URL)}
	r.Format = r.kind.Format
	r.chooseEngine()
	defer r.releaseSinks()
	if err := r.read(); err != nil {
		return nil, err
	}
	pages := 1
	if r.Part != nil {
		pages++
	}
	if len(r.outlined) == pages { // all are of HTML
		r.Sum = r.sum()
	}
	r.IsKnown = r.hasSum(src.Known)
	if !r.IsKnown {
		for _, o := range r.outlined {
			o.sink.lists.findLists(o.page, &o.sink.outline, r.base)
			o.page.Annotate(o.sink.notes)
		}
	}
	reading := r.Reading // a copy, which keeps no sink alive
	return &reading, nil
}

func (r *reader) releaseSinks() {
	for _, sink := range r.sinks {
		sink.release()
	}
}

func (r *reader) chooseEngine() {
	switch {
	case r.Format == PDF:
		r.extract = r.src.ExtractPDF
	case r.Format == Binary:
		r.extract = r.src.ExtractBinary
	case r.kind.IsFeed && r.src.ExtractFeed != nil:
		r.extract, r.isFeed = r.src.ExtractFeed, true
	default:
		r.extract, r.isFeed = r.src.Extract, r.opts.SelectsFeed
	}
}

func (r *reader) read() error {
	if r.Format == XML && r.extract == nil { // an engine gets the bytes that were sent
		decoded := *r.src
		decoded.Body = XMLBody(r.src)
		r.src = &decoded
	}
	hasCSS := r.opts.CSS != nil
	switch {
	case r.Format == PDF || r.Format == Binary:
		return r.readBinary()
	case hasCSS && r.Format == XML:
		return r.readSelectedXML()
	case hasCSS || r.Format == HTML:
		r.Format = HTML
		return r.readHTML()
	case r.extract != nil:
		return r.readExtracted()
	}
	return r.readData()
}

func (r *reader) newWriter() *page.Writer {
	w := page.NewWriter(r.opts.MaxBlocks)
	r.writers = append(r.writers, w)
	return w
}

func (r *reader) newDataWriter() *dataWriter {
	return &dataWriter{Writer: r.newWriter(), base: r.base}
}

func (r *reader) readData() error {
	w := r.newDataWriter()
	err := dataReaders[r.Format](w, r.src, r.opts)
	if r.Format == MaybeJSON && err != nil && !isBrokenJSON(r.src.Body, err) {
		r.Format = formatOfText(r.src)
		return r.read()
	}
	if err != nil {
		return err
	}
	r.Whole, err = w.Page()
	return err
}

func (r *reader) readBinary() error {
	switch {
	case r.extract != nil:
		return r.readExtracted()
	case r.opts.HashBinary:
		r.Hashed = true
		body := r.src.Body
		hash := fmt.Sprintf("A file of %d bytes with the SHA-256 hash %x", len(body), sha256.Sum256(body))
		return r.readFragments([]Fragment{{Text: hash}}, true)
	case r.Format == PDF:
		return ErrPDF
	}
	return ErrBinary
}
