package cif_test

import (
	"bytes"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/testenv"
)

// A trial is a capture whose bytes differ from the one before, with the states
// before and after it.
type trial struct {
	capture       cif.Capture
	before, after cif.State
	stored        []byte // before, as JSON
	earlier       []eval.Snapshot
	isQuiet       bool
}

// trials takes up to four from each series of the corpus, once the state has
// seen five captures. Without the corpus it takes them from the bundled series.
func trials(b *testing.B, selector string) (all []trial) {
	if learnedTrials[selector] != nil {
		return learnedTrials[selector]
	}
	dirs := []string{"testdata/cases", "testdata/demo"}
	if _, ok := testenv.CorpusDir(); ok {
		dirs = testenv.Corpus(b, "terms", "web", "wild")
	}
	det := ciftest.Detector(b, cif.Options{Selector: cif.Selector{Expr: selector}})
	for _, series := range ciftest.Load(b, dirs...) {
		var state cif.State
		for i, taken := 0, 0; i < len(series.Snapshots) && taken < 4; i++ {
			t := trial{capture: series.Snapshots[i].Capture, before: state, earlier: series.Snapshots[:i]}
			r, next, err := det.Detect(ciftest.Background, state, t.capture)
			require.NoError(b, err)
			state = next
			isMarkup := bytes.Contains(t.capture.Body, []byte("</"))
			if i >= 5 && r.Type != cif.TypeUnusable && isMarkup && !bytes.Equal(t.capture.Body, series.Snapshots[i-1].Capture.Body) {
				t.after, t.isQuiet, taken = next, !r.Changed, taken+1
				t.stored, _ = t.before.MarshalJSON()
				all = append(all, t)
			}
		}
	}
	learnedTrials[selector] = all
	return all
}

// learnedTrials holds the trials of each selector.
var learnedTrials = map[string][]trial{}

// cost runs f over all trials, and returns its time and allocations.
func cost(b *testing.B, all []trial, f func(*trial) error) (time.Duration, uint64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	for i := range all {
		if err := f(&all[i]); err != nil {
			b.Error(err)
		}
	}
	elapsed := time.Since(start)
	runtime.ReadMemStats(&after)
	return elapsed, after.Mallocs - before.Mallocs
}

func parse(t *trial) error {
	_, err := html.Parse(bytes.NewReader(t.capture.Body))
	return err
}

// BenchmarkDetect runs each kind of work in turn with html.Parse over the same
// pages, and reports how many times as fast it is. Run it with -cpu 1.
func BenchmarkDetect(b *testing.B) {
	// selector picks the content of nearly every page, and so most of its text.
	const selector = "main, article, h1, p, table"
	detect := func(det *cif.Detector, s cif.State, t *trial) (cif.State, error) {
		_, next, err := det.Detect(ciftest.Background, s, t.capture)
		return next, err
	}
	differ := func(det *cif.Detector, t *trial) (cif.State, error) { return detect(det, t.before, t) }
	for _, work := range []struct {
		name, selector string
		run            func(*cif.Detector, *trial) (cif.State, error)
	}{
		{"BytesDiffer", "", differ},
		{"CSSSelector", selector, differ},
		{"BytesUnchanged", "", func(det *cif.Detector, t *trial) (cif.State, error) { return detect(det, t.after, t) }},
		{"FirstCapture", "", func(det *cif.Detector, t *trial) (cif.State, error) { return detect(det, cif.State{}, t) }},
		{"StateDecodedAndEncoded", "", func(det *cif.Detector, t *trial) (s cif.State, err error) {
			err = s.UnmarshalJSON(t.stored)
			if err == nil {
				s, err = detect(det, s, t)
			}
			if err == nil {
				_, err = s.MarshalJSON()
			}
			return s, err
		}},
	} {
		b.Run(work.name, func(b *testing.B) {
			all := trials(b, work.selector)
			det := ciftest.Detector(b, cif.Options{Selector: cif.Selector{Expr: work.selector}})
			var ours, theirs time.Duration
			var ourAllocs, theirAllocs uint64
			for b.Loop() {
				elapsed, allocs := cost(b, all, parse)
				theirs, theirAllocs = theirs+elapsed, theirAllocs+allocs
				elapsed, allocs = cost(b, all, func(t *trial) error { _, err := work.run(det, t); return err })
				ours, ourAllocs = ours+elapsed, ourAllocs+allocs
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(ours.Microseconds())/float64(b.N*len(all)), "µs/page")
			b.ReportMetric(float64(theirs)/float64(ours), "x-speed")
			b.ReportMetric(float64(theirAllocs)/float64(ourAllocs), "x-fewer-allocs")
		})
	}
}

// BenchmarkQuietCheck is the like of BenchmarkDetect for a monitor with a filestore, on
// the trials that raise no alert. Its fetches cost nothing.
func BenchmarkQuietCheck(b *testing.B) {
	all := slices.DeleteFunc(slices.Clone(trials(b, "")), func(t trial) bool { return !t.isQuiet })
	store, err := filestore.Open(b.TempDir())
	require.NoError(b, err)
	fetcher := &ciftest.Replica{}
	monitor := cif.Monitor{Store: store, Fetcher: fetcher}
	keys := map[*trial]string{}
	check := func(t *trial, c cif.Capture) error {
		fetcher.Capture = c
		_, err := monitor.Check(ciftest.Background, cif.Target{ID: keys[t], URL: "https://example.com/"})
		return err
	}
	for i := range all {
		keys[&all[i]] = strconv.Itoa(i)
		for _, s := range all[i].earlier {
			require.NoError(b, check(&all[i], s.Capture))
		}
	}
	var ours, theirs time.Duration
	for b.Loop() {
		elapsed, _ := cost(b, all, parse)
		theirs += elapsed
		elapsed, _ = cost(b, all, func(t *trial) error { return check(t, t.capture) })
		ours += elapsed
		cost(b, all, func(t *trial) error { return check(t, t.earlier[len(t.earlier)-1].Capture) }) // so that the bytes differ again
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(ours.Microseconds())/float64(b.N*len(all)), "µs/page")
	b.ReportMetric(float64(theirs)/float64(ours), "x-speed")
}

// BenchmarkTwoGoroutines reports the throughput of two goroutines on one
// detector and two cores, over that of one on one.
func BenchmarkTwoGoroutines(b *testing.B) {
	all := trials(b, "")
	det := ciftest.Detector(b, cif.Options{})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var elapsed [3]time.Duration
	for b.Loop() {
		for n := 1; n <= 2; n++ {
			runtime.GOMAXPROCS(n)
			var group sync.WaitGroup
			start := time.Now()
			for range n {
				group.Go(func() {
					for i := range all {
						if _, _, err := det.Detect(ciftest.Background, all[i].before, all[i].capture); err != nil {
							b.Error(err)
						}
					}
				})
			}
			group.Wait()
			elapsed[n] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(2*float64(elapsed[1])/float64(elapsed[2]), "x-throughput")
}
