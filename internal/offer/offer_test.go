package offer

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/read"
	"github.com/cif/cif/internal/value"
)

const maxNesting = 100_000

// shop returns a page about a trail stove, with more in its head and after its name.
func shop(head, body string) string {
	return `<html lang="en"><head><title>Trail stove | Hill Supply</title>` + head + `</head><body>
		<header><p>Free delivery on orders over $75</p><a href="/cart">Basket: $12.00</a></header>
		<main><h1>Trail stove</h1>` + body + `<p>It folds flat and boils a litre in four minutes.</p></main>
		<footer>Gift cards from $10</footer></body></html>`
}

func inLanguage(tag, source string) string {
	return strings.Replace(source, `lang="en"`, `lang="`+tag+`"`, 1)
}

func jsonLD(text string) string { return `<script type="application/ld+json">` + text + `</script>` }

func stove(offers string) string {
	return jsonLD(`{"@type": "Product", "name": "Trail stove", "offers": ` + offers + `}`)
}

func cards(count int) string {
	var list strings.Builder
	for i := range count {
		fmt.Fprintf(&list, `<li><a href="/p/%d">Pan no. %d</a><p class="price">$%d.50</p><button>Add to cart</button></li>`, i, i, 20+i)
	}
	return "<ul>" + list.String() + "</ul>"
}

const buy = `<button>Add to cart</button>`

// summary spells an offer as "129.99 USD in visible", or "none".
func summary(o *Offer) string {
	if o == nil {
		return "none"
	}
	availability := map[value.Stock]string{value.InStock: "in", value.OutOfStock: "out", value.Preorder: "preorder"}[o.Availability]
	return strings.Join(strings.Fields(fmt.Sprint(o.Price, " ", o.Currency, " ", availability, " ", o.Source)), " ")
}

func TestReadsAPriceHoweverItIsSet(t *testing.T) {
	for _, c := range []struct{ language, markup, want string }{
		{"en", `<p>$129<sup>99</sup></p>`, "129.99 USD"},
		{"en", `<p><sup>$</sup>1,299<sup>.95</sup></p>`, "1299.95 USD"},
		{"de", `<p>1.299<sup>95</sup> €</p>`, "1299.95 EUR"},
		{"de", `<p><b>49,</b><sup>90</sup>&nbsp;&euro;</p>`, "49.90 EUR"},
		{"de", `<p>49,– €</p>`, "49 EUR"},
		{"fr", `<p>129<sup>€99</sup></p>`, "129.99 EUR"},
		{"fr", `<p>129€<sup>99</sup></p>`, "129.99 EUR"},
		{"pl", `<div><div>1 349</div><div>,00</div><div>zł</div></div>`, "1349.00 PLN"},
		{"nl", `<div><div>€</div><div>24</div><div class="cents">95</div></div>`, "24.95 EUR"},
		{"en", `<p><span>$129.99</span><span aria-hidden="true"><i>$</i><i>129</i><i>99</i></span></p>`, "129.99 USD"},
		{"en", `<p><span>$</span><span>129<span>.</span></span><span>99</span></p>`, "129.99 USD"},
		{"en-IN", `<p>₹1,29,999</p>`, "129999 INR"},
		{"en-CA", `<p>$45.00</p>`, "45.00 CAD"},
		{"ja", `<p>12,800<small>円</small></p>`, "12800 JPY"},
		{"ar", `<p>١٢٩ ر.س</p>`, "129 SAR"},
		{"en", `<p class="price">129.99</p>`, "129.99"},
	} {
		found := find(t, inLanguage(c.language, shop("", c.markup+buy)))
		assert.Equal(t, c.want+" in visible", summary(found.Offer), c.markup)
	}
}

