package eval_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
)

func TestARateCountsOnlyStepsOfItsTotal(t *testing.T) {
	var c eval.Counts
	for _, truth := range []eval.Truth{
		{Label: eval.LabelFirst}, {Label: eval.LabelSame}, {Label: eval.LabelMinor}, {Label: eval.LabelMinor},
		{Label: eval.LabelSame, TextChanged: new(false)}, {Label: eval.LabelChanged, Added: []string{"unseen"}},
	} {
		c.Add(truth, cif.Result{Changed: true, Diff: cif.Diff{Added: []string{"other"}}})
	}
	assert.Equal(t, "3/3 100.0% (0.0-100.0)", c.FalseAlertRate().String())
	assert.Equal(t, "3/3 100.0% (0.0-100.0)", c.MajorFalseAlertRate().String())
	assert.Equal(t, "0/1 0.0% (0.0-100.0)", c.MajorRecall().String())
}

// scoreAlerts scores a series of ten noisy steps for each number, with so many false alerts.
func scoreAlerts(t *testing.T, alerts ...int) []eval.Score {
	const step = `{"file": "a.html", "label": "same", "visible_text_changed": true}`
	var paths []string
	folders := map[int]string{}
	for _, n := range alerts {
		if folders[n] == "" {
			folders[n] = feeSeries(t, fmt.Sprintf(`{"name": "%s.", "snapshots": [%s%s]}`, strings.Repeat("!", n), strings.Repeat(step+",", 9), step))
		}
		paths = append(paths, folders[n])
	}
	byName := eval.Method{Name: "by name", Run: func(_ context.Context, s *eval.Series) ([]cif.Result, error) {
		results := make([]cif.Result, len(s.Snapshots))
		for i := range strings.Count(s.Name, "!") {
			results[i].Changed = true
		}
		return results, nil
	}}
	scores, err := eval.Evaluate(t.Context(), paths, []eval.Method{byName}, nil)
	require.NoError(t, err)
	return scores
}

func overallRate(t *testing.T, alerts ...int) eval.Rate {
	return scoreAlerts(t, alerts...)[len(alerts)].FalseAlertRate()
}

func TestIntervalsResampleWholeSeries(t *testing.T) {
	spread := overallRate(t, slices.Repeat([]int{5}, 40)...)
	bunched := overallRate(t, slices.Repeat([]int{0, 10}, 20)...)
	require.Equal(t, spread.Value, bunched.Value)
	assert.Less(t, spread.High-spread.Low, 0.1)
	// Series that fail whole are 40 tosses of a coin, for which Clopper and Pearson give these.
	assert.InDelta(t, 0.338, bunched.Low, 0.02)
	assert.InDelta(t, 0.662, bunched.High, 0.02)
}

func TestAnIntervalIsRepeatableInAnyOrder(t *testing.T) {
	assert.Equal(t, overallRate(t, 0, 1, 2, 3, 4, 9, 9, 7), overallRate(t, 7, 9, 9, 4, 3, 2, 1, 0))
}

func TestNoIntervalClaimsCertainty(t *testing.T) {
	assert.Equal(t, eval.Rate{Count: 3, Total: 10, Value: 0.3, High: 1}, overallRate(t, 3))
	assert.Equal(t, "3/10 30.0% (0.0-100.0)", overallRate(t, 3).String())

	faultless := overallRate(t, slices.Repeat([]int{0}, 30)...)
	assert.InDelta(t, 3.0/30, faultless.High, 0.01, "the rule of three")
	assert.InDelta(t, 1-3.0/30, overallRate(t, slices.Repeat([]int{10}, 30)...).Low, 0.01)
	assert.Greater(t, overallRate(t, 0, 0).High, 0.6)
	assert.GreaterOrEqual(t, overallRate(t, append(slices.Repeat([]int{0}, 29), 1)...).High, faultless.High)
}

func TestEveryFormatHasTheInterval(t *testing.T) {
	scores := scoreAlerts(t, slices.Repeat([]int{0, 4}, 10)...)
	want := scores[20].MajorFalseAlertRate()
	require.Positive(t, want.Low)
	var table, csv, data strings.Builder
	require.NoError(t, eval.WriteTable(&table, scores))
	require.NoError(t, eval.WriteCSV(&csv, scores))
	require.NoError(t, eval.WriteJSON(&data, scores))
	assert.Contains(t, table.String(), fmt.Sprintf("40/200 20.0%% (%.1f-%.1f)", 100*want.Low, 100*want.High))
	assert.Contains(t, csv.String(), fmt.Sprintf(",0.2000,%.4f,%.4f\n", want.Low, want.High))
	var parsed struct {
		Overall []struct {
			Rate eval.Rate `json:"major_false_alert_rate"`
		}
	}
	require.NoError(t, json.Unmarshal([]byte(data.String()), &parsed))
	assert.Equal(t, want, parsed.Overall[0].Rate)
}
