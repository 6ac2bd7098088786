package offer_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestAChangeOfTermsInMetadataIsAnEdit(t *testing.T) {
	for source, format := range ciftest.OfferFormats {
		t.Run(source, func(t *testing.T) {
			w := ciftest.Watch(t, cif.Options{})
			see := func(terms ...any) cif.Result { return w.See(ciftest.ProductPage("", fmt.Sprintf(format, terms...))) }

			first := &cif.Offer{Name: "Trail stove", Price: "149.00", Currency: "USD", Availability: cif.InStock, Source: source}
			assert.Equal(t, first, see("149.00", "USD", "InStock", "2026-04-01").Offer)

			r := see("149", "USD", "InStock", "2026-04-02")
			assert.False(t, r.Changed, "another spelling and other metadata")
			assert.Nil(t, r.OfferBefore)

			r = see("129.99", "USD", "InStock", "2026-04-03")
			require.Len(t, r.Edits, 1)
			assert.Equal(t, []cif.Change{{Before: "Offer: 149.00 USD, in stock", After: "Offer: 129.99 USD, in stock"}}, r.Diff.Changed)
			assert.Equal(t, &cif.PriceChange{Before: "149.00", After: "129.99", Currency: "USD"}, r.Edits[0].Price)
			assert.Equal(t, "149", r.OfferBefore.Price)

			r = see("129.99", "USD", "OutOfStock", "2026-04-03")
			assert.True(t, r.Changed)
			assert.Equal(t, cif.OutOfStock, r.Offer.Availability)

			r = see("129.99", "EUR", "OutOfStock", "2026-04-03")
			assert.True(t, r.Changed, "the currency")
			assert.Equal(t, "USD", r.OfferBefore.Currency)

			r = see("129.99", "EUR", "OutOfStock", "2026-04-03")
			assert.Equal(t, "129.99", r.Offer.Price, "the same bytes again")
			assert.Nil(t, r.OfferBefore)
		})
	}
}

func TestAPriceThatIsShownAndStatedIsOneEdit(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	see := func(stated, shown string) cif.Result {
		return w.See(ciftest.ProductPage(fmt.Sprintf(ciftest.OfferFormats["json-ld"], stated, "USD", "InStock", ""), `<p class="price">$`+shown+`</p>`+ciftest.AddToCart))
	}
	see("149.00", "149.00")
	assert.Equal(t, []cif.Change{{Before: "$149.00", After: "$129.99"}}, see("129.99", "129.99").Diff.Changed)

	r := see("119.00", "129.99")
	assert.Equal(t, []string{"Offer: 119.00 USD, in stock"}, r.Diff.Added, "the metadata alone moves")
	assert.Equal(t, "129.99", r.Offer.Price)
}

func TestTheWatcherCanLeaveTheOfferOut(t *testing.T) {
	page := func(price string) string {
		return ciftest.ProductPage(fmt.Sprintf(ciftest.OfferFormats["json-ld"], price, "USD", "InStock", ""), `<p class="price">$`+price+`</p>`+ciftest.AddToCart)
	}
	for name, opts := range map[string]cif.Options{
		"a selector":         {Selector: cif.Selector{Expr: "h1"}},
		"an ignore selector": {IgnoreSelectors: []string{".price"}},
		"an ignore pattern":  {IgnorePatterns: []string{`\$[\d.]+`}},
	} {
		w := ciftest.Watch(t, opts)
		w.See(page("149.00"))
		r := w.See(page("129.99"))
		assert.False(t, r.Changed, name)
		assert.Equal(t, "129.99", r.Offer.Price, name)
	}
	stated := func(price string) string {
		return ciftest.ProductPage(fmt.Sprintf(ciftest.OfferFormats["json-ld"], price, "USD", "InStock", ""), `<p class="price">$149.00</p>`+ciftest.AddToCart)
	}
	assert.Equal(t, "....", ciftest.AlertsOn(ciftest.Watch(t, cif.Options{IgnorePatterns: []string{`^Offer.*`}}), stated, "149", "139", "129", "149"))
}

