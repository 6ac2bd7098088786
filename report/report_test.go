package report_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"image"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	unsafehtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/cif/cif"
	"github.com/cif/cif/report"
)

func detect(t *testing.T, pages ...string) (r cif.Result, state cif.State) {
	det, err := cif.NewDetector(cif.Options{})
	require.NoError(t, err)
	for _, page := range pages {
		r, state, err = det.Detect(t.Context(), state, cif.Capture{Body: []byte(page)})
		require.NoError(t, err)
	}
	return r, state
}

func sample(t *testing.T) (cif.Result, cif.State) {
	return detect(t, "<h1>Oars</h1><p>Old news<h2>Fees</h2><p>The fee is 5 a day<p>2 views", "<h1>Oars</h1><h2>Fees</h2><p>The fee is 6 a day<p>3 views<p>Pay here")
}

func find(t *testing.T, page, selector string) (texts []string) {
	root, err := html.Parse(strings.NewReader(page))
	require.NoError(t, err)
	for _, n := range cascadia.MustCompile(selector).MatchAll(root) {
		text := ""
		for d := range n.Descendants() {
			if d.Type == html.TextNode {
				text += d.Data
			}
		}
		texts = append(texts, text)
	}
	return texts
}

func page(t *testing.T, p report.Page) string {
	var b strings.Builder
	require.NoError(t, report.HTML(&b, p))
	return b.String()
}

func TestTextFormats(t *testing.T) {
	r, _ := sample(t)
	assert.Equal(t, "- Old news\n~ The fee is [-5-]{+6+} a day\n+ Pay here\n", report.Text(r, false))
	assert.Contains(t, report.Text(r, true), "is \x1b[31;9m5\x1b[0m\x1b[32;1m6\x1b[0m a")
	assert.Equal(t, "**The page changed** · Oars\n\n1 modified, 1 added, 1 removed\n\n"+
		"- Removed: ~~Old news~~\n- Changed: The fee is ~~5~~ **6** a day\n- Added: **Pay here**\n\nIgnored: 1 counter\n", report.Markdown(r, "Oars"))
	assert.Equal(t, `--- a/oars
+++ b/oars
@@ -1,1 +0,0 @@ hero:nth-of-type(1) removed
-Old news
@@ -2,1 +1,1 @@ content:nth-of-type(1) modified
-The fee is 5 a day
+The fee is 6 a day
@@ -2,0 +2,1 @@ content:nth-of-type(1) added
+Pay here
`, report.Unified(r, "oars"))
}

func TestHTML(t *testing.T) {
	r, state := sample(t)
	var fromJSON cif.Result
	data, _ := json.Marshal(r)
	require.NoError(t, json.Unmarshal(data, &fromJSON))
	r.Visual = new(cif.PixelDiff(image.NewRGBA(image.Rect(0, 0, 9, 9)), image.NewRGBA(image.Rect(0, 0, 9, 20)), cif.PixelOptions{}))
	out := page(t, report.Page{Steps: []report.Step{{Result: r}, {Result: fromJSON}}, Field: state.Field()})
	assert.Equal(t, []string{"5", "5"}, find(t, out, "section > .row del"))
	assert.Equal(t, []string{"6", "6"}, find(t, out, "section > .row ins"))
	assert.Equal(t, []string{"counter", "counter"}, find(t, out, "details .label"))
	assert.Len(t, find(t, out, `img[src^="data:image/png"]`), 1)
	assert.Len(t, find(t, out, "svg"), 1)
}

func TestFieldSVG(t *testing.T) {
	const rest = "<h2>Fees</h2><p>$5"
	_, state := detect(t, "<h1>Oars</h1><p>a"+rest, "<h1>Oars</h1><p>b"+rest, "<h1>Oars</h1><p>a"+rest)
	var out bytes.Buffer
	require.NoError(t, report.FieldSVG(&out, state.Field()))
	var svg struct {
		Rows []struct {
			Text  []string `xml:"text"`
			Cells []struct {
				Fill string `xml:"fill,attr"`
			} `xml:"rect"`
		} `xml:"g"`
	}
	require.NoError(t, xml.Unmarshal(out.Bytes(), &svg))
	hero, fees := svg.Rows[1], svg.Rows[2]
	assert.Equal(t, []string{"hero 1", "volatile"}, hero.Text)
	assert.Equal(t, []string{"pricing 1", "invariant"}, fees.Text)
	assert.Equal(t, hero.Cells[0], hero.Cells[2])
	assert.NotEqual(t, hero.Cells[0], hero.Cells[1])
	assert.NoError(t, report.FieldSVG(&out, &cif.Field{}))
}

func TestPageTextStaysText(t *testing.T) {
	const hostile = "# </div><script>alert(1)</script><img src=x> [a](https://example.com/) ![b](c) www.example.com a@example.com " +
		"`code` _it_ **bold** ~~gone~~ &amp; \\ | x"
	const escapes = "\x1b]0;title\x07\u009b31m\r\n+++ b/forged"
	r := cif.Result{
		Changed: true, Summary: "1. " + hostile + escapes, Diff: cif.Diff{Moved: []string{hostile, escapes}},
		Ignored: []cif.Ignored{{Reason: cif.ReasonChrome, After: hostile + escapes}},
	}
	out, markdown := page(t, report.Page{Title: hostile + escapes, Steps: []report.Step{{Name: hostile, Result: r}}}), report.Markdown(r, hostile)
	assert.Empty(t, find(t, out, "script, img, a"))
	assert.Equal(t, hostile, find(t, out, ".after")[0])

	var rendered strings.Builder
	require.NoError(t, goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(unsafehtml.WithUnsafe())).Convert([]byte(markdown), &rendered))
	assert.Empty(t, find(t, rendered.String(), "script, img, a, code, em, del, h1, ol, li strong"))
	assert.Equal(t, "Moved: "+hostile, strings.ReplaceAll(find(t, rendered.String(), "li")[0], "\u2060", ""))

	for _, text := range []string{out, markdown, report.Text(r, false), report.Unified(r, escapes)} {
		assert.False(t, strings.ContainsAny(text, "\x1b\x07\u009b\r"))
		assert.NotContains(t, text, "\n+++ b/forged")
	}
}
