package read_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// lists describes each list of a page as its records' titles, ids and links.
func lists(p *page.Page) []string {
	records := make([][]string, len(p.Lists))
	for _, r := range p.Records {
		text := r.Title
		if r.ID != "" {
			text += " #" + r.ID
		}
		if r.Link != "" {
			text += " " + strings.Replace(r.Link, "https://example.com", "@", 1)
		}
		records[r.List] = append(records[r.List], text)
	}
	var described []string
	for _, list := range records {
		described = append(described, strings.Join(list, "; "))
	}
	return described
}

// each writes a template once for each name.
func each(template string, names ...string) (all string) {
	for _, name := range names {
		all += strings.ReplaceAll(template, "%", name)
	}
	return all
}

const card = `<div class="card"><img src=/i.png alt=%><h3><a href="%?utm_source=x">%</a></h3><p class=price>$5</p></div>`

func TestListsOfHTML(t *testing.T) {
	const three = "Ash @/shop/Ash; Elm @/shop/Elm; Oak @/shop/Oak"
	trees := func(template string) string { return each(template, "Ash", "Elm", "Oak") }
	for _, c := range []struct {
		why, html string
		want      []string
	}{
		{"cards", trees(card), []string{three}},
		{"cards around an advert", each(card, "Ash") + `<aside>Advert</aside>` + each(card, "Elm", "Oak"), []string{three}},
		{"rows of a grid", `<div class=row>` + each(card, "Ash", "Elm") + `</div><div class=row>` + each(card, "Oak") + `</div>`, []string{three}},
		{"cards that are links", trees(`<a href=%><div>$5</div><div>%</div></a>`), []string{three}},
		{"cards with a common link", trees(`<article><p>%</p><a href=%>Read more</a></article>`), []string{three}},
		{"cards of spans", `<div>` + trees(`<div class=job><span>Remote</span> <a href=%>%</a></div>`) + `</div>`, []string{three}},
		{"custom elements", trees(`<x-card><h2>%</h2><a href=%>Buy</a></x-card>`), []string{three}},
		{"stories without wrappers", trees(`<h2><a href=%>%</a></h2><p>Text`), []string{three}},
		{"a topic above the title", trees(`<article><h4><a href=/t/%>T</a></h4><h2><a href=%>%</a></h2></article>`), []string{three}},
		{"a heading that all have", trees(`<div class=f><div><a href=%>%</a></div><h4>Today</h4></div>`), []string{three}},
		{"long alt text", trees(`<a href=%><div><img alt="A tall % in a field"></div><div>%</div></a>`), []string{three}},
		{"rows of divs", trees(`<div class=row><div class=c1>12</div><div class=c2>May</div><div class=c3><a href=%>%</a></div></div>`), []string{three}},
		{"rows of figures", `<table>` + each(`<tr><td>%<td>4<td>5<td>6<td>SW%`, "1", "2") + `</table>`, []string{"1; 2"}},
		{"columns are no list", `<div class=col><p>Filter<p>Go</div><div class=col>` + strings.Repeat("<p>Text", 12) + `</div>`, nil},
		{"list items", `<ul>` + trees(`<li>3 May <a href=%>%</a>`) + `</ul>`, []string{three}},
		{"rows", `<table><tr><th>No<th>Tree` + trees(`<tr><td>1<td><a href=%>%</a>`) + `</table>`, []string{three}},
		{"entries of two rows", `<table>` + trees(`<tr><td>1<td><a href=%>%</a><tr><td colspan=2>By <a href=/u/%>a forester</a>`) + `</table>`, []string{three}},
		{"rows under their groups", `<table>` + each(`<tr><td colspan=2>Bed %<tr><td>% tree<td>5`, "A", "B") + `</table>`, []string{"Bed A; A tree; Bed B; B tree"}},
		{"paragraphs of short lines", trees(`<p><b>%</b><br>In leaf<br>3 May`), []string{"Ash; Elm; Oak"}},
		{"links with several parts", `<div>` + trees(`<a href=%><b>%</b> <i>$5</i></a> `) + `</div>`, []string{"Ash $5 @/shop/Ash; Elm $5 @/shop/Elm; Oak $5 @/shop/Oak"}},
		{"links that are called items", `<div>` + trees(`<a class=list-item href=%>%</a> `) + `</div>`, []string{three}},
		{"but not those in a paragraph", `<p>` + trees(`<a href=%><b>%</b> <i>$5</i></a> `), nil},
		{"terms", `<dl>` + trees(`<dt>%<dd>A tree`) + `</dl>`, []string{"Ash; Elm; Oak"}},
		{"a base element", `<base href="/b/"><ul><li><a href=x>X</a></ul>`, []string{"X @/b/x"}},
		{"lists in records", `<ul><li>Fir<ul><li>Tall<li>Short</ul><li>Yew</ul>`, []string{"Fir; Yew", "Tall; Short"}},
		{"a clause has no title", `<ol><li>You may end this agreement at any time by writing to us.</ol>`, []string{""}},
		{"a common link above a table's foot", `<table>` + trees(`<tr><td>%<td><a href=%>Look up</a>`) + `<tfoot><tr><th>Tree<th>Link</table>`, []string{three + "; Tree"}},
		{"badges", `<table><tr><td>Fir<td>1` + trees(`<tr><td><div>New</div><div>%</div><td>2`) + `</table>`, []string{"Fir; Ash; Elm; Oak"}},
		{"serial numbers", `<table><tr><td><a href=1>T-2041</a><td>Ash<tr><td><a href=2>T-2042</a><td>Elm</table>`, []string{"Ash @/shop/1; Elm @/shop/2"}},
		{"releases", each(`<h2>Version %</h2><p>Faster`, "5.10", "5.9"), []string{"Version 5.10; Version 5.9"}},
		{"releases without headings", each(`<p><b>v%</b><p>Faster`, "2.0.1", "2.0"), []string{"v2.0.1; v2.0"}},
		{"numbered sections are no releases", each(`<h2>Section %</h2><p>Text`, "5.1", "5.2"), nil},
		{"paragraphs are no list", trees(`<p>% is a tree.`), nil},
		{"nor are the sections of a text", trees(`<section><h2>%</h2><p>` + strings.Repeat("Words. ", 80) + `</section>`), nil},
	} {
		assert.Equal(t, c.want, lists(readPage(t, htmlType, c.html)), c.why)
		assert.Equal(t, c.want, lists(watched(t, source(htmlType, c.html), selecting(t, "body"))), "%s, with a selector", c.why)
	}
	assert.Equal(t, []string{three}, lists(watched(t, source(htmlType, trees("<section>"+card+"</section>")), selecting(t, ".card"))))
}

