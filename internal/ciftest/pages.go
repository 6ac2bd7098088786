package ciftest

import (
	"fmt"
	"strings"

	"github.com/cif/cif"
)

// Numbered joins n copies of a format, each with its number and the word.
func Numbered(n int, format, word string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i, word)
	}
	return all.String()
}

// Each joins what a function gives for the goods from first up to end, which wrap around.
func Each(first, end int, joiner string, format func(i int, name string) string) string {
	var parts []string
	for i := first; i < end; i++ {
		parts = append(parts, format(i, Goods[i%len(Goods)]))
	}
	return strings.Join(parts, joiner)
}

// FeeRise is the diff of a fee that goes up.
var FeeRise = []cif.Change{{Before: "£5", After: "£6"}}

// AddToCart is the button of a buy box.
const AddToCart = `<button>Add to cart</button>`

// ProductPage returns a page about a stove, with more in its head and after its name.
func ProductPage(head, buyBox string) string {
	return `<!DOCTYPE html><html lang="en"><head><title>Trail stove | Hill Supply</title>` + head + `</head><body>
<nav><a href="/">Home</a> <a href="/cart">Basket</a></nav><main><h1>Trail stove</h1>` + buyBox + `
<h2>Details</h2><p>It folds flat, weighs less than a full mug and boils a litre of water in four minutes.</p>
<p>The burner is brass, and each part that can wear out is sold on its own.</p></main>
<footer><a href="/terms">Terms</a></footer></body></html>`
}

// StoveAt returns a ProductPage with a price.
func StoveAt(price string) string { return ProductPage("", `<p class="price">`+price+`</p>`+AddToCart) }

// OfferFormats write an offer in each kind of metadata.
var OfferFormats = map[string]string{
	"json-ld": `<script type="application/ld+json">{"@type": "Product", "name": "Trail stove", "offers":
		{"price": "%s", "priceCurrency": "%s", "availability": "https://schema.org/%s", "priceValidUntil": "%s"}}</script>`,
	"microdata": `<div itemscope itemtype="https://schema.org/Product"><div itemprop="offers" itemscope itemtype="https://schema.org/Offer">
		<meta itemprop="price" content="%s"><meta itemprop="priceCurrency" content="%s">
		<link itemprop="availability" href="https://schema.org/%s"><meta itemprop="priceValidUntil" content="%s"></div></div>`,
	"open-graph": `<meta property="product:price:amount" content="%s"><meta property="product:price:currency" content="%s">
		<meta property="product:availability" content="%s"><meta property="og:updated_time" content="%s">`,
}

// Card returns an entry of a listing, with a link made of its title.
func Card(title string, lines ...string) string {
	html := fmt.Sprintf(`<li><h3><a href="/%s">%s</a></h3>`, strings.ReplaceAll(title, " ", "-"), title)
	for _, line := range lines {
		class, text, _ := strings.Cut(line, "=")
		html += fmt.Sprintf(`<p class="%s">%s</p>`, class, text)
	}
	return html + "</li>"
}

// List puts cards in a list.
func List(cards ...string) string { return "<ul>" + strings.Join(cards, "") + "</ul>" }

// Goods are the names of products.
var Goods = strings.Split("Trail stove,Canvas tent,Wool blanket,Brass lantern,Folding stool,Water filter,Oak paddle,Dry bag", ",")

// Shelf returns a card for each of the goods.
func Shelf(lines func(i int) []string) (cards []string) {
	for i, name := range Goods {
		cards = append(cards, Card(name, lines(i)...))
	}
	return cards
}
