package monitor

import (
	"context"
	"fmt"

	"github.com/cif/cif/internal/detect"
)

// A fetch is one capture of a check, compared with a state.
type fetch struct {
	*detect.Pending
	capture detect.Capture
	// validators are those that the next check may send, if this capture is its baseline.
	validators detect.Validators
	// isUnreadable says that the capture came, and the error is that of reading it.
	isUnreadable bool
}

// conclude decides on the fetch's edits. Call it once.
func (f *fetch) conclude() Observation {
	r, next := f.Finish(detect.Decide)
	return Observation{Result: r, Next: next, Capture: f.capture, isNewVersion: f.IsNewVersion}
}

// fetch gets one capture, with a screenshot if the visual layer wants one, and
// compares it with s.
func (c *Examination) fetch(ctx context.Context, det *detect.Detector, s detect.State, req Request, render, repeat bool) (*fetch, error) {
	req.Screenshot = render && c.wantsScreenshotAtOnce(det, s)
	capture, err := c.get(ctx, req, render)
	f := &fetch{capture: capture, validators: capture.Validators}
	if err != nil {
		return f, err
	}
	f.capture.Repeat = repeat
	if capture.Status == detect.StatusNotModified {
		f.validators = req.Validators
	}
	doc, err := readInGrace(ctx, det, s, &f.capture)
	if err != nil {
		f.isUnreadable = true
		return f, err
	}
	f.Pending = det.Compare(s, doc)
	mayAddScreenshot := c.CanRender && c.Repeatable
	if f.Comparison == nil || doc.HasPicture() || !mayAddScreenshot || !det.NeedsScreenshot(s, doc) {
		return f, nil
	}
	err = c.addScreenshot(ctx, det, f)
	if f.Comparison.Alerts { // a change in the text does not wait for its picture
		return f, nil
	}
	return f, err
}

// wantsScreenshotAtOnce reports whether to ask for a screenshot with the page,
// and not only once that has been seen to change.
func (c *Examination) wantsScreenshotAtOnce(det *detect.Detector, s detect.State) bool {
	if det.Visual != detect.VisualOnChange {
		return det.Visual == detect.VisualAlways
	}
	return !s.HasPicture() || !c.Repeatable
}

// readInGrace reads a capture even if the deadline has just passed.
func readInGrace(ctx context.Context, d *detect.Detector, s detect.State, c *detect.Capture) (*detect.Document, error) {
	ctx, cancel := WithGrace(ctx, readingGrace)
	defer cancel()
	return d.Read(ctx, s, c)
}

func (c *Examination) addScreenshot(ctx context.Context, det *detect.Detector, f *fetch) error {
	picture, err := c.get(ctx, Request{Screenshot: true}, true)
	if err != nil {
		return err
	}
	if picture.Failed() {
		return fmt.Errorf("cif: status %d in the browser", picture.Status)
	}
	f.capture.Screenshot = picture.Screenshot
	return det.Attach(f.Doc, picture.Screenshot)
}
