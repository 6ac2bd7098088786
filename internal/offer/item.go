package offer

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cif/cif/internal/value"
)

// An item is a thing in the vocabulary of schema.org, with the properties that
// bear on an offer. JSON-LD, microdata, RDFa and Open Graph are all read into items.
type item struct {
	kind kind
	// role is the property by which its parent holds it.
	role     string
	children []*item

	id, name, sku                           string
	price, lowPrice, currency, availability string
	// shownPrice is a price as written for people, in the page's language.
	shownPrice string
	// aside marks a price that is not the one to pay, such as a list price.
	aside bool
	// regular and net mark a price that is the one to pay only if no other is stated.
	regular, net bool
	// group names the group that a product is a variant of, and groupID a group itself.
	group, groupID string
}

// A kind is what an item's type says of it.
type kind uint8

const (
	otherKind kind = iota
	productKind
	offerKind
	articleKind
	listKind
)

// localName returns "Product" for "https://schema.org/Product" or
// "schema:Product", in lower case.
func localName(name string) string {
	name = strings.TrimRight(strings.TrimSpace(name), "/")
	return strings.ToLower(name[strings.LastIndexAny(name, "/:#")+1:])
}

func kindOf(typeName string) kind {
	switch localName(typeName) {
	case "product", "productgroup", "individualproduct", "productmodel", "someproducts",
		"book", "car", "vehicle", "motorcycle", "videogame":
		return productKind
	case "offer", "aggregateoffer":
		return offerKind
	case "article", "newsarticle", "blogposting", "techarticle", "discussionforumposting":
		return articleKind
	case "itemlist", "offercatalog", "collectionpage", "searchresultspage":
		return listKind
	}
	return otherKind
}

// set gives a property its first value. The name is in lower case.
func (it *item) set(property, text string) {
	var field *string
	switch property {
	case "@type":
		if it.kind != productKind && kindOf(text) != otherKind {
			it.kind = kindOf(text)
		}
		it.aside = it.aside || strings.HasSuffix(localName(text), "chargespecification") // for delivery or payment
	case "pricetype":
		it.aside = it.aside || slices.Contains([]string{"listprice", "strikethroughprice", "msrp", "srp"}, localName(text))
		it.regular = localName(text) == "regularprice"
	case "valueaddedtaxincluded":
		it.net = localName(text) == "false"
	case "isvariantof", "inproductgroupwithid":
		field = &it.group
	case "productgroupid":
		field = &it.groupID
	case "validformembertier", "billingduration":
		it.aside = true
	case "@id":
		field = &it.id
	case "name":
		field = &it.name
	case "sku":
		field = &it.sku
	case "price":
		field = &it.price
	case "lowprice":
		field = &it.lowPrice
	case "pricecurrency":
		field = &it.currency
	case "availability":
		field = &it.availability
	}
	if field != nil && *field == "" {
		*field = strings.TrimSpace(text)
	}
}

// leadsToOwnOffer reports whether a property may hold the page's own product or
// its offers. Others, such as isRelatedTo and itemListElement, hold other things.
func leadsToOwnOffer(property string) bool {
	switch property {
	case "", "@graph", "mainentity", "offers", "hasvariant", "pricespecification", "itemoffered", "object", "workexample":
		return true
	}
	return false
}

// products appends the products at and below it that may be the page's own.
func (it *item) products(found []*item) []*item {
	switch {
	case it.kind == listKind || !leadsToOwnOffer(it.role):
		return found
	case it.kind == productKind, it.kind == offerKind && it.role != "offers":
		return append(found, it)
	}
	for _, child := range it.children {
		found = child.products(found)
	}
	return found
}

