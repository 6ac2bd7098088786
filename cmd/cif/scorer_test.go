package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/testenv"
)

// The corpus comes with a scorer of its own, which runs this test's program as the detector.
func TestEvalAgreesWithTheScorerOfTheCorpus(t *testing.T) {
	if flag.Arg(0) == "replay" {
		os.Exit(run(t.Context(), &console{os.Stdout, os.Stderr}, flag.Args()))
	}
	if testing.Short() {
		t.Skip("the scorer is too long for -short")
	}
	corpus, _ := testenv.CorpusDir()
	scorer := filepath.Join(corpus, "..", "tools", "score")
	if _, err := os.Stat(scorer); err != nil {
		testenv.Missing(t, "the scorer, in tools/score beside the corpus")
	}
	python := testenv.Program(t, "python3")
	program, err := os.Executable()
	require.NoError(t, err)
	series := withTextMarked(t, filepath.Join(corpus, "..", "cases"), "basics", "telling")

	const flags = "--model section --scope page" // a poor detector, so that there are faults to count
	detector := fmt.Sprintf("%q -test.run=^%s$ replay --json %s", program, t.Name(), flags)
	out, err := exec.CommandContext(t.Context(), python, scorer, "--json", "--cmd", detector, series).CombinedOutput()
	require.NoError(t, err, "%s", out)
	var theirs map[string]int
	require.NoError(t, json.Unmarshal(out, &theirs))

	_, text, problem := cifCommand(t, append(strings.Fields("eval --json --baselines=false "+flags), series)...)
	var scores struct{ Overall []eval.Counts }
	require.NoError(t, json.Unmarshal([]byte(text), &scores), problem)
	ours := scores.Overall[0]
	for name, count := range map[string]int{
		"changed": ours.Edits, "noisy": ours.Noisy, "minor": ours.Minor, "unusable": ours.Unusable,
		"caught": ours.Recall().Count, "missed": ours.Missed, "not shown": ours.NotShown,
		"noise in the diff": ours.NoiseInDiff, "wrong type": ours.WrongType, "wrong detail": ours.WrongDetail,
		"false alert": ours.FalseAlerts, "alert on equal text": ours.AlertsOnEqualText,
		"took a broken page": ours.BrokenTaken, "refused a good page": ours.GoodRefused,
		"major": ours.MajorEdits, "false major": ours.MajorFalseAlerts,
	} {
		assert.Equal(t, theirs[name], count, name)
	}
	assert.Positive(t, min(ours.Missed, ours.FalseAlerts, ours.NoiseInDiff, ours.AlertsOnEqualText, ours.Minor))
}

// withTextMarked copies groups of series, and marks two steps in three as noisy. Where
// a step has no mark the two differ on purpose: eval compares the text, and the scorer reads no page.
func withTextMarked(t *testing.T, from string, groups ...string) string {
	dir := t.TempDir()
	for _, group := range groups {
		require.NoError(t, os.CopyFS(filepath.Join(dir, group), os.DirFS(filepath.Join(from, group))))
	}
	paths, err := eval.Find(dir)
	require.NoError(t, err)
	for _, path := range paths {
		var manifest map[string]json.RawMessage
		var steps []map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(read(t, filepath.Join(path, "series.json")), &manifest))
		require.NoError(t, json.Unmarshal(manifest["snapshots"], &steps))
		for i, step := range steps {
			step["visible_text_changed"] = strconv.AppendBool(nil, i%3 != 0)
		}
		manifest["snapshots"], err = json.Marshal(steps)
		require.NoError(t, err)
		marked, err := json.Marshal(manifest)
		require.NoError(t, err)
		write(t, path, "series.json", string(marked))
	}
	return dir
}
