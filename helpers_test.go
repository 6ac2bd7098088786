package cif_test

import (
	"context"
	"flag"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/jq"
	"github.com/cif/cif/xpath"
)

var (
	background = context.Background()
	start      = time.Date(2026, time.March, 2, 8, 7, 0, 0, time.UTC)
	engines    = []cif.Engine{xpath.Engine{}, jq.Engine{}, feed.Engine{}}
)

// TestMain collects garbage less often than usual, since the tests make much and keep little.
func TestMain(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() == "" { // benchmarks measure the usual setting
		debug.SetGCPercent(400)
	}
	m.Run()
}

func detector(t testing.TB, opts cif.Options) *cif.Detector {
	t.Helper()
	det, err := cif.NewDetector(opts, engines...)
	require.NoError(t, err)
	return det
}

func capture(body string) cif.Capture {
	return cif.Capture{Body: []byte(body), ContentType: "text/html; charset=utf-8"}
}

const prose = `<h2>About the club</h2>
<p>We are run by volunteers and sail on the reservoir from spring until the clocks go back.</p>
<p>Visitors are welcome in the galley on race days, where soup and bread are served at noon.</p>
<p>Members may borrow any boat in the yard once they have shown that they can right it alone.</p>`

// site puts content in a page that has chrome and some stable prose.
func site(content string) string {
	return `<!DOCTYPE html><html><head><title>Sailing club</title></head><body>
<nav><a href="/">Home</a> <a href="/join">Join</a></nav><main><h1>Notice board</h1>` + content + prose +
		`</main><footer><a href="/terms">Terms</a></footer></body></html>`
}

func paragraphs(texts ...string) string { return "<p>" + strings.Join(texts, "</p><p>") + "</p>" }

// A watcher feeds captures to a detector an hour apart, and stores and loads
// the state after each.
type watcher struct {
	t     testing.TB
	det   *cif.Detector
	state cif.State
	now   time.Time
}

func watch(t testing.TB, opts cif.Options) *watcher {
	return &watcher{t: t, det: detector(t, opts), now: start.Add(-time.Hour)}
}

func (w *watcher) take(c cif.Capture) cif.Result {
	w.t.Helper()
	if !c.Repeat {
		w.now = w.now.Add(time.Hour)
	}
	c.Time = w.now
	r, next, err := w.det.Detect(background, w.state, c)
	require.NoError(w.t, err)
	require.NoError(w.t, w.state.UnmarshalJSON(marshal(w.t, next)))
	return r
}

func (w *watcher) see(body string) cif.Result { w.t.Helper(); return w.take(capture(body)) }

// alerts shows each content on the site in turn, and returns a "!" for each
// alert and a "." for each quiet visit. Content that starts with "+" is a repeat.
func (w *watcher) alerts(contents ...string) string {
	w.t.Helper()
	var marks []byte
	for _, content := range contents {
		content, repeat := strings.CutPrefix(content, "+")
		c := capture(site("<p>" + content + "</p>"))
		c.Repeat = repeat
		marks = append(marks, '.')
		if w.take(c).Changed {
			marks[len(marks)-1] = '!'
		}
	}
	return string(marks)
}

func marshal(t testing.TB, v interface{ MarshalJSON() ([]byte, error) }) []byte {
	t.Helper()
	data, err := v.MarshalJSON()
	require.NoError(t, err)
	return data
}

func normalize(t testing.TB, c cif.Capture, opts cif.Options) *cif.Document {
	t.Helper()
	doc, err := cif.Normalize(c, opts, engines...)
	require.NoError(t, err)
	return doc
}

func texts(blocks []cif.Block) (all []string) {
	for _, b := range blocks {
		all = append(all, b.Text)
	}
	return all
}

func reasons(r cif.Result) (all []cif.Reason) {
	for _, i := range r.Ignored {
		all = append(all, i.Reason)
	}
	return all
}