func TestListsOfData(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"", `{"jobs": [{"job_id": 7, "name": "Cook", "url": "/7"}, {"job_id": 8, "name": "Cook", "url": "/8"}]}`, "Cook #7 @/7; Cook #8 @/8"},
		{"", `[{"paid": 1, "ort": "Kiel"}, {"paid": 2, "ort": "Ulm"}]`, "Kiel; Ulm"},
		{"", `{"a1": {"title": "Up"}, "b2": {"title": "Down"}}`, "Up #a1; Down #b2"},
		{"", "{\"id\": 1}\n{\"id\": 2}", "1 #1; 2 #2"},
		{"", `[{"a": "kxq7mzp", "id": 1, "text": "We are looking"}, {"a": "wb2nrtd", "id": 2, "text": "Solved"}]`, "We are looking #1; Solved #2"},
		{"", `["fig", "yew"]`, "fig; yew"},
		{"text/xml", `<urlset><url><loc>https://example.com/a</loc><lastmod>2026</lastmod></url></urlset>`, "https://example.com/a @/a"},
		{"text/xml", `<r><n>2</n><lift id="1"><name>Top</name></lift><lift id="2"><name>Low</name></lift></r>`, "Top #1; Low #2"},
		{csvType, "Stock list\nsku;Name;Price\nA1;Fig;1,50\nA2;Yew;2,00", "Fig #A1; Yew #A2"},
	} {
		assert.Equal(t, []string{c.want}, lists(readPage(t, c.contentType, c.body)), c.body)
	}
}

func TestColumns(t *testing.T) {
	for _, c := range []struct {
		contentType, body string
		want              []string
	}{
		{htmlType, `<table><caption>Fees</caption><thead><tr><td><td>Fee<tbody><tr><th>Boat<td>5</table>`, []string{"", "Fee"}},
		{htmlType, `<table><tr><th colspan=2>Boat<th>Fee<tr><td>A<td>B<td>5</table>`, []string{"Boat", "", "Fee"}},
		{htmlType, `<table><tr><th><p>Boat<th>Fee<p>a day<tr><td>A<td>5</table>`, nil},
		{htmlType, `<table><tr><td>Boat<td>5<tr><td>Oar<td>1</table>`, nil},
		{htmlType, `<table><tr><th>Day<th>Fee<tr><td rowspan=2>Mon<td>5<tr><td>6</table>`, nil},
		{htmlType, `<table><tr><td><b>Boat</b><td><b>Fee</b><tr><td>Oar<td>1</table>`, []string{"Boat", "Fee"}},
		{csvType, "Boat,Fee\nA,5", []string{"Boat", "Fee"}},
		{csvType, "A,5\nB,6", nil},
	} {
		assert.Equal(t, c.want, readPage(t, c.contentType, c.body).Lists[0].Columns, c.body)
	}
}

func TestKeysAndFieldsOutlastAShuffle(t *testing.T) {
	const badged = `<div class="card new"><p class=badge>New</p><h3><a href=Fir>Fir</a></h3><p class=price>$5</p></div>`
	before := readPage(t, htmlType, "<h2>3 trees</h2>"+each(card, "Ash", "Elm", "Oak"))
	after := readPage(t, htmlType, "<h2>12 trees</h2>"+badged+each(card, "Oak", "Ash"))
	require.Len(t, after.Records, 3)
	assert.Equal(t, before.Lists[0].Key, after.Lists[0].Key)

	fields := map[uint32]string{}
	for _, b := range append(before.Blocks, after.Blocks...) {
		fields[b.Field] += b.Text + ";"
	}
	assert.Equal(t, "3 trees;12 trees;", fields[0])
	assert.Equal(t, "Ash;Elm;Oak;Fir;Oak;Ash;", fields[before.Blocks[1].Field])
	assert.Equal(t, strings.Repeat("$5;", 6), fields[before.Blocks[2].Field])
}

