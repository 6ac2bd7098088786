package eval_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/testenv"
)

const demo = "../testdata/demo"

func TestFaults(t *testing.T) {
	alert := func(d cif.Diff) cif.Result { return cif.Result{Changed: true, Type: cif.TypeContentChange, Diff: d} }
	rise := alert(cif.Diff{Changed: []cif.Change{{Before: "It’s $49", After: "It’s $59"}}})
	changed := func(t eval.Truth) eval.Truth { t.Label = eval.LabelChanged; return t }
	for i, c := range []struct {
		truth  eval.Truth
		result cif.Result
		want   string
	}{
		{changed(eval.Truth{Added: []string{"IT'S$59", "other"}}), rise, ""},
		{changed(eval.Truth{Added: []string{"$59", "other"}, Show: "all"}), rise, "not shown"},
		{changed(eval.Truth{Added: []string{"$49"}}), rise, "not shown"},
		{changed(eval.Truth{}), cif.Result{}, "missed"},
		{changed(eval.Truth{Noise: []string{"$49"}}), rise, "noise in the diff"},
		{changed(eval.Truth{}), alert(cif.Diff{Added: []string{"a"}, Removed: []string{"a"}}), "noise in the diff"},
		{changed(eval.Truth{Type: cif.TypeRedesign}), rise, "wrong type"},
		{eval.Truth{Label: eval.LabelSame}, rise, "false alert"},
		{eval.Truth{Label: eval.LabelSame, TextChanged: new(false)}, rise, "alert on equal text"},
		{eval.Truth{Label: eval.LabelFirst}, cif.Result{Type: cif.TypeUnusable}, "refused a good page"},
		{eval.Truth{Label: eval.LabelUnusable}, cif.Result{}, "took a broken page"},
		{eval.Truth{Label: "unknown"}, rise, ""},
	} {
		assert.Equal(t, c.want, new(eval.Counts).Add(c.truth, c.result), i)
	}
}

func TestGradesAreCountedApart(t *testing.T) {
	major, minor := cif.Result{Changed: true, Importance: cif.Major}, cif.Result{Changed: true, Importance: cif.Minor}
	for i, c := range []struct {
		truth  eval.Truth
		result cif.Result
		want   eval.Counts
	}{
		{eval.Truth{Label: eval.LabelChanged}, major, eval.Counts{Edits: 1, MajorEdits: 1}},
		{eval.Truth{Label: eval.LabelChanged}, cif.Result{Changed: true}, eval.Counts{Edits: 1, MajorEdits: 1}},
		{eval.Truth{Label: eval.LabelChanged}, minor, eval.Counts{Edits: 1}},
		{eval.Truth{Label: eval.LabelChanged, Importance: cif.Major}, minor, eval.Counts{Edits: 1, WrongDetail: 1}},
		{eval.Truth{Label: eval.LabelSame}, minor, eval.Counts{Noisy: 1, FalseAlerts: 1}},
		{eval.Truth{Label: eval.LabelSame}, major, eval.Counts{Noisy: 1, FalseAlerts: 1, MajorFalseAlerts: 1}},
		{eval.Truth{Label: eval.LabelSame, TextChanged: new(false)}, major, eval.Counts{AlertsOnEqualText: 1, MajorFalseAlerts: 1, MajorOnEqualText: 1}},
		{eval.Truth{Label: eval.LabelMinor}, cif.Result{}, eval.Counts{Minor: 1}},
		{eval.Truth{Label: eval.LabelMinor}, minor, eval.Counts{Minor: 1}},
		{eval.Truth{Label: eval.LabelMinor}, major, eval.Counts{Minor: 1, FalseAlerts: 1, MajorOnMinor: 1}},
		{eval.Truth{Label: eval.LabelMinor}, cif.Result{Type: cif.TypeUnusable}, eval.Counts{Minor: 1, GoodRefused: 1}},
	} {
		var counts eval.Counts
		counts.Add(c.truth, c.result)
		assert.Equal(t, c.want, counts, i)
	}
}

func TestLabelsOfDetail(t *testing.T) {
	cut := cif.Edit{
		Kind: cif.EditModified, Before: "$ 59", After: "$ 39",
		Heading: "Shop › Stoves", Record: &cif.Record{Title: "Trail stove", Link: "https://example.com/trail"},
	}
	r := cif.Result{
		Changed: true, Headline: "Trail stove: $59 → $39", DiffEdits: []cif.Edit{cut}, Offer: &cif.Offer{Price: "39.00", Currency: "USD"},
		Diff: cif.Diff{Added: []string{"Kettle"}, Changed: []cif.Change{{Before: cut.Before, After: cut.After}}},
	}
	for label, want := range map[string]string{
		`{"new": ["kettle"]}`:                                       "",
		`{"new": ["Kettle", "$39"]}`:                                "wrong detail",
		`{"context": ["stoves", "Trail stove", "com/trail"]}`:       "",
		`{"context": ["Kettle"]}`:                                   "wrong detail",
		`{"headline": ["trail stove", "$39"]}`:                      "",
		`{"headline": ["$39", "Kettle"]}`:                           "wrong detail",
		`{"most_bytes": 12}`:                                        "",
		`{"most_bytes": 11}`:                                        "wrong detail",
		`{"most_bytes": 0}`:                                         "wrong detail",
		`{"offer": {"price": "39", "currency": "USD"}}`:             "",
		`{"offer": {"price": "39.01"}}`:                             "wrong detail",
		`{"offer": {"availability": "in_stock"}}`:                   "wrong detail",
		`{"label": "same", "offer": {"currency": "EUR"}}`:           "false alert",
		`{"label": "changed", "added": ["$39"], "new": ["Teapot"]}`: "wrong detail",
	} {
		var truth eval.Truth
		require.NoError(t, json.Unmarshal([]byte(label), &truth))
		var counts eval.Counts
		assert.Equal(t, want, counts.Add(truth, r), label)
		assert.Equal(t, want == "wrong detail", counts.WrongDetail == 1, label)
	}
	noOffer := cif.Result{Type: cif.TypeInitial}
	assert.Equal(t, "wrong detail", new(eval.Counts).Add(eval.Truth{Label: eval.LabelFirst, Offer: cif.Offer{Price: "39"}}, noOffer))
}

