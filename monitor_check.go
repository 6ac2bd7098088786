package cif

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"
)

// A check is one run of Monitor.Check.
type check struct {
	*Monitor
	target Target
	// detector has the target's options, and baselineDetector those of its baseline.
	detector, baselineDetector *Detector

	usage      Usage
	at         time.Time  // of the last capture
	validators Validators // of the last fetch
	result     Result
	alerted    bool
}

// run checks the page and enters the outcome in stored. It returns the cause if
// there was nothing to judge.
func (c *check) run(ctx context.Context, stored *storedTarget) error {
	c.baselineDetector = c.detectorOfBaseline(stored.State)
	seen, failure := c.examine(ctx, stored)
	if failure != nil {
		seen = failedObservation(stored.State, failure)
	}
	stored.Checks++
	c.result = seen.result
	c.result.CheckID = c.id(stored.Checks)
	c.result.MonitorID = c.target.key()
	c.result.Usage = c.usage
	c.result.CostUSD = c.Prices.of(c.usage)

	startsFailing := !seen.usable() && !stored.Failing && stored.State.hasBaseline()
	c.alerted = c.Notifier != nil && (c.result.Changed || startsFailing)
	if c.alerted {
		alert := Alert{ID: c.result.CheckID, URL: c.target.URL, Result: c.result, Edits: c.result.Edits}
		stored.Outbox = append(stored.Outbox, alert)
	}
	if seen.usable() {
		stored.Validators = c.validators
	}
	stored.State = seen.next
	stored.Failing = !seen.usable()
	return failure
}

// failedObservation stands for a check that got no capture to judge.
func failedObservation(s State, cause error) observation {
	r := newResult(TypeUnusable)
	r.Fault = FaultCheckFailed
	r.Detail = cause.Error()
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

// get makes one request, and counts it.
func (c *check) get(ctx context.Context, req Request, render bool) (capture Capture, err error) {
	if render {
		c.usage.Renders++
		if req.Screenshot {
			c.usage.Screenshots++
		}
		capture, err = c.Renderer.Render(ctx, req)
	} else {
		c.usage.Fetches++
		capture, err = c.Fetcher.Fetch(ctx, req)
	}
	capture.Rendered = render
	c.at = capture.Time
	return capture, err
}
