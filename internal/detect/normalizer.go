package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// Limits are those of cif.Limits, with their defaults filled in.
type Limits struct {
	MaxBodyBytes, MaxNesting, MaxBlocks, MaxJSONDepth, MaxPixels int
	MaxSelectTime                                                time.Duration
	MaxDiffBytes                                                 int
}

// An Extractor returns the selected parts of a capture.
type Extractor func(context.Context, *Capture) ([]read.Fragment, error)

// bind applies an extractor, which may be nil, to one capture.
func bind(ctx context.Context, extract Extractor, c *Capture) read.Extractor {
	if extract == nil {
		return nil
	}
	return func() ([]read.Fragment, error) { return extract(ctx, c) }
}

// A Normalizer holds the compiled options that turn bytes into blocks.
type Normalizer struct {
	Limits Limits
	Reader read.Options
	// Extract is that of a selector that is not CSS. The others read a body that
	// turns out to be a feed, a PDF or other binary data. Any may be nil.
	Extract, Feed, PDF, Binary Extractor
	// Selection is a hash of the options that choose what is read.
	Selection uint64
}

// fingerprint is equal for captures whose blocks can be compared: those from
// one source, under one selection.
func (n *Normalizer) fingerprint(rendered bool) uint64 {
	if rendered {
		return ^n.Selection
	}
	return n.Selection
}

// normalize reads a capture's body. A document whose Sum is
// known has nothing else.
func (n *Normalizer) normalize(ctx context.Context, c *Capture, known uint64) (*document.Document, error) {
	src := n.source(ctx, c)
	src.Known = known
	return n.read(ctx, src)
}

func (n *Normalizer) source(ctx context.Context, c *Capture) *read.Source {
	return &read.Source{
		Body: c.Body, ContentType: c.ContentType, URL: c.URL,
		Extract: bind(ctx, n.Extract, c), ExtractFeed: bind(ctx, n.Feed, c),
		ExtractPDF: bind(ctx, n.PDF, c), ExtractBinary: bind(ctx, n.Binary, c),
	}
}

// read gives a document with a fault, and no error, for a body that is text and
// cannot be read.
func (n *Normalizer) read(ctx context.Context, src *read.Source) (_ *document.Document, err error) {
	defer fail.CatchPanic(&err)
	doc, err := document.Read(ctx, src, &n.Reader, grade.Fitted)
	if cause := cmp.Or(ctx.Err(), n.Limits.explain(err)); cause != nil {
		return nil, cause
	}
	if errors.Is(err, read.ErrBinary) || errors.Is(err, read.ErrPDF) {
		return nil, fmt.Errorf("%w: %w", fail.ErrBinary, err)
	}
	if err != nil {
		return &document.Document{Fault: document.Unreadable, Detail: err.Error()}, nil
	}
	return doc, nil
}

// explain names the limit behind an error of the readers, and returns nil for
// any other error.
func (l *Limits) explain(err error) error {
	switch {
	case errors.Is(err, fail.ErrLimit):
		return err
	case errors.Is(err, markup.ErrTooDeep):
		return fail.Limit("MaxNesting", l.MaxNesting)
	case errors.Is(err, page.ErrTooManyBlocks):
		return fail.Limit("MaxBlocks", l.MaxBlocks)
	case errors.Is(err, read.ErrJSONTooDeep):
		return fail.Limit("MaxJSONDepth", l.MaxJSONDepth)
	case errors.Is(err, read.ErrSelectTime):
		return fmt.Errorf("%w: Limits.MaxSelectTime is %v", fail.ErrLimit, l.MaxSelectTime)
	}
	return nil
}