func TestBrokenMetadataLeavesThePageUsable(t *testing.T) {
	for _, script := range []string{`{"@type": "Product", "offers": {"price": `, `price"`, strings.Repeat(`[{"price":`, 5000)} {
		r := ciftest.Watch(t, cif.Options{}).See(ciftest.ProductPage(`<script type="application/ld+json">`+script+`</script>`, `<p>$99</p>`+ciftest.AddToCart))
		assert.Equal(t, cif.TypeInitial, r.Type)
		assert.Equal(t, "99", r.Offer.Price)
	}
}

func TestAnEditOfAPriceHasBothAmounts(t *testing.T) {
	for name, c := range map[string]struct {
		contentType, format, before, after string
		want                               *cif.PriceChange
	}{
		"a list":        {"text/html", ciftest.Site("<ul><li>Rope, 20 m: %s<li>Shackle: $4.10</ul>"), "$1,200.00", "$980.50", &cif.PriceChange{Before: "1200.00", After: "980.50", Currency: "USD"}},
		"German":        {"text/html", `<html lang="de">` + ciftest.Site("<p>Liegeplatz für %s im Jahr</p>"), "1.299 €", "1.349,– €", &cif.PriceChange{Before: "1299", After: "1349", Currency: "EUR"}},
		"a sale starts": {"text/html", ciftest.Site("<p>Wetsuit, long arms and legs %s</p>"), "£180", "<s>£180</s> £144", &cif.PriceChange{Before: "180", After: "144", Currency: "GBP"}},
		"a fee as well": {"text/html", ciftest.Site("<p>Wetsuit %s</p>"), "£180, delivery £4", "£170, delivery £5", &cif.PriceChange{Before: "180", After: "170", Currency: "GBP"}},
		"JSON":          {"application/json", `{"name": "Rope", "price": %s}`, "12.5", "11.25", &cif.PriceChange{Before: "12.5", After: "11.25"}},
		"other words":   {"text/html", ciftest.Site("<p>The %s wetsuit costs £180 this year</p>"), "blue", "black", nil},
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.Take(cif.Capture{Body: fmt.Appendf(nil, c.format, c.before), ContentType: c.contentType + "; charset=utf-8"})
		r := w.Take(cif.Capture{Body: fmt.Appendf(nil, c.format, c.after), ContentType: c.contentType + "; charset=utf-8"})
		require.Len(t, r.Edits, 1, name)
		assert.Equal(t, c.want, r.Edits[0].Price, name)
		assert.Nil(t, r.Offer, name)
	}
}

func TestAnUpgradeRaisesNoAlertAndHidesNoPrice(t *testing.T) {
	stored, err := os.ReadFile("../../testdata/offer-v1.json")
	require.NoError(t, err)
	page := func(stated, shown string) string {
		return ciftest.ProductPage(fmt.Sprintf(ciftest.OfferFormats["json-ld"], stated, "USD", "InStock", ""), `<p>From $`+shown+`</p>`)
	}
	upgraded := func(opts cif.Options) *ciftest.Watcher {
		w := ciftest.Watch(t, opts)
		require.NoError(t, w.State.UnmarshalJSON(stored))
		return w
	}
	w := upgraded(cif.Options{})
	r := w.See(page("149.00", "120"))
	assert.False(t, r.Changed)
	assert.NotNil(t, r.Offer)
	assert.Nil(t, r.OfferBefore)
	assert.False(t, w.See(page("149.00", "120")+" ").Changed)
	assert.True(t, w.See(page("139.00", "120")).Changed)

	assert.True(t, upgraded(cif.Options{}).See(page("149.00", "110")).Changed)
}

