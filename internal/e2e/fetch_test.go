package e2e

import (
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/warc"
)

func TestANoisyPageIsQuietUntilItsPriceChanges(t *testing.T) {
	r, price, random := newRig(t), "£64", rand.New(rand.NewPCG(1, 1))
	r.monitor.Refetches = 6
	r.serve(func() string {
		return fmt.Sprintf(`<p>%s</p><p>%s</p><p>%d views · generated at %s</p><input type=hidden value=%x>`,
			[]string{"Row further", "Made to last a lifetime"}[random.IntN(2)], price, 1+2*random.IntN(999), time.Now().Format(time.RFC3339Nano), random.Int())
	})
	for range 30 {
		assert.False(t, r.check().Changed)
	}
	r.locked(func() { price = "£69" })
	r.check()
	require.Len(t, r.changes(), 1)
	assert.Equal(t, priceRise, r.changes()[0].Result.Diff.Changed)
}

func TestAnUnmodifiedPageIsNotSentAgain(t *testing.T) {
	r, price, sent := newRig(t), "£64", 0
	r.handle(func(w http.ResponseWriter, req *http.Request) {
		r.locked(func() {
			w.Header().Set("ETag", strconv.QuoteToASCII(price))
			if req.Header.Get("If-None-Match") == strconv.QuoteToASCII(price) {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			sent++
			fmt.Fprint(w, shop("<p>"+price))
		})
	})
	first := r.check()
	for range 2 {
		assert.Equal(t, first.ContentHash, r.check().ContentHash)
	}
	r.locked(func() { price = "£69"; assert.Equal(t, first.Usage.Fetches, sent) })
	assert.Equal(t, priceRise, r.check().Diff.Changed)
}

func TestFailuresLeaveTheStateWhole(t *testing.T) {
	r := newRig(t)
	r.monitor.Notices.AfterFailures = 1
	r.serve(fixed("<p>£64"))
	r.check()
	field := func() []byte {
		state, err := r.monitor.State(t.Context(), r.target)
		require.NoError(t, err)
		data, err := state.Field().MarshalJSON()
		require.NoError(t, err)
		return data
	}
	before := field()
	for name, handler := range map[string]http.HandlerFunc{
		"429":        func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Slow down", http.StatusTooManyRequests) },
		"500":        func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Oops", http.StatusInternalServerError) },
		"a time-out": func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() },
		"a cut body": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			fmt.Fprint(w, shop(""))
		},
		"a compression bomb": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			z, zeros := gzip.NewWriter(w), make([]byte, 1<<20)
			for range 200 {
				if _, err := z.Write(zeros); err != nil || z.Flush() != nil {
					return
				}
			}
		},
	} {
		r.handle(handler)
		monitor := &cif.Monitor{Fetcher: r.monitor.Fetcher, Store: r.monitor.Store, Notifier: r.monitor.Notifier, Notices: r.monitor.Notices}
		if name == "a time-out" {
			monitor.Fetcher = newFetcher(50 * time.Millisecond)
		}
		result, _ := monitor.Check(t.Context(), r.target)
		assert.False(t, result.Time.IsZero(), name)
		assert.Equal(t, cif.TypeUnusable, result.Type, name)
		assert.Equal(t, before, field(), name)
	}
	r.locked(func() { assert.Len(t, r.alerts, 1, "one notice for the run") })
	r.serve(fixed("<p>£69"))
	assert.Equal(t, priceRise, r.check().Diff.Changed)
}

// A file is a page with a date, which its server compares as is usual.
type file struct {
	content  string
	modified time.Time
}

func (f file) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	http.ServeContent(w, req, "page.html", f.modified, strings.NewReader(shop(f.content)))
}

var (
	newerFile = file{"<p>£64", time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)}
	olderFile = file{"<p>£69", time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)}
)

func TestAnOlderFileInAnotherPlaceIsFetched(t *testing.T) {
	for name, move := range map[string]func(r *rig, mux *http.ServeMux){
		"another URL":    func(r *rig, _ *http.ServeMux) { r.target.URL += "/older" },
		"another cookie": func(r *rig, _ *http.ServeMux) { r.target.Access = &cif.Access{Cookies: map[string]string{"shop": "2"}} },
		"a redirect": func(_ *rig, mux *http.ServeMux) {
			mux.Handle("/{$}", http.RedirectHandler("/older", http.StatusFound))
		},
	} {
		r, mux := newRig(t), http.NewServeMux()
		mux.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) {
			if req.URL.Path == "/older" || len(req.Cookies()) > 0 {
				olderFile.ServeHTTP(w, req)
			} else {
				newerFile.ServeHTTP(w, req)
			}
		})
		r.handle(mux.ServeHTTP)
		r.target.ID = "oars"
		r.check()
		move(r, mux)
		assert.Equal(t, priceRise, r.check().Diff.Changed, name)
	}
}

func TestARollbackIsSeenWithinTwentyChecks(t *testing.T) {
	r := newRig(t)
	var unconditional []int
	for n := range 41 {
		r.handle(func(w http.ResponseWriter, req *http.Request) {
			if req.Header.Get("If-Modified-Since") == "" {
				r.locked(func() { unconditional = append(unconditional, n) })
			}
			if n == 0 {
				newerFile.ServeHTTP(w, req)
			} else {
				olderFile.ServeHTTP(w, req)
			}
		})
		assert.Equal(t, n == 20, r.check().Changed, n)
	}
	r.locked(func() { assert.Equal(t, []int{0, 20, 40}, slices.Compact(unconditional)) })
}

func TestAnArchiveReplaysToTheSameChanges(t *testing.T) {
	r, name := newRig(t), filepath.Join(t.TempDir(), "oars.warc.gz")
	var err error
	r.monitor.Archiver, err = warc.Open(name)
	require.NoError(t, err)
	for _, price := range []string{"£64", "£64", "£69", "£69"} {
		r.serve(fixed("<p>" + price))
		r.check()
	}
	series, err := eval.Load(name)
	require.NoError(t, err)
	require.Len(t, series.Snapshots, 2)
	det, err := cif.NewDetector(cif.Options{})
	require.NoError(t, err)
	_, state, err := det.Detect(t.Context(), cif.State{}, series.Snapshots[0].Capture)
	require.NoError(t, err)
	replayed, _, err := det.Detect(t.Context(), state, series.Snapshots[1].Capture)
	require.NoError(t, err)
	assert.Equal(t, priceRise, replayed.Diff.Changed)
	assert.False(t, replayed.Time.IsZero())
	assert.True(t, replayed.Time.Equal(r.changes()[0].Result.Time))
}
