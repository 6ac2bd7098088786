package eval_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/ciftest"
)

func bundled(names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, "../testdata/cases/"+name)
	}
	return paths
}

func flagsOf(points []eval.Point) (flags []string) {
	for _, p := range points {
		flags = append(flags, p.Flags())
	}
	return flags
}

func TestASweepAgreesWithEvaluate(t *testing.T) {
	paths := append(bundled("ab-pricing", "rotating-advert", "widget-in-the-content", "outage-recurs"), demo)
	g := eval.Grid{
		Base:   cif.Options{Scope: cif.ScopePage, IgnoreSelectors: []string{"li"}},
		Models: []cif.Model{cif.ModelToken, cif.ModelSection}, MuteFrom: []int{4, 24}, MajorFrom: []float64{0.1, 0.9},
	}
	points, err := eval.Sweep(t.Context(), paths, g, nil)
	require.NoError(t, err)
	require.Len(t, points, 6)
	for _, p := range points {
		scores, err := eval.Evaluate(t.Context(), paths, []eval.Method{eval.CIF("", p.Options(g.Base))}, nil)
		require.NoError(t, err)
		assert.Equal(t, scores[len(paths)].Counts, p.Counts, p.Flags())
	}
}

func TestASweepVariesOnlyWhatTheModelDependsOn(t *testing.T) {
	points, err := eval.Sweep(t.Context(), []string{demo}, eval.Grid{
		Models: []cif.Model{cif.ModelToken, cif.ModelSection}, MuteFrom: []int{0, 8, 12}, Alphas: []float64{0.2, 0.35}, StableBelow: []float64{0.3, 0.9},
	}, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"", "--mute-from 12", "--model section --alpha 0.2", "--model section"}, flagsOf(points), "0.9 is above the end of cyclic")
	var csv strings.Builder
	require.NoError(t, eval.WriteSweepCSV(&csv, points))
	assert.Regexp(t, `\ntoken,0,20,,,,2,.*,12,0.5,false,false\nsection,0,20,0.2,0.3,0.7,2,.*,,0.5,false,false\n`, csv.String())
}

func plotOf(t *testing.T, points []eval.Point) (eitherGrade, majorOnly string) {
	var page strings.Builder
	require.NoError(t, eval.WriteSweepHTML(&page, points))
	eitherGrade, majorOnly, _ = strings.Cut(page.String(), "<h2>Major alerts only")
	return eitherGrade, majorOnly
}

func TestThePlotShowsWhatTheGradeMoves(t *testing.T) {
	points, err := eval.Sweep(t.Context(), bundled("widget-in-the-content", "rolling-list"), eval.Grid{MajorFrom: []float64{0.5, 0.7, 0.9}}, nil)
	require.NoError(t, err)
	for i, major := range []struct{ edits, falseAlerts int }{{20, 9}, {19, 4}, {15, 4}} {
		points[i].Edits, points[i].Noisy, points[i].Minor, points[i].FalseAlerts = 20, 20, 0, 10
		points[i].MajorEdits, points[i].MajorFalseAlerts = major.edits, major.falseAlerts
	}
	eitherGrade, majorOnly := plotOf(t, points)
	assert.Equal(t, 1, strings.Count(eitherGrade, "<circle"))
	assert.Contains(t, eitherGrade, ">all settings (default)</text>")
	for _, label := range []string{"major 0.5 (default)", "major 0.7", "major 0.9"} {
		assert.Contains(t, majorOnly, ">"+label+"</text>")
	}
	assert.Regexp(t, `class="curve" points="(\d+,\d+ ){2}"`, majorOnly, "0.7 beats 0.9")
	assert.Equal(t, 2, strings.Count(majorOnly, `class="interval`))
}

func TestAPlotOfNoEditsSaysSo(t *testing.T) {
	eitherGrade, _ := plotOf(t, []eval.Point{{Counts: eval.Counts{Noisy: 3}}})
	assert.Contains(t, eitherGrade, "needs both edits and noisy steps")
	assert.NotContains(t, eitherGrade, "<circle")
}

