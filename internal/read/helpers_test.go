package read_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/css"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

const (
	htmlType = "text/html; charset=utf-8"
	csvType  = "text/csv; charset=utf-8"
)

func options() *read.Options {
	return &read.Options{MaxBlocks: 100_000, MaxNesting: 1000, MaxJSONDepth: 100}
}

func source(contentType, body string) *read.Source {
	return &read.Source{Body: []byte(body), ContentType: contentType, URL: "https://example.com/shop/"}
}

// watched returns the page that is watched of a source.
func watched(t testing.TB, src *read.Source, opts *read.Options) *page.Page {
	t.Helper()
	r, err := read.Read(t.Context(), src, opts)
	require.NoError(t, err)
	if r.Part != nil {
		return r.Part.Page
	}
	return r.Whole
}

func readPage(t testing.TB, contentType, body string) *page.Page {
	t.Helper()
	return watched(t, source(contentType, body), options())
}

func selecting(t testing.TB, selector string) *read.Options {
	t.Helper()
	compiled, err := css.Compile(selector)
	require.NoError(t, err)
	opts := options()
	opts.CSS, opts.CSSForXML = compiled, compiled
	return opts
}

// joined returns the text of blocks with "|" between them.
func joined(blocks []page.Block) string {
	texts := make([]string, len(blocks))
	for i := range blocks {
		texts[i] = blocks[i].Text
	}
	return strings.Join(texts, "|")
}
