package edit_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/report"
)

// lastResult visits the bodies a day apart.
func lastResult(t *testing.T, o cif.Options, bodies ...string) (r cif.Result) {
	det, err := cif.NewDetector(o, feed.Engine{})
	require.NoError(t, err)
	var state cif.State
	for day, body := range bodies {
		at := time.Date(2026, 6, 1+day, 9, 0, 0, 0, time.UTC)
		r, state, err = det.Detect(t.Context(), state, cif.Capture{Body: []byte(body), URL: "https://example.com/", Time: at})
		require.NoError(t, err)
	}
	return r
}

func listing(goods string) string {
	var items strings.Builder
	for name := range strings.FieldsSeq(goods) {
		fmt.Fprintf(&items, `<li><h2><a href="/ad/%s">A used %[1]s</a></h2><p>£%d</p></li>`, name, 10*len(name))
	}
	return "<html><body><main><h1>For sale</h1><ul>" + items.String() + "</ul></main></body></html>"
}

func TestAnEntryThatSlidesBackIsMinorAndNotNew(t *testing.T) {
	first, second := listing("bed chair table mirror wardrobe"), listing("lamp bed chair table mirror")
	slid := listing("lamp bed table mirror wardrobe")
	added := cif.Options{When: []string{"added"}}

	r := lastResult(t, added, first, second, slid)
	assert.Equal(t, cif.Minor, r.Importance)
	assert.Empty(t, r.Events)
	assert.NotContains(t, r.Headline, "New")
	assert.Equal(t, "Removed: A used chair, and 1 other change", lastResult(t, cif.Options{}, first, second, slid).Headline)

	for name, third := range map[string]string{
		"at another price":       strings.Replace(slid, "£80", "£65", 1),
		"relisted in the middle": listing("lamp bed wardrobe table mirror"),
		"with no room made":      listing("lamp bed chair table mirror wardrobe"),
		"never seen":             listing("lamp bed table mirror bookcase"),
	} {
		r := lastResult(t, added, first, second, third)
		assert.Equal(t, cif.Major, r.Importance, name)
		assert.Len(t, r.Events, 1, name)
	}
}

func TestAScoreInTheTitlesOfAFeedIsMinor(t *testing.T) {
	rss := func(title string, scores ...int) string {
		var items strings.Builder
		for i, score := range scores {
			fmt.Fprintf(&items, "<item><guid>https://example.com/deal/%d</guid><pubDate>Sun, 31 May 2026 13:05:00 +0000</pubDate><title>"+title+"</title></item>", i, score, 'A'+i)
		}
		return `<rss version="2.0"><channel><title>Deals</title>` + items.String() + "</channel></rss>"
	}
	importance := func(before, after string) cif.Importance {
		return lastResult(t, cif.Options{}, before, after).Importance
	}
	const deal, weather = "%d° - Kettle of type %c for £9", "%d° - Station %c"
	assert.Equal(t, cif.Minor, importance(rss(deal, 10, 20, 30), rss(deal, 15, 28, 29)))
	assert.Equal(t, cif.Major, importance(rss(deal, 10, 20, 30), rss(deal, 15, 20, 30)), "one title")
	assert.Equal(t, cif.Major, importance(rss(weather, 10, 20, 30), rss(weather, 15, 28, 29)), "a measure")
	repriced := strings.Replace(rss(deal, 15, 28, 29, 44), "£9", "£7", 1)
	assert.Equal(t, cif.Major, importance(rss(deal, 10, 20, 30, 40), repriced), "a price")
}

func TestRenumberingIsIgnoredBesideAnEdit(t *testing.T) {
	texts := []string{
		"Boats are moored at the risk of their owners.", "Fees are due on the first day of each month.",
		"Nobody may swim inside the harbour wall.", "Dogs stay on a lead along every pontoon.",
	}
	terms := func(texts []string, numbers ...int) string {
		body := "<html><body><main><h1>Terms</h1>"
		for i, text := range texts {
			body += fmt.Sprintf("<p>%d. %s</p>", numbers[i], text)
		}
		return body + "</main></body></html>"
	}
	longer := append([]string{texts[0], "Guests sign in at our office before dark."}, texts[1:]...)
	before, after := terms(texts, 1, 2, 3, 4), terms(longer, 1, 2, 3, 4, 5)

	r := lastResult(t, cif.Options{}, before, after)
	assert.Equal(t, []string{"2. " + longer[1]}, r.Diff.Added)
	assert.Empty(t, r.Diff.Changed)
	require.Len(t, r.Ignored, 3)
	assert.Equal(t, cif.ReasonRenumbered, r.Ignored[0].Reason)
	assert.False(t, lastResult(t, cif.Options{}, before, after, after).Changed, "the new numbers are accepted")

	assert.Len(t, lastResult(t, cif.Options{}, before, terms(texts, 2, 3, 4, 5)).Diff.Changed, 4, "with no other edit")
	assert.Len(t, lastResult(t, cif.Options{}, before, terms(longer, 1, 2, 7, 9, 12)).Diff.Changed, 3, "no series")
}

func TestALongTextIsCutAroundItsEdit(t *testing.T) {
	filler := strings.Repeat("The harbour master keeps a list of all boats. ", 40)
	terms := func(days string) string {
		return "<html><body><main><p>" + filler + "Notice is " + days + " days. " + filler + "</p></main></body></html>"
	}
	r := lastResult(t, cif.Options{}, terms("thirty"), terms("fourteen"))
	for _, shown := range []string{report.Text(r, false), report.Markdown(r, "Terms")} {
		assert.Contains(t, shown, "thirty")
		assert.Contains(t, shown, "fourteen")
		assert.Less(t, len(shown), len(filler))
	}
}
