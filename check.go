package cif

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/monitor"
	"github.com/cif/cif/internal/redact"
)

// A check is one run of Monitor.Check. It joins the caller's adapters to package
// monitor, whose [monitor.Host] it is.
type check struct {
	*Monitor
	target  Target
	secrets monitor.Secrets
	exam    *monitor.Examination
	began   time.Time
	usage   Usage
	round   *round // nil outside one

	robotsAllow func(*url.URL) bool // nil until a list needs it

	// These are of the last attempt.
	result  Result
	alerted bool
	held    bool // whether its alert waits for a digest
}

// complete takes the check through all of its steps.
func (c *check) complete(ctx context.Context) (Result, error) {
	if err := c.validate(c.target); err != nil {
		return Result{}, fail.Option("Monitor", err)
	}
	if c.round, _ = ctx.Value(roundKey{}).(*round); c.round != nil {
		ctx = context.WithValue(ctx, roundKey{}, nil) // a check that an adapter makes is not the round's
	}
	det, err := c.compile(c.target.Options)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Result{}, err
	}
	c.exam = &monitor.Examination{
		Host: c, Detector: det, CanFetch: c.Fetcher != nil, CanRender: c.Renderer != nil, CanArchive: c.Archiver != nil,
		Refetches: c.Refetches, RenderAbove: c.RenderAbove, Notices: monitor.Notices(c.Notices),
		AlwaysRendered: c.target.alwaysRendered(), Repeatable: c.target.isRepeatable(), RequestDigest: requestDigest(c.target),
	}
	longer, cancel := monitor.WithGrace(ctx, monitor.CheckGrace)
	defer cancel()

	// A check that loses a race starts over: its capture may be the older one.
	keeper, target := c.keeper(), c.target.internal()
	var failure error
	attempts := 0
	stored, err := keeper.UpdateState(longer, target, func(stored *record) error {
		attempts++
		if attempts > 1 {
			c.log(ctx, slog.LevelDebug, "starting over after another writer")
		}
		failure = c.run(ctx, stored)
		if monitor.IsCancelled(ctx) {
			return ctx.Err()
		}
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	failure = errors.Join(failure, c.summarize(ctx, stored))
	if c.round != nil { // it delivers once all pages are checked
		c.round.noteStored(c, stored)
		if c.alerted {
			failure = errors.Join(failure, keeper.StoreSummary(longer, target, stored.Outbox))
		}
		return c.result, failure
	}
	if attempts > 1 && !c.alerted { // the winner is delivering its alert
		return c.result, failure
	}
	failure = errors.Join(failure, keeper.DeliverAt(longer, target, stored.Outbox, c.exam.Time()))
	if c.held {
		failure = errors.Join(failure, keeper.FinishHolding(longer, target, stored.Outbox, c.time()))
	}
	return c.result, failure
}

// run checks the page and enters the outcome in stored. It returns the cause if
// there was nothing to judge, or if the capture was not archived.
func (c *check) run(ctx context.Context, stored *record) error {
	outcome, failure := c.exam.Run(ctx, &stored.Page)
	c.setResult(outcome.Observation, stored.Checks)
	stored.NoteCheck(c.time(), c.result.Changed)
	if c.target.ID != "" {
		stored.URL = c.target.shownURL()
	}
	isNews := c.result.Changed || outcome.IsNotice // redaction may have explained the change
	c.alerted, c.held = isNews && c.Notifier != nil, false
	if c.alerted {
		r := c.result
		alert := &storedAlert{ID: r.CheckID, URL: c.target.shownURL(), Result: r, Edits: r.Edits, Recovered: outcome.Recovered}
		c.held = c.keeper().Enqueue(&stored.Outbox, alert, c.time(), c.MaxOutbox)
	}
	if outcome.NeedsArchiving {
		if err := c.archive(ctx, newCapture(&outcome.Capture)); err != nil {
			return fmt.Errorf("%w: %w", ErrUnarchived, err)
		}
		stored.NoteArchived(outcome)
	}
	return failure
}

// time returns that of the capture, or of the check if the capture has none.
func (c *check) time() time.Time {
	if c.exam.Time().IsZero() {
		return c.began
	}
	return c.exam.Time()
}

func (c *check) archive(ctx context.Context, capture Capture) (err error) {
	defer fail.CatchPanic(&err)
	ctx, cancel := monitor.WithGrace(ctx, monitor.ArchivingGrace)
	defer cancel()
	return c.Archiver.Archive(ctx, c.target.shownURL(), capture, c.result)
}

// Send gets one capture of the target, with its access.
func (c *check) Send(ctx context.Context, wanted monitor.Request, render bool) (_ detect.Capture, err error) {
	defer fail.CatchPanic(&err)
	req := Request{URL: c.target.URL, Validators: Validators(wanted.Validators), Access: c.target.Access, Screenshot: wanted.Screenshot}
	capture, err := c.capturePage(ctx, req, render)
	capture.Rendered = render
	return c.secrets.HideInCapture(*capture.internal()), c.secrets.HideInError(err)
}

// request makes one request, and counts it.
func (c *check) request(ctx context.Context, req Request, render bool) (capture Capture, err error) {
	if c.round != nil {
		done, err := c.round.pacer.Wait(ctx, req.URL)
		if err != nil {
			return Capture{}, err
		}
		defer done()
	}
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
	return capture, err
}

// Compile returns the detector of a baseline's options.
func (c *check) Compile(r detect.Recipe) (*detect.Detector, error) {
	opts, err := decodeOptions(r.Options)
	if err != nil {
		return nil, err
	}
	return c.compile(opts)
}

// compile is NewDetector with the monitor's engines, done once for equal options.
func (m *Monitor) compile(opts Options) (*detect.Detector, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	return m.detectors.Get(string(opts.recipe().Options), m.Engines, func() (*detect.Detector, error) {
		d, err := NewDetector(opts, m.Engines...)
		if err != nil {
			return nil, err
		}
		return d.det, nil
	})
}

// setResult completes the result of the target's nth check.
func (c *check) setResult(seen monitor.Observation, n int64) {
	c.result = newResult(seen.Result, c.exam.Detector.Limits.MaxDiffBytes)
	c.result.CheckID = c.id(n)
	c.result.MonitorID = c.target.shownKey()
	c.result.Usage = c.usage
	c.result.CostUSD = c.Prices.of(c.usage)
	c.result.FinalURL = seen.Capture.URL
	c.result.Duration = c.elapsed()
	hideInResult(c.secrets, &c.result)
}

// checkIDBytes is enough of a hash that no two checks share an ID.
const checkIDBytes = 12

// id returns the ID of the target's nth check.
func (c *check) id(n int64) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %s", c.target.shownKey(), n, c.exam.Time().UnixNano(), c.result.ContentHash))
	return fmt.Sprintf("chk_%x", sum[:checkIDBytes])
}

