package feed_test

import (
	"fmt"
	"runtime"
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

// newItem returns the event for a feed's one item, which follows an empty feed.
func newItem(t *testing.T, frame, item string) cif.Item {
	det, err := cif.NewDetector(cif.Options{}, feed.Engine{})
	require.NoError(t, err)
	var state cif.State
	var r cif.Result
	for _, items := range []string{"", item} {
		r, state, err = det.Detect(t.Context(), state, cif.Capture{Body: fmt.Appendf(nil, frame, items), URL: "https://example.com/news/feed"})
		require.NoError(t, err)
	}
	require.Len(t, r.Events, 1, item)
	return r.Events[0]
}

func TestAllOfAnItemIsRead(t *testing.T) {
	rss, atom, json := formats["RSS"][0], formats["Atom"][0], formats["JSON Feed"][0]
	for _, c := range []struct {
		frame, item string
		want        cif.Item
	}{
		{rss, `<item><title>A` + "\x08" + `B</title><link>/a</link></item>`, cif.Item{Title: "A B", Link: "https://example.com/a"}},
		{rss, `<item><guid>https://example.com/p</guid></item>`, cif.Item{ID: "https://example.com/p", Link: "https://example.com/p"}},
		{rss, `<item><title>A</title><guid isPermaLink="false">https://example.com/p</guid></item>`, cif.Item{ID: "https://example.com/p", Title: "A"}},
		{
			rss, `<item><g:price>4 USD</g:price><g:soldout/><enclosure url="https://example.com/a.mp3?utm_source=x" length="9"/>
				<media:content url="https://example.com/a.jpg"/><g:ship><g:days>3</g:days></g:ship></item>`,
			cif.Item{Extra: "content: https://example.com/a.jpg\nenclosure.length: 9\nenclosure.url: https://example.com/a.mp3\nprice: 4 USD\nship.days: 3\nsoldout", Price: "4", Currency: "USD", Availability: cif.OutOfStock},
		},
		{
			atom, `<entry xml:base="../2026/"><link href="a"/><link rel="enclosure" xml:base="/files/" href="a.pdf"/><updated>May</updated></entry>`,
			cif.Item{Link: "https://example.com/2026/a", Published: "May", Extra: "enclosure: https://example.com/files/a.pdf"},
		},
		{
			atom, `<entry><thr:total>3</thr:total><media:community><media:statistics views="9"/></media:community>
				<link rel="enclosure" href="https://example.com/a?Expires=1&amp;Signature=b"/></entry>`,
			cif.Item{Extra: "comments: 3\nenclosure: https://example.com/a"},
		},
		{atom, `<entry><published>May</published><updated>June</updated></entry>`, cif.Item{Published: "May", Extra: "updated: June"}},
		{
			json, `{"id": 1, "url": "a", "attachments": [{"size": 12345678901}], "_shop": {"price": 4.50}}`,
			cif.Item{ID: "1", Link: "https://example.com/news/a", Extra: "_shop.price: 4.50\nattachments.size: 12345678901"},
		},
	} {
		assert.Equal(t, c.want, newItem(t, c.frame, c.item))
	}
}

func TestManyDescriptionsTakeLinearMemory(t *testing.T) {
	allocated := func(descriptions int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		item := newItem(t, formats["RSS"][0], "<item>"+strings.Repeat("<description>a</description><description>b</description>", descriptions)+"</item>")
		runtime.ReadMemStats(&after)
		require.Equal(t, descriptions, strings.Count(item.Text, "a b"))
		return after.TotalAlloc - before.TotalAlloc
	}
	assert.Less(t, allocated(10_000), 20*allocated(1000))
}

func TestASecondFieldIsKept(t *testing.T) {
	rss, atom, json := formats["RSS"][0], formats["Atom"][0], formats["JSON Feed"][0]
	for _, c := range []struct {
		frame, item string
		want        cif.Item
	}{
		{rss, `<item><title>A</title><media:title>B</media:title><x>1</x></item>`, cif.Item{Title: "A", Extra: "x: 1\ntitle: B"}},
		{rss, `<item><title>A</title><itunes:title>A</itunes:title></item>`, cif.Item{Title: "A"}},
		{rss, `<item><itunes:title>B</itunes:title><title>A</title></item>`, cif.Item{Title: "A", Extra: "title: B"}},
		{rss, `<item><title/><itunes:title>B</itunes:title></item>`, cif.Item{Title: "B"}},
		{
			atom, `<entry><link href="/en"/><link rel="alternate" href="/de"/><link href="/en"/></entry>`,
			cif.Item{Link: "https://example.com/en", Extra: "alternate: https://example.com/de"},
		},
		{json, `{"content_text": "Open", "content_html": "<p>Shut"}`, cif.Item{Text: "Open", Extra: "content_html: Shut"}},
		{json, `{"content_text": "Open", "content_html": "<p>Open"}`, cif.Item{Text: "Open"}},
	} {
		assert.Equal(t, c.want, newItem(t, c.frame, c.item))
	}
}

func TestAnItemWithNoDateDropsOnlyWhenItIsPushedOut(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		withdrawn     bool
	}{
		"newest first":             {"oars sails ropes", "masts oars sails", false},
		"oldest first":             {"oars sails ropes", "sails ropes masts", false},
		"under a pinned item":      {"oars sails ropes", "oars masts sails", false},
		"all are new":              {"oars sails", "masts ropes", false},
		"the top leaves":           {"oars sails ropes", "sails ropes", true},
		"the middle leaves":        {"oars sails ropes", "masts oars ropes", true},
		"the bottom leaves":        {"oars sails ropes", "oars sails", true},
		"the only one leaves":      {"oars", "", true},
		"another takes the top":    {"oars sails ropes", "masts sails ropes", true},
		"another takes the bottom": {"oars sails ropes", "oars sails masts", true},
	} {
		t.Run(name, func(t *testing.T) {
			det, err := cif.NewDetector(cif.Options{}, feed.Engine{})
			require.NoError(t, err)
			var state cif.State
			var r cif.Result
			for _, titles := range []string{c.before, c.after} {
				var items []byte
				for title := range strings.FieldsSeq(titles) {
					items = fmt.Appendf(items, "<item><guid>%[1]s</guid><title>%[1]s</title></item>", title)
				}
				r, state, err = det.Detect(t.Context(), state, cif.Capture{Body: fmt.Appendf(nil, formats["RSS"][0], items)})
				require.NoError(t, err)
			}
			assert.True(t, r.Changed)
			assert.Equal(t, c.withdrawn, r.Blocks.Removed > 0, "%+v", r.Diff)
		})
	}
}

func TestATitleOfRSSShowsNoEscapedMarkup(t *testing.T) {
	for written, want := range map[string]string{
		"<![CDATA[Tom&#8217;s <b>new</b> boat]]>": "Tom’s new boat",
		"Nets &amp;amp; ropes":                    "Nets & ropes",
		"Why &lt;div&gt; is no button":            "Why <div> is no button",
		"R&amp;D; more":                           "R&D; more",
	} {
		item := newItem(t, formats["RSS"][0], "<item><guid>1</guid><title>"+written+"</title></item>")
		assert.Equal(t, want, item.Title)
	}
}
