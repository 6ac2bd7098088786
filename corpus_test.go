package cif_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/andybalholm/cascadia"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"golang.org/x/sync/errgroup"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/testenv"
)

// loaded holds a function for each path, which loads its series once for all tests.
var loaded sync.Map

// load returns the series below some folders. Unpacking is slow, so it uses all cores.
func load(t testing.TB, dirs ...string) []*eval.Series {
	paths, err := eval.Find(dirs...)
	require.NoError(t, err)
	all := make([]*eval.Series, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		once, _ := loaded.LoadOrStore(path, sync.OnceValues(func() (*eval.Series, error) { return eval.Load(path) }))
		group.Go(func() (err error) {
			all[i], err = once.(func() (*eval.Series, error))()
			return err
		})
	}
	require.NoError(t, group.Wait())
	return all
}

func corpus(t testing.TB, sets ...string) []*eval.Series {
	return load(t, testenv.Corpus(t, sets...)...)
}

func score(t *testing.T, all []*eval.Series) (counts eval.Counts) {
	for _, s := range all {
		results, err := eval.CIF("cif", cif.Options{}).Run(background, s)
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
	return eval.Counts{Edits: c.Edits, MajorEdits: c.MajorEdits, Noisy: c.Noisy, Unusable: c.Unusable}
}

func TestBundledSeries(t *testing.T) {
	c := score(t, load(t, "testdata"))
	assert.Equal(t, faultless(c), c)
}

// TestEveryWayInAgreesOnListsAndData holds a state in memory, a state that is
// stored after each capture, and a field to one verdict and one stable hash.
func TestEveryWayInAgreesOnListsAndData(t *testing.T) {
	t.Parallel()
	for _, s := range append(load(t, "testdata"), corpus(t, "wild")...) {
		opts := s.Options(cif.Options{})
		opts.When = nil // a field has no text to hold to conditions
		det := detector(t, opts)
		field, err := cif.NewField(opts)
		require.NoError(t, err)
		var kept, stored cif.State
		for _, snapshot := range s.Snapshots[:min(len(s.Snapshots), 12)] {
			doc, err := det.Normalize(background, snapshot.Capture)
			if errors.Is(err, cif.ErrBinary) {
				break
			}
			require.NoError(t, err)
			where, wasNew := s.Name+"/"+snapshot.Name, len(kept.Field().Sections()) == 0
			var want, got cif.Result
			want, kept = det.Judge(kept, doc)
			got, stored = det.Judge(stored, doc)
			require.Equal(t, want, got, where)
			require.NoError(t, stored.UnmarshalJSON(marshal(t, stored)), where)
			if want.Type == cif.TypeUnusable {
				continue
			}
			seen := field.Observe(cif.Sectionize(doc))
			require.Equal(t, want.Changed && !wasNew, seen.Changed, where)
			require.Equal(t, want.StableHash, seen.StableHash, where)
			require.NoError(t, field.UnmarshalJSON(marshal(t, field)), where)
		}
	}
}

func TestVariantsShareAStableHash(t *testing.T) {
	series, err := eval.Load("testdata/cases/ab-pricing")
	require.NoError(t, err)
	results, err := eval.CIF("cif", cif.Options{}).Run(background, series)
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

// train returns the state after a series, and its last usable capture.
func train(t *testing.T, det *cif.Detector, s *eval.Series) (state cif.State, last cif.Capture) {
	for _, snapshot := range s.Snapshots {
		r, next, err := det.Detect(background, state, snapshot.Capture)
		require.NoError(t, err)
		state = next
		if r.Type != cif.TypeUnusable {
			last = snapshot.Capture
		}
	}
	return state, last
}

func TestStoredSizes(t *testing.T) {
	t.Parallel()
	det := detector(t, cif.Options{})
	var fields, overheads []int
	for _, s := range corpus(t, "terms", "web") {
		state, last := train(t, det, s)
		text := strings.Join(texts(normalize(t, last, cif.Options{}).Blocks()), "\n")
		fields, overheads = append(fields, len(marshal(t, state.Field()))), append(overheads, len(marshal(t, state))-len(text))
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
	det, random := detector(t, cif.Options{}), rand.New(rand.NewPCG(1, 1))
	edits, missed := 0, 0
	for _, s := range corpus(t, "terms", "web") {
		selector, err := cascadia.Compile(s.ContentSelector)
		if err != nil {
			continue
		}
		state, c := train(t, det, s)
		root, err := html.Parse(bytes.NewReader(c.Body))
		require.NoError(t, err)
		see := func() (cif.Result, cif.State) {
			var body bytes.Buffer
			require.NoError(t, html.Render(&body, root))
			r, next, err := det.Detect(background, state, cif.Capture{Body: body.Bytes(), ContentType: c.ContentType, Time: c.Time})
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
				t.Logf("%s: %.80q went unreported: %v", s.Name, strings.TrimSpace(at.node.Data), reasons(r))
			}
			at.node.Data, edits = old, edits+1
		}
	}
	t.Logf("%d of %d edits were reported", edits-missed, edits)
	assert.GreaterOrEqual(t, edits, 1000)
	assert.LessOrEqual(t, float64(missed), 0.005*float64(edits))
}
