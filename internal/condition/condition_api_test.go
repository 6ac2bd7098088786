package condition_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func when(t *testing.T, conditions ...string) *ciftest.Watcher {
	t.Helper()
	return ciftest.Watch(t, cif.Options{When: conditions})
}

func TestABadConditionFailsAtOnce(t *testing.T) {
	_, err := cif.NewDetector(cif.Options{When: []string{"added", "price<cheap"}})
	require.ErrorIs(t, err, cif.ErrOption)
	assert.ErrorContains(t, err, `"price<cheap"`)
}

func TestAChangeThatFailsIsAcceptedAndListed(t *testing.T) {
	w := when(t, "price<50")
	w.See(ciftest.StoveAt("$64.00"))
	r := w.See(ciftest.StoveAt("$58.00"))
	assert.Equal(t, cif.TypeUnchanged, r.Type)
	assert.Equal(t, []cif.Reason{cif.ReasonCondition}, ciftest.Reasons(r))
	assert.Equal(t, []cif.Change{{Before: "$58.00", After: "$47.50"}}, w.See(ciftest.StoveAt("$47.50")).Diff.Changed)
}

func TestSmallDropsAddUp(t *testing.T) {
	assert.Equal(t, "...!..!", ciftest.AlertsOn(when(t, "drop>=10%"), ciftest.StoveAt, "$100", "$96", "$93", "$90", "$85", "$95", "$85"))
}

func TestAllConditionsMustHold(t *testing.T) {
	const soldOut = `<button disabled>Sold out</button>`
	box := func(text string) string { return ciftest.ProductPage("", text) }
	marks := ciftest.AlertsOn(when(t, "price<50", "in_stock"), box,
		"<p>$60</p>"+ciftest.AddToCart, "<p>$45</p>"+soldOut, "<p>$55</p>"+ciftest.AddToCart, "<p>$49</p>"+ciftest.AddToCart, "<p>$49</p>"+soldOut)
	assert.Equal(t, "...!.", marks)
}

func TestAPriceConditionWithNoPriceAlertsAndSaysSo(t *testing.T) {
	w := when(t, "price<50")
	const doubt = "the page shows no price, so price<50 was not applied"
	assert.Equal(t, doubt, w.See(ciftest.Site("<p>The slipway is open.</p>")).Detail)
	r := w.See(ciftest.Site("<p>The slipway is closed.</p>"))
	assert.True(t, r.Changed)
	assert.Equal(t, doubt, r.Detail)
}

// A listFormat writes entries of a title, a price and a word on stock.
type listFormat struct{ contentType, frame, entry, joint, in, out string }

var listFormats = map[string]listFormat{
	"cards": {
		"text/html", ciftest.Site("<div>%s</div>"),
		`<div class="card"><a href="/p/%[1]s"><h3>%[1]s</h3></a><p>$%[2]s</p><p>%[3]s</p></div>`, "", "In stock", "Sold out",
	},
	"cards that mark only what is gone": {
		"text/html", ciftest.Site("<ul>%s</ul>"),
		`<li><h3><a href="/p/%[1]s">%[1]s</a></h3><div>Delivery $4.95</div><div>$%[2]s</div>%[3]s</li>`, "", "", "<div>Sold out</div>",
	},
	"German items": {
		"text/html", `<html lang="de">` + ciftest.Site("<ul>%s</ul>"),
		`<li><a href="/p/%[1]s">%[1]s</a> für %[2]s,– € (%[3]s)</li>`, "", "auf Lager", "ausverkauft",
	},
	"a table": {
		"text/html", ciftest.Site("<table><tr><th>Item<th>Price<th>Stock%s</table>"),
		`<tr><td>%s<td>£%s<td>%s`, "", "In stock", "Out of stock",
	},
	"bare columns": {
		"text/html", ciftest.Site("<table><tr><th>Item<th>Weight<th>Price (EUR)<th>In stock%s</table>"),
		`<tr><td>%s<td>2<td>%s<td>%s`, "", "4", "0",
	},
	"CSV":  {"text/csv", "item,price,stock\n%s\n", `%s,%s,%s`, "\n", "in stock", "sold out"},
	"JSON": {"application/json", `{"items": [%s]}`, `{"name": "%s", "price": %s, "in_stock": %s}`, ",", "true", "false"},
	"XML": {
		"application/xml", `<shop>%s</shop>`,
		`<product><name>%s</name><price>%s</price><availability>%s</availability></product>`, "", "in_stock", "out_of_stock",
	},
}