func TestTellsThePriceFromOtherAmounts(t *testing.T) {
	for name, markup := range map[string]string{
		"struck out":          `<p><del>$149.00</del> <ins>$99.00</ins></p>`,
		"struck out by style": `<p><span>$99.00</span><span style="text-decoration: line-through">$149.00</span></p>`,
		"old by its class":    `<p class="price oldPrice">$149.00</p><p class="price">$99.00</p>`,
		"old by a sheet":      `<p><span class="x1">$149.00</span> <span class="x2">$99.00</span></p>`,
		"old by its words":    `<p>Was $149.00, now $99.00</p>`,
		"in a table":          `<table><tr><td>List price:<td>$149.00<tr><td>Price:<td>$99.00<tr><td>You save:<td>$50.00</table>`,
		"saving":              `<p>Save $50.00</p><p>$99.00</p>`,
		"shipping":            `<p>Shipping: $4.95</p><p>$99.00</p>`,
		"shipping after":      `<p>$99.00 + $4.95 shipping</p>`,
		"instalment":          `<p class="price">$8.25/month</p><p class="price">$99.00</p>`,
		"four payments":       `<p>4 x $24.75</p><p>$99.00</p>`,
		"price by the unit":   `<p>$33.00 / kg</p><p>$99.00</p>`,
		"before tax":          `<p>$82.50 excl. VAT</p><p>$99.00 incl. VAT</p>`,
		"hidden":              `<p class="price" hidden>$79.00</p><p class="price">$99.00</p>`,
		"suggestions first":   cards(3) + `<p class="price">$99.00</p>`,
		"one suggestion":      `<div class="related"><p class="price">$19.00</p></div><p class="price">$99.00</p>`,
		"an extra":            `<p>$99.00</p><label><input type="checkbox"> Gift wrap (+$3.00)</label>`,
	} {
		found := find(t, shop("", markup+buy))
		assert.Equal(t, "99.00 USD in visible", summary(found.Offer), name)
	}
}

func TestReadsAvailability(t *testing.T) {
	const price = `<p class="price">$99</p>`
	for markup, want := range map[string]string{
		price:                         "99 USD visible",
		price + buy:                   "99 USD in visible",
		price + `<p>In stock</p>`:     "99 USD in visible",
		price + `<p>Out of stock</p>`: "99 USD out visible",
		price + `<button disabled>Sold out</button>`:                                          "99 USD out visible",
		price + `<button disabled>Add to cart</button>`:                                       "99 USD out visible",
		price + `<select><option>Size</select><button disabled>Add to cart</button>`:          "99 USD visible",
		price + `<button>Pre-order</button>`:                                                  "99 USD preorder visible",
		price + `<p hidden>Out of stock</p>` + buy:                                            "99 USD in visible",
		price + `<select><option>S: sold out<option>M</select>` + buy:                         "99 USD in visible",
		price + `<p>Delivery not available</p>` + buy:                                         "99 USD in visible",
		price + `<form action="/cart/add"><input type="submit" value="Setja í körfu"></form>`: "99 USD in visible",
		price + `<p>Sold out</p>` + cards(3):                                                  "99 USD out visible",
		`<p>Sold out</p><button disabled>Add to cart</button>`:                                "out visible",
	} {
		assert.Equal(t, want, summary(find(t, shop("", markup)).Offer), markup)
	}
}

