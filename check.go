package cif

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/cif/cif/internal/slot"
)

// A check is one run of Monitor.Check.
type check struct {
	*Monitor
	target   Target
	detector *Detector

	usage      Usage
	at         time.Time  // of the last capture
	validators Validators // of the last fetch
	result     Result
	alerted    bool
}

// run checks the page and enters the outcome in its dossier. It returns the
// cause if there was nothing to judge.
func (c *check) run(ctx context.Context, f *dossier) error {
	r, next, failure := c.examine(ctx, f)
	if failure != nil {
		r, next = newResult(TypeUnusable), f.State
		r.Fault, r.Detail = FaultCheckFailed, failure.Error()
		next.unusable++
	}
	failed := r.Type == TypeUnusable
	if !failed {
		f.Validators = c.validators
	}
	f.Checks++
	id := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", c.target.key(), f.Checks, c.at.UnixNano(), r.ContentHash))
	r.CheckID, r.MonitorID = fmt.Sprintf("chk_%x", id[:12]), c.target.key()
	r.Usage, r.CostUSD = c.usage, c.Prices.of(c.usage)
	c.result = r
	c.alerted = c.Notifier != nil && (r.Changed || failed && !f.Failing && f.State.known != nil)
	if c.alerted {
		f.Outbox = append(f.Outbox, Alert{ID: r.CheckID, URL: c.target.URL, Result: r, Edits: r.Edits})
	}
	f.State, f.Failing = next, failed
	return failure
}

// summarize adds a summary to a change that is safely stored. If that fails,
// the alert goes out without one.
func (c *check) summarize(ctx context.Context, f *dossier) {
	r := &c.result
	if c.Summarizer == nil || !r.Changed || len(r.Edits) == 0 {
		return
	}
	r.Usage.Summaries++
	r.CostUSD = c.Prices.of(r.Usage)
	if summary, err := c.Summarizer.Summarize(ctx, r.Diff, c.target.Note); err == nil {
		r.Summary = summary
	}
	if c.alerted {
		f.Outbox[len(f.Outbox)-1].Result = *r
	}
}

// examine judges the page by the source and options of its baseline, and only
// then moves the baseline to others, so that a switch hides no edit.
func (c *check) examine(ctx context.Context, f *dossier) (Result, State, error) {
	s := f.State
	render := c.Fetcher == nil || c.Renderer != nil && (c.target.Render || f.Render)
	rendered, det := render, c.detector
	if s.known != nil {
		if s.rendered && c.Renderer != nil || !s.rendered && c.Fetcher != nil {
			rendered = s.rendered
		}
		det = c.baselineDetector(s)
	}
	var validators Validators
	if det == c.detector && s.fingerprint == det.normalizer.fingerprint(false) {
		validators = f.Validators
	}
	r, next, capture, err := c.observe(ctx, det, s, rendered, validators)
	if err != nil && rendered == render {
		return r, s, err
	}
	if det != c.detector && err == nil {
		if r, next, err = c.reread(ctx, r, s, next, capture); err != nil {
			return r, s, err
		}
	}
	mayRender := c.Renderer != nil && !rendered
	needsScripts := mayRender && (r.Fault == FaultScriptShell || r.Fault == FaultNoMatch && s.known == nil)
	doubtful := mayRender && r.Changed && c.RenderAbove > 0 && r.EstimatedChangePercentage >= c.RenderAbove
	switch {
	case err != nil || r.Type == TypeUnusable && (needsScripts || rendered != render):
		// The baseline's source cannot vouch for the page, so any difference counts.
		r, next, _, err = c.observe(ctx, c.detector, s, render || needsScripts, Validators{})
		f.Render = f.Render || needsScripts && err == nil && r.Type != TypeUnusable
		if r.Type == TypeRebaselined && len(r.Edits) > 0 && det == c.detector {
			r.Changed, r.Type = true, TypeContentChange
		}
	case doubtful && rendered == render:
		if again, moved, _, err := c.observe(ctx, c.detector, s, true, Validators{}); err == nil && again.Type != TypeUnusable && len(again.Edits) == 0 {
			f.Render, r, next = true, again, moved
		}
	case rendered != render:
		if again, moved, _, err := c.observe(ctx, c.detector, next, render, Validators{}); err == nil && again.Type != TypeUnusable {
			next = moved
		}
	}
	return r, next, err
}

