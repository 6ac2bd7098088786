package markup

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

func render(t *testing.T, n *html.Node) string {
	var b strings.Builder
	require.NoError(t, html.Render(&b, n))
	return b.String()
}

func TestTreeIsWhatSelectorsExpect(t *testing.T) {
	for _, source := range []string{
		`<p>one<p>two<div>three</div>`,
		`<title>a &amp; b</title><meta charset=x>text`,
		`<table><td>1<td>2<tr><th>3</table>after`,
		`<table><col><thead><tr><td><table><tr><td>in</table><tbody><tr><td>out`,
		`<ul><li>a<ul><li>b</ul><li><p>c<li>d</ul>`,
		`<dl><dt>a<dd>b<dt>c</dl><h1>x<h2>y</h1>z`,
		`<select><optgroup><option>a<option>b<optgroup><option>c</select>`,
		`<div><span><div>a</span>b</div></div></p>`,
		`<form><div></form>a</div>b<td>c`,
		`<svg><path/><g><p>out`,
		`<a href="?a=1&copy=2&amp;b=&lt;&notit;" TITLE='x'>a<a>b`,
	} {
		want, err := html.Parse(strings.NewReader(source))
		require.NoError(t, err)
		got, _, err := Tree(source, 100)
		require.NoError(t, err)
		assert.Equal(t, render(t, want), render(t, got), source)
	}
}

func TestEnding(t *testing.T) {
	for source, want := range map[string]Ending{
		`<p>optional end tags<li>may be left out`: Complete,
		`<div>sloppy</body></html>`:               Complete,
		`<div>cut</body><scr`:                     Complete,
		`<main><p>cut between tags`:               LeftOpen,
		`<p>cut<a href="/in`:                      MidTag,
		`<p>cut<script>var x`:                     MidTag,
		`<p>cut<!-- in`:                           MidTag,
	} {
		_, got, err := Tree(source, 100)
		require.NoError(t, err)
		assert.Equal(t, want, got, source)
	}
}

// FuzzTag holds the lexer to html.Tokenizer on a tag's name and attributes.
func FuzzTag(f *testing.F) {
	f.Add(`a href="x&amp;y" B=c/ d = 'e'/ =f>`)
	f.Add(`p x=&copy=1&#65&ampere;>`)
	f.Fuzz(func(t *testing.T, rest string) {
		if rest == "" || !isLetter(rest[0]) || strings.ContainsFunc(rest, func(r rune) bool { return r == 0 || r == '\r' || r > '~' }) {
			t.Skip()
		}
		z := html.NewTokenizer(strings.NewReader("<" + rest))
		kind, l := z.Next(), lexer{src: rest}
		name, _ := l.tag()
		require.Equal(t, kind == html.ErrorToken, l.cut)
		if l.cut {
			return
		}
		require.Len(t, z.Raw(), l.pos+1)
		token := z.Token()
		require.Equal(t, token.Data, strings.ToLower(name))
		got, want := map[string]string{}, map[string]string{}
		for i := len(l.attrs) - 1; i >= 0; i-- {
			got[l.attrs[i].Name] = l.attrs[i].Value()
		}
		for i := len(token.Attr) - 1; i >= 0; i-- {
			want[token.Attr[i].Key] = token.Attr[i].Val
		}
		require.Equal(t, want, got)
	})
}

type allText struct {
	strings.Builder
	depth int
}

func (s *allText) Open(*Element)    { s.depth++ }
func (s *allText) Close()           { s.depth-- }
func (s *allText) Text(text string) { s.WriteString(text) }

// FuzzScan holds the scanner to html.Tokenizer on what is text, for any bytes.
func FuzzScan(f *testing.F) {
	f.Add(`<p>a &lt b<!-- c --!>d<script><!--<script></script>--></script><title>&amp;</title></><?x>`)
	f.Fuzz(func(t *testing.T, source string) {
		var got allText
		_, err := Scan(source, &got, 1<<20)
		require.NoError(t, err)
		require.Zero(t, got.depth, "every element is closed")
		if lower := strings.ToLower(source); strings.ContainsAny(source, "\x00\ufeff") || strings.Contains(lower, "<svg") || strings.Contains(lower, "<math") {
			return // the tokenizer alone does not know how these are read
		}
		var want strings.Builder
		for z := html.NewTokenizer(strings.NewReader(source)); ; {
			if kind := z.Next(); kind == html.ErrorToken {
				break
			} else if kind == html.TextToken {
				want.Write(z.Text())
			}
		}
		squeeze := strings.NewReplacer(" ", "", "\t", "", "\n", "", "\f", "", "\r", "").Replace
		require.Equal(t, squeeze(want.String()), squeeze(got.String()))
	})
}
