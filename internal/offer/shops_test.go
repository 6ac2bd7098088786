package offer

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/read"
)

func sourceOf(markup string) *read.Source {
	return &read.Source{Body: []byte(markup), ContentType: "text/html; charset=utf-8"}
}

// find reads a source, and returns what it says of its product.
func find(t testing.TB, source string) Finding {
	t.Helper()
	reading, err := read.Read(t.Context(), sourceOf(source), &read.Options{MaxBlocks: len(source) + 1, MaxNesting: maxNesting})
	require.NoError(t, err)
	defer reading.Release()
	if reading.Format != read.HTML {
		return Finding{}
	}
	return Read(reading.Whole)
}

func filler() string {
	var lines strings.Builder
	for i := range 40 {
		fmt.Fprintf(&lines, "<p>Remark %c%s on how it is made and kept.</p>", 'a'+i%26, strings.Repeat("h", i/26))
	}
	return "<div>" + lines.String() + "</div>"
}

func TestReadsTheBuyBoxesOfShops(t *testing.T) {
	text, err := os.ReadFile("testdata/shops.txt")
	require.NoError(t, err)
	fill := strings.NewReplacer("FILLER", filler(), "CARDS", cards(4))
	for _, entry := range strings.Split(string(text), "\n== ")[1:] {
		header, source, _ := strings.Cut(entry, "\n")
		name, want, _ := strings.Cut(header, ": ")
		t.Run(name, func(t *testing.T) {
			source := fill.Replace(source)
			assert.Equal(t, want, strings.TrimSuffix(summary(find(t, source).Offer), " visible"))
		})
	}
}

func TestOtherPagesHaveNoOffer(t *testing.T) {
	for name, body := range map[string]string{
		"prose":            `<p>We paid $129 for ours in the spring of last year, and would gladly do so again.</p>`,
		"a listing":        cards(6),
		"a price far down": filler() + `<p>Late fee: $25</p>`,
		"figures":          `<p>12 comments</p><p>2026-03-02</p>`,
	} {
		assert.Nil(t, find(t, `<title>Notes</title><h1>Notes</h1>`+body).Offer, name)
	}
}

func TestWhatASearchCanFindIsNotHidden(t *testing.T) {
	const price = `<p class="price">$64.50</p>` + buy
	assert.Equal(t, "64.50 USD out visible", summary(find(t, shop("", `<p class="price">$64.50</p><p hidden="until-found">Sold out</p>`)).Offer))
	assert.Equal(t, "64.50 USD in visible", summary(find(t, shop("", price+`<p hidden>Sold out</p>`)).Offer))
}
