package report_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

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

func learn(t *testing.T, pages ...string) (state cif.State) {
	det, err := cif.NewDetector(cif.Options{})
	require.NoError(t, err)
	for _, page := range pages {
		_, state, err = det.Detect(t.Context(), state, cif.Capture{Body: []byte(page)})
		require.NoError(t, err)
	}
	return state
}

// changed returns the result that has the given edits.
func changed(edits ...cif.Edit) cif.Result {
	return cif.Result{Changed: true, Type: cif.TypeContentChange, Edits: edits, DiffEdits: edits}
}

var (
	stove  = &cif.Record{Title: "Trail stove", Link: "https://shop.example/stove"}
	kettle = &cif.Record{Title: "Kettle", Link: "https://shop.example/kettle"}

	priceCut = cif.Edit{
		Kind: cif.EditModified, Before: "$59", After: "$39", Heading: "Shop › Cooking › Trail stove", Record: stove,
		Price: &cif.PriceChange{Before: "59", After: "39", Currency: "USD"},
	}
)

// sample has a new price, a new record, an edited cell and two edits of prose.
func sample() cif.Result {
	r := changed(
		priceCut,
		cif.Edit{Kind: cif.EditAdded, After: "Kettle", Heading: "Shop › Cooking", Record: kettle},
		cif.Edit{Kind: cif.EditAdded, After: "$24", Heading: "Shop › Cooking › Kettle", Record: kettle},
		cif.Edit{
			Kind: cif.EditModified, Before: "Norway\t3 days\t$9", After: "Norway\t5 days\t$9",
			Heading: "Shop › Delivery", Record: &cif.Record{Title: "Norway"}, Column: "Time",
		},
		cif.Edit{Kind: cif.EditModified, Before: "Send it back in 30 days", After: "Send it back in 14 days", Heading: "Shop › Returns"},
		cif.Edit{Kind: cif.EditRemoved, Before: "We pay the postage", Heading: "Shop › Returns"},
	)
	r.Headline = "Trail stove: $59 → $39, and 4 other changes"
	r.Blocks = cif.BlockCounts{Modified: 3, Added: 2, Removed: 1}
	r.Ignored = []cif.Ignored{{Reason: cif.ReasonCounter, Before: "2 views", After: "3 views"}}
	r.Muted = []cif.Mute{{Key: "0a1b2c3d", Reason: cif.ReasonCyclic, Text: "Pack light"}}
	return r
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

func TestText(t *testing.T) {
	assert.Equal(t, `# Shop › Cooking
~ Trail stove: $59 → $39
+ Kettle · $24 <https://shop.example/kettle>
# Shop › Delivery
~ Norway, Time: 3 days → 5 days
# Shop › Returns
~ Send it back in [-30-]{+14+} days
- We pay the postage
! Muted from now on (cyclic, key 0a1b2c3d): Pack light
`, report.Text(sample(), false))
	assert.Contains(t, report.Text(sample(), true), "in \x1b[31;9m30\x1b[0m\x1b[32;1m14\x1b[0m days")
}

func TestMarkdown(t *testing.T) {
	assert.Equal(t, `**Trail stove: \$59 → \$39, and 4 other changes** · Camp shop

3 modified, 2 added, 1 removed

Under Shop › Cooking:

- Changed: Trail stove: ~~\$59~~ → **\$39**
- Added: **Kettle** · **\$24** <https://shop.example/kettle>

Under Shop › Delivery:

- Changed: Norway, Time: ~~3 days~~ → **5 days**

Under Shop › Returns:

- Changed: Send it back in ~~30~~ **14** days
- Removed: ~~We pay the postage~~

Ignored: 1 counter

Muted from now on (cyclic, key 0a1b2c3d): Pack light
`, report.Markdown(sample(), "Camp shop"))
}

func TestUnified(t *testing.T) {
	r := changed(priceCut, cif.Edit{Kind: cif.EditAdded, After: "Pay here", Section: "content:nth-of-type(1)"})
	r.Headline = "Trail stove: $59 → $39, and 1 other change"
	assert.Equal(t, `# Trail stove: $59 → $39, and 1 other change
--- a/shop
+++ b/shop
@@ -1,1 +1,1 @@ Shop › Cooking › Trail stove modified
-$59
+$39
@@ -1,0 +2,1 @@ content:nth-of-type(1) added
+Pay here
`, report.Unified(r, "shop"))
	assert.Empty(t, report.Unified(cif.Result{}, "shop"))
}

func TestAStoredOrCappedResultKeepsItsContext(t *testing.T) {
	var stored cif.Result
	data, err := json.Marshal(sample())
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &stored))
	assert.Equal(t, report.Text(sample(), false), report.Text(stored, false))

	capped := changed(sample().Edits...)
	capped.DiffEdits, capped.Diff.Truncated = capped.Edits[:1], true
	assert.Equal(t, "# Shop › Cooking\n~ Trail stove: $59 → $39\n! The diff is cut short.\n", report.Text(capped, false))

	firstRelease := cif.Result{Diff: cif.Diff{Added: []string{"Oars"}, Changed: []cif.Change{{Before: "Fee 5", After: "Fee 6"}}}}
	assert.Equal(t, "~ Fee [-5-]{+6+}\n+ Oars\n", report.Text(firstRelease, false))
}