// baselineDetector returns a detector that reads pages as the baseline was read.
func (c *check) baselineDetector(s State) *Detector {
	old, err := NewDetector(*s.opts, c.Engines...)
	if err != nil || old.normalizer.prints == c.detector.normalizer.prints {
		return c.detector
	}
	return old
}

// reread moves a state to the target's new options, with the capture that was
// just judged by the old ones as r.
func (c *check) reread(ctx context.Context, r Result, before, after State, capture Capture) (Result, State, error) {
	renewed, next, err := c.detector.Detect(ctx, after, capture)
	switch {
	case r.Changed && (err != nil || renewed.Type == TypeUnusable):
		return r, after, nil
	case err != nil:
		return r, before, err
	case r.Changed:
		return r, next, nil
	}
	return renewed, next, nil
}

// observe captures the page and judges it, fetching again as Refetches says. It
// also returns the capture that the result is about.
func (c *check) observe(ctx context.Context, det *Detector, s State, render bool, v Validators) (Result, State, Capture, error) {
	h, capture, err := c.hear(ctx, det, s, Request{URL: c.target.URL, Validators: v}, render, false)
	if err != nil {
		return Result{}, s, capture, err
	}
	first := s.known == nil || s.fingerprint != h.doc.fingerprint
	r, next := h.conclude(decide)
	// A price or availability is never muted, so there is nothing to learn first.
	certain := r.Changed && slices.ContainsFunc(h.Edits, func(e slot.Edit) bool { return e.Protected })
	if c.Refetches <= 0 || r.Type == TypeUnusable || !first && (!r.Changed || certain) {
		return r, next, capture, nil
	}
	interim, learning := adopt, next
	if !first {
		interim = wait
		_, learning = det.weigh(s, h.doc).conclude(wait)
	}
	var ignored []Ignored
	for range c.Refetches {
		again, repeated, err := c.hear(ctx, det, learning, Request{URL: c.target.URL}, render, true)
		if err != nil || again.verdict == nil {
			break // what was judged so far stands
		}
		if capture = repeated; !first {
			ignored = append(ignored, r.Ignored...)
			r, next = det.weigh(learning, again.doc).conclude(decide)
		}
		if _, learning = again.conclude(interim); first {
			next = learning
		}
	}
	r.setIgnored(append(ignored, r.Ignored...), det.normalizer.limits.MaxDiffBytes)
	r.setHashes(next.contentHash, next.stableHash)
	return r, next, capture, nil
}

// hear gets one capture, with a screenshot if the visual layer wants one, and weighs it.
func (c *check) hear(ctx context.Context, det *Detector, s State, req Request, render, repeat bool) (*hearing, Capture, error) {
	req.Screenshot = render && (det.judge.opts.Visual == VisualAlways || det.judge.opts.Visual != "" && s.sight.png == "")
	capture, err := c.get(ctx, req, render)
	if err != nil {
		return nil, capture, err
	}
	capture.Repeat = repeat
	doc, err := det.read(ctx, s, &capture)
	if err != nil {
		return nil, capture, err
	}
	h := det.weigh(s, doc)
	if h.verdict == nil {
		return h, capture, nil
	}
	if c.validators = capture.Validators; doc.notModified {
		c.validators = req.Validators
	}
	if doc.shot == nil && c.Renderer != nil && det.NeedsScreenshot(s, doc) {
		picture, err := c.get(ctx, Request{URL: req.URL, Screenshot: true}, true)
		if err == nil && picture.failed() {
			err = fmt.Errorf("cif: status %d in the browser", picture.Status)
		}
		if err == nil {
			capture.Screenshot, err = picture.Screenshot, det.attach(doc, picture.Screenshot)
		}
		if err != nil && !h.alerts() { // a change in the text does not wait for its picture
			return nil, capture, err
		}
	}
	return h, capture, nil
}

func (c *check) get(ctx context.Context, req Request, render bool) (capture Capture, err error) {
	if render {
		if c.usage.Renders++; req.Screenshot {
			c.usage.Screenshots++
		}
		capture, err = c.Renderer.Render(ctx, req)
	} else {
		c.usage.Fetches++
		capture, err = c.Fetcher.Fetch(ctx, req)
	}
	capture.Rendered, c.at = render, capture.Time
	return capture, err
}
