package main

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const cases = "../../testdata/cases/"

// results runs a command that prints CSV, and returns each row from its first count to its last rate.
func results(t *testing.T, args ...string) (rows []string) {
	status, out, problem := cifCommand(t, args...)
	require.Zero(t, status, problem)
	table, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	require.NoError(t, err)
	from, to := slices.Index(table[0], "edits"), slices.Index(table[0], "major_false_alert_rate_high")
	for _, row := range table[1:] {
		rows = append(rows, strings.Join(row[from:to+1], ","))
	}
	return rows
}

func TestEvalAndSweepTakeTheSameFlags(t *testing.T) {
	paths := []string{demo, cases + "ab-pricing", cases + "rotating-advert", cases + "widget-in-the-content"}
	seen := map[string]bool{}
	for _, flags := range []string{
		"--mute-from 8 --major-from 0.5",
		"--mute-from 24 --major-from 0.5",
		"--mute-from 8 --major-from 0.01",
		"--mute-from 8 --major-from 0.5 --sensitivity low",
		"--mute-from 8 --major-from 0.5 --ignore p --scope page --disable clock",
		"--model section --major-from 0.5 --window 5 --alpha 0.1 --stable-below 0.1 --cyclic-below 0.2",
	} {
		args := append(strings.Fields(flags), paths...)
		overall := results(t, append([]string{"eval", "--csv", "--baselines=false"}, args...)...)[len(paths)]
		assert.Equal(t, []string{overall}, results(t, append([]string{"sweep"}, args...)...), flags)
		assert.False(t, seen[overall], "%s moves nothing", flags)
		seen[overall] = true
	}
}

func TestTheDefaultSweepVariesWhatDecides(t *testing.T) {
	args := []string{"sweep"}
	for _, name := range strings.Fields("ab-pricing rotating-advert related-products-rotate widget-in-the-content feed-score-in-title old-entry-slides-back outage-recurs ranking-settles") {
		args = append(args, cases+name)
	}
	rows := results(t, args...)
	require.Len(t, rows, 25)
	byMuteFrom := slices.Collect(slices.Chunk(rows, 5))
	for i, byMajorFrom := range byMuteFrom {
		assert.NotEqual(t, byMajorFrom[0], byMajorFrom[4], "--major-from moves nothing in group %d", i)
		assert.NotEqual(t, byMuteFrom[0][i], byMuteFrom[4][i], "--mute-from moves nothing in column %d", i)
	}
}

func TestFlagsOfTheSectionModelAddIt(t *testing.T) {
	rows := results(t, "sweep", demo, "--mute-from", "8", "--major-from", "0.5", "--window", "10,20,40", "--alpha", "0.2,0.35", "--stable-below", "0.2,0.3")
	assert.Len(t, rows, 3+3*2*2)
}

func TestSweepHoldsOutSites(t *testing.T) {
	args := []string{"sweep", "--hold-out", "0.5", "--html", filepath.Join(t.TempDir(), "plot.html")}
	for _, site := range []string{"a.example", "b.example"} {
		dir := t.TempDir()
		write(t, dir, "a.html", "<main><p>Fee £5</main><footer>Oars</footer>")
		write(t, dir, "b.html", "<main><p>Fee £5</main><footer>Sails</footer>")
		write(t, dir, "c.html", "<main><p>Fee £6</main><footer>Sails</footer>")
		write(t, dir, "series.json", fmt.Sprintf(`{"url": "https://%s/", "snapshots": [{"file": "a.html", "label": "first"},
			{"file": "b.html", "label": "same"}, {"file": "c.html", "label": "changed"}]}`, site))
		args = append(args, dir)
	}
	status, out, summary := cifCommand(t, args...)
	require.Zero(t, status, summary)
	assert.Regexp(t, `^Held out 1 of 2 sites: [ab].example\nChose on the others: the defaults\nOn the held-out sites:\n.*\noverall +chosen +1/1 100.0% \(0.0-100.0\) +0/1 `, summary)
	assert.True(t, strings.HasSuffix(out, ",8,0.5,true,true\n"), out)
	assert.Contains(t, string(read(t, args[4])), "On the held-out sites")
}

func TestStepsWithNoLabelAreOwnedUp(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.html", "<p>Fee £5")
	write(t, dir, "series.json", `{"snapshots": [{"file": "a.html", "label": "first"}, {"file": "a.html", "label": "unknown"},
		{"file": "a.html"}, {"file": "a.html"}]}`)
	for _, command := range []string{"eval", "sweep"} {
		_, _, warning := cifCommand(t, command, dir)
		assert.Contains(t, warning, "steps with no label are not scored: 2", command)
	}
}

func TestFlagsThatWouldMisleadAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"eval --mute-from 4,8":           "only cif sweep takes a list",
		"eval --cmd true --mute-from 12": "do not reach --cmd",
		"sweep --major-from 0,0.5":       "above 0",
		"sweep --mute-from 8,2":          "MuteFrom",
		"sweep --mute-from 4.5":          "not a whole number",
		"sweep --model tokn":             "Model",
		"sweep --miss-cost 3":            "needs --hold-out",
		"sweep --hold-out 0.5":           "two sites or more",
	} {
		status, _, problem := cifCommand(t, append(strings.Fields(args), demo)...)
		assert.Equal(t, 2, status, args)
		assert.Contains(t, problem, want, args)
	}
}
