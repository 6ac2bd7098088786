package memory_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/ciftest"
)

func TestBadStates(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site(""))
	good := string(ciftest.Marshal(t, w.State))
	for bad, want := range map[string]error{
		"":                 cif.ErrDamagedState,
		"{}":               cif.ErrDamagedState,
		good[:len(good)/2]: cif.ErrDamagedState,
		strings.Replace(good, "volunteers", "volunteerz", 1):             cif.ErrDamagedState,
		strings.Replace(good, `"data":"B`, `"data":"C`, 1):               cif.ErrDamagedState,
		string(ciftest.Marshal(t, w.State.Field())):                      cif.ErrDamagedState,
		strings.Replace(good, `"version":3`, `"version":4`, 1):           cif.ErrNewerState,
		`{"data": {"another": "shape"}, "cif": "state", "version": 100}`: cif.ErrNewerState,
	} {
		state := w.State
		require.ErrorIs(t, state.UnmarshalJSON([]byte(bad)), want, "%.60s", bad)
		assert.Equal(t, good, string(ciftest.Marshal(t, state)))
	}
}

func TestAStateMayBeReformatted(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site("<p>Fish &amp; chips &lt;hot&gt;"))
	for _, state := range []cif.State{w.State, {}} {
		pretty, err := json.MarshalIndent(state, "", "\t")
		require.NoError(t, err)
		var loaded cif.State
		require.NoError(t, json.Unmarshal(pretty, &loaded))
		assert.Equal(t, ciftest.Marshal(t, state), ciftest.Marshal(t, loaded))
	}
}

// TestStatesOfEveryReleaseOpen holds the promise that an upgrade loses nothing
// and raises no alert. The files are never rewritten.
func TestStatesOfEveryReleaseOpen(t *testing.T) {
	for name, seen := range ciftest.KeptStates {
		series, err := eval.Load("../../testdata/cases/" + name)
		require.NoError(t, err)
		det, err := series.Detector(cif.Options{})
		require.NoError(t, err)
		if *ciftest.Record != "" {
			state, _ := ciftest.Train(t, det, &eval.Series{Snapshots: series.Snapshots[:seen]})
			ciftest.Keep(t, name+".state.json", ciftest.Marshal(t, state))
			ciftest.Keep(t, name+".field.json", ciftest.Marshal(t, state.Field()))
		}
		for _, data := range ciftest.Kept(t, name+".field.json") {
			var field cif.Field
			require.NoError(t, field.UnmarshalJSON(data), name)
			doc, err := det.Normalize(ciftest.Background, series.Snapshots[seen].Capture)
			require.NoError(t, err)
			assert.True(t, field.Unchanged(cif.Sectionize(doc)), name)
		}
		for _, data := range ciftest.Kept(t, name+".state.json") {
			var state cif.State
			require.NoError(t, state.UnmarshalJSON(data), name)
			for _, s := range series.Snapshots[seen:] {
				var r cif.Result
				r, state, err = det.Detect(ciftest.Background, state, s.Capture)
				require.NoError(t, err)
				assert.Empty(t, new(eval.Counts).Add(s.Truth, r), "%s/%s", name, s.Name)
			}
		}
	}
}

func TestNewRulesAlertOnNothingButAnEdit(t *testing.T) {
	const a, b = "Plan the week in minutes", "One shared board for everything"
	for fee, want := range map[string][]cif.Change{"£5": {}, "£6": ciftest.FeeRise} {
		w := ciftest.Watch(t, cif.Options{})
		w.Alerts(a+"<p>£5", b+"<p>£5", a+"<p>£5")
		w.Det = ciftest.Detector(t, cif.Options{IgnorePatterns: []string{"galley"}})
		assert.Equal(t, want, w.See(ciftest.Site(ciftest.Paragraphs(b, fee))).Diff.Changed)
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