func TestReadsMetadata(t *testing.T) {
	const offer = `{"@type": "Offer", "price": "99.00", "priceCurrency": "EUR", "availability": "https://schema.org/InStock"}`
	for name, c := range map[string]struct{ head, body, want string }{
		"plain":     {stove(offer), "", "99.00 EUR in json-ld"},
		"graph":     {jsonLD(`{"@graph": [{"@type": "WebSite"}, {"@type": ["Thing", "Product"], "offers": [` + offer + `]}]}`), "", "99.00 EUR in json-ld"},
		"reference": {jsonLD(`[{"@type": "Product", "offers": {"@id": "#o"}}, {"@id": "#o", "@type": "Offer", "price": 5}]`), "", "5 json-ld"},
		"aggregate": {stove(`{"@type": "AggregateOffer", "lowPrice": 80, "highPrice": 95, "priceCurrency": "gbp"}`), "", "80 GBP json-ld"},
		"specification": {
			stove(`{"priceSpecification": [{"price": 149, "priceType": "https://schema.org/ListPrice"}, {"price": 99, "priceCurrency": "USD"}]}`),
			"", "99 USD json-ld",
		},
		"the variant that is shown": {
			jsonLD(`{"@type": "ProductGroup", "name": "Trail stove", "hasVariant": [
				{"@type": "Product", "offers": {"price": 80, "priceCurrency": "USD", "availability": "OutOfStock"}},
				{"@type": "Product", "offers": {"price": 95, "priceCurrency": "USD", "availability": "InStock"}}]}`),
			`<p class="price">$95</p>`, "95 USD in json-ld",
		},
		"any size in stock":              {stove(`[{"price": 9, "availability": "SoldOut"}, {"price": 9, "availability": "InStock"}]`), "", "9 in json-ld"},
		"another product first":          {jsonLD(`{"@type": "Product", "name": "Gas can", "offers": {"price": 4}}`) + stove(offer), "", "99.00 EUR in json-ld"},
		"a line end in a string":         {jsonLD("{\"description\": \"a\nb\", \"@type\": \"Product\", \"offers\": " + offer + "}"), "", "99.00 EUR in json-ld"},
		"cut off":                        {jsonLD(`{"@type": "Product", "offers": ` + offer + `, "review": [{`), "", "99.00 EUR in json-ld"},
		"broken":                         {jsonLD(`{"@type": Product, "offers": {"price": 1}}`), `<p>$99</p>` + buy, "99 USD in visible"},
		"zero":                           {stove(`{"price": "0.00", "priceCurrency": "USD"}`), `<p>$99</p>` + buy, "99 USD in visible"},
		"stale price":                    {stove(`{"price": 149, "priceCurrency": "USD"}`), `<p class="price"><s>$149</s> $99</p>` + buy, "99 USD in visible"},
		"stale stock":                    {stove(offer), `<p class="price">€99</p><button disabled>Sold out</button>`, "99.00 EUR out json-ld"},
		"a fee is no reason to doubt it": {stove(offer), `<p class="price">Shipping €5</p>` + buy, "99.00 EUR in json-ld"},
		"microdata": {
			"", `<div itemscope itemtype="https://schema.org/Product"><div itemprop="offers" itemscope itemtype="https://schema.org/Offer">
				<meta itemprop="priceCurrency" content="USD"><b itemprop="price">$1,299<sup>50</sup></b>
				<link itemprop="availability" href="https://schema.org/PreOrder"></div></div>`,
			"1299.50 USD preorder microdata",
		},
		"open graph": {
			`<meta property="product:price:amount" content="42,50"><meta property="product:price:currency" content="EUR">
			<meta property="og:availability" content="oos">`,
			"", "42.50 EUR out open-graph",
		},
	} {
		assert.Equal(t, c.want, summary(find(t, shop(c.head, c.body)).Offer), name)
	}
}

func TestFindsNoOfferOnOtherPages(t *testing.T) {
	plan := func(name, price string) string {
		return `<div class="plan"><h2>` + name + `</h2><p class="price">` + price + `</p><a href="/join">Buy now</a></div>`
	}
	pan := func(name string) string {
		return `{"@type": "Product", "name": "` + name + `", "offers": {"price": 4}}`
	}
	for name, source := range map[string]string{
		"listing":             shop("", cards(2)),
		"described listing":   shop(jsonLD(`{"@type": "ItemList", "itemListElement": [`+pan("Pan")+`]}`), cards(5)),
		"listing of products": shop(jsonLD(`[`+pan("Pan")+`,`+pan("Pot")+`]`), cards(2)),
		"listing as a range":  shop(stove(`{"@type": "AggregateOffer", "lowPrice": 20.5}`), cards(5)),
		"an advert":           shop(jsonLD(pan("Gas can")), ""),
		"plans":               shop("", plan("Solo", "$9")+plan("Team", "$29")),
		"one monthly plan":    shop("", `<p class="price">$9 per month</p>`),
		"price list":          shop("", `<table><tr><td>Tea<td class="price">$3<tr><td>Soup<td class="price">$7<tr><td>Pie<td class="price">$9</table>`),
		"menu":                shop("", `<ul><li>Tea <b class="price">$3</b><li>Soup <b class="price">$7</b></ul>`),
		"prose":               shop("", `<p>We paid $129 for ours, and would do so again.</p><a href="/out">Buy it here</a>`),
		"terms":               shop("", `<p>Late fee: $25</p>`),
	} {
		assert.Nil(t, find(t, source).Offer, name)
	}
}

