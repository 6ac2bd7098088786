package headline_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/headline"
)

func change(t *testing.T, before, after string) cif.Result {
	t.Helper()
	w := ciftest.Watch(t, cif.Options{})
	assert.Empty(t, w.SeeSite(before).Headline, "a baseline is no change")
	return w.SeeSite(after)
}

func TestOneEditIsNamedAndHasItsCategory(t *testing.T) {
	clause := func(text string) string { return "<h2>Returns</h2><p>" + text + "</p>" }
	const sentence = "You may send back anything unused within 30 days of delivery, and we pay the postage."
	edited := func(old, now string) string { return clause(strings.Replace(sentence, old, now, 1)) }
	shelf := func(line string, more ...string) string {
		cards := ciftest.Shelf(func(i int) []string { return []string{map[bool]string{true: line, false: "price=$20"}[i == 1]} })
		return ciftest.List(append(cards, more...)...)
	}
	table := func(berths string) string {
		return "<table><tr><th>Quay<th>Berths<tr><td>North quay<td>" + berths + "<tr><td>Mill quay<td>7<tr><td>Old quay<td>9</table>"
	}
	plain, kettle := shelf("price=$20"), ciftest.Card("Copper kettle", "price=$9")
	for want, c := range map[string]struct {
		before, after string
		category      cif.Category
	}{
		"Returns: …anything unused within 30 → 14 days":                {clause(sentence), edited("30", "14"), cif.CategoryFigure},
		"Returns: removed “unused” after “You may send back anything”": {clause(sentence), edited("unused ", ""), cif.CategoryWording},
		"Returns: “…days of delivery, and” → “…days of delivery and”":  {clause(sentence), edited(",", ""), cif.CategoryWording},
		"Returns: Until 3 May 2031 → Until 9 May 2031":                 {clause("Until 3 May 2031"), clause("Until 9 May 2031"), cif.CategoryDate},
		"Added to Returns: Keep the box.":                              {clause(sentence), clause(sentence + "<p>Keep the box."), cif.CategoryWording},
		"Canvas tent: $20 → $15":                                       {plain, shelf("price=$15"), cif.CategoryPrice},
		"Canvas tent: In stock → Sold out":                             {shelf("price=In stock"), shelf("price=Sold out"), cif.CategoryAvailability},
		"New: Copper kettle":                                           {plain, shelf("price=$20", kettle), cif.CategoryNewEntry},
		"Removed: Copper kettle":                                       {shelf("price=$20", kettle), plain, cif.CategoryRemovedEntry},
		"North quay, Berths: 4 → 6":                                    {table("4"), table("6"), cif.CategoryFigure},
	} {
		r := change(t, c.before, c.after)
		assert.Equal(t, want, r.Headline)
		assert.Equal(t, c.category, r.Edits[0].Category, want)
	}
}

func TestEditsRankByWhatTheyAreAbout(t *testing.T) {
	comma := headline.Edit{Category: edit.Wording, Before: strings.Repeat("Oars, sails ", 9), After: strings.Repeat("Oars sails ", 9)}
	stamp := headline.Edit{Category: edit.Date, Before: "Last updated 3 May", After: "Last updated 9 May"}
	wording := headline.Edit{Category: edit.Wording, Before: "We may", After: "We must"}
	price := headline.Edit{Category: edit.Price, Before: "$5", After: "$6"}
	advert := headline.Edit{Category: edit.Price, Before: "$1", After: "$2", Minor: true}
	entry := func(title string) headline.Edit {
		return headline.Edit{Category: edit.NewEntry, After: title, Title: title}
	}
	for want, edits := range map[string][]headline.Edit{
		"$5 → $6, and 2 other changes":             {comma, entry("Cook"), price},
		"We may → We must, and 3 other changes":    {advert, stamp, comma, wording},
		"New: Cook, and 1 more":                    {entry("Cook"), entry("Porter")},
		"New: Cook and 1 more, and 1 other change": {wording, entry("Cook"), entry("Porter")},
	} {
		assert.Equal(t, want, headline.Of(slices.Values(edits), ""))
	}
	assert.Equal(t, "Stove: $5 → $6, and 1 other change", headline.Of(slices.Values([]headline.Edit{price, wording}), "Stove: $5 → $6"))
}

func TestTheHeadlineOfAnOffer(t *testing.T) {
	offer := func(price, currency, stock string) headline.Terms {
		return headline.Terms{Name: "Trail stove", Price: price, Currency: currency, Availability: stock}
	}
	for want, c := range map[string][2]headline.Terms{
		"Trail stove: $149.00 → $129.99, in stock":  {offer("149.00", "USD", "out_of_stock"), offer("129.99", "USD", "in_stock")},
		"Trail stove: €49, in stock → out of stock": {offer("49.00", "EUR", "in_stock"), offer("49", "EUR", "out_of_stock")},
		"Trail stove: $49 → 49 CAD":                 {offer("49", "USD", ""), offer("49", "CAD", "")},
		"Trail stove: £49 → no price":               {offer("49", "GBP", "in_stock"), {}},
	} {
		assert.Equal(t, want, headline.Offer(c[0], c[1]))
	}
}

func TestAHeadlineIsOneShortLine(t *testing.T) {
	g := ciftest.NewGenerator(1)
	pieces := []string{"word ", "語", "\t", "\r\n", "\x1b[2J", "\u202e", "12", ": ", ", ", strings.Repeat("é", 90), " "}
	text := func() (s string) {
		for range g.IntN(30) {
			s += pieces[g.IntN(len(pieces))]
		}
		return s
	}
	for range 2000 {
		e := headline.Edit{Category: edit.Wording, Before: text(), After: text(), Heading: text(), Title: text(), Column: text()}
		line := headline.Of(slices.Values([]headline.Edit{e, e}), "")
		assert.LessOrEqual(t, utf8.RuneCountInString(line), headline.Longest)
		assert.True(t, utf8.ValidString(line))
		assert.False(t, strings.ContainsFunc(line, unicode.IsControl) || strings.Contains(line, "\u202e"), "%q", line)
	}
}

func TestPathsAndMarkupAreNotTold(t *testing.T) {
	picture := func(name string) string {
		return `<p>Our boats</p><img src="/` + name + `" alt="/static/` + name + `">`
	}
	assert.False(t, change(t, picture("sail-1f.svg"), picture("sail-2e.svg")).Changed)

	notice := headline.Edit{Category: edit.Wording, After: `items[].text: "<b>Closed</b>&nbsp;today"`}
	assert.Equal(t, "Added: text: Closed today", headline.Of(slices.Values([]headline.Edit{notice}), ""))
}
