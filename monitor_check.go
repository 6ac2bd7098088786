package cif

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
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

	began time.Time
	usage Usage
	// firstAnswer is kept for a check that must start over and cannot ask again.
	firstAnswer *answer
	attempt
}

// An attempt is what a check forgets when it starts over.
type attempt struct {
	hasAsked    bool
	at          time.Time  // of the last capture
	validators  Validators // of the last fetch
	conditional bool       // whether the first request had validators
	result      Result
	alerted     bool
	held        bool // whether its alert waits for a digest
}

// complete takes the check through all of its steps.
func (c *check) complete(ctx context.Context) (_ Result, err error) {
	if err := c.validate(c.target); err != nil {
		return Result{}, optionError("Monitor", err)
	}
	c.detector, err = c.compile(c.target.Options)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Result{}, err
	}
	longer, cancel := withGrace(ctx, checkGrace)
	defer cancel()

	// A check that loses a race starts over: its capture may be the older one.
	var failure error
	attempts := 0
	stored, err := c.updateState(longer, c.target, func(stored *storedTarget) error {
		attempts++
		if attempts > 1 {
			c.log(ctx, slog.LevelDebug, "starting over after another writer")
		}
		failure = c.run(ctx, stored)
		if isCancelled(ctx) {
			return ctx.Err()
		}
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	failure = errors.Join(failure, c.summarize(ctx, stored))
	if attempts > 1 && !c.alerted { // the winner is delivering its alert
		return c.result, failure
	}
	failure = errors.Join(failure, c.deliverAt(longer, c.target, stored.Outbox, c.at))
	if c.held {
		failure = errors.Join(failure, c.finishHolding(longer, stored.Outbox))
	}
	return c.result, failure
}

// run checks the page and enters the outcome in stored. It returns the cause if
// there was nothing to judge, or if the capture was not archived.
func (c *check) run(ctx context.Context, stored *storedTarget) error {
	c.attempt = attempt{}
	if c.isOvertaken(ctx, stored.State) {
		stored.Checks++
		c.setResult(observation{result: newResult(TypeUnchanged), capture: c.firstAnswer.capture}, stored.Checks)
		return nil
	}
	seen, failure := c.examine(ctx, stored)
	if failure != nil {
		seen.result, seen.next = c.failedResult(stored.State, failure)
	}
	stored.Checks++
	c.setResult(seen, stored.Checks)

	c.queueAlert(stored)
	stored.State = seen.next
	if !seen.usable() {
		stored.SinceFullFetch++
		return failure
	}
	stored.keepValidators(c.target, c.validators, c.conditional)
	return c.archive(ctx, stored, seen)
}

// setResult completes the result of the target's nth check.
func (c *check) setResult(seen observation, n int64) {
	c.result = seen.result
	c.result.CheckID = c.id(n)
	c.result.MonitorID = c.target.shownKey()
	c.result.Usage = c.usage
	c.result.CostUSD = c.Prices.of(c.usage)
	c.result.FinalURL = seen.capture.URL
	c.result.Duration = c.elapsed()
	c.secrets.hideInResult(&c.result)
}

// queueAlert follows the target's run of failures, and puts an alert in its
// outbox if the result calls for one.
func (c *check) queueAlert(stored *storedTarget) {
	r := c.result
	alert := Alert{ID: r.CheckID, URL: c.target.shownURL(), Result: r, Edits: r.Edits}
	hasBaseline := stored.State.hasBaseline()
	notices := cmp.Or(c.Notices, defaultNotices)
	var notify bool
	if r.Type == TypeUnusable {
		notify = stored.addFailure(r, notices, hasBaseline)
	} else {
		endsNotifiedRun := stored.endRun(hasBaseline)
		alert.Recovered = endsNotifiedRun && notices.Recovery
		notify = r.Changed || alert.Recovered
	}
	c.alerted = notify && c.Notifier != nil
	c.held = c.alerted && c.holds(alert)
	switch {
	case c.held:
		stored.Outbox.hold(alert, c.time())
	case c.alerted:
		stored.Outbox.add(alert, cmp.Or(c.MaxOutbox, defaultMaxOutbox))
	}
}

// failedResult stands for a check that got no capture to judge.
func (c *check) failedResult(s State, cause error) (Result, State) {
	r := newResult(TypeUnusable)
	r.Fault = FaultCheckFailed
	r.Detail = cause.Error()
	r.Time = c.at
	s.unusable++
	return r, s
}

// checkIDBytes is enough of a hash that no two checks share an ID.
const checkIDBytes = 12

// id returns the ID of the target's nth check.
func (c *check) id(n int64) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", c.target.shownKey(), n, c.at.UnixNano(), c.result.ContentHash))
	return fmt.Sprintf("chk_%x", sum[:checkIDBytes])
}

// summarize adds a summary to a change that is safely stored. If that fails,
// the alert goes out without one, and only a panic is returned.
func (c *check) summarize(ctx context.Context, stored *storedTarget) (err error) {
	defer catchPanic(&err)
	r := &c.result
	if c.Summarizer == nil || !r.Changed || len(r.Edits) == 0 || ctx.Err() != nil {
		return nil
	}
	r.Usage.Summaries++
	r.CostUSD = c.Prices.of(r.Usage)
	summary, failure := c.Summarizer.Summarize(ctx, r.Diff, c.target.Note)
	if failure == nil {
		r.Summary = summary
	} else {
		c.logSetback(ctx, "no summary", failure)
	}
	if c.alerted {
		stored.Outbox[len(stored.Outbox)-1].Result = *r
	}
	return nil
}

// get returns the answer to a request. Every request of a check goes through it,
// so it is what keeps one from being repeated.
func (c *check) get(ctx context.Context, req Request, render bool) (Capture, error) {
	isFirst := !c.hasAsked
	c.hasAsked = true
	var a answer
	switch {
	case !c.mustReuseAnswer(ctx):
		a.capture, a.err = c.send(ctx, req, render)
	case isFirst:
		a = *c.firstAnswer
	default:
		return Capture{}, cmp.Or(ctx.Err(), errNoRepeat)
	}
	if isFirst {
		c.firstAnswer = &a
	}
	if !a.capture.Time.IsZero() {
		c.at = a.capture.Time
	}
	return a.capture, a.err
}

// send makes one request with the target's access, and counts it.
func (c *check) send(ctx context.Context, req Request, render bool) (capture Capture, err error) {
	defer catchPanic(&err)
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
