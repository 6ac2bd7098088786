package monitor_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/internal/ciftest"
)

// A world stands in for all that a monitor talks to but its store.
type world struct {
	t       *testing.T
	monitor *cif.Monitor
	target  cif.Target

	mu                sync.Mutex
	fetched, rendered func() string
	failure           error // of fetching
	down              error // of notifying
	alerts            []cif.Alert
	notes             []string
}

// newWorld returns a world whose monitor fetches once a check, and tells of a
// failure at once and of nothing more.
func newWorld(t *testing.T, content string) *world {
	w := newDefaultWorld(t, content)
	w.monitor.Refetches, w.monitor.Notices = -1, cif.Notices{AfterFailures: 1}
	return w
}

func newDefaultWorld(t *testing.T, content string) *world {
	store, err := filestore.Open(t.TempDir())
	require.NoError(t, err)
	w := &world{t: t, target: cif.Target{URL: "https://example.com/"}}
	w.monitor = &cif.Monitor{Fetcher: w, Renderer: w, Store: store, Notifier: w}
	w.serve(content)
	return w
}

func always(body string) func() string { return func() string { return body } }

// serve sets the site's content. A browser sees one paragraph more.
func (w *world) serve(content string) {
	w.fetched, w.rendered = always(ciftest.Site(content)), always(ciftest.Site(content+"<p>Added by a script"))
}

func (w *world) Fetch(context.Context, cif.Request) (cif.Capture, error) {
	return ciftest.Capture(w.fetched()), w.failure
}

func (w *world) Render(context.Context, cif.Request) (cif.Capture, error) {
	return ciftest.Capture(w.rendered()), nil
}

func (w *world) Notify(_ context.Context, a cif.Alert) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.down == nil {
		w.alerts = append(w.alerts, a)
	}
	return w.down
}

func (w *world) Summarize(_ context.Context, diff cif.Diff, note string) (string, error) {
	w.notes = append(w.notes, note)
	if note == "fail" {
		return "", errors.New("out of credit")
	}
	return "Now " + diff.Changed[0].After, nil
}

func (w *world) check() cif.Result {
	w.t.Helper()
	r, err := w.monitor.Check(ciftest.Background, w.target)
	require.NoError(w.t, err)
	return r
}

const shell = `<div id=app></div><script src="app.js"></script>`

func TestMonitorNotifiesAChangeWithItsSummaryAndCost(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.monitor.Summarizer, w.monitor.Prices = w, cif.Prices{Fetch: 0.25, Render: 8, Summary: 2}
	w.target.ID, w.target.Note = "fees", "ignore the fee"
	first := w.check()
	assert.Equal(t, cif.TypeInitial, first.Type)
	assert.False(t, w.check().Changed)
	assert.Empty(t, w.alerts)
	assert.Empty(t, w.notes)

	w.serve("<p>£6")
	r := w.check()
	assert.Equal(t, []string{"ignore the fee"}, w.notes)
	assert.Equal(t, []cif.Alert{{ID: r.CheckID, URL: w.target.URL, Result: r, Edits: r.Edits}}, w.alerts)
	assert.Equal(t, "Now £6", r.Summary)
	assert.Equal(t, "fees", r.MonitorID)
	assert.NotEqual(t, first.CheckID, r.CheckID)
	assert.Equal(t, cif.Usage{Fetches: 1, Summaries: 1}, r.Usage)
	assert.InDelta(t, 2.25, r.CostUSD, 0)

	w.serve("<p>£7")
	w.target.Note = "fail"
	assert.Empty(t, w.check().Summary)
	assert.Len(t, w.alerts, 2, "the alert goes out without a summary")
}

