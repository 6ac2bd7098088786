package detect_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestResultJSON(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	first := w.See("<h1>Oars</h1><p>Updated 3 minutes ago<h2>Plans</h2><p>Price: $100")
	assert.Equal(t, cif.TypeInitial, first.Type)
	r := w.See("<h1>Oars</h1><p>Updated 9 minutes ago<h2>Plans</h2><p>Price: $120<p>Brand new")
	assert.Equal(t, r.Edits, r.DiffEdits)
	r.DiffEdits, r.Offer, r.OfferBefore = nil, nil, nil
	data, err := json.Marshal(r)
	require.NoError(t, err)
	// 11 + 9 bytes of 50 are edited. The hash is that of the five lines.
	assert.JSONEq(t, `{"changed": true, "type": "content_change", "importance": "major", "score": 0.4, "layers": {"dom": 0.4, "visual": 0},
		"blocks": {"added": 1, "removed": 0, "modified": 1, "moved": 0},
		"diff": {"added": ["Brand new"], "removed": [], "changed": [{"before": "Price: $100", "after": "Price: $120"}], "moved": [], "truncated": false},
		"time": "2026-03-02T09:07:00Z", "headline": "Oars: $100 → $120, and 1 other change",
		"sections_changed": ["pricing:nth-of-type(1)"], "estimated_change_percentage": 50,
		"content_hash": "294060e027c45b9d61be8971700f41d4b4e4b2dd67b8e0225689238ebedd9970", "stable_hash": "`+r.StableHash+`",
		"ignored": [{"reason": "clock", "section": "hero:nth-of-type(1)", "key": "f62f18d6", "before": "Updated 3 minutes ago", "after": "Updated 9 minutes ago"}]}`, string(data))
}

// clauses is a page of so many sections of one size, the first so many edited.
func clauses(count, edited int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "<section><p>Clause %03d: members %s sail at night.</section>", i, map[bool]string{true: "must", false: "dare"}[i < edited])
	}
	return b.String()
}

func TestSmallEditsAddUp(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{Sensitivity: cif.SensitivityNormal})
	w.See(clauses(150, 0))
	for edits := 1; edits < 5; edits++ {
		r := w.See(clauses(150, edits))
		assert.False(t, r.Changed)
		assert.InDelta(t, float64(edits)/150, r.Score, 1e-9)
		assert.Len(t, r.Ignored, edits)
		assert.Equal(t, cif.ReasonBelowThreshold, r.Ignored[0].Reason)
	}
	r := w.See(clauses(150, 5))
	assert.True(t, r.Changed)
	assert.Len(t, r.Diff.Changed, 5)
	assert.Zero(t, w.See(clauses(150, 5)).Score)
}

func TestThresholds(t *testing.T) {
	for _, c := range []struct {
		opts  cif.Options
		least int // edited sections, of 1,000
	}{
		{cif.Options{}, 1},
		{cif.Options{Sensitivity: cif.SensitivityHigh}, 1},
		{cif.Options{Sensitivity: cif.SensitivityNormal}, 30},
		{cif.Options{Sensitivity: cif.SensitivityLow}, 150},
		{cif.Options{MinChangePercentage: 5}, 50},
	} {
		w := ciftest.Watch(t, c.opts)
		w.See(clauses(1000, 0))
		assert.False(t, w.See(clauses(1000, c.least-1)).Changed, c.opts)
		assert.True(t, w.See(clauses(1000, c.least)).Changed, c.opts)
	}
}

func TestMovesAndKeys(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site(ciftest.Paragraphs("The fee is £5", "Dogs are welcome", "Bring a towel")))
	edit := w.See(ciftest.Site(ciftest.Paragraphs("The fee is £6", "Dogs are welcome", "Bring a towel"))).Edits[0]
	r := w.See(ciftest.Site(ciftest.Paragraphs("Dogs are welcome", "Bring a towel", "The fee is £6")))
	assert.Equal(t, cif.Diff{Added: []string{}, Removed: []string{}, Changed: []cif.Change{}, Moved: []string{"The fee is £6"}}, r.Diff)
	assert.Equal(t, edit.Key, r.Edits[0].Key)
	assert.Equal(t, edit.Key, w.See(ciftest.Site(ciftest.Paragraphs("Dogs are welcome", "Bring a towel", "The fee is £7"))).Edits[0].Key)
}

