// Package detect takes one capture through the pipeline. A [Detector] reads it into
// a [Document] and compares that with a [State]. Finishing the comparison gives a
// [Result] and the next state.
package detect

import (
	"context"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/condition"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/fail"
)

// Settings are the caller's options, checked and compiled.
type Settings struct {
	Recipe      Recipe
	Engine      *engine.Engine
	Conditions  condition.Set
	Visual      VisualMode
	Sensitivity float64
	// Window is the number of visits that learning covers.
	Window int
	Limits Limits
}

// A Detector judges captures. It is immutable.
type Detector struct {
	*Settings
	Normalizer *Normalizer
}

// Detect reads a capture and judges it.
func (d *Detector) Detect(ctx context.Context, s State, c *Capture) (r Result, next State, err error) {
	defer fail.CatchPanic(&err)
	doc, err := d.Read(ctx, s, c)
	if err != nil {
		return Result{}, s, err
	}
	r, next = d.Compare(s, doc).Finish(Decide)
	return r, next, nil
}

// Diff compares two documents with no history, by the detector of the second.
func Diff(before, after *Document) Result {
	// The baseline is the first document, whatever options made it.
	first := *before
	first.fingerprint, first.picture = after.fingerprint, nil
	second := *after
	second.picture, second.Capture = nil, new(*after.Capture)
	second.Capture.Repeat = false

	_, baseline := after.detector.compareText(State{}, &first).Finish(Adopt)
	r, _ := after.detector.compareText(baseline, &second).Finish(Decide)
	return r
}

// Read normalizes a capture, unless it is the one that s last saw.
func (d *Detector) Read(ctx context.Context, s State, c *Capture) (*Document, error) {
	n := d.Normalizer
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(c.Body) > n.Limits.MaxBodyBytes {
		return nil, fail.Limit("MaxBodyBytes", n.Limits.MaxBodyBytes)
	}
	doc := &Document{Content: &document.Document{}, detector: d, Capture: c, fingerprint: n.fingerprint(c.Rendered)}
	if c.Failed() {
		doc.Content.Fault, doc.Content.Detail = FaultStatus, "status "+strconv.Itoa(c.Status)
		return doc, d.Attach(doc, c.Screenshot)
	}
	doc.body = xxhash.Sum64(c.Body)
	if !s.saw(doc) || d.Visual != "" && !s.Recipe.IsVisual {
		content, err := n.normalize(ctx, c, s.sumFor(doc))
		if err != nil {
			return nil, err
		}
		doc.Content = content
	}
	return doc, d.Attach(doc, c.Screenshot)
}

// ReadsAlike reports whether d reads a fetched page as the baseline of s was read.
func (d *Detector) ReadsAlike(s State) bool {
	return s.fingerprint == d.Normalizer.fingerprint(false) && !s.Outdated()
}

// SelectsAlike reports whether two detectors watch the same part of a page.
func (d *Detector) SelectsAlike(other *Detector) bool {
	return d.Normalizer.Selection == other.Normalizer.Selection
}