// FuzzRecords checks that records nest, in any format.
func FuzzRecords(f *testing.F) {
	types := []string{htmlType, "application/json", "application/xml", csvType, "text/tab-separated-values"}
	for i, seed := range []string{
		each(card, "a", "b") + `<dl><dt>a<dd><ul><li><s>b</ul></dl><table><tr><th>x<tr><td><img alt=y><td><a href=z>y</a><sup>12</sup></table>`,
		`[{"id": 1, "a": [[], {"b": {}}]}, ""]`, `<as><a/><a x="1">t<b/></a></as>`, "a,b\n\"1\",\n,", "a\tb\n\t1",
	} {
		f.Add(seed, uint8(i), false)
		f.Add(seed, uint8(i), true)
	}
	f.Fuzz(func(t *testing.T, body string, format uint8, selects bool) {
		opts := options()
		if selects {
			opts = selecting(t, "div, li, a")
		}
		r, err := read.Read(t.Context(), source(types[int(format)%len(types)], body), opts)
		if err != nil {
			return
		}
		p := r.Whole
		if r.Part != nil {
			p = r.Part.Page
		}
		checkRecords(t, p)
	})
}

func checkRecords(t *testing.T, p *page.Page) {
	for i := range p.Blocks {
		require.NotEmpty(t, strings.TrimSpace(p.Blocks[i].Text))
	}
	ends := map[int32]int32{} // of the last record in each parent
	for i, r := range p.Records {
		where := fmt.Sprintf("record %d of %v", i, p.Records)
		first, end := int32(0), int32(len(p.Blocks))
		parent := p.Lists[r.List].Parent
		if parent != page.NoRecord {
			require.Less(t, parent, int32(i), where)
			first, end = p.Records[parent].First, p.Records[parent].End
		}
		require.GreaterOrEqual(t, r.First, max(first, ends[parent]), where)
		require.Less(t, r.First, r.End, where)
		require.LessOrEqual(t, r.End, end, where)
		ends[parent] = r.End
	}
}

// mendedParts are pieces of all the markup whose text the reader rewrites.
var mendedParts = strings.Split(`$|129|99|$5| |€|zł|9:00|a|é|`+"e\u0301"+`|<p>|</p>|<div>|</div>|<div class=c>|<div class=countdown>|<h3>|</h3>|<br>|`+
	`<sup>|</sup>|<span>|</span>|</span>|<span aria-hidden=true>|<s>|</s>|<a href=x>|</a>|<img alt=a>|<img alt=$5>|<img src=x.png>|`+
	`<button disabled>|<button>|</button>|<input type=radio disabled>|<input type=password>|<i class=fa-times>|</i>|<div role=cell>|`+
	`<table>|<tr>|<td>|<td colspan=2>|<th>|</table>|<b>|<ul>|<li>|</ul>|<dl>|<dt>|<dd>|<pre>|`+"\n"+`|<x-y>|</x-y>|<div hidden>|`+
	`<noscript>|</noscript>|<template shadowrootmode=open>|<template id=B:0>|</template>|<slot>|<div hidden id=S:0>|<!--/$-->|<svg>|<title>`, "|")

func checkMendedSoup(t *testing.T, choices []byte) {
	var html strings.Builder
	for _, c := range choices {
		html.WriteString(mendedParts[int(c)%len(mendedParts)])
	}
	defer func() {
		if t.Failed() {
			t.Logf("%q", html.String())
		}
	}()
	inline := selecting(t, "div, a, td")
	inline.InlineTargets, inline.Ignored = true, selecting(t, "b, h3").CSS
	for _, opts := range []*read.Options{options(), inline} {
		p := watched(t, source(htmlType, html.String()), opts)
		checkRecords(t, p)
		for _, b := range p.Blocks {
			require.True(t, utf8.ValidString(b.Text))
			require.NotRegexp(t, untidy, b.Text)
		}
	}
}

var untidy = regexp.MustCompile(`^ | $|  |\n`)

func TestAnyMarkupGivesTidyBlocksAndNestedRecords(t *testing.T) {
	random := rand.NewChaCha8([32]byte{2})
	for range 3000 {
		choices := make([]byte, 40)
		_, _ = random.Read(choices)
		checkMendedSoup(t, choices)
	}
}

func FuzzMendedSoup(f *testing.F) {
	f.Add([]byte{0, 1, 20, 2, 21, 25, 3, 23})
	f.Fuzz(func(t *testing.T, choices []byte) {
		checkMendedSoup(t, choices[:min(len(choices), 300)]) // within the limit of nesting
	})
}