func TestTheDiffIsCapped(t *testing.T) {
	opts := cif.Options{Limits: cif.Limits{MaxDiffBytes: 200}}
	diff := func(before, after string) cif.Result {
		return cif.BlockDiff(ciftest.Normalize(t, ciftest.Capture(before), opts), ciftest.Normalize(t, ciftest.Capture(after), opts))
	}
	r := diff(clauses(50, 0), clauses(50, 50))
	assert.True(t, r.Diff.Truncated)
	assert.Len(t, r.Diff.Changed, 2)
	assert.Equal(t, 50, r.Blocks.Modified)

	long := strings.Repeat("é word ", 1000)
	r = diff(long+"north"+long, long+"south"+long)
	assert.True(t, r.Diff.Truncated)
	assert.Regexp(t, "^….*south.*…$", r.Diff.Changed[0].After)

	a, b := "<p>"+strings.Repeat("a", 150), "<p>"+strings.Repeat("b", 150)
	r = diff(a+b, b+a+"<p>"+strings.Repeat("c", 150))
	assert.Equal(t, cif.BlockCounts{Added: 1, Moved: 1}, r.Blocks)
	assert.Len(t, r.Diff.Added, 1)
	assert.Empty(t, r.Diff.Moved, "moves are the first to go")
}

func TestSpans(t *testing.T) {
	for _, c := range [][3]string{
		{"From $1,299.00 now", "From $1,399.00 now", "From $[1,299.00]{1,399.00} now"},
		{"四本の道路", "六本の道路", "[四]{六}本の道路"},
		{"a red big boat", "a blue small boat", "a [red big]{blue small} boat"},
		{"may sail", "may not sail", "may {not }sail"},
		{"", "new", "{new}"},
	} {
		got := ""
		for _, s := range (cif.Edit{Before: c[0], After: c[1]}).Spans() {
			got += fmt.Sprintf(map[cif.EditKind]string{"": "%s", cif.EditRemoved: "[%s]", cif.EditAdded: "{%s}"}[s.Kind], s.Text)
		}
		assert.Equal(t, c[2], got)
	}
}

func TestUnusableCaptures(t *testing.T) {
	good := ciftest.Site("<p>The fee is £5")
	cut, _, _ := strings.Cut(good, "<p>Members")
	for fault, c := range map[cif.Fault]cif.Capture{
		cif.FaultStatus:      {Body: []byte(good), Status: 503},
		cif.FaultBotCheck:    ciftest.Capture("<h1>Please verify you are human</h1>"),
		cif.FaultErrorPage:   ciftest.Capture("<main><h1>Hoppla</h1><p>Leider: ein Fehler ist aufgetreten.</main>"),
		cif.FaultEmpty:       ciftest.Capture(" "),
		cif.FaultScriptShell: ciftest.Capture(`<nav><a href="/">Home</a></nav><div id=app></div><script src=a.js></script>`),
		cif.FaultTruncated:   ciftest.Capture(cut),
		cif.FaultUnreadable:  {Body: []byte(`{"a": `), ContentType: "application/json"},
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.See(good)
		field := ciftest.Marshal(t, w.State.Field())
		for range 4 {
			r := w.Take(c)
			assert.Equal(t, cif.TypeUnusable, r.Type, fault)
			assert.Equal(t, fault, r.Fault)
		}
		assert.Equal(t, 4, w.State.Unusable(), fault)
		assert.Equal(t, field, ciftest.Marshal(t, w.State.Field()), fault)
		assert.Equal(t, cif.TypeUnchanged, w.See(good).Type, fault)
	}
}

func TestACollapseIsAChangeTheThirdTime(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site(""))
	for range 2 {
		assert.Equal(t, cif.FaultCollapsed, w.See("<p>We have gone").Fault)
	}
	assert.Equal(t, []string{"We have gone"}, w.See("<p>We have gone").Diff.Added)
}

func TestAPageMaySpeakOfErrors(t *testing.T) {
	for _, page := range []func(string) string{ciftest.Site, func(s string) string { return "<h1>Status</h1>" + s }} {
		w := ciftest.Watch(t, cif.Options{})
		w.See(page("<p>All systems are running normally"))
		assert.True(t, w.See(page("<p>Service unavailable")).Changed)
	}
}

func TestASelectorThatMatchesNothing(t *testing.T) {
	for _, allow := range []bool{false, true} {
		w := ciftest.Watch(t, cif.Options{Selector: cif.Selector{Expr: "#offer"}, AllowMissing: allow})
		w.See(ciftest.Site("<p id=offer>£5"))
		if r := w.See(ciftest.Site("")); allow {
			assert.Equal(t, []string{"£5"}, r.Diff.Removed)
		} else {
			assert.Equal(t, cif.FaultNoMatch, r.Fault)
		}
	}
}