func TestACappedDiffKeepsThePrice(t *testing.T) {
	var prose strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&prose, "<p>Rule %d says that all oars are lent as they are, and at your own risk.", i)
	}
	const shop = "<h1>Oars</h1>%s<h2>Fees</h2><p>An oar for the whole season, with its rowlocks, a bag and a tin of varnish, is $%d"
	det, err := cif.NewDetector(cif.Options{})
	require.NoError(t, err)
	after := fmt.Sprintf(shop, strings.ReplaceAll(prose.String(), "lent", "sold"), 45)
	r, _, err := det.Detect(t.Context(), learn(t, fmt.Sprintf(shop, prose.String(), 51)), cif.Capture{Body: []byte(after)})
	require.NoError(t, err)
	require.True(t, r.Diff.Truncated)
	assert.True(t, strings.Contains(report.Text(r, false), "$[-51-]{+45+}"))
}

func TestRecordsWithOneTitleStayApart(t *testing.T) {
	added := func(text string) cif.Edit {
		return cif.Edit{Kind: cif.EditAdded, After: text, Record: &cif.Record{Title: "Cook"}}
	}
	assert.Equal(t, "+ Cook · Oslo\n+ Cook · Bergen\n", report.Text(changed(added("Cook"), added("Oslo"), added("Cook"), added("Bergen")), false))
	assert.Equal(t, "+ Cook: Filled\n", report.Text(changed(added("Filled")), false))
}

func TestARecordReadsAsItsFields(t *testing.T) {
	row := func(title, before, after, column string) []cif.Edit {
		return []cif.Edit{{Kind: cif.EditModified, Before: before, After: after, Record: &cif.Record{Title: title}, Column: column}}
	}
	added := func(record *cif.Record, texts ...string) (edits []cif.Edit) {
		for _, text := range texts {
			edits = append(edits, cif.Edit{Kind: cif.EditAdded, After: text, Record: record})
		}
		return edits
	}
	for want, edits := range map[string][]cif.Edit{
		"~ Oslo: Mon: 4 → 3; Wed: 1 → 0\n":         row("Oslo", "Oslo\t4\t2\t1", "Oslo\t3\t2\t0", "Mon, Wed"),
		"~ Oslo, May 1, 2026: 4 → 3\n":             row("Oslo", "Oslo\t4", "Oslo\t3", "May 1, 2026"),
		"~ Town: Olso | 4 → Oslo | 4\n":            row("Oslo", "Olso\t4", "Oslo\t4", "Town"),
		"# shop.items\n~ Kettle, stock: 4 → 3\n":   row("Kettle", "shop.items[].stock: 4", "shop.items[].stock: 3", ""),
		"~ Terms, lastmod: May → June\n":           row("Terms", "lastmod: May", "lastmod: June", ""),
		"~ Oslo, fee: 7.25 → 7.50\n":               row("Oslo", "Oslo,\t7.25,\tNO", "Oslo,\t7.50,\tNO", "fee"),
		"# a › b\n+ name: \"Oar\" · id: 7\n":       added(&cif.Record{Title: "Oar"}, "a[].b[].id: 7", `a[].b[].name: "Oar"`),
		"+ Oar · Photo of an Oar · $9\n":           added(&cif.Record{Title: "Oar"}, "Photo of an Oar", "Oar", "$9"),
		"+ 9:00 | Dry\n+ 10:00 | Dry\n":            added(&cif.Record{Title: "Dry"}, "9:00\tDry", "10:00\tDry"),
		"+ Kettle | https://shop.example/kettle\n": added(kettle, "Kettle\t"+kettle.Link),
	} {
		assert.Equal(t, want, report.Text(changed(edits...), false))
	}
}

func TestHTML(t *testing.T) {
	r := sample()
	r.Visual = new(cif.PixelDiff(image.NewRGBA(image.Rect(0, 0, 9, 9)), image.NewRGBA(image.Rect(0, 0, 9, 20)), cif.PixelOptions{}))
	out := page(t, report.Page{Steps: []report.Step{{Result: r}}, Muted: r.Muted})
	assert.Equal(t, []string{"Trail stove: $59 → $39, and 4 other changes", "What was learned"}, find(t, out, "h2"))
	assert.Equal(t, []string{"Shop › Cooking", "Shop › Delivery", "Shop › Returns"}, find(t, out, "h3"))
	assert.Equal(t, []string{"Trail stove " + stove.Link, "Kettle " + kettle.Link, "Norway, Time"}, find(t, out, "section > .label"))
	assert.Equal(t, []string{stove.Link, kettle.Link}, find(t, out, "a"))
	assert.Equal(t, []string{"59", "3", "30"}, find(t, out, "section > .row del"))
	assert.Equal(t, []string{"39", "5", "14"}, find(t, out, "section > .row ins"))
	assert.Equal(t, []string{"counter"}, find(t, out, "details .label"))
	assert.Equal(t, []string{"Pack light", "cyclic", "0a1b2c3d"}, find(t, out, ".learned td"))
	assert.Len(t, find(t, out, `img[src^="data:image/png"]`), 1)
	assert.Empty(t, find(t, out, "svg"))

	state := learn(t, "<p>Oars")
	assert.Len(t, find(t, page(t, report.Page{Field: state.Field()}), "svg"), 1)
}

