package e2e_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/andybalholm/cascadia"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/testenv"
)

func corpus(t testing.TB, sets ...string) []*eval.Series {
	return ciftest.Load(t, testenv.Corpus(t, sets...)...)
}

// corpusIfLong is corpus for a test that has no quick form.
func corpusIfLong(t testing.TB, sets ...string) []*eval.Series {
	dirs := testenv.Corpus(t, sets...)
	testenv.Long(t)
	return ciftest.Load(t, dirs...)
}

func score(t *testing.T, all []*eval.Series) (counts eval.Counts) {
	for _, s := range all {
		results, err := eval.CIF("cif", cif.Options{}).Run(ciftest.Background, s)
		require.NoError(t, err)
		for i, r := range results {
			if fault := counts.Add(s.Snapshots[i].Truth, r); fault != "" {
				t.Logf("%s: %s/%s: %.300s", fault, s.Name, s.Snapshots[i].Name, fmt.Sprint(r.Diff))
			}
		}
	}
	return counts
}

func faultless(c eval.Counts) eval.Counts {
	return eval.Counts{Edits: c.Edits, MajorEdits: c.MajorEdits, Noisy: c.Noisy, Minor: c.Minor, Unusable: c.Unusable}
}

func TestBundledSeries(t *testing.T) {
	c := score(t, ciftest.Load(t, "../../testdata"))
	assert.Equal(t, faultless(c), c)
}

// TestEveryWayInAgreesOnListsAndData holds a state in memory, a state that is
// stored after each capture, and a field to one verdict and one stable hash.
func TestEveryWayInAgreesOnListsAndData(t *testing.T) {
	t.Parallel()
	for _, s := range append(ciftest.Load(t, "../../testdata"), corpus(t, "wild")...) {
		opts := s.Options(cif.Options{})
		opts.When = nil // a field has no text to hold to conditions
		det := ciftest.Detector(t, opts)
		field, err := cif.NewField(opts)
		require.NoError(t, err)
		var kept, stored cif.State
		for _, snapshot := range s.Snapshots[:min(len(s.Snapshots), testenv.Size(6, 12))] {
			doc, err := det.Normalize(ciftest.Background, snapshot.Capture)
			if errors.Is(err, cif.ErrBinary) {
				break
			}
			require.NoError(t, err)
			where, wasNew := s.Name+"/"+snapshot.Name, len(kept.Field().Sections()) == 0
			var want, got cif.Result
			want, kept = det.Judge(kept, doc)
			got, stored = det.Judge(stored, doc)
			require.Equal(t, want, got, where)
			require.NoError(t, stored.UnmarshalJSON(ciftest.Marshal(t, stored)), where)
			if want.Type == cif.TypeUnusable {
				continue
			}
			seen := field.Observe(cif.Sectionize(doc))
			require.Equal(t, want.Changed && !wasNew, seen.Changed, where)
			require.Equal(t, want.StableHash, seen.StableHash, where)
			require.NoError(t, field.UnmarshalJSON(ciftest.Marshal(t, field)), where)
		}
	}
}

func TestVariantsShareAStableHash(t *testing.T) {
	series, err := eval.Load("../../testdata/cases/ab-pricing")
	require.NoError(t, err)
	results, err := eval.CIF("cif", cif.Options{}).Run(ciftest.Background, series)
	require.NoError(t, err)
	const priceChange = 12
	for _, r := range results[3:priceChange] {
		assert.Equal(t, results[2].StableHash, r.StableHash)
	}
	assert.NotEqual(t, results[2].ContentHash, results[3].ContentHash)
	assert.NotEqual(t, results[2].StableHash, results[priceChange].StableHash)
	assert.Equal(t, results[priceChange].StableHash, results[priceChange+1].StableHash)
}

const (
	// leastMajor is the share of real edits that must not wait for a digest.
	leastMajor = 0.97
	// mostFalseAlerts is of both grades, so that noise is not simply called minor.
	mostFalseAlerts = 0.05
)

// assertAccuracy allows no fault but a few minor false alerts, and so many major ones.
func assertAccuracy(t *testing.T, mostMajorFalseAlerts int, sets ...string) {
	c := score(t, corpus(t, sets...))
	t.Logf("caught %v, major %v", c.Recall(), c.MajorEditRate())
	t.Logf("false alerts %v, major %v", c.FalseAlertRate(), c.MajorFalseAlertRate())
	assert.GreaterOrEqual(t, c.MajorEditRate().Value, leastMajor)
	assert.LessOrEqual(t, c.MajorFalseAlerts, mostMajorFalseAlerts)
	assert.LessOrEqual(t, c.FalseAlertRate().Value, mostFalseAlerts)
	c.FalseAlerts, c.MajorFalseAlerts = 0, 0
	assert.Equal(t, faultless(c), c)
}

