package cif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/health"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// Normalize turns a capture into blocks. It fails with [ErrOption], [ErrBinary],
// [ErrLimit] or [ErrPanic]. A capture that is text but no version of the page, such
// as an error page, gives a document whose [Document.Fault] says so.
//
// To normalize many captures, use [Detector.Normalize], which compiles once.
func Normalize(c Capture, opts Options, engines ...Engine) (*Document, error) {
	d, err := NewDetector(opts, engines...)
	if err != nil {
		return nil, err
	}
	return d.Normalize(context.Background(), c)
}

func newNormalizer(o *Options, engines []Engine) (*detect.Normalizer, error) {
	limits := o.Limits.withDefaults()
	n := &detect.Normalizer{Limits: detect.Limits(limits), Selection: selectionHash(o)}
	n.Reader = read.Options{
		InlineTargets: o.Targets, Look: o.Visual != "", HashBinary: o.HashBinary,
		MaxBlocks: limits.MaxBlocks, MaxNesting: limits.MaxNesting, MaxJSONDepth: limits.MaxJSONDepth,
		MaxSelectTime: limits.MaxSelectTime,
		AllowMissing:  o.AllowMissing, SelectsFeed: o.Selector.Kind == SelectFeed,
	}
	var err error
	n.Reader.Ignored, err = compileCSS("IgnoreSelectors", o.IgnoreSelectors...)
	if err != nil {
		return nil, err
	}
	s := Selector{cmp.Or(o.Selector.Kind, SelectCSS), o.Selector.Expr}
	switch {
	case o.Selector == Selector{}:
		err = useReaders(n, engines)
	case s.Kind == SelectCSS:
		err = useCSS(n, s.Expr)
	default:
		err = useSelector(n, s, engines)
	}
	return n, err
}

// useReaders compiles the engines that read a whole body of their format.
func useReaders(n *detect.Normalizer, engines []Engine) error {
	var feedErr, pdfErr, binaryErr error
	n.Feed, feedErr = compileEngine(Selector{Kind: SelectFeed}, Limits(n.Limits), engines)
	n.PDF, pdfErr = compileEngine(Selector{Kind: SelectPDF}, Limits(n.Limits), engines)
	n.Binary, binaryErr = compileEngine(Selector{Kind: SelectBinary}, Limits(n.Limits), engines)
	return errors.Join(feedErr, pdfErr, binaryErr)
}

// namePrefix matches the prefix of an XML name in CSS, as in "media\:title".
var namePrefix = regexp.MustCompile(`[\w-]+\\:`)

func useCSS(n *detect.Normalizer, expr string) (err error) {
	n.Reader.CSS, err = compileCSS("Selector", expr)
	if err != nil {
		return err
	}
	n.Reader.CSSForXML, err = compileCSS("Selector", namePrefix.ReplaceAllString(expr, ""))
	if err != nil {
		n.Reader.CSSForXML = n.Reader.CSS // what looked like a prefix was none
	}
	return nil
}

func useSelector(n *detect.Normalizer, s Selector, engines []Engine) (err error) {
	n.Extract, err = compileEngine(s, Limits(n.Limits), engines)
	if err != nil {
		return err
	}
	if n.Extract == nil {
		return fail.Option("Selector", fmt.Errorf("no engine for the kind %q was given", s.Kind))
	}
	needsText := s.Kind == SelectXPath || s.Kind == SelectJQ || s.Kind == SelectFeed
	if !needsText {
		n.PDF, n.Binary = n.Extract, n.Extract
	}
	return nil
}

// selectionHash is stored in states, so the same options must always give the same.
func selectionHash(o *Options) uint64 {
	parts := []string{
		"1", string(cmp.Or(o.Selector.Kind, SelectCSS)), o.Selector.Expr,
		strconv.FormatBool(o.Scope == ScopePage), strconv.FormatBool(o.Targets),
	}
	return xxhash.Sum64String(strings.Join(append(parts, o.IgnoreSelectors...), "\x00"))
}

// A Document is a capture as a reader sees it: blocks of text, free of markup,
// encoding and white space. It is immutable.
type Document struct{ doc *detect.Document }

// A Block is a paragraph, a heading, a list item, a table row with tabs between
// its cells, a line of plain text, or a JSON value with its path.
type Block struct {
	Text string
	// Targets are the addresses of its links and images, without the parameters
	// that track, carry a session or defeat a cache.
	Targets []string
}

// Blocks returns all blocks, chrome included, in the page's order.
func (d *Document) Blocks() []Block { return d.export(d.doc.Content.Page.Blocks) }

// Title returns the text of an HTML page's title element, or "" if there is none.
func (d *Document) Title() string {
	for _, b := range d.doc.Content.Page.Blocks {
		if b.Flags&page.Title != 0 {
			return b.Text
		}
	}
	return ""
}

func (d *Document) export(blocks []page.Block) []Block {
	exported := make([]Block, len(blocks))
	for i, b := range blocks {
		exported[i] = Block{b.Text, slices.Clone(d.doc.Content.Page.Targets[b.FirstTarget:b.EndTarget])}
	}
	return exported
}

// Fault returns why the capture is no version of its page, with a sentence for
// people if there is more to say, or "" if it looks sound. A [Detector] also
// judges by the URL's history.
func (d *Document) Fault() (fault Fault, detail string) {
	return Fault(d.doc.Content.Check(health.History{}, d.doc.Capture.Rendered)), d.doc.Content.Detail
}

// A Place says what a [Block] is part of.
type Place struct {
	// Level is from 1 to 6 for a heading, and 0 for any other block.
	Level int
	// Record is the innermost entry of a list that holds the block and has a
	// title. It is zero if there is none.
	Record Record
}

// Places returns the place of each of the document's Blocks. It tells apart blocks
// with one text, such as the equal prices of two products.
func (d *Document) Places() []Place {
	content := &d.doc.Content.Page
	places := make([]Place, len(content.Blocks))
	ahead := content.Records // each comes before those inside it
	var open []page.Record
	for i, b := range content.Blocks {
		for len(open) > 0 && int(open[len(open)-1].End) <= i {
			open = open[:len(open)-1]
		}
		for ; len(ahead) > 0 && int(ahead[0].First) <= i; ahead = ahead[1:] {
			if ahead[0].Title != "" {
				open = append(open, ahead[0])
			}
		}
		places[i].Level = int(b.Heading)
		if len(open) > 0 {
			innermost := open[len(open)-1]
			places[i].Record = Record{Title: innermost.Title, Link: innermost.Link}
		}
	}
	return places
}
