package cif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/input"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// Normalize turns a capture into blocks. It fails with [ErrOption], [ErrBinary]
// or [ErrLimit]. A capture that is text but no version of the page, such as an
// error page, gives a document whose [Document.Fault] says so.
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
	limits  Limits
	reader  input.Options
	extract Extractor // of a selector that is not CSS
	feed    Extractor
	// selection is a hash of the options that choose what is read.
	selection uint64
}

func newNormalizer(o *Options, engines []Engine) (*normalizer, error) {
	limits := o.Limits.withDefaults()
	n := &normalizer{limits: limits, selection: selectionHash(o)}
	n.reader = input.Options{
		InlineTargets: o.Targets, Look: o.Visual != "",
		MaxBlocks: limits.MaxBlocks, MaxNesting: limits.MaxNesting, MaxJSONDepth: limits.MaxJSONDepth,
		AllowMissing: o.AllowMissing, SelectsFeed: o.Selector.Kind == SelectFeed,
	}
	var err error
	n.reader.Ignored, err = compileCSS("IgnoreSelectors", o.IgnoreSelectors...)
	if err != nil {
		return nil, err
	}
	s := Selector{cmp.Or(o.Selector.Kind, SelectCSS), o.Selector.Expr}
	switch {
	case o.Selector == Selector{}:
		n.feed, err = compileEngine(Selector{Kind: SelectFeed}, limits, engines)
	case s.Kind == SelectCSS:
		n.reader.CSS, err = compileCSS("Selector", s.Expr)
	default:
		n.extract, err = compileEngine(s, limits, engines)
		if err == nil && n.extract == nil {
			err = optionError("Selector", fmt.Errorf("no engine for the kind %q was given", s.Kind))
		}
	}
	return n, err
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

// normalize reads a capture's body in the given edition. A body that is text
// and cannot be read gives a document with a fault, and no error.
func (n *normalizer) normalize(ctx context.Context, c *Capture, edition page.Edition) (*document.Document, error) {
	doc, err := document.Read(&input.Source{
		Body: c.Body, ContentType: c.ContentType, Edition: edition,
		Extract: bind(ctx, n.extract, c), ExtractFeed: bind(ctx, n.feed, c),
	}, &n.reader)
	if cause := cmp.Or(ctx.Err(), n.limits.explain(err)); cause != nil {
		return nil, cause
	}
	if errors.Is(err, input.ErrBinary) {
		return nil, fmt.Errorf("%w: %w", ErrBinary, err)
	}
	if err != nil {
		return &document.Document{Fault: document.Unreadable, Detail: err.Error()}, nil
	}
	return doc, nil
}

// bind applies an engine's extractor, which may be nil, to one capture.
func bind(ctx context.Context, extract Extractor, c *Capture) input.Extractor {
	if extract == nil {
		return nil
	}
	return func() ([]input.Fragment, error) {
		found, err := extract(ctx, *c)
		fragments := make([]input.Fragment, len(found))
		for i, f := range found {
			fragments[i] = input.Fragment{Node: f.Node, JSON: f.JSON, Item: (*input.Item)(f.Item), Text: f.Text}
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
	case errors.Is(err, input.ErrJSONTooDeep):
		return limitError("MaxJSONDepth", l.MaxJSONDepth)
	}
	return nil
}
