package cif

import (
	"bytes"
	"cmp"
	"context"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/recent"
)

// A Detector judges captures under one set of options. It is immutable and safe
// for concurrent use; what it learns of each URL is in that URL's [State].
type Detector struct{ det *detect.Detector }

// NewDetector checks and compiles the options. Give it the [Engine] of any
// selector but CSS. It fails with [ErrOption] or [ErrPanic].
func NewDetector(opts Options, engines ...Engine) (_ *Detector, err error) {
	defer fail.CatchPanic(&err)
	s, err := compile(opts, true)
	if err != nil {
		return nil, err
	}
	n, err := newNormalizer(&opts, engines)
	if err != nil {
		return nil, err
	}
	return &Detector{&detect.Detector{Settings: s, Normalizer: n}}, nil
}

// Detect judges a capture against the state of its URL, and returns the state
// to use next. The same state and capture always give the same result.
//
// It fails with [ErrBinary], [ErrLimit], [ErrPanic] or the context's error, and
// next is then s. A capture that is no version of the page is no error: its result
// has [TypeUnusable], and neither the baseline nor the field learns from it.
func (d *Detector) Detect(ctx context.Context, s State, c Capture) (r Result, next State, err error) {
	verdict, learned, err := d.det.Detect(ctx, s.state, c.internal())
	if err != nil {
		return Result{}, s, err
	}
	return newResult(verdict, d.det.Limits.MaxDiffBytes), State{learned}, nil
}

// Normalize is the first half of Detect, which needs no state. See [Normalize].
func (d *Detector) Normalize(ctx context.Context, c Capture) (*Document, error) {
	doc, err := d.det.Read(ctx, detect.State{}, c.internal())
	if err != nil {
		return nil, err
	}
	doc.Capture.Body, doc.Capture.Screenshot = bytes.Clone(c.Body), nil // the document may outlive the caller's bytes
	return &Document{doc}, nil
}

// Judge is the second half of Detect. The document may come from another
// detector with the same selector, scope, ignore selectors and Targets, so a
// sweep over the other options parses each page once.
func (d *Detector) Judge(s State, doc *Document) (r Result, next State) {
	verdict, learned := d.det.Compare(s.state, doc.doc).Finish(detect.Decide)
	return newResult(verdict, d.det.Limits.MaxDiffBytes), State{learned}
}

// NeedsScreenshot reports whether the visual layer wants a screenshot with a
// capture that normalizes to doc.
func (d *Detector) NeedsScreenshot(s State, doc *Document) bool {
	return d.det.NeedsScreenshot(s.state, doc.doc)
}

// Repeats tells new events from repeated ones in bounded memory, as a detector
// does for the items of a feed. Use it on the frames of a WebSocket or SSE
// stream, which servers send again after a reconnection.
//
// It is for one goroutine. The zero value is ready.
type Repeats struct {
	// Limit is how many distinct events are remembered. Zero means 1,000.
	Limit int

	set recent.Set
}

// Seen reports whether the event is among those remembered, and remembers it.
func (r *Repeats) Seen(event []byte) bool {
	return !r.set.Add(xxhash.Sum64(event), max(cmp.Or(r.Limit, recent.Limit), 1))
}
