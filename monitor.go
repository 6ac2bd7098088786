package cif

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"time"

	"github.com/cif/cif/internal/monitor"
	"github.com/cif/cif/internal/redact"
)

// A Monitor checks live pages: it fetches, detects, stores and notifies. Only
// Store and one of Fetcher and Renderer are required. All that it learns is in
// the Store, which any number of monitors and goroutines may share.
//
// A Monitor keeps the detectors that it has compiled, so use one for many checks.
// Pass it by pointer.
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
	// after. A check's line has target, check_id, type, changed and duration. Its level
	// is Info, or Warn with reason, detail and error. Nil means silence.
	Logger *slog.Logger

	detectors monitor.Detectors[Engine]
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
	// Pages is how many pages of a list to follow, the first included. They are judged
	// as one page, and if one of them fails, so does the check. Zero means one.
	// Later pages are asked for with GET. No request for a list is conditional, since
	// the first page's validators say nothing of the second.
	Pages int `json:"pages,omitempty"`
	// Next is the CSS selector of the link to the next page. Empty means rel=next.
	Next string `json:"next,omitempty"`
	// Confined fails a check that a redirect takes to another scheme, host or port, but
	// for the usual move to HTTPS. Package site sets it.
	Confined bool `json:"confined,omitempty"`
}

func (t *Target) key() string { return cmp.Or(t.ID, t.URL) }

// A Summarizer puts a change into words, for instance with a language model.
type Summarizer interface {
	// Summarize gets the diff and the target's note.
	Summarize(ctx context.Context, diff Diff, note string) (string, error)
}

// An EditSummarizer is a [Summarizer] that gets the edits, each with its category, grade,
// headings, record and column. A [Monitor] calls SummarizeEdits in place of Summarize.
type EditSummarizer interface {
	Summarizer
	SummarizeEdits(ctx context.Context, edits []Edit, note string) (string, error)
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
	c := &check{Monitor: m, target: t, secrets: t.internal().Secrets, began: time.Now()}
	r, err := c.complete(ctx)
	err = c.secrets.HideInError(err)
	c.logOutcome(ctx, r, err)
	return r, err
}

// UpdateList keeps a list of pages under a target's key, as package site does for a
// sitemap. It calls update with the stored memo, or nil, and again if another writer
// came first. The new memo is stored together with the alert about the pages that
// came and went, which is then delivered as that of a check is.
//
// An error from update counts as a failed check for [Notices], and is returned. An
// update that comes with it still holds, unless it has no memo.
func (m *Monitor) UpdateList(ctx context.Context, t Target, update func(memo json.RawMessage) (ListUpdate, error)) error {
	c := &check{Monitor: m, target: t, secrets: t.internal().Secrets, began: time.Now()}
	return c.secrets.HideInError(c.updateList(ctx, update))
}

// Notices say what a [Notifier] hears of a run of checks that fail or are
// unusable. The zero value stands for all three kinds of notice, after two
// failures in a row. Any other value asks for just what it sets.
type Notices struct {
	// AfterFailures is how many such checks in a row it takes. Zero means one.
	AfterFailures int
	// NoBaseline also notifies a target that has never had a usable check, as
	// with a mistyped URL or selector.
	NoBaseline bool
	// NewCause notifies a run again for each other [Fault] or HTTP status, as when
	// a 503 becomes a 410. No cause is notified twice in one run.
	NewCause bool
	// Recovery notifies the usable check that ends a notified run, with
	// [Alert.Recovered] set.
	Recovery bool
}

// shownURL is the target's URL without its credentials.
func (t *Target) shownURL() string { return redact.URL(t.URL) }

// shownKey is the target's key without credentials. Only the Store gets the key itself.
func (t *Target) shownKey() string { return redact.URL(t.key()) }

// State returns a target's stored state.
func (m *Monitor) State(ctx context.Context, t Target) (State, error) {
	s, err := m.keeper().State(ctx, t.internal())
	return State{s}, err
}

