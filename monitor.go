package cif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	// change counts in [Alert.Dropped]. The newest change always stays.
	MaxOutbox int
	// Archiver gets each baseline and each changed capture.
	Archiver Archiver

	detectors unsafe.Pointer // see detectorCache
}

// A Target is a page to watch.
type Target struct {
	// ID is its key in the Store, and the result's MonitorID. Empty means URL.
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
// The result is also valid with [ErrUndelivered] and [ErrUnarchived].
func (m *Monitor) Check(ctx context.Context, t Target) (Result, error) {
	if err := m.validate(t); err != nil {
		return Result{}, optionError("Monitor", err)
	}
	det, err := m.compile(t.Options)
	if err != nil {
		return Result{}, err
	}
	c := &check{Monitor: m, target: t, secrets: secretsOf(t), detector: det}
	// A check that loses a race starts over: its capture may be the older one.
	var failure error
	attempts := 0
	stored, err := m.updateState(ctx, t, func(stored *storedTarget) error {
		attempts++
		failure = c.run(ctx, stored)
		return ctx.Err()
	})
	if err != nil {
		return Result{}, err
	}
	c.summarize(ctx, stored)
	if attempts > 1 && !c.alerted { // the winner is delivering its alert
		return c.result, failure
	}
	return c.result, errors.Join(failure, m.deliver(ctx, t, stored.Outbox))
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
			return fmt.Errorf("cif: updating %s: %w", t.key(), err)
		}
		stored.State = next
		return nil
	})
	return err
}
