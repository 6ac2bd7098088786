package cif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/markup"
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

// A normalizer holds the compiled options that turn bytes into blocks.
type normalizer struct {
	limits Limits
	reader read.Options
	// extract is that of a selector that is not CSS. The others read a body that
	// turns out to be a feed, a PDF or other binary data. Any may be nil.
	extract, feed, pdf, binary Extractor
	// selection is a hash of the options that choose what is read.
	selection uint64
}

func newNormalizer(o *Options, engines []Engine) (*normalizer, error) {
	limits := o.Limits.withDefaults()
	n := &normalizer{limits: limits, selection: selectionHash(o)}
	n.reader = read.Options{
		InlineTargets: o.Targets, Look: o.Visual != "", HashBinary: o.HashBinary,
		MaxBlocks: limits.MaxBlocks, MaxNesting: limits.MaxNesting, MaxJSONDepth: limits.MaxJSONDepth,
		MaxSelectTime: limits.MaxSelectTime,
		AllowMissing:  o.AllowMissing, SelectsFeed: o.Selector.Kind == SelectFeed,
	}
	var err error
	n.reader.Ignored, err = compileCSS("IgnoreSelectors", o.IgnoreSelectors...)
	if err != nil {
		return nil, err
	}
	s := Selector{cmp.Or(o.Selector.Kind, SelectCSS), o.Selector.Expr}
	switch {
	case o.Selector == Selector{}:
		err = n.compileReaders(engines)
	case s.Kind == SelectCSS:
		err = n.compileCSS(s.Expr)
	default:
		err = n.compileSelector(s, engines)
	}
	return n, err
}

// compileReaders compiles the engines that read a whole body of their format.
func (n *normalizer) compileReaders(engines []Engine) error {
	var feedErr, pdfErr, binaryErr error
	n.feed, feedErr = compileEngine(Selector{Kind: SelectFeed}, n.limits, engines)
	n.pdf, pdfErr = compileEngine(Selector{Kind: SelectPDF}, n.limits, engines)
	n.binary, binaryErr = compileEngine(Selector{Kind: SelectBinary}, n.limits, engines)
	return errors.Join(feedErr, pdfErr, binaryErr)
}

// namePrefix matches the prefix of an XML name in CSS, as in "media\:title".
var namePrefix = regexp.MustCompile(`[\w-]+\\:`)

func (n *normalizer) compileCSS(expr string) (err error) {
	n.reader.CSS, err = compileCSS("Selector", expr)
	if err != nil {
		return err
	}
	n.reader.CSSForXML, err = compileCSS("Selector", namePrefix.ReplaceAllString(expr, ""))
	if err != nil {
		n.reader.CSSForXML = n.reader.CSS // what looked like a prefix was none
	}
	return nil
}

func (n *normalizer) compileSelector(s Selector, engines []Engine) (err error) {
	n.extract, err = compileEngine(s, n.limits, engines)
	if err != nil {
		return err
	}
	if n.extract == nil {
		return optionError("Selector", fmt.Errorf("no engine for the kind %q was given", s.Kind))
	}
	needsText := s.Kind == SelectXPath || s.Kind == SelectJQ || s.Kind == SelectFeed
	if !needsText {
		n.pdf, n.binary = n.extract, n.extract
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

// fingerprint is equal for captures whose blocks can be compared: those from
// one source, under one selection.
func (n *normalizer) fingerprint(rendered bool) uint64 {
	if rendered {
		return ^n.selection
	}
	return n.selection
}

// normalize reads a capture's body. A document whose Sum is
// known has nothing else.
func (n *normalizer) normalize(ctx context.Context, c *Capture, known uint64) (*document.Document, error) {
	src := n.source(ctx, c)
	src.Known = known
	return n.read(ctx, src)
}

func (n *normalizer) source(ctx context.Context, c *Capture) *read.Source {
	return &read.Source{
		Body: c.Body, ContentType: c.ContentType, URL: c.URL,
		Extract: bind(ctx, n.extract, c), ExtractFeed: bind(ctx, n.feed, c),
		ExtractPDF: bind(ctx, n.pdf, c), ExtractBinary: bind(ctx, n.binary, c),
	}
}

// read gives a document with a fault, and no error, for a body that is text and
// cannot be read.
func (n *normalizer) read(ctx context.Context, src *read.Source) (_ *document.Document, err error) {
	defer catchPanic(&err)
	doc, err := document.Read(ctx, src, &n.reader, grade.Fitted)
	if cause := cmp.Or(ctx.Err(), n.limits.explain(err)); cause != nil {
		return nil, cause
	}
	if errors.Is(err, read.ErrBinary) || errors.Is(err, read.ErrPDF) {
		return nil, fmt.Errorf("%w: %w", ErrBinary, err)
	}
	if err != nil {
		return &document.Document{Fault: document.Unreadable, Detail: err.Error()}, nil
	}
	return doc, nil
}

// bind applies an engine's extractor, which may be nil, to one capture.
func bind(ctx context.Context, extract Extractor, c *Capture) read.Extractor {
	if extract == nil {
		return nil
	}
	return func() ([]read.Fragment, error) {
		found, err := extract(ctx, *c)
		fragments := make([]read.Fragment, len(found))
		for i, f := range found {
			fragments[i] = read.Fragment{Node: f.Node, JSON: f.JSON, Item: (*read.Item)(f.Item), Text: f.Text, Chrome: f.Chrome}
		}
		return fragments, err
	}
}

// explain names the limit behind an error of the readers, and returns nil for
// any other error.
func (l *Limits) explain(err error) error {
	switch {
	case errors.Is(err, ErrLimit):
		return err
	case errors.Is(err, markup.ErrTooDeep):
		return limitError("MaxNesting", l.MaxNesting)
	case errors.Is(err, page.ErrTooManyBlocks):
		return limitError("MaxBlocks", l.MaxBlocks)
	case errors.Is(err, read.ErrJSONTooDeep):
		return limitError("MaxJSONDepth", l.MaxJSONDepth)
	case errors.Is(err, read.ErrSelectTime):
		return fmt.Errorf("%w: Limits.MaxSelectTime is %v", ErrLimit, l.MaxSelectTime)
	}
	return nil
}
