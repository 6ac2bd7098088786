package cif

import (
	"context"
	"fmt"
	"slices"

	"github.com/cif/cif/internal/engine"
)

// observe captures the page and judges it, fetching again as Refetches says. It
// also returns the capture that the result is about.
func (c *check) observe(ctx context.Context, det *Detector, s State, render bool, v Validators) (Result, State, Capture, error) {
	h, capture, err := c.hear(ctx, det, s, Request{URL: c.target.URL, Validators: v}, render, false)
	if err != nil {
		return Result{}, s, capture, err
	}
	first := s.known == nil || s.fingerprint != h.doc.fingerprint
	r, next := h.finish(decide)
	// A price or availability is never muted, so there is nothing to learn first.
	certain := r.Changed && slices.ContainsFunc(h.comparison.Edits, func(e engine.Edit) bool { return e.Protected })
	if c.Refetches <= 0 || r.Type == TypeUnusable || !first && (!r.Changed || certain) {
		return r, next, capture, nil
	}
	interim, learning := adopt, next
	if !first {
		interim = wait
		_, learning = det.compare(s, h.doc).finish(wait)
	}
	var ignored []Ignored
	for range c.Refetches {
		again, repeated, err := c.hear(ctx, det, learning, Request{URL: c.target.URL}, render, true)
		if err != nil || again.comparison == nil {
			break // what was judged so far stands
		}
		if capture = repeated; !first {
			ignored = append(ignored, r.Ignored...)
			r, next = det.compare(learning, again.doc).finish(decide)
		}
		if _, learning = again.finish(interim); first {
			next = learning
		}
	}
	r.setIgnored(append(ignored, r.Ignored...), det.normalizer.limits.MaxDiffBytes)
	r.setHashes(next.contentHash, next.stableHash)
	return r, next, capture, nil
}

// hear gets one capture, with a screenshot if the visual layer wants one, and weighs it.
func (c *check) hear(ctx context.Context, det *Detector, s State, req Request, render, repeat bool) (*pending, Capture, error) {
	req.Screenshot = render && (det.opts.Visual == VisualAlways || det.opts.Visual != "" && s.visual.PNG == "")
	capture, err := c.get(ctx, req, render)
	if err != nil {
		return nil, capture, err
	}
	capture.Repeat = repeat
	doc, err := det.read(ctx, s, &capture)
	if err != nil {
		return nil, capture, err
	}
	h := det.compare(s, doc)
	if h.comparison == nil {
		return h, capture, nil
	}
	if c.validators = capture.Validators; capture.Status == statusNotModified {
		c.validators = req.Validators
	}
	if doc.picture == nil && c.Renderer != nil && det.NeedsScreenshot(s, doc) {
		picture, err := c.get(ctx, Request{URL: req.URL, Screenshot: true}, true)
		if err == nil && picture.failed() {
			err = fmt.Errorf("cif: status %d in the browser", picture.Status)
		}
		if err == nil {
			capture.Screenshot, err = picture.Screenshot, det.attach(doc, picture.Screenshot)
		}
		if err != nil && !h.comparison.Alerts { // a change in the text does not wait for its picture
			return nil, capture, err
		}
	}
	return h, capture, nil
}
