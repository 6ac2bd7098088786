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
	c.alerted = c.Notifier != nil && (r.Changed || failed && !f.Failing && f.State.hasBaseline())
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