// unshown returns the lines of a page whose buy box is all watched, or not at all.
func unshown(t *testing.T, source string, isWatched bool) string {
	found := find(t, source)
	return strings.Join(found.Unshown(func(string) bool { return isWatched }), "\n")
}

func TestSpellsABuyBoxThatIsNotWatched(t *testing.T) {
	assert.Equal(t, "Offer: 64.50 USD, in stock", unshown(t, shop("", `<p class="price">$64.50</p>`+buy), false))
}

func TestSpellsWhatOnlyMetadataStates(t *testing.T) {
	const box = `<p class="price">$64.50</p>` + buy
	stated := func(price, currency, availability string) string {
		return stove(`{"price": ` + price + `, "priceCurrency": "` + currency + `", "availability": "` + availability + `"}`)
	}
	for _, c := range []struct{ head, body, want string }{
		{stated(`64.5`, "USD", "InStock"), "", "Offer: 64.50 USD, in stock"},
		{stated(`"64.500"`, "usd", "http://schema.org/InStock") + `<meta property="og:price:amount" content="64.5">`, "", "Offer: 64.50 USD, in stock"},
		{stated(`64.5`, "USD", "InStock") + `<meta property="og:price:amount" content="60">`, box, "Offer: 60.00; 64.50 USD, in stock"},
		{stated(`64.5`, "USD", "InStock"), box, ""},
		{stated(`64.05`, "USD", "InStock"), box, "Offer: 64.05 USD, in stock"},
		{stated(`64.5`, "CAD", "InStock"), box, "Offer: 64.50 CAD, in stock"},
		{stated(`64.5`, "USD", "OutOfStock"), box, "Offer: 64.50 USD, out of stock"},
		{"", box, ""},
		{
			stove(`[{"sku": "S", "price": 9, "availability": "SoldOut"}, {"name": "Large", "price": 9, "availability": "InStock"}]`), "",
			"Offer (Large): 9.00, in stock\nOffer (S): 9.00, out of stock",
		},
	} {
		assert.Equal(t, c.want, unshown(t, shop(c.head, c.body), true), c.head)
	}
}

func TestAmountsCompareExactly(t *testing.T) {
	rising := []Amount{"", "0.001", "0.01", "0.1", "9.99", "10", "10.05", "10.5", "9007199254740992", "9007199254740993"}
	for i := 1; i < len(rising); i++ {
		assert.Equal(t, -1, rising[i-1].Cmp(rising[i]), rising[i])
		assert.Equal(t, 1, rising[i].Cmp(rising[i-1]), rising[i])
	}
	assert.Zero(t, Amount("010.50").Cmp("10.5"))
}

