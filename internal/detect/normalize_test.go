package detect_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func blocksOf(t *testing.T, c cif.Capture, opts cif.Options) string {
	t.Helper()
	return strings.Join(ciftest.Texts(ciftest.Normalize(t, c, opts).Blocks()), "|")
}

func TestBlocksOfHTML(t *testing.T) {
	for _, c := range []struct{ why, html, want string }{
		{"inline tags and comments do not split words", `<p>un<b>be</b>liev<!-- x -->able <i>but</i> true`, "unbelievable but true"},
		{"blocks and line breaks do", `<div>one<p>two</p>three<br>four</div><ul><li>five<li>six</ul>`, "one|two|three|four|five|six"},
		{"any line end ends a line of pre", "<pre>a\nb\r\nc\rd</pre>", "a|b|c|d"},
		{"white space folds", "<p>\r\n  a&nbsp;\u2003b\t c\u200b&shy;d </p><p>&nbsp;</p>", "a b cd"},
		{"accents compose", "<p>cafe\u0301", "café"},
		{"cells stay apart, empty ones too", `<table><tr><td>1<td>25<tr><td><p>12</p><td><td><div>5</div></table>`, "1\t25|12\t\t5"},
		{"a table for layout has paragraphs", `<table><tr><td><p>one</p><p>two</p></table>`, "one|two"},
		{"alt text is text", `<p>Status:<img alt="In stock">now`, "Status: In stock now"},
		{"scripts and tokens are not", `<p>Text<script>x()</script><style>p{}</style><input type=hidden value=t><template>x</template>`, "Text"},
		{"hidden elements are not", `<p>Shown enough<p hidden>a<p style="color:red; DISPLAY : none !important">b<dialog>c</dialog>`, "Shown enough"},
		{"unless all is hidden", `<body style="display:none"><p>The whole page<p hidden>x`, "The whole page"},
		{"an accordion's answer is one click away", `<p>When?<div role=region hidden>Daily</div>`, "When?|Daily"},
		{"an icon in a table says its label", `<table><td>SSO<td><svg role=img aria-label=Included><text>v</text></svg></table>`, "SSO\tIncluded"},
		{"a tab is one click away", `<p>Monthly<div role=tabpanel hidden>Yearly</div>`, "Monthly|Yearly"},
		{"preformatted text is read by lines", "<pre>a = 1\nb = 2</pre>", "a = 1|b = 2"},
		{"addresses are decoded", `<p><a data-cfemail="10715072">[email protected]</a>`, "a@b"},
		{"controls cannot reach a terminal", "<p>a\x1b[31mb\u202ec", "a[31mbc"},
		{"sloppy markup is read as shown", "<p>" + strings.Repeat("<font>x ", 600) + "<p>end", strings.Repeat("x ", 599) + "x|end"},
	} {
		assert.Equal(t, c.want, blocksOf(t, ciftest.Capture(c.html), cif.Options{}), c.why)
		assert.Equal(t, c.want, blocksOf(t, ciftest.Capture(c.html), cif.Options{Selector: cif.Selector{Expr: "body"}}), "%s, with a selector", c.why)
	}
}

func TestBlocksOfOtherFormats(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/plain", "a <b>\r\n\r\nc\rd", "a <b>|c|d"},
		{"text/plain", "[section]\nkey=1", "[section]|key=1"},
		{"", `{"b": {"c": 12345678901234567890.10}, "a": "1", "d.e": null}`, `a: "1"|b.c: 12345678901234567890.10|"d.e": null`},
		{"text/html", `[{"z": [1, 2], "a": {"b": true}, "sub": [{"x": 1}]}, 7]`, "[].a.b: true|[].z: [1, 2]|[].sub[].x: 1|[]: 7"},
		{"application/x-ndjson", "{\"a\":1}\n{\"a\":[]}", "a: 1|a: []"},
		{"application/xml", `<r><item b="2" a="1">x &amp; y</item></r>`, "r.item: x & y\ta: 1\tb: 2"},
	} {
		assert.Equal(t, c.want, blocksOf(t, cif.Capture{Body: []byte(c.body), ContentType: c.contentType}, cif.Options{}), c.body)
	}
}