// churning returns a series in which a line is new on each of six visits, and then a fee rises.
func churning(t *testing.T, url string, line eval.Label) string {
	dir, words := t.TempDir(), ciftest.NewGenerator(1)
	labels := slices.Concat([]eval.Label{eval.LabelFirst}, slices.Repeat([]eval.Label{line}, 6), []eval.Label{eval.LabelChanged})
	var steps []string
	for i, label := range labels {
		page := ciftest.Site(ciftest.Paragraphs(words.Sentence()) + fmt.Sprintf("<h2>Fees</h2><p>A year is £%d", 5+i/7))
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".html")), []byte(page), 0o600))
		steps = append(steps, fmt.Sprintf(`{"file": "%d.html", "label": %q}`, i, label))
	}
	manifest := fmt.Sprintf(`{"url": %q, "snapshots": [%s]}`, url, strings.Join(steps, ","))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "series.json"), []byte(manifest), 0o600))
	return dir
}

func TestTheHeldOutSitesHaveNoSay(t *testing.T) {
	noise, news := churning(t, "https://a.example/", eval.LabelSame), churning(t, "https://b.example/", eval.LabelChanged)
	tune := func(missCost float64, choosing ...string) ([]eval.Point, error) {
		split := eval.Split{Choosing: eval.Side{Paths: choosing}, HeldOut: eval.Side{Paths: []string{news}}}
		return eval.Tune(t.Context(), split, eval.Grid{MuteFrom: []int{4, 8, 24}, Windows: []int{10, 20}}, missCost, nil)
	}
	points, err := tune(10, noise)
	require.NoError(t, err)
	require.Equal(t, []string{"--mute-from 4", ""}, flagsOf(points[6:]), "the window makes no difference, so it stays")
	chosen, usual := points[6], points[7]
	assert.True(t, chosen.Chosen && chosen.HeldOut && usual.HeldOut && !usual.Chosen)
	assert.Equal(t, []int{1, 7}, []int{points[0].Edits, chosen.Edits})
	assert.Greater(t, chosen.Missed, usual.Missed, "on the held-out site the choice is a bad one")
	_, page := plotOf(t, points)
	assert.Regexp(t, `(?s)On the held-out sites.*`+regexp.QuoteMeta(chosen.Recall().String())+`.*All settings`, page)

	for missCost, want := range map[float64]int{10: 24, 0.1: 4} {
		points, err = tune(missCost, noise, news)
		require.NoError(t, err)
		assert.Equal(t, want, points[6].MuteFrom, missCost)
	}
	_, err = tune(10, news)
	assert.ErrorContains(t, err, "both edits and noisy steps")
}

func seriesAt(t *testing.T, urls ...string) (paths []string) {
	for _, url := range urls {
		paths = append(paths, feeSeries(t, fmt.Sprintf(`{"url": %q, "snapshots": [{"file": "a.html"}]}`, url)))
	}
	return paths
}

func TestASiteIsNeverOnBothSides(t *testing.T) {
	paths := seriesAt(t, "https://www.oars.co.uk/a", "http://Shop.Oars.co.uk.:8080/b", "https://sails.co.uk/", "http://192.0.2.1/", "http://198.51.2.1/")
	for share, held := range map[float64]int{0.01: 1, 0.5: 2, 0.99: 3} {
		split, err := eval.SplitBySite(paths, share)
		require.NoError(t, err)
		assert.Len(t, split.HeldOut.Sites, held)
		assert.ElementsMatch(t, []string{"oars.co.uk", "sails.co.uk", "192.0.2.1", "198.51.2.1"}, slices.Concat(split.Choosing.Sites, split.HeldOut.Sites))
		assert.ElementsMatch(t, paths, slices.Concat(split.Choosing.Paths, split.HeldOut.Paths))
		assert.Equal(t, slices.Contains(split.HeldOut.Paths, paths[0]), slices.Contains(split.HeldOut.Paths, paths[1]))

		slices.Reverse(paths[2:])
		again, err := eval.SplitBySite(paths, share)
		require.NoError(t, err)
		assert.Equal(t, split, again)
	}
}

func TestASplitThatCannotBeMade(t *testing.T) {
	_, err := eval.SplitBySite(seriesAt(t, "https://a.example.com/", "https://b.example.com/"), 0.5)
	assert.ErrorContains(t, err, `two sites or more, and these have only ["example.com"]`)
	_, err = eval.SplitBySite(seriesAt(t, "https://a.example/", "https://b.example/", ""), 0.5)
	assert.ErrorContains(t, err, `its site is unknown`)
	_, err = eval.SplitBySite(seriesAt(t, "https://a.example/", "https://b.example/"), 50)
	assert.ErrorContains(t, err, "below 1")
}