// Update replaces a target's stored state by what change makes of it, which is
// how feedback such as [Detector.MarkNoise] is kept. It calls change again if
// another writer came first, and stores nothing if change fails.
func (m *Monitor) Update(ctx context.Context, t Target, change func(State) (State, error)) error {
	_, err := m.keeper().UpdateState(ctx, t.internal(), func(stored *record) error {
		next, err := change(State{stored.State})
		if err != nil {
			return fmt.Errorf("cif: updating %s: %w", t.shownKey(), err)
		}
		stored.State = next.state
		return nil
	})
	return err
}

// Forget discards all that is stored for a target, undelivered alerts included,
// so that its next check is a first one. It also clears a damaged record. If the
// Store is no [Deleter], an empty record takes the place of the old one.
func (m *Monitor) Forget(ctx context.Context, t Target) error {
	return m.keeper().Forget(ctx, t.internal())
}

// Keys yields the key of each stored target, in any order. Target{ID: key} names
// that target to every method but Check. A key that is a URL has its credentials.
// If the Store is no [Lister], Keys yields [errors.ErrUnsupported].
func (m *Monitor) Keys(ctx context.Context) iter.Seq2[string, error] {
	if lister, ok := m.Store.(Lister); ok {
		return lister.Keys(ctx)
	}
	return func(yield func(string, error) bool) {
		yield("", fmt.Errorf("cif: the Store cannot list its keys: %w", errors.ErrUnsupported))
	}
}

// A Store keeps one value for each key, and changes it only by compare-and-swap.
// It may also be a [Deleter] and a [Lister]. Package storetest checks an
// implementation.
type Store interface {
	// Load returns the value and its version, or nil and 0 if there is none.
	Load(ctx context.Context, key string) (value []byte, version int64, err error)
	// Save stores a value as version+1 if the stored version is still version.
	// If it is not, Save changes nothing and returns [ErrConflict].
	Save(ctx context.Context, key string, value []byte, version int64) error
}

// A Deleter is a [Store] that can remove a key.
type Deleter interface {
	// Delete removes a key, even one whose value cannot be loaded. Its version is
	// then 0. A key that is not there is no error.
	Delete(ctx context.Context, key string) error
}

// A Lister is a [Store] that can list its keys.
type Lister interface {
	// Keys yields each key once, in any order, and ends after an error. The loop
	// may use the store. A key that is added or deleted meanwhile may be left out.
	Keys(ctx context.Context) iter.Seq2[string, error]
}

// An Archiver keeps the versions of pages. Package warc has one.
type Archiver interface {
	// Archive gets the target's URL without its credentials, a whole capture and its
	// result, before the check is stored. It returns nil once the capture is safe. It
	// may get the same version again after a crash or a race, and must not change
	// what it gets.
	Archive(ctx context.Context, url string, c Capture, r Result) error
}

// ErrUnarchived is returned when the [Archiver] failed. The result that comes
// with it is valid and stored, and the next usable capture is archived instead.
var ErrUnarchived = errors.New("cif: capture not archived")

// A record is what a Monitor stores for a target.
type record = monitor.Record[*storedAlert]

func (m *Monitor) keeper() *monitor.Keeper[*storedAlert] {
	k := &monitor.Keeper[*storedAlert]{Store: m.Store, RecipeOf: checkRecipe}
	if m.Notifier != nil {
		k.Notifier = courier{m.Notifier}
	}
	if n, ok := m.Notifier.(DigestNotifier); ok {
		k.Period = max(n.DigestPeriod(), 0)
	}
	return k
}

func (t *Target) internal() monitor.Target {
	a := cmp.Or(t.Access, &Access{})
	access := monitor.Access{Body: a.Body, Proxy: a.Proxy, Headers: a.Headers, Cookies: a.Cookies}
	for _, step := range a.Steps {
		access.Filled = append(access.Filled, step.Value)
	}
	return monitor.Target{Key: t.key(), ShownKey: t.shownKey(), Secrets: monitor.SecretsOf(t.URL, t.ID, access)}
}

// elapsed returns the time since the check began. No verdict depends on it.
func (c *check) elapsed() time.Duration { return time.Since(c.began) }