// hardPages grow with n in ways that could make the work quadratic.
var hardPages = map[string]func(n int) string{
	"cards":    func(n int) string { return shop("", cards(n)) },
	"one line": func(n int) string { return shop("", strings.Repeat("<b>$1</b><sup>99</sup> ", n)) },
	"buttons":  func(n int) string { return shop("", strings.Repeat(`<p class="price">$5</p>`+buy, n)) },
	"variants": func(n int) string { return shop(stove("["+strings.Repeat(`{"price": 5},`, n)+"{}]"), "") },
	"products": func(n int) string { return shop(strings.Repeat(stove(`{"price": 5}`), n), "") },
	"items":    func(n int) string { return shop("", strings.Repeat(`<p itemscope><b itemprop="price">5</b></p>`, n)) },
	"a long class": func(n int) string {
		return shop("", `<p class="`+strings.Repeat("price ", n)+`">`+strings.Repeat("12<i></i>34 <br>", n))
	},
	"nested buttons": func(n int) string {
		return shop("", "$5"+strings.Repeat(`<b role="button">`, n)+strings.Repeat("word", n))
	},
	"nested items": func(n int) string {
		return shop("", strings.Repeat(`<b itemscope itemprop="offers" itemtype="Product"><i itemprop="price">$5`, n))
	},
}

// BenchmarkGrowth reports the ratio of the times for pages of two sizes, which
// is 10 if growth is linear.
func BenchmarkGrowth(b *testing.B) {
	const size, factor = 4000, 10
	for name, page := range hardPages {
		b.Run(name, func(b *testing.B) {
			var times [2]time.Duration
			sources := [...]string{page(size), page(factor * size)}
			for b.Loop() {
				for i, source := range sources {
					begun := time.Now()
					find(b, source)
					times[i] += time.Since(begun)
				}
			}
			b.ReportMetric(float64(times[1])/float64(times[0]), "x-time")
		})
	}
}

func TestMemoryGrowsLinearly(t *testing.T) {
	allocated := func(source string) uint64 {
		var before, after runtime.MemStats
		runtime.GC() // twice, to empty the pool
		runtime.GC()
		runtime.ReadMemStats(&before)
		find(t, source)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for name, page := range hardPages {
		const size, factor = 500, 8
		small, large := allocated(page(size)), allocated(page(factor*size))
		assert.Less(t, large, 2*factor*small, name)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(shop("", `<p><s>$149</s> $129<sup>99</sup></p>`+buy+cards(2)))
	f.Add(shop("", `<p itemscope itemtype="Product"><b itemprop="price">1.299,<i>00</i></b> €</p>`))
	f.Fuzz(func(t *testing.T, source string) { requireSound(t, source) })
}

func FuzzJSONLD(f *testing.F) {
	f.Add(`{"@graph": [{"@type": "Product", "offers": {"@id": "a"}}, {"@id": "a", "@type": "Offer", "price": {"@value": 1.5}}]}`)
	f.Fuzz(func(t *testing.T, script string) { requireSound(t, shop(jsonLD(script), "")) })
}

// requireSound checks what holds of any page: one answer, an exact amount, and
// a text that can be a block.
func requireSound(t *testing.T, source string) {
	if read.Sniff(sourceOf(source)).Format != read.HTML {
		return
	}
	found := find(t, source)
	require.Equal(t, found, find(t, source))
	for _, line := range found.Unshown(func(string) bool { return false }) {
		require.Equal(t, strings.Join(strings.Fields(line), " "), line)
	}
	if found.Offer != nil && found.Offer.Availability == value.UnknownStock {
		require.NotEmpty(t, found.Offer.Price)
	}
	if found.Offer != nil && found.Offer.HasPrice() {
		require.Regexp(t, `^\d+(\.\d+)?$`, found.Offer.Price)
	}
}

func FuzzTextReader(f *testing.F) {
	f.Add("Rope\t[struck out: $12.00] $9.50\tIn stock", "Rope\t1.299,00 €\tno")
	f.Fuzz(func(t *testing.T, before, after string) {
		r := TextReader{PriceColumn: 2, StockColumn: 3}
		require.LessOrEqual(t, r.Availability(before, after), value.Preorder)
		for _, price := range r.Payable(before, after) {
			require.Regexp(t, `^\d+(\.\d+)?$`, price.Amount)
		}
		if was, now, found := r.Change(before, after, "Price"); found {
			require.NotZero(t, was.Amount.Cmp(now.Amount))
		}
		_, _, found := r.Change(before, before, "Price")
		require.False(t, found)
	})
}
