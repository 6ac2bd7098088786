package cif

import (
	"context"
	"errors"
	"fmt"
)

// A Monitor checks live pages: it fetches, detects, stores and notifies. Only
// Store and one of Fetcher and Renderer are required. It keeps nothing itself, so
// any number of monitors and goroutines may share a Store.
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
}

// A Store keeps one value for each key, and changes it only by compare-and-swap.
// Package storetest checks an implementation.
type Store interface {
	// Load returns the value and its version, or nil and 0 if there is none.
	Load(ctx context.Context, key string) (value []byte, version int64, err error)
	// Save stores a value as version+1 if the stored version is still version.
	// If it is not, Save changes nothing and returns [ErrConflict].
	Save(ctx context.Context, key string, value []byte, version int64) error
}

// A Notifier delivers alerts.
type Notifier interface {
	// Notify returns nil once the alert has arrived. It may get an alert again,
	// under the same ID.
	Notify(ctx context.Context, a Alert) error
}

// A Summarizer puts a change into words, for instance with a language model.
type Summarizer interface {
	// Summarize gets the diff and the target's note.
	Summarize(ctx context.Context, diff Diff, note string) (string, error)
}

// An Alert is a change, or the start of a run of checks that failed or were
// unusable; Result.Changed tells which.
type Alert struct {
	// ID is the same on every delivery. It is the result's CheckID.
	ID     string `json:"id"`
	URL    string `json:"url"`
	Result Result `json:"result"`
	// Edits are the result's, in a form that JSON keeps, for [Detector.MarkNoise].
	Edits []Edit `json:"edits,omitempty"`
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

// ErrUndelivered is returned when alerts are stored but the [Notifier] failed.
// The result that comes with it is valid. The next Check or Deliver tries again.
var ErrUndelivered = errors.New("cif: alert stored but not delivered")

// Check checks a target once. The first check stores a baseline and notifies
// nobody. A later one stores its alert together with the state and then
// delivers it, so an alert arrives at least once wherever the process stops.
//
// If there is no capture to judge, Check returns the cause, with a result of
// [TypeUnusable] and [FaultCheckFailed]; the baseline stays as it was. Of a run
// of such checks and unusable ones, the first is notified, once there is a baseline.
func (m *Monitor) Check(ctx context.Context, t Target) (Result, error) {
	if m.Store == nil || m.Fetcher == nil && m.Renderer == nil {
		return Result{}, optionError("Monitor", errors.New("it needs a Store, and a Fetcher or a Renderer"))
	}
	if m.Renderer == nil && (t.Render || t.Options.Visual != "") {
		return Result{}, optionError("Monitor", errors.New("the target needs a Renderer"))
	}
	det, err := NewDetector(t.Options, m.Engines...)
	if err != nil {
		return Result{}, err
	}
	c := &check{Monitor: m, target: t, detector: det}
	// A check that loses a race starts over: its capture may be the older one.
	var failure error
	attempts := 0
	stored, err := m.update(ctx, t, func(stored *storedTarget) error {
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

// Deliver sends a target's stored alerts, oldest first, without checking it.
func (m *Monitor) Deliver(ctx context.Context, t Target) error {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return err
	}
	return m.deliver(ctx, t, stored.Outbox)
}

// State returns a target's stored state.
func (m *Monitor) State(ctx context.Context, t Target) (State, error) {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return State{}, err
	}
	return stored.State, nil
}

// Update replaces a target's stored state by what change makes of it, which is
// how feedback such as [Detector.MarkNoise] is kept. It calls change again if
// another writer came first, and stores nothing if change fails.
func (m *Monitor) Update(ctx context.Context, t Target, change func(State) (State, error)) error {
	_, err := m.update(ctx, t, func(stored *storedTarget) error {
		next, err := change(stored.State)
		if err != nil {
			return fmt.Errorf("cif: updating %s: %w", t.key(), err)
		}
		stored.State = next
		return nil
	})
	return err
}