func TestEncodings(t *testing.T) {
	const html, json = "<P>Café £4\r\n", `{"name": "Café £4"}`
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for _, c := range []struct {
		text, contentType string
		encoding          encoding.Encoding
		want              string
	}{
		{html, "TEXT/HTML; Charset=ISO-8859-1", charmap.Windows1252, "Café £4"},
		{"<meta charset=macintosh>" + html, "text/html", charmap.Macintosh, "Café £4"},
		{"<meta charset=utf-8>" + html, "text/html; charset=utf-8", utf16, "Café £4"},
		{html, "text/html; charset=windows-1252", unicode.UTF8BOM, "Café £4"},
		{json, "application/json", utf16, `name: "Café £4"`},
		{json, "", unicode.UTF8BOM, `name: "Café £4"`},
		{`<?xml version="1.0" encoding="ISO-8859-1"?><a>Café</a>`, "", charmap.Windows1252, "a: Café"},
		{`<?xml version="1.0" encoding="UTF-16"?><a>Café</a>`, "", utf16, "a: Café"},
	} {
		body, err := c.encoding.NewEncoder().Bytes([]byte(c.text))
		require.NoError(t, err)
		assert.Equal(t, c.want, blocksOf(t, cif.Capture{Body: body, ContentType: c.contentType}, cif.Options{}), "%s in %s", c.text, c.encoding)
	}
	fault, detail := ciftest.Normalize(t, cif.Capture{Body: []byte("{\"name\": \"Caf\xe9\"}")}, cif.Options{}).Fault()
	assert.Equal(t, cif.FaultUnreadable, fault)
	assert.Contains(t, detail, "not UTF-8")
}

func TestTargets(t *testing.T) {
	doc := ciftest.Normalize(t, ciftest.Capture(`<p><a href="/a;jsessionid=1?id=7&amp;utm_source=x&gclid=2#top">A</a>
		<a href="/watch?v=abc">B</a><img src="/logo.png?v=123" alt="C">`), cif.Options{})
	ciftest.Normalize(t, ciftest.Capture(strings.Repeat("<p>another page, in the same buffers", 50)), cif.Options{})
	assert.Equal(t, []cif.Block{{Text: "A B C", Targets: []string{"/a?id=7#top", "/watch?v=abc", "/logo.png"}}}, doc.Blocks())

	link := func(href string) string { return ciftest.Site(`<p><a href="` + href + `">Calendar</a></p>`) }
	for _, watched := range []bool{false, true} {
		w := ciftest.Watch(t, cif.Options{Targets: watched})
		w.See(link("/spring"))
		assert.Empty(t, w.See(link("/spring?utm_medium=mail")).Ignored)
		if r := w.See(link("/summer")); watched {
			assert.Equal(t, []cif.Change{{Before: "Calendar </spring>", After: "Calendar </summer>"}}, r.Diff.Changed)
		} else {
			assert.Equal(t, []cif.Reason{cif.ReasonTarget}, ciftest.Reasons(r))
		}
	}
}

func TestCSSSelector(t *testing.T) {
	const page = `<nav><a href="/">Home</a></nav><div class=a>one<div class=a>two</div></div><table><tr><td>3<td>4</table>
		<script id=data>{"b": 2, "a": 1}</script><p hidden id=quiet>five</p>`
	for selector, want := range map[string]string{
		"nav": "Home", ".a": "one|two", "body > table > tbody td": "3|4", "#data": "a: 1|b: 2", "#quiet": "five",
	} {
		assert.Equal(t, want, blocksOf(t, ciftest.Capture(page), cif.Options{Selector: cif.Selector{Expr: selector}}), selector)
	}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		limits cif.Limits
		body   string
	}{
		"MaxBodyBytes": {cif.Limits{}, strings.Repeat("x", 32<<20+1)},
		"MaxNesting":   {cif.Limits{}, strings.Repeat("<div>", 100_001)},
		"MaxBlocks":    {cif.Limits{MaxBlocks: 3}, "<p>1<p>2<p>3<p>4"},
		"MaxJSONDepth": {cif.Limits{}, strings.Repeat("[", 1001)},
	} {
		_, err := cif.Normalize(ciftest.Capture(c.body), cif.Options{Limits: c.limits})
		require.ErrorIs(t, err, cif.ErrLimit, name)
		assert.ErrorContains(t, err, name)
	}
	assert.Equal(t, "1|2|3", blocksOf(t, ciftest.Capture("<p>1<p>2<p>3"), cif.Options{Limits: cif.Limits{MaxBlocks: 3}}))
}