// capture takes entries such as "Rope 12 in, Oar 80 out".
func (f listFormat) capture(entries string) cif.Capture {
	var written []string
	for entry := range strings.SplitSeq("Anchor 300 out, Bailer 5 in, Cleat 9 in, "+entries, ", ") {
		parts := strings.Fields(entry)
		written = append(written, fmt.Sprintf(f.entry, parts[0], parts[1], map[string]string{"in": f.in, "out": f.out}[parts[2]]))
	}
	return cif.Capture{Body: fmt.Appendf(nil, f.frame, strings.Join(written, f.joint)), ContentType: f.contentType + "; charset=utf-8"}
}

// entriesIn returns the entries that a result reports edits of.
func entriesIn(r cif.Result) string {
	var named []string
	for _, title := range []string{"Rope", "Oar", "Flare", "Winch"} {
		if slices.ContainsFunc(r.Edits, func(e cif.Edit) bool { return e.Record != nil && strings.Contains(e.Record.Title, title) }) {
			named = append(named, title)
		}
	}
	return strings.Join(named, " ")
}

func TestConditionsApplyToEachRecord(t *testing.T) {
	type step struct{ entries, reported string }
	for conditions, steps := range map[string][]step{
		"price<50": {
			{"Rope 60 in, Oar 80 in", ""}, {"Rope 55 in, Oar 75 in", ""}, {"Rope 45 in, Oar 70 in", "Rope"},
			{"Rope 45 in, Oar 70 in, Flare 20 in, Winch 400 in", "Flare"}, {"Rope 45 in, Oar 70 in, Winch 400 in", ""},
		},
		"drop>=10%": {
			{"Rope 100 in, Oar 200 in", ""}, {"Rope 95 in, Oar 170 in", "Oar"}, {"Oar 165 in, Rope 90 in", "Rope"},
			{"Oar 165 in, Rope 90 in, Flare 20 in", ""},
		},
		"in_stock": {
			{"Rope 60 out, Oar 80 in", ""}, {"Rope 60 in, Oar 80 out", "Rope"}, {"Rope 60 in, Oar 70 out", ""},
			{"Rope 60 out, Oar 70 in, Flare 20 in, Winch 400 out", "Oar Flare"},
		},
		"out_of_stock": {{"Rope 60 out, Oar 80 in", ""}, {"Rope 60 in, Oar 80 out", "Oar"}},
		"added":        {{"Rope 60 in, Oar 80 in", ""}, {"Rope 50 out, Flare 20 in", "Flare"}, {"Flare 20 in", ""}},
		"removed":      {{"Rope 60 out, Oar 80 in", ""}, {"Rope 50 in, Flare 20 in", "Oar"}},
		"added text~(?i)flare|oar price<50": {
			{"Rope 60 in", ""}, {"Rope 40 in, Oar 80 in, Flare 20 in, Winch 30 in", "Flare"},
		},
	} {
		for name, format := range listFormats {
			t.Run(conditions+"/"+name, func(t *testing.T) {
				w := when(t, strings.Fields(conditions)...)
				for _, s := range steps {
					r := w.Take(format.capture(s.entries))
					assert.Equal(t, s.reported, entriesIn(r), s.entries)
					assert.Equal(t, s.reported != "", r.Changed, s.entries)
					assert.Empty(t, r.Detail, s.entries)
				}
			})
		}
	}
}

func TestEventsAreOnlyThoseThatPass(t *testing.T) {
	w, format := when(t, "price<50"), listFormats["cards"]
	w.Take(format.capture("Rope 60 in"))
	r := w.Take(format.capture("Rope 60 in, Flare 20 in, Winch 400 in"))
	require.Len(t, r.Events, 1)
	assert.Equal(t, "Flare", r.Events[0].Title)
}