func TestASeriesGivesItsConditionsUnlessTheCallerHasSome(t *testing.T) {
	dir := t.TempDir()
	manifest := `{"options": {"when": ["price<50", "in_stock"]}, "snapshots": [{"file": "a.html"}]}`
	require.NoError(t, os.WriteFile(filepath.Join(dir, "series.json"), []byte(manifest), 0o600))
	s, _, err := eval.Open(dir)
	require.NoError(t, err)
	assert.Equal(t, []string{"price<50", "in_stock"}, s.Options(cif.Options{}).When)
	assert.Equal(t, []string{"added"}, s.Options(cif.Options{When: []string{"added"}}).When)
}

func TestEvaluateAndItsFormats(t *testing.T) {
	calls := 0
	scores, err := eval.Evaluate(t.Context(), []string{demo, demo}, append(eval.Baselines(), eval.CIF("=cif", cif.Options{})), func() { calls++ })
	require.NoError(t, err)
	assert.Equal(t, 2, calls)
	require.Len(t, scores, 12)
	assert.EqualExportedValues(t, eval.Score{Method: "=cif", Counts: eval.Counts{Edits: 4, MajorEdits: 4, Noisy: 8, Unusable: 2}}, scores[11])
	assert.Equal(t, eval.Score{Method: "visible text", Series: "demo", Counts: eval.Counts{
		Edits: 2, NoiseInDiff: 2, Noisy: 4, FalseAlerts: 4, Unusable: 1, BrokenTaken: 1, MajorEdits: 2, MajorFalseAlerts: 4,
	}}, scores[1])

	var table, csv, data bytes.Buffer
	require.NoError(t, eval.WriteTable(&table, scores))
	require.NoError(t, eval.WriteCSV(&csv, scores))
	require.NoError(t, eval.WriteJSON(&data, scores))
	assert.Regexp(t, `overall +=cif +4/4 100.0%`, table.String())
	assert.Contains(t, csv.String(), "\n,'=cif,4,0,0,0,0,8,0,0,2,0,0,1.0000,")
	var parsed struct{ Overall []struct{ Recall eval.Rate } }
	require.NoError(t, json.Unmarshal(data.Bytes(), &parsed))
	assert.Equal(t, scores[11].Recall(), parsed.Overall[3].Recall)
}

func TestGitHistory(t *testing.T) {
	program, dir := testenv.Program(t, "git"), t.TempDir()
	git := func(args ...string) {
		out, err := exec.Command(program, append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	text := strings.Repeat("<p>The same as ever.\n", 20)
	commit := func(name, fee, date string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text+fee), 0o600))
		git("add", "-A")
		git("commit", "--no-gpg-sign", "-m", "Record", "--date", date)
	}
	git("init")
	commit("old.html", "5", "2026-03-01T08:00:00Z")
	commit("other.txt", "", "2026-03-02T08:00:00Z")
	require.NoError(t, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	git("mv", "old.html", "sub/Terms é.html")
	commit("sub/Terms é.html", "6", "2026-03-03T08:00:00Z")

	s, err := eval.Load(filepath.Join(dir, "sub", "Terms é.html"))
	require.NoError(t, err)
	require.Len(t, s.Snapshots, 2)
	assert.Equal(t, text+"5", string(s.Snapshots[0].Capture.Body))
	assert.Equal(t, "2026-03-03T08:00:00Z", s.Snapshots[1].Capture.Time.UTC().Format(time.RFC3339))
}

func TestBadSeries(t *testing.T) {
	for manifest, want := range map[string]string{
		`{"snapshots": []}`:                        "no pages",
		`{"snapshots": [{"file": "gone.html"}]}`:   "gone.html",
		`{"snapshots": [{"file": "../up.html"}]}`:  "outside the series",
		`{"options": {"css": "p", "jq": "."}}`:     "more than one",
		`{"snapshots": [{"at": "last Tuesday"}]}}`: "series.json",
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "series.json"), []byte(manifest), 0o600))
		_, err := eval.Load(dir)
		assert.ErrorContains(t, err, want)
	}
}
