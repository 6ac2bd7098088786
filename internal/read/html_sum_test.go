package read_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

func readingOf(t *testing.T, src *read.Source, opts *read.Options) *read.Reading {
	r, err := read.Read(t.Context(), src, opts)
	require.NoError(t, err)
	return r
}

func spelled(r *read.Reading) string {
	whole := *r.Whole
	whole.Tree = nil
	text := fmt.Sprint(r.Ending, whole)
	if r.Part != nil {
		text += fmt.Sprint(r.Part.Kept, r.Part.Matched, *r.Part.Page)
	}
	return text
}

func TestAKnownReadingIsToldByItsSum(t *testing.T) {
	const html = `<script nonce=TOKEN>x("TOKEN")</script><!-- TOKEN --><ul data-v=TOKEN><li><a href="/a?sid=TOKEN">A</a></ul><input type=hidden value=TOKEN>`
	for _, opts := range []*read.Options{options(), selecting(t, "ul")} {
		first := readingOf(t, source(htmlType, html), opts)
		require.NotZero(t, first.Sum)
		require.NotEmpty(t, first.Whole.Records)

		src := source(htmlType, strings.ReplaceAll(html, "TOKEN", "other"))
		src.Known = first.Sum
		second := readingOf(t, src, opts)
		assert.Equal(t, first.Sum, second.Sum)
		assert.Empty(t, second.Whole.Records, "the work is spared")
	}
}

func TestReadingsWithOneSumAreEqual(t *testing.T) {
	parts := strings.Split(`a|a|<p>|<h2>|<li>|<div>|</div>|<div class=x>|<div id=x>|<nav>|<x-y>|<a href=/1>|<a href=/2>|</a>|<img alt=a>|<img src=/1>|`+
		`<table><tr><td>|<tr><th>|<td rowspan=2>|<b>|<p hidden>|<button>|<input type=password>|<i aria-busy=true>|<script></script>|`+
		`<html lang=de>|<base href=/b/>|<meta http-equiv=refresh>|<meta itemprop=price>|<p role=alert>|<section>|</body>`, "|")
	random := rand.New(rand.NewPCG(1, 2))
	equal := 0
	for i := range 3000 {
		opts := []*read.Options{options(), selecting(t, "p, li")}[i%2]
		var markup [8]string
		for k := range markup {
			markup[k] = parts[random.IntN(len(parts))]
		}
		before := readingOf(t, source(htmlType, strings.Join(markup[:], "a")), opts)
		markup[random.IntN(len(markup))] = parts[random.IntN(len(parts))]
		after := readingOf(t, source(htmlType, strings.Join(markup[:], "a")), opts)
		if before.Sum == after.Sum {
			equal++
			require.Equal(t, spelled(before), spelled(after), markup)
		}
	}
	assert.Greater(t, equal, 100)
}

// A field that the sum lacks would hide a change.
func TestTheSumKnowsEveryField(t *testing.T) {
	const advice = "add the new field to html_sum.go, and count it here"
	assert.Equal(t, 16, reflect.TypeFor[page.Page]().NumField(), advice)
	assert.Equal(t, 12, reflect.TypeFor[page.Block]().NumField(), advice)
	assert.Equal(t, 6, reflect.TypeFor[page.Region]().NumField(), advice)
}
