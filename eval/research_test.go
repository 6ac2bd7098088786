package eval_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/testenv"
)

func feeSeries(t *testing.T, manifest string) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"series.json": manifest, "a.html": "<p>Fee £5", "b.html": "<p class=x>Fee  £5<script>1</script>",
		"c.html": "<p>Fee £6", "down.html": "<p>Back soon",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func TestAMisspellingIsRefusedByName(t *testing.T) {
	for manifest, want := range map[string]string{
		`{"snapshot": []}`:                                             `"snapshot"`,
		`{"options": {"ccs": "p"}}`:                                    `"ccs"`,
		`{"snapshots": [{"lable": "same", "file": "a.html"}]}`:         `a.html: json: unknown field "lable"`,
		`{"snapshots": [{"file": "a.html", "label": "chnaged"}]}`:      `a.html: "label" is "chnaged"`,
		`{"snapshots": [{"file": "a.html", "show": "al"}]}`:            `"show" is "al"`,
		`{"snapshots": [{"file": "a.html", "importance": "mayor"}]}`:   `"importance" is "mayor"`,
		`{"snapshots": [{"file": "a.html", "type": "content"}]}`:       `"type" is "content"`,
		`{"snapshots": [{"file": "a.html", "offer": {"prize": "5"}}]}`: `"prize"`,
	} {
		_, err := eval.Load(feeSeries(t, manifest))
		assert.ErrorContains(t, err, want)
	}
}

func TestEqualTextIsWorkedOutUnlessTheSeriesSays(t *testing.T) {
	dir := feeSeries(t, `{"snapshots": [{"file": "a.html", "label": "first"}, {"file": "b.html", "label": "same"},
		{"file": "down.html", "label": "unusable"}, {"file": "a.html", "label": "same"}, {"file": "c.html", "label": "same"},
		{"file": "c.html", "label": "same", "visible_text_changed": true}]}`)
	scores, err := eval.Evaluate(t.Context(), []string{dir}, []eval.Method{eval.CIF("cif", cif.Options{})}, nil)
	require.NoError(t, err)
	assert.Equal(t, 2, scores[0].Noisy)
}

func TestAnotherDetector(t *testing.T) {
	sh := testenv.Program(t, "sh")
	dir := feeSeries(t, `{"snapshots": [{"file": "a.html", "label": "first"}, {"file": "c.html", "label": "changed", "added": ["£6"]}]}`)
	score := func(script string) ([]eval.Score, error) {
		return eval.Evaluate(t.Context(), []string{dir}, []eval.Method{eval.Command("other", sh, "-c", script, "sh")}, nil)
	}
	const first = `echo '{"changed": false}'; `
	for script, caught := range map[string]int{
		`echo '{"changed": true}'`:                            1,
		`echo '{"changed": false}'`:                           0,
		`echo '{"changed": true, "diff": {"added": ["£6"]}}'`: 1,
		`echo '{"changed": true, "diff": {"added": []}}'`:     0,
		`grep -q £6 "$1/000001.html" && ! grep -q -e label -e added "$1/series.json" && echo '{"changed": true}'`: 1,
	} {
		scores, err := score(first + script)
		require.NoError(t, err, script)
		assert.Equal(t, caught, scores[0].Recall().Count, script)
	}
	for script, want := range map[string]string{
		``:                        "1 results for 2 snapshots",
		`echo '{"change": true}'`: `line 2 lacks "changed"`,
		`echo yes`:                "line 2: invalid character",
		`echo broke >&2; exit 3`:  "exit status 3: broke",
	} {
		_, err := score(first + script)
		assert.ErrorContains(t, err, want)
	}
}

func TestAReplaySkipsWhatItDoesNotKnow(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.html":      "<p>Open",
		"series.json": `{"colour": "red", "snapshots": [{"file": "a.html", "label": "odd", "weight": 2}]}`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	_, _, err := eval.Open(dir)
	require.NoError(t, err)
	_, err = eval.Load(dir)
	require.ErrorContains(t, err, "colour")
}
