package cif

import (
	"context"
	"fmt"
)

// A fetch is one capture of a check, compared with a state.
type fetch struct {
	*pending
	capture Capture
	// validators are those that the next check may send, if this capture is its baseline.
	validators Validators
	// isUnreadable says that the capture came, and the error is that of reading it.
	isUnreadable bool
}

// conclude decides on the fetch's edits. Call it once.
func (f *fetch) conclude() observation {
	r, next := f.finish(decide)
	return observation{result: r, next: next, capture: f.capture, isNewVersion: f.isNewVersion}
}

// fetch gets one capture, with a screenshot if the visual layer wants one, and
// compares it with s.
func (c *check) fetch(ctx context.Context, det *Detector, s State, req Request, render, repeat bool) (*fetch, error) {
	req.Screenshot = render && c.wantsScreenshotAtOnce(det, s)
	capture, err := c.get(ctx, req, render)
	f := &fetch{capture: capture, validators: capture.Validators}
	if err != nil {
		return f, err
	}
	f.capture.Repeat = repeat
	if capture.Status == statusNotModified {
		f.validators = req.Validators
	}
	doc, err := det.readInGrace(ctx, s, &f.capture)
	if err != nil {
		f.isUnreadable = true
		return f, err
	}
	f.pending = det.compare(s, doc)
	mayAddScreenshot := c.Renderer != nil && c.target.isRepeatable()
	if f.comparison == nil || doc.picture != nil || !mayAddScreenshot || !det.NeedsScreenshot(s, doc) {
		return f, nil
	}
	err = c.addScreenshot(ctx, det, f)
	if f.comparison.Alerts { // a change in the text does not wait for its picture
		return f, nil
	}
	return f, err
}

// wantsScreenshotAtOnce reports whether to ask for a screenshot with the page,
// and not only once that has been seen to change.
func (c *check) wantsScreenshotAtOnce(det *Detector, s State) bool {
	if det.opts.Visual != VisualOnChange {
		return det.opts.Visual == VisualAlways
	}
	return s.visual.PNG == "" || !c.target.isRepeatable()
}

// readInGrace reads a capture even if the deadline has just passed.
func (d *Detector) readInGrace(ctx context.Context, s State, c *Capture) (*Document, error) {
	ctx, cancel := withGrace(ctx, readingGrace)
	defer cancel()
	return d.read(ctx, s, c)
}

func (c *check) addScreenshot(ctx context.Context, det *Detector, f *fetch) error {
	picture, err := c.get(ctx, Request{URL: c.target.URL, Screenshot: true}, true)
	if err != nil {
		return err
	}
	if picture.failed() {
		return fmt.Errorf("cif: status %d in the browser", picture.Status)
	}
	f.capture.Screenshot = picture.Screenshot
	return det.attach(f.doc, picture.Screenshot)
}