func TestAlertsWaitForTheNotifier(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.monitor.Summarizer = w
	w.check()
	w.down = errors.New("down")
	var ids []string
	for _, fee := range []string{"£6", "£7"} {
		w.serve("<p>" + fee)
		r, err := w.monitor.Check(ciftest.Background, w.target)
		require.ErrorIs(t, err, cif.ErrUndelivered)
		ids = append(ids, r.CheckID)
	}
	w.down = nil
	require.NoError(t, w.monitor.Deliver(ciftest.Background, w.target))
	w.check()
	require.Len(t, w.alerts, 2)
	assert.Equal(t, ids, []string{w.alerts[0].ID, w.alerts[1].ID})
	assert.Equal(t, "Now £6", w.alerts[0].Result.Summary)

	det := ciftest.Detector(t, cif.Options{})
	require.NoError(t, w.monitor.Update(ciftest.Background, w.target, func(s cif.State) (cif.State, error) {
		return det.MarkNoise(s, w.alerts[0].Result.Edits...)
	}))
	w.serve("<p>£8")
	assert.Equal(t, []cif.Reason{cif.ReasonFeedback}, ciftest.Reasons(w.check()))
}

func TestTwoChecksGiveOneAlert(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.check()
	var arrived, group sync.WaitGroup
	var calls sync.Map
	arrived.Add(2)
	w.fetched = func() string { // both have loaded the state before either saves it
		for n := range 2 {
			if _, taken := calls.LoadOrStore(n, true); !taken {
				arrived.Done()
				break
			}
		}
		arrived.Wait()
		return ciftest.Site("<p>£6")
	}
	for range 2 {
		group.Go(func() {
			_, err := w.monitor.Check(ciftest.Background, w.target)
			assert.NoError(t, err)
		})
	}
	group.Wait()
	assert.Len(t, w.alerts, 1)
}

func TestARunOfFailuresIsNotifiedOnce(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.check()
	for range 2 {
		w.failure = errors.New("no route")
		r, err := w.monitor.Check(ciftest.Background, w.target)
		require.ErrorIs(t, err, w.failure)
		assert.Equal(t, cif.FaultCheckFailed, r.Fault)
		w.failure, w.fetched = nil, always("<h1>Are you a robot?</h1>")
		assert.Equal(t, cif.FaultBotCheck, w.check().Fault)
	}
	require.Len(t, w.alerts, 1)
	assert.Equal(t, "no route", w.alerts[0].Result.Detail)
	w.serve("<p>£5")
	assert.Equal(t, cif.TypeUnchanged, w.check().Type)
	w.fetched = always("")
	w.check()
	assert.Len(t, w.alerts, 2, "a new run")
}

func TestAShellGoesToTheRendererForGood(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.fetched = always(shell)
	r := w.check()
	assert.Equal(t, cif.TypeInitial, r.Type)
	assert.Equal(t, cif.Usage{Fetches: 1, Renders: 1}, r.Usage)
	w.serve("<p>£6")
	r = w.check()
	assert.Equal(t, ciftest.FeeRise, r.Diff.Changed)
	assert.Equal(t, cif.Usage{Renders: 1}, r.Usage)
}

func TestSwitchingRaisesNoAlertAndHidesNoEdit(t *testing.T) {
	for name, c := range map[string]struct{ before, after func(*world) }{
		"to the renderer":  {after: func(w *world) { w.target.Render = true }},
		"to the fetcher":   {func(w *world) { w.target.Render = true }, func(w *world) { w.target.Render = false }},
		"to a selector":    {after: func(w *world) { w.target.Options.Selector.Expr = "#fee" }},
		"to another scope": {after: func(w *world) { w.target.Options.Scope = cif.ScopePage }},
		"to both":          {after: func(w *world) { w.target.Render, w.target.Options.Selector.Expr = true, "main" }},
		"to a shell":       {after: func(w *world) { w.fetched, w.rendered = always(shell), w.fetched }},
	} {
		for _, fee := range []string{"£5", "£6"} {
			t.Run(name+" at "+fee, func(t *testing.T) {
				w := newWorld(t, "<p id=fee>£5")
				if c.before != nil {
					c.before(w)
				}
				w.check()
				w.serve("<!-- other bytes --><p id=fee>" + fee)
				c.after(w)
				w.check()
				assert.Equal(t, cif.TypeUnchanged, w.check().Type)
				if fee == "£5" {
					assert.Empty(t, w.alerts)
				} else if assert.Len(t, w.alerts, 1) {
					assert.Equal(t, cif.Diff{Added: []string{}, Removed: []string{}, Changed: ciftest.FeeRise, Moved: []string{}}, w.alerts[0].Result.Diff)
				}
			})
		}
	}
}