func TestCSSIsBoundedByTime(t *testing.T) {
	page := ciftest.Capture(strings.Repeat("<p>text", 10_000))
	limits := cif.Limits{MaxSelectTime: time.Nanosecond}
	for _, opts := range []cif.Options{{Selector: cif.Selector{Expr: "h2 ~ p"}, Limits: limits}, {IgnoreSelectors: []string{"h2 ~ p"}, Limits: limits}} {
		_, err := cif.Normalize(page, opts)
		require.ErrorIs(t, err, cif.ErrLimit)
		assert.ErrorContains(t, err, "MaxSelectTime")
	}
}

func TestCSSOnXMLDisregardsPrefixes(t *testing.T) {
	c := cif.Capture{Body: []byte(`<?xml version="1.0"?><a xmlns:g="urn:g"><g:price>4</g:price><name>Fig</name></a>`)}
	assert.Equal(t, "price: 4", blocksOf(t, c, cif.Options{Selector: cif.Selector{Expr: `g\:price`}}))
}

const binaryStart = "\x00\x01\x02\x03"

// A binaryEngine reads a format whose content and running head follow binaryStart.
type binaryEngine cif.SelectorKind

func (e binaryEngine) Kind() cif.SelectorKind { return cif.SelectorKind(e) }

func (binaryEngine) Compile(string, cif.Limits) (cif.Extractor, error) {
	return func(_ context.Context, c cif.Capture) ([]cif.Fragment, error) {
		head, content, _ := strings.Cut(strings.TrimPrefix(string(c.Body), binaryStart), "|")
		return []cif.Fragment{{Text: head, Chrome: true}, {Text: content}}, nil
	}, nil
}

func TestAnEngineReadsABinaryBody(t *testing.T) {
	file := func(text string) cif.Capture { return cif.Capture{Body: []byte(binaryStart + text)} }
	for kind, selector := range map[cif.SelectorKind]cif.Selector{cif.SelectBinary: {}, "ledger": {Kind: "ledger"}} {
		det, err := cif.NewDetector(cif.Options{Selector: selector}, binaryEngine(kind))
		require.NoError(t, err)
		w := &ciftest.Watcher{T: t, Det: det, Now: ciftest.Start}
		w.Take(file("Copy for Ann|Dues are paid"))
		r := w.Take(file("Copy for Bob|Dues are paid"))
		assert.False(t, r.Changed)
		assert.Equal(t, []cif.Reason{cif.ReasonChrome}, ciftest.Reasons(r))
		r = w.Take(file("Copy for Bob|Dues are owed"))
		assert.Equal(t, []cif.Change{{Before: "Dues are paid", After: "Dues are owed"}}, r.Diff.Changed)
	}
}

func TestABinaryBodyIsWatchedByItsHash(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{HashBinary: true})
	file := func(content string) cif.Capture { return cif.Capture{Body: []byte(binaryStart + content)} }
	w.Take(file("a"))
	assert.False(t, w.Take(file("a")).Changed)
	r := w.Take(file("b"))
	require.Len(t, r.Diff.Changed, 1)
	assert.Equal(t, fmt.Sprintf("A file of 5 bytes with the SHA-256 hash %x", sha256.Sum256(file("b").Body)), r.Diff.Changed[0].After)
}