func TestASelectedCounterIsWhatThePageIsFor(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{Selector: cif.Selector{Expr: "#n"}})
	w.See(ciftest.Site("<p id=n>14 comments"))
	assert.True(t, w.See(ciftest.Site("<p id=n>15 comments")).Changed)
}

func TestAnotherFingerprintRenewsTheBaseline(t *testing.T) {
	const a, b = "Plan the week in minutes", "One shared board for everything"
	w := ciftest.Watch(t, cif.Options{})
	w.Alerts(a, b, a, b, a)
	w.Det = ciftest.Detector(t, cif.Options{Selector: cif.Selector{Expr: "main"}})
	assert.Equal(t, cif.TypeUnchanged, w.See(ciftest.Site(ciftest.Paragraphs(a))).Type)

	w.Det = ciftest.Detector(t, cif.Options{Scope: cif.ScopePage})
	r := w.See(ciftest.Site(ciftest.Paragraphs(a) + "<h2>Fees</h2>"))
	assert.Equal(t, cif.TypeRebaselined, r.Type)
	assert.False(t, r.Changed)
	assert.Contains(t, r.Diff.Added, "Fees")
	assert.Equal(t, []cif.Reason{cif.ReasonCyclic}, ciftest.Reasons(w.See(ciftest.Site(ciftest.Paragraphs(b)+"<h2>Fees</h2>"))), "learning is kept")
}

func TestBadOptionsAreNamed(t *testing.T) {
	for name, opts := range map[string]cif.Options{
		"Selector: \"p[\"": {Selector: cif.Selector{Expr: "p["}},
		":is()":            {Selector: cif.Selector{Expr: ":is(a, b)"}},
		"no engine":        {Selector: cif.Selector{Kind: cif.SelectJQ, Expr: "."}},
		"IgnoreSelectors":  {IgnoreSelectors: []string{">"}},
		"IgnorePatterns":   {IgnorePatterns: []string{"("}},
		"Sensitivity":      {Sensitivity: math.NaN()},
		"Scope":            {Scope: "all"},
		"Model":            {Model: "tree"},
		"Disable":          {Disable: []cif.Reason{cif.ReasonChrome}},
		"Learning.Window":  {Learning: &cif.Learning{}},
		"Limits.MaxBlocks": {Limits: cif.Limits{MaxBlocks: -1}},
	} {
		_, err := cif.NewDetector(opts)
		require.ErrorIs(t, err, cif.ErrOption, name)
		assert.ErrorContains(t, err, name)
	}
}

func TestOptionsRoundTrip(t *testing.T) {
	want := cif.Options{
		Selector: cif.Selector{Kind: cif.SelectXPath, Expr: "//p"}, AllowMissing: true, Scope: cif.ScopePage,
		IgnoreSelectors: []string{"a"}, IgnorePatterns: []string{"b"}, Targets: true, Sensitivity: 0.5, MinChangePercentage: 5,
		Visual: cif.VisualAlways, Model: cif.ModelSection, Disable: []cif.Reason{cif.ReasonOrder},
		MuteFrom: 12, Learning: &cif.Learning{Window: 2}, Limits: cif.Limits{MaxSelectTime: 7},
	}
	data, err := json.Marshal(want)
	require.NoError(t, err)
	var got cif.Options
	require.NoError(t, json.Unmarshal(data, &got))
	assert.Equal(t, want, got)
}

func TestAnErrorLeavesTheState(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site(""))
	cancelled, cancel := context.WithCancel(ciftest.Background)
	cancel()
	for want, call := range map[error]struct {
		ctx  context.Context
		body string
	}{
		cif.ErrBinary:    {ciftest.Background, "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00"},
		context.Canceled: {cancelled, ciftest.Site("<p>New")},
	} {
		_, next, err := w.Det.Detect(call.ctx, w.State, ciftest.Capture(call.body))
		require.ErrorIs(t, err, want)
		assert.Equal(t, ciftest.Marshal(t, w.State), ciftest.Marshal(t, next))
	}
}

func TestOneDetectorAndStateServeManyGoroutines(t *testing.T) {
	g, w := ciftest.NewGenerator(3), ciftest.Watch(t, cif.Options{})
	for range 6 {
		w.Take(g.Capture())
	}
	g.Edit()
	c := g.Capture()
	want, _, err := w.Det.Detect(ciftest.Background, w.State, c)
	require.NoError(t, err)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 20 {
				got, next, _ := w.Det.Detect(ciftest.Background, w.State, c)
				_, err := next.MarshalJSON()
				assert.NoError(t, err)
				assert.Equal(t, want, got)
			}
		})
	}
	group.Wait()
}