func TestALargeChangeIsCheckedInTheBrowser(t *testing.T) {
	for name, inBrowser := range map[string]string{"moved into a script": "<h2>Fees</h2><p>£5", "really gone": ""} {
		w := newWorld(t, "<h2>Fees</h2><p>£5")
		w.monitor.RenderAbove = 15
		w.check()
		w.fetched, w.rendered = always(ciftest.Site("")), always(ciftest.Site(inBrowser))
		r := w.check()
		assert.Equal(t, 1, r.Usage.Renders, name)
		assert.Equal(t, inBrowser == "", r.Changed, name)
		assert.Equal(t, inBrowser == "", w.check().Usage.Renders == 0, name)
	}
}

func TestRefetchesLearnNoiseBeforeItAlerts(t *testing.T) {
	for _, fromTheStart := range []bool{true, false} {
		g, fee := ciftest.NewGenerator(5), "£5"
		w := newWorld(t, "<p>£5<p>Plan the week in minutes<h2>Tip</h2><p>Reef early.<p>Visitor count 1")
		w.monitor.Refetches = 6
		if !fromTheStart {
			w.check()
		}
		w.fetched = func() string {
			slogan := []string{"Plan the week in minutes", "One shared board for everything"}[g.IntN(2)]
			return ciftest.Site("<p>" + fee + "<p>" + slogan + "<h2>Tip</h2><p>" + g.Sentence() + "<p>Visitor count " + strings.Repeat("1", 2+g.IntN(200)))
		}
		for range 20 {
			w.check()
		}
		if fromTheStart {
			assert.Empty(t, w.alerts)
		} else {
			require.Len(t, w.alerts, 1, "the new slogan is reported once")
			assert.Equal(t, []cif.Change{{Before: "Plan the week in minutes", After: "One shared board for everything"}}, w.alerts[0].Result.Diff.Changed)
		}
		fee = "£6"
		r := w.check()
		assert.Equal(t, ciftest.FeeRise, r.Diff.Changed, fromTheStart)
		assert.Equal(t, 1, r.Usage.Fetches, "a price needs no second look")
	}
}

func TestARefetchConfirmsAnEdit(t *testing.T) {
	w := newWorld(t, "<p>Launch from the north beach")
	w.monitor.Refetches = 2
	assert.Equal(t, 3, w.check().Usage.Fetches)
	w.serve("<p>Launch from the south beach")
	r := w.check()
	assert.Equal(t, cif.BlockCounts{Modified: 1}, r.Blocks)
	assert.Empty(t, r.Ignored)
	assert.False(t, w.check().Changed)
}

func TestMonitorOverwritesNothingThatItCannotRead(t *testing.T) {
	for stored, want := range map[string]error{`{"cif": "mon`: cif.ErrDamagedState, `{"cif": "monitor", "version": 99, "state": 1}`: cif.ErrNewerState} {
		w := newWorld(t, "")
		require.NoError(t, w.monitor.Store.Save(ciftest.Background, w.target.URL, []byte(stored), 0))
		_, err := w.monitor.Check(ciftest.Background, w.target)
		require.ErrorIs(t, err, want)
		value, _, _ := w.monitor.Store.Load(ciftest.Background, w.target.URL)
		assert.Equal(t, stored, string(value))
	}
}

// An editTeller sums up the first edit by its context.
type editTeller struct{ *world }

func (editTeller) SummarizeEdits(_ context.Context, edits []cif.Edit, note string) (string, error) {
	return note + " " + edits[0].Heading + " " + string(edits[0].Category), nil
}

func TestASummarizerMayAskForTheEditsWithTheirContext(t *testing.T) {
	w := newWorld(t, "<h2>Fees</h2><p>£5")
	w.monitor.Summarizer, w.target.Note = editTeller{w}, "For me:"
	w.check()
	w.serve("<h2>Fees</h2><p>£6")
	assert.Equal(t, "For me: Notice board › Fees price", w.check().Summary)
}
