package feed_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/feed"
)

// Each format is a frame, what stands between items, and an item of a name and a text.
var formats = map[string][3]string{
	"RSS": {`<rss><channel><title>T</title>%s</channel></rss>`, "",
		`<item><guid>%[1]s</guid><title>%[1]s</title><link>https://example.com/%[1]s</link><description>&lt;p&gt;%[2]s</description></item>`},
	"RSS 1.0": {`<?xml version="1.0"?><rdf:RDF xmlns:rdf="urn:r" xmlns="http://purl.org/rss/1.0/"><channel/>%s</rdf:RDF>`, "",
		`<item><guid>%[1]s</guid><title>%[1]s</title><link>https://example.com/%[1]s</link><description>%[2]s</description></item>`},
	"Atom": {`<feed xmlns="http://www.w3.org/2005/Atom">%s</feed>`, "",
		`<entry><id>%[1]s</id><title>%[1]s</title><link rel="self" href="/x"/><link href="https://example.com/%[1]s"/><content type="xhtml"><div><b>%[2]s</b></div></content></entry>`},
	"JSON Feed": {`{"version": "https://jsonfeed.org/version/1.1", "items": [%s]}`, ",",
		`{"id": "%[1]s", "title": "%[1]s", "url": "https://example.com/%[1]s", "content_html": "<p>%[2]s"}`},
}

func TestFeedsAreEvents(t *testing.T) {
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			det, err := cif.NewDetector(cif.Options{}, feed.Engine{})
			require.NoError(t, err)
			var state cif.State
			see := func(items ...string) (r cif.Result) {
				for i, item := range items {
					title, text, _ := strings.Cut(item, " ")
					items[i] = fmt.Sprintf(format[2], title, text)
				}
				r, state, err = det.Detect(t.Context(), state, cif.Capture{Body: fmt.Appendf(nil, format[0], strings.Join(items, format[1]))})
				require.NoError(t, err)
				return r
			}
			assert.Equal(t, cif.TypeInitial, see().Type, "an empty feed is a feed")
			assert.Len(t, see("b Lock shut", "a Path open").Events, 2)

			r := see("c Bridge jammed", "b Lock shut")
			assert.Equal(t, []cif.Item{{ID: "c", Title: "c", Link: "https://example.com/c", Text: "Bridge jammed"}}, r.Events)
			assert.Equal(t, cif.BlockCounts{Added: 1}, r.Blocks)
			assert.Equal(t, cif.ReasonDropped, r.Ignored[0].Reason)

			assert.False(t, see("a Path open", "b Lock shut", "c Bridge jammed").Changed, "an old item is back, in another order")

			r = see("c Bridge mended")
			assert.Empty(t, r.Events)
			assert.Equal(t, []cif.Change{{Before: "c\tBridge jammed\thttps://example.com/c", After: "c\tBridge mended\thttps://example.com/c"}}, r.Diff.Changed)
		})
	}
}

func TestAPageIsNoFeed(t *testing.T) {
	doc, err := cif.Normalize(cif.Capture{Body: []byte("<p>Hello</p>")}, cif.Options{Selector: cif.Selector{Kind: cif.SelectFeed}}, feed.Engine{})
	require.NoError(t, err)
	fault, detail := doc.Fault()
	assert.Equal(t, cif.FaultUnreadable, fault)
	assert.Contains(t, detail, "no RSS")
}
