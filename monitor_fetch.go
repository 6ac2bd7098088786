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
}

// fetch gets one capture, with a screenshot if the visual layer wants one, and
// compares it with s.
func (c *check) fetch(ctx context.Context, det *Detector, s State, req Request, render, repeat bool) (*fetch, error) {
	req.Screenshot = render && (det.opts.Visual == VisualAlways || det.opts.Visual != "" && s.visual.PNG == "")
	capture, err := c.get(ctx, req, render)
	f := &fetch{capture: capture, validators: capture.Validators}
	if err != nil {
		return f, err
	}
	f.capture.Repeat = repeat
	if capture.Status == statusNotModified {
		f.validators = req.Validators
	}
	doc, err := det.read(ctx, s, &f.capture)
	if err != nil {
		return f, err
	}
	f.pending = det.compare(s, doc)
	if f.comparison == nil || doc.picture != nil || c.Renderer == nil || !det.NeedsScreenshot(s, doc) {
		return f, nil
	}
	err = c.addScreenshot(ctx, det, f)
	if f.comparison.Alerts { // a change in the text does not wait for its picture
		return f, nil
	}
	return f, err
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