// offers appends what the item and those below it state. They inherit the
// name, the currency and the availability of outer.
func (it *item) offers(found []Offer, outer Offer, language string) []Offer {
	if it.aside {
		return found
	}
	own := outer
	own.Name, own.Price = cmp.Or(it.name, it.sku, outer.Name), it.amount(language)
	own.Currency = cmp.Or(currencyCode(it.currency, language), outer.Currency)
	own.Availability = cmp.Or(availabilityOf(it.availability), outer.Availability)
	before := len(found)
	if own.HasPrice() && it.lowPrice == "" {
		found = append(found, own)
	}
	payable := it.payableSpecification(language)
	for _, child := range it.children {
		repeatsPrice := child.role == "pricespecification" && (len(found) > before || child != payable)
		if leadsToOwnOffer(child.role) && !repeatsPrice {
			found = child.offers(found, own, language)
		}
	}
	statesSomething := own.HasPrice() || own.Availability != outer.Availability
	if len(found) == before && statesSomething {
		found = append(found, own)
	}
	return found
}

// payableSpecification returns the first of the item's price specifications that
// is most like what a shopper pays, or nil.
func (it *item) payableSpecification(language string) (best *item) {
	for _, child := range it.children {
		isPrice := child.role == "pricespecification" && !child.aside && child.amount(language) != ""
		if isPrice && (best == nil || child.remoteness() < best.remoteness()) {
			best = child
		}
	}
	return best
}

// remoteness ranks a price: the sale price with tax is 0, and the regular one without it is last.
func (it *item) remoteness() (rank int) {
	if it.regular {
		rank += 2
	}
	if it.net {
		rank++
	}
	return rank
}

// amount returns the item's price, or none.
func (it *item) amount(language string) Amount {
	return cmp.Or(statedAmount(it.price, dataLanguage), statedAmount(it.lowPrice, dataLanguage), statedAmount(it.shownPrice, language))
}

// statedAmount reads a number, with or without a currency. It takes zero for no
// amount, since shops write that for a price that they do not tell.
func statedAmount(text, language string) Amount {
	if text == "" || len(text) > longestRun {
		return ""
	}
	number, _ := value.Amount(text, language)
	if number == "" {
		for _, price := range slices.Backward(value.Prices(text, language)) {
			number = price.Amount
		}
	}
	if Amount(number).isZero() {
		return ""
	}
	return Amount(number)
}

// dataLanguage spells amounts as schema.org asks: with a point before the fraction.
const dataLanguage = "en"

// currencyCode reads a code, which need not be one that the lexicon knows, or a sign.
func currencyCode(text, language string) string {
	const codeLetters = 3
	isCode := len(text) == codeLetters && isLetter(text[0]) && isLetter(text[1]) && isLetter(text[2])
	if isCode {
		return strings.ToUpper(text)
	}
	_, likely := value.Currency(text, language)
	return likely
}

// availabilityOf reads a value of schema.org or of Open Graph, or else words.
func availabilityOf(text string) value.Stock {
	switch strings.Map(dropGap, localName(text)) {
	case "":
		return value.UnknownStock
	case "instock", "limitedavailability", "onlineonly", "instoreonly", "madetoorder", "availablefororder":
		return value.InStock
	case "outofstock", "soldout", "discontinued", "reserved", "oos":
		return value.OutOfStock
	case "preorder", "presale", "backorder", "pending":
		return value.Preorder
	}
	return value.Availability(text)
}

func dropGap(r rune) rune {
	if r == ' ' || r == '_' || r == '-' {
		return -1
	}
	return r
}

// cleanName returns a name as one line of text, apart from the source.
func cleanName(name string) string {
	name = html.UnescapeString(name[:min(len(name), longestRun)])
	return strings.Clone(strings.Join(strings.Fields(strings.ToValidUTF8(name, "")), " "))
}

// holds reports whether the item or one below it is of the kind.
func (it *item) holds(k kind) bool {
	return it.kind == k || slices.ContainsFunc(it.children, func(child *item) bool { return child.holds(k) })
}

// isRanged reports whether a product's offer gives the lowest of several prices.
func (it *item) isRanged() bool {
	return slices.ContainsFunc(it.children, func(child *item) bool { return child.lowPrice != "" })
}