// summarize adds a summary to a change that is safely stored. If that fails,
// the alert goes out without one, and only a panic is returned.
func (c *check) summarize(ctx context.Context, stored *record) (err error) {
	defer fail.CatchPanic(&err)
	r := &c.result
	if c.Summarizer == nil || !r.Changed || len(r.Edits) == 0 || ctx.Err() != nil {
		return nil
	}
	r.Usage.Summaries++
	r.CostUSD = c.Prices.of(r.Usage)
	summary, failure := summaryOf(ctx, c.Summarizer, r, c.target.Note)
	if failure == nil {
		r.Summary = summary
	} else {
		c.Setback(ctx, "no summary", failure)
	}
	if c.alerted {
		stored.Outbox[len(stored.Outbox)-1].Alert.Result = *r
	}
	return nil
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

// The lengths of a request's digests. That of Access and of the URL's credentials
// is too short to confirm a guess at a password. The one change in 65,536 that it
// misses is caught by the next full fetch.
const urlDigestBytes, accessDigestBytes = 8, 2

// requestDigest changes when a target asks for another page, or in another way.
func requestDigest(t Target) string {
	access, _ := json.Marshal(t.Access) // plain data always encodes
	urlSum := sha256.Sum256([]byte(t.shownURL()))
	accessSum := sha256.Sum256(append(access, strings.Join(redact.Secrets(t.URL), " ")...))
	return fmt.Sprintf("%x-%x", urlSum[:urlDigestBytes], accessSum[:accessDigestBytes])
}

// log writes a line about the check's target, if the monitor has a Logger.
func (c *check) log(ctx context.Context, level slog.Level, message string, attrs ...slog.Attr) {
	if c.Logger != nil {
		c.Logger.With("target", c.target.shownKey()).LogAttrs(ctx, level, message, attrs...)
	}
}

// logOutcome writes the one line that every check has.
func (c *check) logOutcome(ctx context.Context, r Result, err error) {
	level := slog.LevelInfo
	if err != nil || r.Type == TypeUnusable {
		level = slog.LevelWarn
	}
	attrs := []slog.Attr{
		slog.String("check_id", r.CheckID), slog.String("type", string(r.Type)),
		slog.Bool("changed", r.Changed), slog.Duration("duration", r.Duration),
	}
	if r.Fault != "" {
		attrs = append(attrs, slog.String("reason", string(r.Fault)), slog.String("detail", r.Detail))
	}
	c.log(ctx, level, "check", append(attrs, c.errorAttrs(err)...)...)
}

// Setback writes an error that the check goes on after.
func (c *check) Setback(ctx context.Context, message string, err error) {
	c.log(ctx, slog.LevelWarn, message, c.errorAttrs(err)...)
}

func (c *check) errorAttrs(err error) []slog.Attr {
	if err == nil {
		return nil
	}
	attrs := []slog.Attr{slog.String("error", c.secrets.HideInError(err).Error())}
	var p *fail.Panic
	if errors.As(err, &p) {
		attrs = append(attrs, slog.String("stack", p.Stack))
	}
	return attrs
}

// validate says what keeps the monitor from checking a target.
func (m *Monitor) validate(t Target) error {
	hasSource := m.Fetcher != nil || m.Renderer != nil
	needsRenderer := t.alwaysRendered() || t.Options.Visual != ""
	switch {
	case m.Store == nil || !hasSource:
		return errors.New("it needs a Store, and a Fetcher or a Renderer")
	case needsRenderer && m.Renderer == nil:
		return errors.New("the target needs a Renderer")
	case m.MaxOutbox < 0:
		return errors.New("MaxOutbox is negative")
	case m.Notices.AfterFailures < 0:
		return errors.New("Notices.AfterFailures is negative")
	}
	return t.validatePaging()
}

func (t *Target) alwaysRendered() bool {
	hasSteps := t.Access != nil && len(t.Access.Steps) > 0
	return t.Render || hasSteps
}

// isRepeatable reports whether asking for the page twice does no more than asking once.
func (t *Target) isRepeatable() bool {
	a := t.Access
	switch {
	case a == nil || t.Repeatable:
		return true
	case slices.ContainsFunc(a.Steps, maySubmit):
		return false
	case a.Method == "":
		return a.Body == ""
	}
	return slices.Contains(idempotentMethods, strings.ToUpper(a.Method))
}

// idempotentMethods are those of RFC 9110, section 9.2.2.
var idempotentMethods = []string{"GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE"}

// maySubmit reports whether a step may send a form. An optional click only clears
// something out of the way.
func maySubmit(s Step) bool { return s.Click != "" && !s.Optional }

func summaryOf(ctx context.Context, s Summarizer, r *Result, note string) (string, error) {
	if withEdits, ok := s.(EditSummarizer); ok {
		return withEdits.SummarizeEdits(ctx, r.DiffEdits, note)
	}
	return s.Summarize(ctx, r.Diff, note)
}