func TestTermsThatGoBackAndForthAlertEachTime(t *testing.T) {
	stated := func(price, availability string) string {
		return ciftest.ProductPage(fmt.Sprintf(ciftest.OfferFormats["json-ld"], price, "", availability, ""), `<p class="price">$60</p>`+ciftest.AddToCart)
	}
	unshown := func(price, currency string) string {
		return ciftest.ProductPage(fmt.Sprintf(ciftest.OfferFormats["json-ld"], price, currency, "InStock", ""), "")
	}
	variants := func(large string) string {
		return ciftest.ProductPage(`<script type="application/ld+json">{"@type": "Product", "offers": [{"sku": "S", "price": 60, "availability": "InStock"},
			{"sku": "M", "price": 60, "availability": "SoldOut"}, {"sku": "L", "price": 60, "availability": "`+large+`"}]}</script>`, "")
	}
	box := func(text string) string { return ciftest.ProductPage("", text) }
	inChrome := func(text string) string {
		return strings.Replace(box(""), "</main>", `</main><footer><p class="price">$60</p>`+text+`</footer>`, 1)
	}
	for name, pages := range map[string][2]string{
		"a button with no words": {box("<p>$60</p>" + ciftest.AddToCart), box("<p>$60</p><button disabled>Add to cart</button>")},
		"a notice":               {box("<p>$60</p>" + ciftest.AddToCart), box("<p>$60</p><p>Sold out</p>")},
		"stated stock":           {stated("60", "InStock"), stated("60", "OutOfStock")},
		"a stated price":         {stated("60", "InStock"), stated("55", "InStock")},
		"with no currency":       {unshown("60", ""), unshown("55", "")},
		"with a rare currency":   {unshown("60", "XPF"), unshown("55", "XPF")},
		"a variant":              {variants("InStock"), variants("SoldOut")},
		"a box taken for chrome": {inChrome("<p>In stock</p>"), inChrome("<p>Sold out</p>")},
	} {
		w := ciftest.Watch(t, cif.Options{})
		assert.Equal(t, ".!!!!!!!!!", ciftest.AlertsOn(w, func(page string) string { return page }, slices.Repeat(pages[:], 5)...), name)
	}
}

func TestAShownCurrencyThatChangesIsAnEdit(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.StoveAt("$60.00"))
	r := w.See(ciftest.StoveAt("€60.00"))
	require.True(t, r.Changed)
	assert.Equal(t, [2]string{"USD", "EUR"}, [2]string{r.OfferBefore.Currency, r.Offer.Currency})
	assert.Nil(t, r.Edits[0].Price, "amounts in two currencies do not compare")
}

func TestAFieldSeesAStatedPriceToo(t *testing.T) {
	field, err := cif.NewField(cif.Options{})
	require.NoError(t, err)
	changes := func(price string) bool {
		page := ciftest.ProductPage(fmt.Sprintf(ciftest.OfferFormats["json-ld"], price, "USD", "InStock", ""), "")
		return field.Observe(cif.Sectionize(ciftest.Normalize(t, ciftest.Capture(page), cif.Options{}))).Changed
	}
	assert.Equal(t, []bool{false, false, true}, []bool{changes("149"), changes("149.00"), changes("139")})
}

func TestAnOfferInRDFaIsWatched(t *testing.T) {
	for _, markup := range []string{
		`<div vocab="https://schema.org/" typeof="Product"><meta property="name" content="Trail stove"><div property="offers" typeof="Offer">
			<meta property="price" content="%s"><meta property="priceCurrency" content="EUR">
			<link property="availability" href="https://schema.org/OutOfStock"></div></div>`,
		`<div typeof="schema:Product"><div rel="schema:offers"><div typeof="schema:Offer">
			<div property="schema:price" content="%s"></div><div property="schema:priceCurrency" content="EUR"></div>
			<div rel="schema:availability" resource="https://schema.org/OutOfStock"></div></div></div></div>`,
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.See(ciftest.ProductPage("", fmt.Sprintf(markup, "60")))
		r := w.See(ciftest.ProductPage("", fmt.Sprintf(markup, "45")))
		assert.True(t, r.Changed)
		assert.Equal(t, &cif.Offer{Name: "Trail stove", Price: "45", Currency: "EUR", Availability: "out_of_stock", Source: "rdfa"}, r.Offer)
	}
}
