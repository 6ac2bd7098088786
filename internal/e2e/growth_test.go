package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/testenv"
)

// fill joins item(0), item(1), … until there are size bytes.
func fill(size int, item func(i int) string) []string {
	var items []string
	for n := 0; n < size; n += len(items[len(items)-1]) {
		items = append(items, item(len(items)))
	}
	return items
}

func clause(i int) string {
	return fmt.Sprintf("Clause %d says that a member may borrow boat %x for the day, and must bring it back dry. ", i, i*7919)
}

// hardPages each give two versions of a page of about the given size.
var hardPages = []struct {
	name  string
	pages func(size int) (before, after []string)
}{
	{"Prose", func(size int) (a, b []string) {
		return edited(fill(size, func(i int) string { return "<p>" + clause(i) + clause(-i) + "</p>" }))
	}},
	{"NearEqualRows", func(size int) (a, b []string) { // 50,000 in 2 MB
		row := func(shift int) func(int) string {
			return func(i int) string { return fmt.Sprintf("<tr><td>Berth<td>%d<td>%-17d", i%9, (i*i+shift*(i%3))%11) }
		}
		return append([]string{"<table>"}, fill(min(size, 18<<20), row(0))...), append([]string{"<table>"}, fill(min(size, 18<<20), row(1))...)
	}},
	{"Shuffle", func(size int) (a, b []string) {
		a = fill(size, func(i int) string { return "<p>" + clause(i) + "</p>" })
		b = append(b, a...)
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(b), func(i, j int) { b[i], b[j] = b[j], b[i] })
		return a, b
	}},
	{"Rewrite", func(size int) (a, b []string) {
		return fill(size, func(i int) string { return "<h2>" + clause(i) + "</h2>" }),
			fill(size, func(i int) string {
				return fmt.Sprintf("<h2>Nothing here, number %d, is at all like what went before it on this page.</h2>", i)
			})
	}},
	{"ShuffledCards", func(size int) (a, b []string) {
		a = fill(size, func(i int) string {
			return fmt.Sprintf(`<li><h3><a href="/%d">Boat %[1]d</a></h3><p>%s<p>$%d</li>`, i, clause(i%50), i%90)
		})
		b = append(b, a...)
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(b), func(i, j int) { b[i], b[j] = b[j], b[i] })
		return append([]string{"<ul>"}, a...), append([]string{"<ul>"}, b...)
	}},
	{"CardsOfOneTitle", func(size int) (a, b []string) { // with no links, and a list in each
		card := func(shift int) func(int) string {
			return func(i int) string {
				return fmt.Sprintf("<li><h3>Boat for hire</h3><p>%s<ul><li>Oars<li>%d seats</ul></li>", clause(i%50)+clause(0), (i+shift*i*i)%7)
			}
		}
		return append([]string{"<ul>"}, fill(size, card(0))...), append([]string{"<ul>"}, fill(size, card(1))...)
	}},
	{"TinyParagraphs", func(size int) (a, b []string) { // MaxBlocks has room for a tenth of 20 MB
		count := size / 41
		return slices.Repeat([]string{"<p>a"}, count), slices.Repeat([]string{"<p>b"}, count)
	}},
	{"OneParagraph", func(size int) (a, b []string) { return edited(fill(size, clause)) }},
	{"UnclosedFonts", func(size int) (a, b []string) {
		return edited(fill(size, func(i int) string { return fmt.Sprintf("<font size=2>word%d ", i) }))
	}},
	{"RepeatedBody", func(size int) (a, b []string) {
		return edited(fill(size, func(i int) string { return fmt.Sprintf("<body a%d>", i) }))
	}},
	{"UnclosedFormatting", func(size int) (a, b []string) {
		return edited(fill(size, func(i int) string { return fmt.Sprintf("<p><b class=c%d><i title=t%[1]d>Some words</p>", i) }))
	}},
	{"DeepMenus", func(size int) (a, b []string) {
		return edited(fill(size, func(i int) string {
			return fmt.Sprintf(`<div class="menu cookie ad"><aside><a href="/%d">More</a>%s`, i, strings.Repeat(clause(i), 5))
		}))
	}},
}

func edited(items []string) (before, after []string) {
	after = append(after, items...)
	after[len(after)/2] += " An edit. "
	return items, after
}

// detectBoth takes one page as the baseline and detects the other. It returns
// the slower of the two times, and the larger amount allocated.
func detectBoth(t testing.TB, selector string, before, after []string) (slowest time.Duration, most uint64) {
	det := ciftest.Detector(t, cif.Options{Selector: cif.Selector{Expr: selector}})
	var state cif.State
	for i, items := range [][]string{before, after} {
		c := ciftest.Capture("<body><h1>The rules</h1>" + strings.Join(items, "") + "</body>")
		var m0, m1 runtime.MemStats
		runtime.ReadMemStats(&m0)
		begun := time.Now()
		r, next, err := det.Detect(ciftest.Background, state, c)
		slowest = max(slowest, time.Since(begun))
		runtime.ReadMemStats(&m1)
		require.NoError(t, err)
		require.Equal(t, i == 1, r.Changed, "%s %s", r.Type, r.Fault)
		state, most = next, max(most, m1.TotalAlloc-m0.TotalAlloc)
	}
	return slowest, most
}