func TestRunsOfNoChangeAreFolded(t *testing.T) {
	var quiet cif.Result
	muting := cif.Result{Muted: sample().Muted}
	var steps []report.Step
	for i, r := range []cif.Result{{Type: cif.TypeInitial}, quiet, quiet, quiet, muting, quiet, changed(priceCut)} {
		r.Time = time.Date(2026, time.March, 1+i, 12, 0, 0, 0, time.FixedZone("", i*3600))
		steps = append(steps, report.Step{Result: r})
	}
	out := page(t, report.Page{Steps: steps})
	assert.Equal(t, []string{"2 Mar 2026 11:00 UTC to 4 Mar 2026 09:00 UTC"}, find(t, out, ".run > summary .time"))
	assert.Contains(t, out, "No change in 3 captures")
	assert.Len(t, find(t, out, ".run:not([open]) section"), 3)
	assert.Len(t, find(t, out, "body > section"), 4)
}

func TestReasonsAreInPlainWords(t *testing.T) {
	r := cif.Result{Ignored: []cif.Ignored{{Reason: cif.ReasonChrome}, {Reason: cif.ReasonTarget}}}
	assert.Contains(t, report.Markdown(r, ""), "Ignored: 1 in menus and footers, 1 in link addresses")
	out := page(t, report.Page{Steps: []report.Step{{Result: r}}})
	assert.Equal(t, []string{"menus and footers", "link addresses"}, find(t, out, ".ignored .label"))
}

func TestFieldSVG(t *testing.T) {
	const rest = "<h2>Fees</h2><p>$5"
	state := learn(t, "<h1>Oars</h1><p>a"+rest, "<h1>Oars</h1><p>b"+rest, "<h1>Oars</h1><p>a"+rest)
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
	const both = escapes + hostile
	r := changed(
		cif.Edit{Kind: cif.EditMoved, Before: hostile, After: hostile},
		cif.Edit{Kind: cif.EditMoved, Before: escapes, After: escapes, Heading: both, Column: both, Record: &cif.Record{Title: both, Link: both}},
	)
	r.Edits = append(r.Edits, cif.Edit{Kind: cif.EditMoved, After: both, Key: both, Importance: cif.Minor, Reason: both})
	r.Headline, r.Summary, r.Detail = both, "1. "+both, both
	r.Offer, r.OfferBefore = &cif.Offer{Name: both, Price: both, Currency: both, Availability: both}, &cif.Offer{Price: both}
	r.Ignored = []cif.Ignored{{Reason: both, After: both, Key: both}}
	r.Muted = []cif.Mute{{Key: both, Reason: both, Text: both}}
	doc, err := cif.Normalize(cif.Capture{Body: []byte(both), ContentType: "text/plain"}, cif.Options{})
	require.NoError(t, err)
	step := report.Step{Name: both, Result: r, Redline: &report.Redline{Before: doc, After: doc}}
	out := page(t, report.Page{Title: both, Steps: []report.Step{step}, Muted: r.Muted})
	assert.Empty(t, find(t, out, `script, img, a:not([href^="#edit-"])`))
	assert.Equal(t, hostile, find(t, out, ".after")[0])

	markdown := report.Markdown(r, hostile)
	assert.Empty(t, find(t, render(t, markdown), "script, img, a, code, li em, em *, del, h1, ol, li strong"))
	assert.Equal(t, "Moved: "+hostile, strings.ReplaceAll(find(t, render(t, markdown), "li")[0], "\u2060", ""))

	for _, text := range []string{out, markdown, report.Headline(r), report.Text(r, false), report.Unified(r, escapes)} {
		assert.False(t, strings.ContainsAny(text, "\x1b\x07\u009b\r"))
		assert.NotContains(t, text, "\n+++ b/forged")
	}
}

func render(t *testing.T, markdown string) string {
	var b strings.Builder
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(unsafehtml.WithUnsafe()))
	require.NoError(t, converter.Convert([]byte(markdown), &b))
	return b.String()
}

func TestOnlyAWebAddressBecomesALink(t *testing.T) {
	for address, want := range map[string][]string{
		"https://shop.example/a?b=1":         {"https://shop.example/a?b=1"},
		"https://shop.example/?q=> <b>@here": {"https://shop.example/?q=%3E%20%3Cb%3E%40here"},
		"javascript://shop.example/%0Aa()":   nil,
		"https://shop.example@other.example": nil,
		"/kettle":                            nil,
	} {
		r := changed(cif.Edit{Kind: cif.EditAdded, After: "Kettle", Record: &cif.Record{Title: "Kettle", Link: address}})
		assert.Equal(t, want, find(t, render(t, report.Markdown(r, "")), "a, b"), address)
		assert.Equal(t, want, find(t, page(t, report.Page{Steps: []report.Step{{Result: r}}}), "a, b"), address)
	}
}
