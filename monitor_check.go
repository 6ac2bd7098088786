package cif

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
)

// A check is one run of Monitor.Check.
type check struct {
	*Monitor
	target  Target
	secrets secrets
	// detector has the target's options, and baselineDetector those of its baseline.
	detector, baselineDetector *Detector

	usage       Usage
	at          time.Time  // of the last capture
	validators  Validators // of the last fetch
	conditional bool       // whether the first request had validators
	result      Result
	alerted     bool
}

// run checks the page and enters the outcome in stored. It returns the cause if
// there was nothing to judge, or if the capture was not archived.
func (c *check) run(ctx context.Context, stored *storedTarget) error {
	c.baselineDetector = c.detectorOfBaseline(stored.State)
	seen, failure := c.examine(ctx, stored)
	if failure != nil {
		seen = c.failedObservation(stored.State, failure)
	}
	stored.Checks++
	c.result = seen.result
	c.result.CheckID = c.id(stored.Checks)
	c.result.MonitorID = c.target.key()
	c.result.Usage = c.usage
	c.result.CostUSD = c.Prices.of(c.usage)

	c.queueAlert(stored)
	stored.State = seen.next
	if !seen.usable() {
		stored.SinceFullFetch++
		return failure
	}
	stored.keepValidators(c.target, c.validators, c.conditional)
	return c.archive(ctx, stored, seen)
}

// queueAlert follows the target's run of failures, and puts an alert in its
// outbox if the result calls for one.
func (c *check) queueAlert(stored *storedTarget) {
	r := c.result
	alert := Alert{ID: r.CheckID, URL: c.target.URL, Result: r, Edits: r.Edits}
	hasBaseline := stored.State.hasBaseline()
	var notify bool
	if r.Type == TypeUnusable {
		notify = stored.addFailure(r, c.Notices, hasBaseline)
	} else {
		endsNotifiedRun := stored.endRun(hasBaseline)
		alert.Recovered = endsNotifiedRun && c.Notices.Recovery
		notify = r.Changed || alert.Recovered
	}
	c.alerted = notify && c.Notifier != nil
	if c.alerted {
		stored.Outbox.add(alert, cmp.Or(c.MaxOutbox, defaultMaxOutbox))
	}
}

// failedObservation stands for a check that got no capture to judge.
func (c *check) failedObservation(s State, cause error) observation {
	r := newResult(TypeUnusable)
	r.Fault = FaultCheckFailed
	r.Detail = cause.Error()
	r.Time = c.at
	s.unusable++
	return observation{result: r, next: s}
}

// checkIDBytes is enough of a hash that no two checks share an ID.
const checkIDBytes = 12

// id returns the ID of the target's nth check.
func (c *check) id(n int64) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", c.target.key(), n, c.at.UnixNano(), c.result.ContentHash))
	return fmt.Sprintf("chk_%x", sum[:checkIDBytes])
}

// summarize adds a summary to a change that is safely stored. If that fails,
// the alert goes out without one.
func (c *check) summarize(ctx context.Context, stored *storedTarget) {
	r := &c.result
	if c.Summarizer == nil || !r.Changed || len(r.Edits) == 0 {
		return
	}
	r.Usage.Summaries++
	r.CostUSD = c.Prices.of(r.Usage)
	summary, err := c.Summarizer.Summarize(ctx, r.Diff, c.target.Note)
	if err == nil {
		r.Summary = summary
	}
	if c.alerted {
		stored.Outbox[len(stored.Outbox)-1].Result = *r
	}
}

// get makes one request with the target's access, and counts it.
func (c *check) get(ctx context.Context, req Request, render bool) (capture Capture, err error) {
	req.Access = c.target.Access
	if render {
		c.usage.Renders++
		if req.Screenshot {
			c.usage.Screenshots++
			req = withScreenshotSelectors(req, c.target.Options)
		}
		capture, err = c.Renderer.Render(ctx, req)
	} else {
		c.usage.Fetches++
		capture, err = c.Fetcher.Fetch(ctx, req)
	}
	capture.Rendered = render
	c.at = capture.Time
	return c.secrets.hideInCapture(capture), c.secrets.hideInError(err)
}

// withScreenshotSelectors adds to a request what to watch and what to ignore in
// its screenshot.
func withScreenshotSelectors(req Request, opts Options) Request {
	switch cmp.Or(opts.Selector.Kind, SelectCSS) {
	case SelectCSS:
		req.Watch = opts.Selector.Expr
	case SelectXPath:
		req.WatchXPath = opts.Selector.Expr
	default: // other selectors pick no elements
	}
	req.Ignore = strings.Join(opts.IgnoreSelectors, ", ")
	return req
}
