package cif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
	"unsafe"
)

// A Monitor checks live pages: it fetches, detects, stores and notifies. Only
// Store and one of Fetcher and Renderer are required. All that it learns is in
// the Store, which any number of monitors and goroutines may share.
//
// A Monitor keeps the detectors that it has compiled, so use one for many checks.
// It may be copied, though not while its first check is starting.
type Monitor struct {
	Fetcher Fetcher
	// Renderer gets the pages that need their scripts run, and takes screenshots.
	Renderer   Renderer
	Store      Store
	Notifier   Notifier
	Summarizer Summarizer
	// Engines are handed to each target's detector.
	Engines []Engine

	// Refetches is how often to fetch again at once, on a first check and before
	// an alert, so that what differs on every request is learned and never
	// alerts. With n, two equally likely variants slip through both once in 4ⁿ.
	// Zero means two, and a negative number none. See also [Target.Repeatable].
	Refetches int
	// RenderAbove is the percentage of changed sections from which a fetched page
	// is checked again in the Renderer, in case its text has moved into scripts.
	// Zero means never; 15 is usual.
	RenderAbove float64
	Prices      Prices

	// Notices says what the Notifier hears of failures.
	Notices Notices
	// MaxOutbox is how many undelivered alerts are kept for a target. Zero means
	// 100. Past it, notices go first and then the oldest changes, which the next
	// change counts in [Alert.Dropped]. The newest change always stays. Alerts that
	// are held for a digest do not count.
	MaxOutbox int
	// Archiver gets each accepted version of a page.
	Archiver Archiver
	// Logger gets a line for each check, and for each failure that a check goes on
	// after. Nil means silence.
	Logger *slog.Logger

	detectors unsafe.Pointer // see detectorCache
}

// A Target is a page to watch.
type Target struct {
	// ID is its key in the Store, and the result's MonitorID. Empty means URL,
	// whose credentials only the Store sees.
	ID      string  `json:"id,omitempty"`
	URL     string  `json:"url"`
	Options Options `json:"options,omitzero"`
	// Render sends every check to the Renderer.
	Render bool `json:"render,omitempty"`
	// Note tells the Summarizer what the user cares about. It never affects detection.
	Note string `json:"note,omitempty"`
	// Access goes with every request for the page. If it has steps, every check
	// goes to the Renderer.
	Access *Access `json:"access,omitempty"`
	// Repeatable says that the request only reads, as a search by POST does.
	// Otherwise a check sends it just once if its method is not idempotent, or if
	// it has a click that is not optional.
	Repeatable bool `json:"repeatable,omitempty"`
}

func (t *Target) key() string { return cmp.Or(t.ID, t.URL) }

func (t *Target) alwaysRendered() bool {
	hasSteps := t.Access != nil && len(t.Access.Steps) > 0
	return t.Render || hasSteps
}

// A Summarizer puts a change into words, for instance with a language model.
type Summarizer interface {
	// Summarize gets the diff and the target's note.
	Summarize(ctx context.Context, diff Diff, note string) (string, error)
}

// Usage counts what a check used. A render with a screenshot counts as both.
type Usage struct {
	Fetches     int `json:"fetches"`
	Renders     int `json:"renders"`
	Screenshots int `json:"screenshots"`
	Summaries   int `json:"summaries"`
}

// Prices are what one use of each thing costs the caller, in US dollars.
type Prices struct{ Fetch, Render, Screenshot, Summary float64 }

func (p Prices) of(u Usage) float64 {
	return p.Fetch*float64(u.Fetches) + p.Render*float64(u.Renders) +
		p.Screenshot*float64(u.Screenshots) + p.Summary*float64(u.Summaries)
}

// Check checks a target once. The first check stores a baseline and notifies
// nobody. A later one stores its alert together with the state and then
// delivers it, so an alert arrives at least once wherever the process stops.
//
// If there is no capture to judge, Check returns the cause, with a result of
// [TypeUnusable] and [FaultCheckFailed]; the baseline stays as it was. [Notices]
// says which of such checks and of unusable ones are notified.
//
// The context's deadline ends the requests, and a page that has not answered by
// then has failed. Judging, storing and delivering go on for up to ten seconds
// more. A context that is cancelled, or is done before the call, ends the check
// at once and counts as no failure.
//
// The result is also valid with [ErrUndelivered] and [ErrUnarchived], and with
// the [ErrPanic] of a Summarizer.
func (m *Monitor) Check(ctx context.Context, t Target) (Result, error) {
	c := &check{Monitor: m, target: t, secrets: secretsOf(t), began: time.Now()}
	r, err := c.complete(ctx)
	err = c.secrets.hideInError(err)
	c.logOutcome(ctx, r, err)
	return r, err
}

// elapsed returns the time since the check began. No verdict depends on it.
func (c *check) elapsed() time.Duration { return time.Since(c.began) }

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
	return nil
}

// State returns a target's stored state.
func (m *Monitor) State(ctx context.Context, t Target) (State, error) {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return State{}, err
	}
	if err := stored.decodeState(); err != nil {
		return State{}, loadingError(t, err)
	}
	return stored.State, nil
}

// Update replaces a target's stored state by what change makes of it, which is
// how feedback such as [Detector.MarkNoise] is kept. It calls change again if
// another writer came first, and stores nothing if change fails.
func (m *Monitor) Update(ctx context.Context, t Target, change func(State) (State, error)) error {
	_, err := m.updateState(ctx, t, func(stored *storedTarget) error {
		next, err := change(stored.State)
		if err != nil {
			return fmt.Errorf("cif: updating %s: %w", t.shownKey(), err)
		}
		stored.State = next
		return nil
	})
	return err
}