func TestAnAdditionIsAnEntryOrASentence(t *testing.T) {
	jobs := func(extra string) string {
		return ciftest.Site(`<ul><li><h3><a href="/1">Bosun</a></h3><p>Full time</p>` + extra + `<li><h3><a href="/2">Cook</a></h3><p>Part time</p>
			<li><h3><a href="/3">Rigger</a></h3><p>Full time</p></ul>`)
	}
	const badge, sentence = "<p>Featured</p>", "<p>Applicants must hold a radio licence and be able to start before Easter.</p>"
	assert.Equal(t, "..!", ciftest.AlertsOn(when(t, "added"), jobs, "", badge, badge+sentence))

	notice := func(text string) string { return ciftest.Site(ciftest.Paragraphs(text)) }
	marks := ciftest.AlertsOn(when(t, "added"), notice, "The slipway is closed on Monday.", "The slipway is closed on Tuesday.", "Lost: one grey cat, shy of strangers.")
	assert.Equal(t, "..!", marks, "a notice that takes the place of another is new")
}

func TestConditionsOnOneProductInAnyForm(t *testing.T) {
	const suggestions = `<h2>Also bought</h2><ul><li><a href="/1">Pan</a> $9.00 In stock<li><a href="/2">Pot</a> $12.00 In stock<li><a href="/3">Mug</a> $4.00 In stock</ul>`
	for name, c := range map[string]struct {
		contentType, format, in, out string
		selector                     cif.Selector
	}{
		"a notice":    {"text/html", ciftest.ProductPage("", `<p>$%s</p><p>%s</p>`+suggestions), "In stock", "Out of stock", cif.Selector{}},
		"a button":    {"text/html", ciftest.ProductPage("", `<p>$%s</p>%s`), ciftest.AddToCart, `<button disabled>Sold out</button>`, cif.Selector{}},
		"no words":    {"text/html", ciftest.ProductPage("", `<p>$%s</p><button %s>Add to cart</button>`), "", "disabled", cif.Selector{}},
		"Polish":      {"text/html", ciftest.ProductPage("", `<aside><b>%s,00 zł</b><p>%s</p></aside>`), "Dostępny", "Produkt niedostępny", cif.Selector{}},
		"Japanese":    {"text/html", ciftest.ProductPage("", `<dl><dt>価格<dd>%s円<dt>在庫<dd>%s</dl>`), "在庫あり", "売り切れ", cif.Selector{}},
		"in a row":    {"text/html", ciftest.ProductPage("", `<table><tr><td>Price<td>€%s<tr><td>Stock<td>%s<tr><td>Weight<td>310 g</table>`), "In stock", "Sold out", cif.Selector{}},
		"selected":    {"text/html", ciftest.ProductPage("", `<div id="box"><p>$%s</p><p>%s</p></div>`+suggestions), "In stock", "Sold out", cif.Selector{Expr: "#box"}},
		"metadata":    {"text/html", ciftest.ProductPage(fmt.Sprintf(ciftest.OfferFormats["json-ld"], "%s", "EUR", "%s", ""), suggestions), "InStock", "OutOfStock", cif.Selector{}},
		"no currency": {"text/html", ciftest.ProductPage(fmt.Sprintf(ciftest.OfferFormats["json-ld"], "%s", "", "%s", ""), ""), "InStock", "OutOfStock", cif.Selector{}},
		"JSON":        {"application/json", `{"name": "Stove", "price": %s, "available": %s}`, "true", "false", cif.Selector{}},
		"plain text":  {"text/plain", "Trail stove\nPrice: $%s\n%s\n", "In stock", "Sold out", cif.Selector{}},
	} {
		for condition, want := range map[string]string{
			"price<50": "...!!!.!", "drop>=20%": "...!...!", "in_stock": ".!!.!...", "out_of_stock": "...!.!!!",
		} {
			w, marks := ciftest.Watch(t, cif.Options{When: []string{condition}, Selector: c.selector}), ""
			for _, terms := range [][]any{{"60", c.out}, {"60", c.in}, {"54", c.in}, {"47", c.out}, {"47", c.in}, {"47", c.out}, {"70", c.out}, {"45", c.out}} {
				r := w.Take(cif.Capture{Body: fmt.Appendf(nil, c.format, terms...), ContentType: c.contentType + "; charset=utf-8"})
				marks += map[bool]string{true: "!", false: "."}[r.Changed]
			}
			assert.Equal(t, want, marks, "%s of %s", condition, name)
		}
	}
}

