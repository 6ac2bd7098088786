package cif_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func when(t *testing.T, conditions ...string) *watcher {
	t.Helper()
	return watch(t, cif.Options{When: conditions})
}

// alertsOn shows the page of each text in turn, and returns a "!" for each alert
// and a "." for each quiet visit.
func (w *watcher) alertsOn(page func(string) string, texts ...string) (marks string) {
	w.t.Helper()
	for _, text := range texts {
		if w.see(page(text)).Changed {
			marks += "!"
		} else {
			marks += "."
		}
	}
	return marks
}

func TestABadConditionFailsAtOnce(t *testing.T) {
	_, err := cif.NewDetector(cif.Options{When: []string{"added", "price<cheap"}})
	require.ErrorIs(t, err, cif.ErrOption)
	assert.ErrorContains(t, err, `"price<cheap"`)
}

func TestAChangeThatFailsIsAcceptedAndListed(t *testing.T) {
	w := when(t, "price<50")
	w.see(stoveAt("$64.00"))
	r := w.see(stoveAt("$58.00"))
	assert.Equal(t, cif.TypeUnchanged, r.Type)
	assert.Equal(t, []cif.Reason{cif.ReasonCondition}, reasons(r))
	assert.Equal(t, []cif.Change{{Before: "$58.00", After: "$47.50"}}, w.see(stoveAt("$47.50")).Diff.Changed)
}

func TestSmallDropsAddUp(t *testing.T) {
	assert.Equal(t, "...!..!", when(t, "drop>=10%").alertsOn(stoveAt, "$100", "$96", "$93", "$90", "$85", "$95", "$85"))
}

func TestAllConditionsMustHold(t *testing.T) {
	const soldOut = `<button disabled>Sold out</button>`
	box := func(text string) string { return productPage("", text) }
	marks := when(t, "price<50", "in_stock").alertsOn(box,
		"<p>$60</p>"+addToCart, "<p>$45</p>"+soldOut, "<p>$55</p>"+addToCart, "<p>$49</p>"+addToCart, "<p>$49</p>"+soldOut)
	assert.Equal(t, "...!.", marks)
}

func TestAPriceConditionWithNoPriceAlertsAndSaysSo(t *testing.T) {
	w := when(t, "price<50")
	const doubt = "the page shows no price, so price<50 was not applied"
	assert.Equal(t, doubt, w.see(site("<p>The slipway is open.</p>")).Detail)
	r := w.see(site("<p>The slipway is closed.</p>"))
	assert.True(t, r.Changed)
	assert.Equal(t, doubt, r.Detail)
}
