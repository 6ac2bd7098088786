package cif_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
)

func TestBadStates(t *testing.T) {
	w := watch(t, cif.Options{})
	w.see(site(""))
	good := string(marshal(t, w.state))
	for bad, want := range map[string]error{
		"":                 cif.ErrDamagedState,
		"{}":               cif.ErrDamagedState,
		good[:len(good)/2]: cif.ErrDamagedState,
		strings.Replace(good, "volunteers", "volunteerz", 1):             cif.ErrDamagedState,
		strings.Replace(good, `"data":"B`, `"data":"C`, 1):               cif.ErrDamagedState,
		string(marshal(t, w.state.Field())):                              cif.ErrDamagedState,
		strings.Replace(good, `"version":3`, `"version":4`, 1):           cif.ErrNewerState,
		`{"data": {"another": "shape"}, "cif": "state", "version": 100}`: cif.ErrNewerState,
	} {
		state := w.state
		require.ErrorIs(t, state.UnmarshalJSON([]byte(bad)), want, "%.60s", bad)
		assert.Equal(t, good, string(marshal(t, state)))
	}
}

func TestAStateMayBeReformatted(t *testing.T) {
	w := watch(t, cif.Options{})
	w.see(site("<p>Fish &amp; chips &lt;hot&gt;"))
	for _, state := range []cif.State{w.state, {}} {
		pretty, err := json.MarshalIndent(state, "", "\t")
		require.NoError(t, err)
		var loaded cif.State
		require.NoError(t, json.Unmarshal(pretty, &loaded))
		assert.Equal(t, marshal(t, state), marshal(t, loaded))
	}
}

var record = flag.String("record", "", "write the states of this version to this new `folder` of testdata/states")

// keptStates are bundled series, and how many of their captures each kept state
// has seen. The capture after those differs from them by noise alone.
var keptStates = map[string]int{
	"ab-pricing": 5, "geo-currency": 10, "shuffled-cards": 5, "turns-volatile-then-calm": 27,
	"todays-date-and-greeting": 4, "json-volatile-fields": 5, "feed-guid-churn": 3, "xpath-count": 3,
	"listing-noisy-fields": 6, "related-products-rotate": 6, "offer-jsonld": 2,
}

// TestStatesOfEveryReleaseOpen holds the promise that an upgrade loses nothing
// and raises no alert. The files are never rewritten.
func TestStatesOfEveryReleaseOpen(t *testing.T) {
	for name, seen := range keptStates {
		series, err := eval.Load("testdata/cases/" + name)
		require.NoError(t, err)
		det, err := series.Detector(cif.Options{})
		require.NoError(t, err)
		if *record != "" {
			state, _ := train(t, det, &eval.Series{Snapshots: series.Snapshots[:seen]})
			keep(t, name+".state.json", marshal(t, state))
			keep(t, name+".field.json", marshal(t, state.Field()))
		}
		for _, data := range kept(t, name+".field.json") {
			var field cif.Field
			require.NoError(t, field.UnmarshalJSON(data), name)
			doc, err := det.Normalize(background, series.Snapshots[seen].Capture)
			require.NoError(t, err)
			assert.True(t, field.Unchanged(cif.Sectionize(doc)), name)
		}
		for _, data := range kept(t, name+".state.json") {
			var state cif.State
			require.NoError(t, state.UnmarshalJSON(data), name)
			for _, s := range series.Snapshots[seen:] {
				var r cif.Result
				r, state, err = det.Detect(background, state, s.Capture)
				require.NoError(t, err)
				assert.Empty(t, new(eval.Counts).Add(s.Truth, r), "%s/%s", name, s.Name)
			}
		}
	}
}

func TestMonitorRecordsOfEveryReleaseOpen(t *testing.T) {
	const name = "undelivered.monitor.json"
	if w := newWorld(t, "<p>£5"); *record != "" {
		w.check()
		w.serve("<p>£6")
		w.down = os.ErrClosed
		_, _ = w.monitor.Check(background, w.target)
		value, _, _ := w.monitor.Store.Load(background, w.target.URL)
		keep(t, name, value)
	}
	for _, data := range kept(t, name) {
		w := newWorld(t, "<p>£6")
		require.NoError(t, w.monitor.Store.Save(background, w.target.URL, data, 0))
		assert.Equal(t, cif.TypeUnchanged, w.check().Type)
		require.Len(t, w.alerts, 1)
		assert.Equal(t, feeRise, w.alerts[0].Result.Diff.Changed)
	}
}

func keep(t *testing.T, name string, data []byte) {
	path := filepath.Join("testdata", "states", *record, name)
	require.NoFileExists(t, path)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, data, 0o644))
}

func kept(t testing.TB, name string) (versions [][]byte) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "states", "*", name))
	require.NotEmpty(t, paths, name)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		versions = append(versions, bytes.TrimSpace(data))
	}
	return versions
}

func TestNewRulesAlertOnNothingButAnEdit(t *testing.T) {
	const a, b = "Plan the week in minutes", "One shared board for everything"
	for fee, want := range map[string][]cif.Change{"£5": {}, "£6": feeRise} {
		w := watch(t, cif.Options{})
		w.alerts(a+"<p>£5", b+"<p>£5", a+"<p>£5")
		w.det = detector(t, cif.Options{IgnorePatterns: []string{"galley"}})
		assert.Equal(t, want, w.see(site(paragraphs(b, fee))).Diff.Changed)
	}
}

func TestRepeatsAreBounded(t *testing.T) {
	r := cif.Repeats{Limit: 2}
	var seen []bool
	for _, frame := range "abaca" {
		seen = append(seen, r.Seen([]byte{byte(frame)}))
	}
	assert.Equal(t, []bool{false, false, true, false, false}, seen)
}
