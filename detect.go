package cif

import (
	"bytes"
	"context"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/health"
)

// A Detector judges captures under one set of options. It is immutable and safe
// for concurrent use; what it learns of each URL is in that URL's [State].
type Detector struct {
	*settings
	normalizer *normalizer
}

// NewDetector checks and compiles the options. Give it the [Engine] of any
// selector but CSS. It fails with [ErrOption] or [ErrPanic].
func NewDetector(opts Options, engines ...Engine) (_ *Detector, err error) {
	defer catchPanic(&err)
	s, err := compile(opts, true)
	if err != nil {
		return nil, err
	}
	n, err := newNormalizer(&s.opts, engines)
	if err != nil {
		return nil, err
	}
	return &Detector{s, n}, nil
}

// Detect judges a capture against the state of its URL, and returns the state
// to use next. The same state and capture always give the same result.
//
// It fails with [ErrBinary], [ErrLimit], [ErrPanic] or the context's error, and
// next is then s. A capture that is no version of the page is no error: its result
// has [TypeUnusable], and neither the baseline nor the field learns from it.
func (d *Detector) Detect(ctx context.Context, s State, c Capture) (r Result, next State, err error) {
	r, next, err = d.detect(ctx, s, &c)
	if err != nil {
		return Result{}, s, err
	}
	return r, next, nil
}

func (d *Detector) detect(ctx context.Context, s State, c *Capture) (r Result, next State, err error) {
	defer catchPanic(&err)
	doc, err := d.read(ctx, s, c)
	if err != nil {
		return Result{}, s, err
	}
	r, next = d.Judge(s, doc)
	return r, next, nil
}

// Normalize is the first half of Detect, which needs no state. See [Normalize].
func (d *Detector) Normalize(ctx context.Context, c Capture) (*Document, error) {
	doc, err := d.read(ctx, State{}, &c)
	if err != nil {
		return nil, err
	}
	c.Body, c.Screenshot = bytes.Clone(c.Body), nil // the document keeps c, and may outlive the caller's bytes
	return doc, nil
}

// Judge is the second half of Detect. The document may come from another
// detector with the same selector, scope, ignore selectors and Targets, so a
// sweep over the other options parses each page once.
func (d *Detector) Judge(s State, doc *Document) (r Result, next State) {
	return d.compare(s, doc).finish(decide)
}

// read normalizes a capture, unless it is the one that s last saw.
func (d *Detector) read(ctx context.Context, s State, c *Capture) (*Document, error) {
	n := d.normalizer
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(c.Body) > n.limits.MaxBodyBytes {
		return nil, limitError("MaxBodyBytes", n.limits.MaxBodyBytes)
	}
	doc := &Document{content: &document.Document{}, detector: d, capture: c, fingerprint: n.fingerprint(c.Rendered)}
	if c.failed() {
		doc.content.Fault, doc.content.Detail = health.Fault(FaultStatus), "status "+strconv.Itoa(c.Status)
		return doc, d.attach(doc, c.Screenshot)
	}
	doc.body = xxhash.Sum64(c.Body)
	if !s.saw(doc) || d.opts.Visual != "" && s.opts.Visual == "" {
		content, err := n.normalize(ctx, c, s.sumFor(doc))
		if err != nil {
			return nil, err
		}
		doc.content = content
	}
	return doc, d.attach(doc, c.Screenshot)
}

// readsAlike reports whether d reads a fetched page as the baseline of s was read.
func (d *Detector) readsAlike(s State) bool {
	return s.fingerprint == d.normalizer.fingerprint(false) && !s.outdated()
}

// selectsAlike reports whether two detectors watch the same part of a page.
func (d *Detector) selectsAlike(other *Detector) bool {
	return d.normalizer.selection == other.normalizer.selection
}
