package read_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/cif/cif/eval"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/read"
	"github.com/cif/cif/internal/testenv"
)

// These tests hold our scanner to html.Parse, which follows the standard in full.

func streamed(t *testing.T, source string) string {
	return read.ShownText(func(sink markup.Sink) {
		_, err := markup.Scan(source, sink, 1<<20)
		require.NoError(t, err)
	})
}

func walked(root *html.Node) string {
	return read.ShownText(func(sink markup.Sink) { (&markup.Walker{Sink: sink}).Walk(root) })
}

func agreeOn(t *testing.T, dirs ...string) {
	paths, err := eval.Find(dirs...)
	require.NoError(t, err)
	for _, path := range paths {
		series, err := eval.Load(path)
		require.NoError(t, err)
		t.Run(series.Name, func(t *testing.T) {
			const mostCompared = 2 // the others of a series have the same markup
			last, compared := "", 0
			for _, s := range series.Snapshots {
				source, err := read.Decode(s.Capture.Body, s.Capture.ContentType)
				require.NoError(t, err)
				if compared == mostCompared || source == last || !strings.HasSuffix(s.Name, ".html") {
					continue
				}
				last, compared = source, compared+1
				theirs, err := html.Parse(strings.NewReader(strings.TrimPrefix(source, "\ufeff")))
				require.NoError(t, err)
				ours, _, err := markup.Tree(source, 1<<20)
				require.NoError(t, err)
				want := walked(theirs)
				require.Equal(t, want, streamed(t, source), "%s as a stream", s.Name)
				if !strings.Contains(source, `<template id="B:`) { // our tree delivers streamed content
					require.Equal(t, want, walked(ours), "%s as a tree", s.Name)
				}
			}
		})
	}
}

func TestBundledPagesReadAsParsed(t *testing.T) { agreeOn(t, testenv.Root("testdata")) }

func TestCorpusReadsAsParsed(t *testing.T) {
	agreeOn(t, testenv.Corpus(t, "terms", "web", "planted")...)
}

// soupParts are what tag soup is made of. The standard moves stray text out of
// tables and copies formatting elements, so the tests compare which characters
// are shown, and not their order. Images have no alt text, which is dropped
// where it repeats its neighbour.
var soupParts = strings.Split(`<p>|</p>|<div>|</div>|<b>|</b>|<font size=2>|</font>|<a href=x>|</a>|<ul>|</ul>|<li>|</li>|<h1>|</h2>|`+
	`<table>|</table>|<tr>|</tr>|<td>|</td>|<th>|<br>|</br>|<span>|</span>|<dl>|<dd>|<dt>|<form>|</form>|<button>|</button>|<pre>|`+
	`<script>s</script>|<script><!--<script></script>--></script>|<style>p{}</style>|<textarea><i></textarea>|<!-- c -->|<!-->|`+
	`<img src="i">|<IMG SRC='j>'>|<body>|</body>|</html>|<svg><text>v</text></svg>|<x-y>|</x-y>|<?pi>|&amp;|&copy|&#x41;|&nbsp;|`+
	`&notit;|< |&|a|b|c|1| |é`, "|")

func soup(choices []byte) string {
	var b strings.Builder
	for _, c := range choices {
		b.WriteString(soupParts[int(c)%len(soupParts)])
	}
	return b.String()
}

// slotMarks depend on where a link or a button ends, which the standard's copies of it move.
var slotMarks = strings.NewReplacer("[link]", "", "[button]", "")

func characters(text string) string {
	text = slotMarks.Replace(text)
	runes := []rune(strings.Join(strings.Fields(text), ""))
	slices.Sort(runes)
	return string(runes)
}

func sameCharacters(t *testing.T, source string) {
	if root, err := html.Parse(strings.NewReader(source)); err == nil {
		require.Equal(t, characters(walked(root)), characters(streamed(t, source)), "%q", source)
	}
}

func TestTagSoupShowsTheSameCharacters(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	for range 3000 {
		choices := make([]byte, 40)
		_, _ = random.Read(choices)
		sameCharacters(t, soup(choices))
	}
}

func FuzzTagSoup(f *testing.F) {
	f.Add([]byte{16, 20, 61, 0, 62, 17})
	f.Fuzz(func(t *testing.T, choices []byte) { sameCharacters(t, soup(choices)) })
}
