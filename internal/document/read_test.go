package document_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/css"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/read"
)

const notice = `<title>Club</title><nav><a href="/">Home</a></nav><main><h1>Notices</h1><p id=gate>The gate is shut.</main>`

func readPage(t *testing.T, body, selector string) *document.Document {
	t.Helper()
	opts := &read.Options{MaxBlocks: 100, MaxNesting: 100, MaxJSONDepth: 100}
	if selector != "" {
		var err error
		opts.CSS, err = css.Compile(selector)
		require.NoError(t, err)
	}
	d, err := document.Read(t.Context(), &read.Source{Body: []byte(body)}, opts, grade.Fitted)
	require.NoError(t, err)
	return d
}

func TestSectionsHoldEachBlockOnce(t *testing.T) {
	d := readPage(t, notice, "")
	require.Len(t, d.Sections, 2)
	assert.Equal(t, "navigation:nth-of-type(1)", d.Sections[0].ID.String())
	assert.Equal(t, d.Page.Blocks[:2], d.Sections[0].Blocks)
	assert.Equal(t, d.Page.Blocks[2:], d.Sections[1].Blocks)
}

func TestHealthDescribesTheWholePageUnderASelector(t *testing.T) {
	d := readPage(t, notice, "#gate")
	assert.Equal(t, "The gate is shut.\n", d.Page.Text)
	assert.Equal(t, "Club", d.Health.Title)
	assert.Equal(t, document.NoMatch, readPage(t, notice, "#fence").Fault)
}

func TestTheDigestKnowsTargetsAndNotMarkup(t *testing.T) {
	digest := func(body string) uint64 { return readPage(t, body, "").Digest }
	assert.Equal(t, digest(`<p><a href=/a>Map</a>`), digest(`<p class=x><a href="/a"><b>Map</b></a></p>`))
	assert.NotEqual(t, digest(`<p><a href=/a>Map</a>`), digest(`<p><a href=/b>Map</a>`))
}

func TestTheSumCoversWhatAnOfferIsReadFrom(t *testing.T) {
	shop := func(attribute, token string) string {
		return `<title>Oak stool</title><script>token = ` + token + `</script><h1>Oak stool</h1>` +
			`<p><span ` + attribute + `>$49.00</span>`
	}
	reread := func(before *document.Document, body string) *document.Document {
		opts := &read.Options{MaxBlocks: 100, MaxNesting: 100}
		d, err := document.Read(t.Context(), &read.Source{Body: []byte(body), Known: before.Sum}, opts, grade.Fitted)
		require.NoError(t, err)
		return d
	}
	none := readPage(t, shop("class=related", "1"), "")
	require.Nil(t, none.Offer)
	offered := reread(none, shop("class=price", "1"))
	require.NotNil(t, offered.Offer)

	again := reread(offered, shop("class=price", "2"))
	assert.Equal(t, offered.Sum, again.Sum)
	assert.Empty(t, again.Sections, "a new token needs no further reading")
}
