// Package ciftest has what the tests of several packages share to drive the public API.
package ciftest

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/jq"
	"github.com/cif/cif/xpath"
)

// The context, first visit and engines of all tests.
var (
	Background = context.Background()
	Start      = time.Date(2026, time.March, 2, 8, 7, 0, 0, time.UTC)
	Engines    = []cif.Engine{xpath.Engine{}, jq.Engine{}, feed.Engine{}}
)

// Detector returns a detector with the Engines.
func Detector(t testing.TB, opts cif.Options) *cif.Detector {
	t.Helper()
	det, err := cif.NewDetector(opts, Engines...)
	require.NoError(t, err)
	return det
}

// Capture returns a capture of an HTML page.
func Capture(body string) cif.Capture {
	return cif.Capture{Body: []byte(body), ContentType: "text/html; charset=utf-8"}
}

// Prose is text that never changes.
const Prose = `<h2>About the club</h2>
<p>We are run by volunteers and sail on the reservoir from spring until the clocks go back.</p>
<p>Visitors are welcome in the galley on race days, where soup and bread are served at noon.</p>
<p>Members may borrow any boat in the yard once they have shown that they can right it alone.</p>`

// Site puts content in a page that has chrome and some stable prose.
func Site(content string) string {
	return `<!DOCTYPE html><html><head><title>Sailing club</title></head><body>
<nav><a href="/">Home</a> <a href="/join">Join</a></nav><main><h1>Notice board</h1>` + content + Prose +
		`</main><footer><a href="/terms">Terms</a></footer></body></html>`
}

// Paragraphs puts each text in a paragraph.
func Paragraphs(texts ...string) string { return "<p>" + strings.Join(texts, "</p><p>") + "</p>" }

// A Watcher feeds captures to a detector an hour apart, and stores and loads
// the state after each.
type Watcher struct {
	T     testing.TB
	Det   *cif.Detector
	State cif.State
	Now   time.Time
}

// Watch returns a watcher that has seen nothing.
func Watch(t testing.TB, opts cif.Options) *Watcher {
	return &Watcher{T: t, Det: Detector(t, opts), Now: Start.Add(-time.Hour)}
}

// Take judges the next capture.
func (w *Watcher) Take(c cif.Capture) cif.Result {
	w.T.Helper()
	if !c.Repeat {
		w.Now = w.Now.Add(time.Hour)
	}
	c.Time = w.Now
	r, next, err := w.Det.Detect(Background, w.State, c)
	require.NoError(w.T, err)
	require.NoError(w.T, w.State.UnmarshalJSON(Marshal(w.T, next)))
	return r
}

// See judges the next version of an HTML page.
func (w *Watcher) See(body string) cif.Result { w.T.Helper(); return w.Take(Capture(body)) }

// Alerts shows each content on the site in turn, and returns a "!" for each
// alert and a "." for each quiet visit. Content that starts with "+" is a repeat.
func (w *Watcher) Alerts(contents ...string) string {
	w.T.Helper()
	var marks []byte
	for _, content := range contents {
		content, repeat := strings.CutPrefix(content, "+")
		c := Capture(Site("<p>" + content + "</p>"))
		c.Repeat = repeat
		marks = append(marks, '.')
		if w.Take(c).Changed {
			marks[len(marks)-1] = '!'
		}
	}
	return string(marks)
}

// Marshal returns the JSON of a state or a field.
func Marshal(t testing.TB, v interface{ MarshalJSON() ([]byte, error) }) []byte {
	t.Helper()
	data, err := v.MarshalJSON()
	require.NoError(t, err)
	return data
}

// Normalize reads a capture with the Engines.
func Normalize(t testing.TB, c cif.Capture, opts cif.Options) *cif.Document {
	t.Helper()
	doc, err := cif.Normalize(c, opts, Engines...)
	require.NoError(t, err)
	return doc
}

// Texts returns the text of each block.
func Texts(blocks []cif.Block) (all []string) {
	for _, b := range blocks {
		all = append(all, b.Text)
	}
	return all
}

// Reasons returns the reason of each thing that a result ignored.
func Reasons(r cif.Result) (all []cif.Reason) {
	for _, i := range r.Ignored {
		all = append(all, i.Reason)
	}
	return all
}

// SeeSite judges the next content of the Site.
func (w *Watcher) SeeSite(content string) cif.Result {
	c := Capture(Site(content))
	c.URL = "https://shop.example/all"
	return w.Take(c)
}

// AlertsOn shows the page of each text in turn, and returns a "!" for each alert
// and a "." for each quiet visit.
func AlertsOn(w *Watcher, page func(string) string, texts ...string) (marks string) {
	w.T.Helper()
	for _, text := range texts {
		if w.See(page(text)).Changed {
			marks += "!"
		} else {
			marks += "."
		}
	}
	return marks
}

// Visits shows a body for each visit, and returns a "!" for each alert and a "." for each quiet one.
func Visits(t *testing.T, count int, body func(visit int) string) string {
	w, heard := Watch(t, cif.Options{}), ""
	for visit := range count {
		heard += map[bool]string{false: ".", true: "!"}[w.Take(cif.Capture{Body: []byte(body(visit))}).Changed]
	}
	return heard
}
