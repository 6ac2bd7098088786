// Package monitor is the machinery behind cif.Monitor. An [Examination] picks a page's
// source, fetches it as often as needed and judges it. The rest keeps a target's record
// and its outbox, and keeps its secrets out of both.
package monitor

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/cif/cif/internal/detect"
)

// A Page is what is stored of a target between checks, but for its alerts.
type Page struct {
	// Checks counts the checks.
	Checks int64 `json:"checks"`
	// Render says that the page has been found to need a browser.
	Render bool `json:"render,omitempty"`
	// Archived says that the archive has the accepted version of the page.
	Archived bool `json:"archived,omitempty"`
	// URL is the target's without credentials, if its key is an ID.
	URL        string    `json:"url,omitempty"`
	LastCheck  time.Time `json:"last_check,omitzero"`
	LastChange time.Time `json:"last_change,omitzero"`
	// Parts is how many pages of a list the last usable check joined, if several.
	Parts int `json:"parts,omitempty"`
	// Memo is what the keeper of a list of pages stores, in place of a state.
	Memo json.RawMessage `json:"memo,omitempty"`
	storedValidators
	failureRun
	State detect.State `json:"-"`
}

// NoteCheck enters the time of a check.
func (s *Page) NoteCheck(at time.Time, changed bool) {
	s.LastCheck = at.UTC()
	if changed {
		s.LastChange = s.LastCheck
	}
}

// A Request asks for one capture of the target.
type Request struct {
	Validators detect.Validators
	Screenshot bool
}

// A Host does for an examination what needs the caller's adapters.
type Host interface {
	// Send makes one request, in the browser if render is set.
	Send(ctx context.Context, req Request, render bool) (detect.Capture, error)
	// Compile returns the detector of the options that made a baseline.
	Compile(detect.Recipe) (*detect.Detector, error)
	// Setback hears of an error that the check goes on after.
	Setback(ctx context.Context, message string, err error)
}

// An Examination is the part of a check that gets a page and judges it.
type Examination struct {
	Host
	// Detector has the target's options.
	Detector *detect.Detector
	// What the monitor has.
	CanFetch, CanRender, CanArchive bool
	Refetches                       int
	RenderAbove                     float64
	Notices                         Notices
	// What the target asks for. RequestDigest changes when its request does.
	AlwaysRendered, Repeatable bool
	RequestDigest              string
	// PartsBefore is the page's Parts. The Host sets Parts when it joins a list.
	PartsBefore, Parts int

	baselineDetector *detect.Detector
	// firstAnswer is kept for a check that must start over and cannot ask again.
	firstAnswer *answer
	attempt
}

// An attempt is what an examination forgets when it starts over.
type attempt struct {
	hasAsked    bool
	at          time.Time         // of the last capture
	validators  detect.Validators // of the last fetch
	conditional bool              // whether the first request had validators
}

// Time returns that of the last capture, which may be zero.
func (c *Examination) Time() time.Time { return c.at }

// An Outcome is what a check has found, and whether to tell of it.
type Outcome struct {
	Observation
	// IsNotice calls for an alert even without a change. Recovered says that it ends a
	// notified run of failures.
	IsNotice, Recovered bool
	// NeedsArchiving says that the archive lacks the capture's version of the page.
	NeedsArchiving bool
}

// Run checks the page and enters the outcome in it. It also returns the cause if there
// was nothing to judge. Run it again after a lost race.
func (c *Examination) Run(ctx context.Context, page *Page) (Outcome, error) {
	c.attempt = attempt{}
	page.Checks++
	c.PartsBefore, c.Parts = page.Parts, 0
	if c.isOvertaken(ctx, page.State) {
		unchanged := detect.Result{Type: detect.TypeUnchanged}
		return Outcome{Observation: Observation{Result: unchanged, Capture: c.firstAnswer.Capture}}, nil
	}
	seen, failure := c.examine(ctx, page)
	if failure != nil {
		seen.Result = detect.Result{Type: detect.TypeUnusable, Fault: detect.FaultCheckFailed, Detail: failure.Error(), Time: c.at}
		seen.Next = page.State
		seen.Next.Unusable++
	}
	o := Outcome{Observation: seen}
	notices, hadBaseline := cmp.Or(c.Notices, defaultNotices), page.State.HasBaseline()
	page.State = seen.Next
	if !seen.Usable() {
		o.IsNotice = page.addFailure(seen.Result, notices, hadBaseline)
		page.SinceFullFetch++
		return o, failure
	}
	o.Recovered = page.endRun(hadBaseline) && notices.Recovery
	o.IsNotice = o.Recovered
	page.Parts = c.Parts
	page.keepValidators(c.RequestDigest, c.validators, c.conditional)

	isBaseline := seen.Result.Type == detect.TypeInitial || seen.Result.Type == detect.TypeRebaselined
	if isBaseline || seen.isNewVersion || seen.Result.Changed {
		page.Archived = false
	}
	o.NeedsArchiving = c.archiveIsBehind(page) && seen.Capture.Status != detect.StatusNotModified
	if seen.hasMoved() {
		page.Archived = false
	}
	return o, nil
}

// NoteListing enters a reading of a list of pages, which is unusable if it failed in
// whole or in part. It reports whether that calls for a notice, and if of a recovery.
func (s *Page) NoteListing(r detect.Result, n Notices) (isNotice, recovered bool) {
	n = cmp.Or(n, defaultNotices)
	if r.Type == detect.TypeUnusable {
		return s.addFailure(r, n, s.Memo != nil), false
	}
	recovered = s.endRun(s.Memo != nil) && n.Recovery
	return recovered, recovered
}

// hasMoved reports whether the baseline is now from the other source than the capture.
func (o *Observation) hasMoved() bool { return o.Capture.Rendered != o.Next.Rendered }

// NoteArchived notes that the archive has taken the capture of an outcome.
func (s *Page) NoteArchived(o Outcome) { s.Archived = !o.hasMoved() }

// archiveIsBehind reports whether the archive lacks the accepted version of the
// page: it has failed, or was not there when that version came.
func (c *Examination) archiveIsBehind(page *Page) bool { return c.CanArchive && !page.Archived }

// get returns the answer to a request. Every request of a check goes through it,
// so it is what keeps one from being repeated.
func (c *Examination) get(ctx context.Context, req Request, render bool) (detect.Capture, error) {
	isFirst := !c.hasAsked
	c.hasAsked = true
	var a answer
	switch {
	case !c.mustReuseAnswer(ctx):
		a.Capture, a.err = c.Send(ctx, req, render)
	case isFirst:
		a = *c.firstAnswer
	default:
		return detect.Capture{}, cmp.Or(ctx.Err(), errNoRepeat)
	}
	if isFirst {
		c.firstAnswer = &a
	}
	if !a.Capture.Time.IsZero() {
		c.at = a.Capture.Time
	}
	return a.Capture, a.err
}