func TestMemoryGrowsLinearly(t *testing.T) {
	small := testenv.Size(20_000, 100_000)
	for _, hard := range hardPages {
		for _, selector := range []string{"", "body"} {
			allocated := func(size int) uint64 {
				settledMemory()
				before, after := hard.pages(size)
				_, most := detectBoth(t, selector, before, after)
				return most
			}
			assert.Less(t, allocated(10*small), 20*allocated(small), "%s with selector %q", hard.name, selector)
		}
	}
}

// BenchmarkGrowth reports the time and the memory allocated for a page of 20 MB,
// and their ratios to those for 2 MB, which are 10 if growth is linear.
func BenchmarkGrowth(b *testing.B) {
	for _, hard := range hardPages {
		for _, selector := range []string{"", "body"} {
			b.Run(hard.name+"/selector="+selector, func(b *testing.B) {
				var times [2]time.Duration
				var bytes [2]uint64
				for b.Loop() {
					for i, size := range []int{2_000_000, 20_000_000} {
						before, after := hard.pages(size)
						times[i], bytes[i] = detectBoth(b, selector, before, after)
					}
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(times[1].Seconds(), "s")
				b.ReportMetric(float64(bytes[1])/1e6, "MB")
				b.ReportMetric(float64(times[1])/float64(times[0]), "x-time")
				b.ReportMetric(float64(bytes[1])/float64(bytes[0]), "x-memory")
			})
		}
	}
}

// rewrites each give the letter of a tiny paragraph on a visit. Their figures are the
// most bytes, for each paragraph, that judging may allocate and that the state and the
// result may hold.
var rewrites = []struct {
	name            string
	letter          func(visit int, r *rand.Rand) int
	allocated, held uint64
}{
	{"Random", func(_ int, r *rand.Rand) int { return r.IntN(26) }, 3400, 560},
	{"AllAlike", func(visit int, _ *rand.Rand) int { return visit }, 4800, 1150},
	{"Alternating", func(visit int, _ *rand.Rand) int { return visit % 2 }, 4700, 1150},
}

// rewriteOften detects so many versions of a page of tiny paragraphs. It returns the most
// that judging one allocated, and the most that a state and its result held.
func rewriteOften(t testing.TB, paragraphs, versions int, letter func(int, *rand.Rand) int) (allocated, held uint64) {
	det, r := ciftest.Detector(t, cif.Options{}), rand.New(rand.NewPCG(1, 2))
	var state cif.State
	idle := settledMemory().HeapAlloc
	for visit := range versions {
		var body []byte
		for range paragraphs {
			body = append(body, '<', 'p', '>', byte('a'+letter(visit, r)))
		}
		doc, err := det.Normalize(ciftest.Background, ciftest.Capture(string(body)))
		require.NoError(t, err)
		before := settledMemory()
		result, next := det.Judge(state, doc)
		listed := len(result.Edits) + len(result.Ignored) + result.IgnoredOmitted
		require.True(t, visit == 0 || listed > paragraphs/2, "visit %d lists %d differences", visit, listed)
		state = next
		after := settledMemory()
		runtime.KeepAlive(result)
		allocated, held = max(allocated, after.TotalAlloc-before.TotalAlloc), max(held, after.HeapAlloc-idle)
	}
	return allocated, held
}

func settledMemory() (m runtime.MemStats) {
	runtime.GC() // twice, to empty the pools
	runtime.GC()
	runtime.ReadMemStats(&m)
	return m
}

func TestARewrittenParagraphTakesLittleMemory(t *testing.T) {
	const paragraphs = 20_000
	for _, way := range rewrites {
		allocated, held := rewriteOften(t, paragraphs, testenv.Size(2, 8), way.letter)
		assert.Less(t, allocated/paragraphs, way.allocated, "%s allocates", way.name)
		assert.Less(t, held/paragraphs, way.held, "%s holds", way.name)
	}
}

// peakLiveHeap returns the most that a collection found alive while f ran.
func peakLiveHeap(f func()) (peak uint64) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for tick := time.Tick(time.Millisecond); ; {
		select {
		case <-done:
			return peak
		case <-tick:
			metrics.Read(live)
			peak = max(peak, live[0].Value.Uint64())
		}
	}
}

// BenchmarkGrowthOfRewrites reports the memory for a body of 1.9 MB that has nearly
// MaxBlocks paragraphs. With the default GOGC, a process takes about twice the live heap.
func BenchmarkGrowthOfRewrites(b *testing.B) {
	for _, way := range rewrites {
		b.Run(way.name, func(b *testing.B) {
			var peak, held uint64
			for b.Loop() {
				peak = peakLiveHeap(func() { _, held = rewriteOften(b, 490_000, 8, way.letter) })
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(peak)/1e6, "MB-peak-live")
			b.ReportMetric(float64(held)/1e6, "MB-held")
		})
	}
}
