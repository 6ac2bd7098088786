package main

import (
	"bufio"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/testenv"
)

func answerLabels(t *testing.T, dir, answers string) (shown string, labels []eval.Label) {
	var out strings.Builder
	require.NoError(t, labelFolder(t.Context(), &console{out: &out, err: &out}, bufio.NewScanner(strings.NewReader(answers)), dir))
	s, err := eval.Load(dir)
	require.NoError(t, err)
	for _, step := range s.Snapshots {
		labels = append(labels, step.Label)
	}
	return out.String(), labels
}

func TestLabellingStopsAndGoesOn(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "2026-03-01.html", "<p>Fee £5<footer>Oars</footer>")
	write(t, dir, "2026-03-02.html", "<p class=a>Fee £5<footer>Oars</footer>")
	write(t, dir, "2026-03-03.html", "<p>Fee £6<footer>Sails</footer>")
	write(t, dir, "2026-03-04.html", "<p>Back soon")
	write(t, dir, "2026-03-05.html", "<p>Fee £6<footer>Sails</footer>")

	shown, labels := answerLabels(t, dir, "x\nc\nq\n")
	assert.Contains(t, shown, "Fee £[-5-]{+6+}")
	assert.Contains(t, shown, "Sails")
	assert.NotContains(t, shown, "Minor:", "a grade would sway the label")
	assert.Equal(t, []eval.Label{"first", "same", "changed", "", ""}, labels)

	_, labels = answerLabels(t, dir, "unusable\n")
	assert.Equal(t, []eval.Label{"first", "same", "changed", "unusable", "same"}, labels)
	assert.Contains(t, string(read(t, filepath.Join(dir, "series.json"))), `"at": "2026-03-05T00:00:00Z"`)
}

func TestLabellingKeepsTheOtherFields(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.html", "<p>Fee £5")
	write(t, dir, "b.html", "<p>Fee £6")
	const start = `{"license": "MIT", "options": {"css": "p"}, "snapshots": [{"file": "a.html", "label": "first"},
		{"file": "b.html", "note": {"by": "Ann"}, "added": ["£6"]`
	file := write(t, dir, "series.json", start+`}]}`)
	answerLabels(t, dir, "c\n")
	assert.JSONEq(t, start+`, "label": "changed"}]}`, string(read(t, file)))
}

func TestEvalNamesFaults(t *testing.T) {
	testenv.Program(t, "sh")
	dir := t.TempDir()
	write(t, dir, "a.html", "<p>Fee £5")
	write(t, dir, "b.html", "<p>Fee £6")
	write(t, dir, "series.json", `{"name": "fees", "snapshots": [{"file": "a.html", "label": "first"},
		{"file": "b.html", "label": "same"}, {"file": "b.html", "label": "changed", "added": ["£7"]}]}`)

	_, out, _ := cifCommand(t, "eval", "--faults", dir)
	assert.Regexp(t, `^fees/b.html: false alert.*£6"\nfees/b.html: missed; the edit is \["£7"\]\nseries `, out)

	_, out, problem := cifCommand(t, "eval", "--faults", "--csv", "--cmd", `printf '{"changed": %s}\n' false true true; :`, dir)
	assert.Equal(t, "fees/b.html: false alert\n", problem)
	assert.NotContains(t, out, "b.html")
}