func TestAccuracyOnRealPages(t *testing.T) {
	t.Parallel()
	assertAccuracy(t, 0, "terms", "web")
}

func TestAccuracyOnListsAndData(t *testing.T) {
	t.Parallel()
	assertAccuracy(t, 2, "wild")
}

func TestAccuracyOnPlantedNoise(t *testing.T) {
	t.Parallel()
	assertAccuracy(t, 0, "planted")
}

func TestStoredSizes(t *testing.T) {
	t.Parallel()
	det := ciftest.Detector(t, cif.Options{})
	var fields, overheads []int
	for _, s := range corpusIfLong(t, "terms", "web") {
		state, last := ciftest.Train(t, det, s)
		text := strings.Join(ciftest.Texts(ciftest.Normalize(t, last, cif.Options{}).Blocks()), "\n")
		fields, overheads = append(fields, len(ciftest.Marshal(t, state.Field()))), append(overheads, len(ciftest.Marshal(t, state))-len(text))
	}
	median := func(sizes []int) int { return slices.Sorted(slices.Values(sizes))[len(sizes)/2] }
	t.Logf("the median field is %d bytes (most %d), and the median state the text plus %d", median(fields), slices.Max(fields), median(overheads))
	assert.LessOrEqual(t, median(fields), 10_000)
	assert.LessOrEqual(t, median(overheads), 24_000)
}

var (
	unshown  = cascadia.MustCompile(`script, style, noscript, template, svg, [hidden], [style*="display:none"], [style*="display: none"]`)
	editable = sync.OnceValue(func() [3]*regexp.Regexp {
		return [3]*regexp.Regexp{regexp.MustCompile(`\pL+`), regexp.MustCompile(`\d`), regexp.MustCompile(`[.,;:%$€£+-]`)}
	})
)

// A spot is a word, a digit or a sign in a text node.
type spot struct {
	node       *html.Node
	start, end int
}

func spotsIn(n *html.Node, spots *[3][]spot) {
	for c := range n.ChildNodes() {
		if c.Type == html.ElementNode && !unshown.Match(c) {
			spotsIn(c, spots)
		}
		for kind, pattern := range editable() {
			for _, at := range pattern.FindAllStringIndex(c.Data, -1) {
				if c.Type == html.TextNode {
					spots[kind] = append(spots[kind], spot{c, at[0], at[1]})
				}
			}
		}
	}
}

// TestBlindSpots changes one word, digit or sign at a time in the content of
// each real page, after its series has been learned. No place is tried twice.
func TestBlindSpots(t *testing.T) {
	t.Parallel()
	det, random := ciftest.Detector(t, cif.Options{}), rand.New(rand.NewPCG(1, 1))
	edits, missed := 0, 0
	for _, s := range corpusIfLong(t, "terms", "web") {
		selector, err := cascadia.Compile(s.ContentSelector)
		if err != nil {
			continue
		}
		state, c := ciftest.Train(t, det, s)
		root, err := html.Parse(bytes.NewReader(c.Body))
		require.NoError(t, err)
		see := func() (cif.Result, cif.State) {
			var body bytes.Buffer
			require.NoError(t, html.Render(&body, root))
			r, next, err := det.Detect(ciftest.Background, state, cif.Capture{Body: body.Bytes(), ContentType: c.ContentType, Time: c.Time})
			require.NoError(t, err)
			return r, next
		}
		_, state = see()
		var spots [3][]spot
		for _, n := range selector.MatchAll(root) {
			spotsIn(n, &spots)
		}
		for i := range 90 {
			kind := i % 3
			if len(spots[kind]) == 0 {
				continue
			}
			pick := random.IntN(len(spots[kind]))
			at := spots[kind][pick]
			spots[kind] = slices.Delete(spots[kind], pick, pick+1)
			old := at.node.Data
			at.node.Data = old[:at.start] + [3]string{"quokka", string('0' + (old[at.start]+1+byte(random.IntN(9))-'0')%10), "?"}[kind] + old[at.end:]
			if r, _ := see(); !r.Changed {
				missed++
				t.Logf("%s: %.80q went unreported: %v", s.Name, strings.TrimSpace(at.node.Data), ciftest.Reasons(r))
			}
			at.node.Data, edits = old, edits+1
		}
	}
	t.Logf("%d of %d edits were reported", edits-missed, edits)
	assert.GreaterOrEqual(t, edits, 1000)
	assert.LessOrEqual(t, float64(missed), 0.005*float64(edits))
}