func TestAVariantGoesByItsOwnPriceAndASuggestionDoesNot(t *testing.T) {
	page := func(prices string) string {
		variant, suggestion, _ := strings.Cut(prices, " ")
		return ciftest.ProductPage("", `<p class="price">$60</p>`+ciftest.AddToCart+
			`<table><tr><td>Steel<td>$60<tr><td>Brass<td>`+variant+`<tr><td>Titanium<td>$95</table>
			<ul><li><a href="/1">Pan</a> `+suggestion+`<li><a href="/2">Pot</a> $12<li><a href="/3">Mug</a> $4</ul>`)
	}
	assert.Equal(t, "...!", ciftest.AlertsOn(when(t, "price<50"), page, "$70 $55", "$70 $30", "$65 $30", "$45 $30"))
}

func TestAListingThatStatesOneOfferGoesByItsRecords(t *testing.T) {
	stated := fmt.Sprintf(ciftest.OfferFormats["json-ld"], "300", "USD", "InStock", "")
	page := func(entries string) string { return stated + string(listFormats["cards"].capture(entries).Body) }
	assert.Equal(t, "..!", ciftest.AlertsOn(when(t, "price<50"), page, "Rope 60 in", "Rope 55 in", "Rope 45 in"))
}

func TestConditionsOnASelectedNumber(t *testing.T) {
	page := func(price string) string {
		return ciftest.ProductPage(`<meta property="product:price:amount" content="`+price+`">`, "")
	}
	w := ciftest.Watch(t, cif.Options{When: []string{"price<50"}, Selector: cif.Selector{Expr: "meta[property]"}})
	assert.Equal(t, "..!", ciftest.AlertsOn(w, page, "60.00", "55.00", "45.00"))

	figure := func(price string) string {
		return ciftest.Site(`<p>Mooring: <b id="fee">` + price + `</b> a night</p>`)
	}
	w = ciftest.Watch(t, cif.Options{When: []string{"price<50"}, Selector: cif.Selector{Expr: "#fee"}})
	assert.Equal(t, "..!", ciftest.AlertsOn(w, figure, "60", "55", "45"))
}

func TestAMonitorsRefetchesLoseNoDrop(t *testing.T) {
	source := &ciftest.Replica{}
	monitor := &cif.Monitor{Fetcher: source, Store: source, Refetches: 2}
	target := cif.Target{URL: "https://example.com/stove", Options: cif.Options{When: []string{"drop>=10%"}}}
	var last cif.Result
	for i, price := range []string{"$100", "$95", "$90"} {
		source.Capture = ciftest.Capture(ciftest.StoveAt(price + "</p><p>" + strings.Repeat("Boxed. ", i+1)))
		var err error
		last, err = monitor.Check(ciftest.Background, target)
		require.NoError(t, err)
		assert.Equal(t, price == "$90", last.Changed, price)
	}
	assert.Equal(t, "95", last.OfferBefore.Price)
}

// alerts returns the numbers of the pages that alert, from 0.
func alerts(w *ciftest.Watcher, pages ...string) (alerted []int) {
	for i, page := range pages {
		if w.See(page).Changed {
			alerted = append(alerted, i)
		}
	}
	return alerted
}

