package report_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/report"
)

// redline returns the report on two pages. With no edits given, cif finds them.
func redline(t *testing.T, before, after string, edits ...cif.Edit) string {
	var docs [2]*cif.Document
	for i, body := range [...]string{before, after} {
		doc, err := cif.Normalize(cif.Capture{Body: []byte(body), ContentType: "text/html"}, cif.Options{})
		require.NoError(t, err)
		docs[i] = doc
	}
	r := changed(edits...)
	if len(edits) == 0 {
		r = cif.BlockDiff(docs[0], docs[1])
	}
	return page(t, report.Page{Steps: []report.Step{{Result: r, Redline: &report.Redline{Before: docs[0], After: docs[1]}}}})
}

var marksAsText = strings.NewReplacer("<del>", "[-", "</del>", "-]", "<ins>", "{+", "</ins>", "+}")

func redlineBlocks(t *testing.T, out string) []string {
	return find(t, marksAsText.Replace(out), ".redline article p")
}

func TestARedlineIsTheWholeDocument(t *testing.T) {
	long := strings.Repeat("Oars are lent as they are. ", 40)
	out := redline(t,
		"<h1>Terms</h1><p>Updated 3 minutes ago<p>"+long+"Return them in 30 days.<p>We pay the postage.<h2>Law</h2><p>Scots law applies.",
		"<h1>Terms</h1><p>Updated 9 minutes ago<p>"+long+"Return them in 14 days.<h2>Law</h2><p>Scots law applies.<p>Disputes go to Leith.")
	assert.Equal(t, []string{
		"Terms", "Updated 9 minutes ago ignored: clock", long + "Return them in [-30-]{+14+} days.", "[-We pay the postage.-]",
		"Law", "Scots law applies.", "{+Disputes go to Leith.+}",
	}, redlineBlocks(t, out))
	assert.Equal(t, []string{"Terms", "Law"}, find(t, out, ".redline .heading"))
	assert.Equal(t, []string{"Terms"}, find(t, out, "h1"))
}

func TestARedlineMarksTheRightOneOfEqualBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, card := range []string{"<li><h3>%[1]s</h3><p>%[2]s</p>", "<li><p>%[2]s</p><h3>%[1]s</h3>"} {
		for range 20 {
			var before, after []string
			for i := range 12 {
				price := []string{"$59", "$39"}[i%2]
				before = append(before, fmt.Sprintf(card, fmt.Sprint("Stove ", i), price))
			}
			after = slices.Clone(before)
			after[4] = fmt.Sprintf(card, "Stove 4", "$39")
			random.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })

			cut := cif.Edit{Kind: cif.EditModified, Before: "$59", After: "$39", Record: &cif.Record{Title: "Stove 4"}}
			blocks := redlineBlocks(t, redline(t, "<ul>"+strings.Join(before, ""), "<ul>"+strings.Join(after, ""), cut))
			const blocksOfACard = 2
			assert.Equal(t, slices.Index(blocks, "Stove 4")/blocksOfACard, slices.Index(blocks, "$[-59-]{+39+}")/blocksOfACard, blocks)
			assert.Contains(t, blocks, "$[-59-]{+39+}")
		}
	}
}

func TestARedlineShowsAnEditThatHasNoBlock(t *testing.T) {
	const body = "<p>Trail stove<p>Boils a litre in four minutes"
	out := redline(t, body, body, cif.Edit{Kind: cif.EditModified, Before: "Price 59", After: "Price 39"})
	assert.Equal(t, []string{"Price [-59-]{+39+}", "Trail stove", "Boils a litre in four minutes"}, redlineBlocks(t, out))
}

func TestARedlineOpensAtTheDocument(t *testing.T) {
	const terms = `<title>Oars &lt;b&gt; Co</title><nav><ul><li><a href=/>Home</a><li><a href=/a>Shop</a></ul></nav>
		<main><h1>Terms</h1><p>Return them in %d days.<p>Scots law applies.<p>The fee is %[1]d pounds.</main>
		<footer><p>Imprint<p>Careers<p>%s</footer>`
	before, after := fmt.Sprintf(terms, 30, "Leith"), fmt.Sprintf(terms, 14, "Oban")
	out := redline(t, before, after)
	assert.Equal(t, []string{"Oars <b> Co"}, find(t, out, "h1"))
	assert.Equal(t, "Terms", find(t, out, "article > p")[0])
	assert.Subset(t, find(t, out, ".menus:not([open]) p"), []string{"Home", "Shop", "Imprint"})
	assert.Len(t, find(t, out, ".edits:not([open]) .row"), 2)
	assert.Regexp(t, `(?s)href="#edit-1-4">Go to.*href="#edit-1-6">Next edit.*id="edit-1-4".*id="edit-1-6"`, out)

	out = redline(t, before, after, cif.Edit{Kind: cif.EditModified, Before: "Leith", After: "Oban"})
	assert.Equal(t, []string{"Oban"}, find(t, out, "article > p ins"), "an edit is never folded")
}