func TestTermsThatGoOnHoldingAreNoNews(t *testing.T) {
	for name, format := range map[string]string{
		"a product": ciftest.ProductPage("", `<p class="price">$%s</p><p>In stock</p>`+ciftest.AddToCart+`<p>A %s stove.</p>`),
		"a record": ciftest.Site(`<ul><li><h3><a href="/1">Stove</a></h3><p>$%s</p><p>In stock</p><p>A %s stove.</p>
			<li><h3><a href="/2">Pan</a></h3><p>$70</p><p>Sold out</p><p>Iron.</p><li><h3><a href="/3">Pot</a></h3><p>$80</p><p>In stock</p><p>Tin.</p></ul>`),
	} {
		pages := []string{fmt.Sprintf(format, "45", "light"), fmt.Sprintf(format, "45", "sturdy"), fmt.Sprintf(format, "41", "sturdy")}
		assert.Equal(t, []int{2}, alerts(when(t, "price<50"), pages...), name)
		assert.Equal(t, []int{2}, alerts(when(t, "in_stock"), pages...), name)
		assert.Equal(t, []int{1}, alerts(when(t, "price<50", "text~sturdy"), pages...), name)
	}
}

func TestATokenPriceIsNoPrice(t *testing.T) {
	for name, format := range listFormats {
		for _, condition := range []string{"drop>=20%", "price<50"} {
			w := when(t, condition)
			for _, entry := range []string{"Rope 60 in", "Rope 1 out", "Rope 60 in", "Rope 99999 out", "Rope 60 in", "Rope 0 out", "Rope 45 in"} {
				assert.Equal(t, entry == "Rope 45 in", w.Take(format.capture(entry)).Changed, "%s of %s in %s", condition, entry, name)
			}
		}
	}
}

func TestASoldOutProductDoesNotGoByItsSuggestions(t *testing.T) {
	page := func(box, pan string) string {
		return ciftest.ProductPage("", box+`<h2>Instead</h2><ul><li><a href="/1">Pan</a> `+pan+`<li><a href="/2">Pot</a> $12<li><a href="/3">Mug</a> $4</ul>`)
	}
	const soldOut = `<p class="availability">Sold out</p>`
	assert.Equal(t, []int{3}, alerts(when(t, "price<50"),
		page(`<p class="price">$60</p>`+ciftest.AddToCart, "$30"), page(soldOut, "$30"), page(soldOut, "$20"), page(`<p class="price">$45</p>`+ciftest.AddToCart, "$20")))
}

func TestConditionsAndOffersFollowTheVariantThatChanged(t *testing.T) {
	for _, name := range []string{"Large", ""} { // with no name, variants share a line
		page := func(price, stock string) string {
			return ciftest.ProductPage(`<script type="application/ld+json">{"@type": "Product", "name": "Trail stove", "offers": [
				{"price": 60, "priceCurrency": "USD", "availability": "InStock"}, {"price": 70, "priceCurrency": "USD", "availability": "OutOfStock"},
				{"name": "`+name+`", "price": `+price+`, "priceCurrency": "USD", "availability": "`+stock+`"}]}</script>`, "")
		}
		w := when(t, "in_stock")
		assert.Empty(t, alerts(w, page("90", "OutOfStock"), page("85", "OutOfStock")))
		r := w.See(page("80", "InStock"))
		require.True(t, r.Changed, name)
		require.NotNil(t, r.OfferBefore, name)
		assert.Equal(t, []string{"85.00", "80.00"}, []string{r.OfferBefore.Price, r.Offer.Price})
		assert.EqualValues(t, "out_of_stock", r.OfferBefore.Availability)
	}
}

func TestANoticeOfAnEmptyListIsNoAddition(t *testing.T) {
	const bosun, cook = `<li><a href="/1">Bosun</a><p>Full time</p>`, `<li><a href="/2">Cook</a><p>Part time</p>`
	page := func(jobs string) string {
		return ciftest.Site("<h2>Vacancies</h2>" + jobs + "<h2>How we hire</h2><p>Two people read every application, and we pay your fare.</p>")
	}
	both, one, none := page("<ul>"+bosun+cook+"</ul>"), page("<ul>"+cook+"</ul>"), page("<p>No vacancies</p>")
	assert.Equal(t, []int{2}, alerts(when(t, "added"), both, none, one, none))
	assert.Equal(t, []int{1}, alerts(when(t, "added"), both, page("<ul>"+bosun+cook+"</ul><p>There are no interviews in August.</p>")))
}
