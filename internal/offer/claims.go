package offer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cif/cif/internal/value"
)

// claims are what the metadata says of a page.
type claims struct {
	// statements are those of the sources that state an offer, the most trusted first.
	statements []statement
	// byPrice holds the first offer that is stated at each price.
	byPrice map[Amount]*Offer
	// declared says that the page is a product's, and article that it is an article.
	declared, article bool
}

// A statement is what one source of metadata says of the page's own product.
type statement struct {
	name string
	// offers has one for each variant or seller.
	offers []Offer
	// ranged says that the price is only the lowest of several.
	ranged bool
}

// A subject is what a page says that it is about.
type subject struct {
	// words are those of its title and its headline.
	words       wordSet
	hasHeadline bool
}

// excludes reports whether a product is plainly another thing, such as an advert.
func (s subject) excludes(product *item) bool {
	ofName, _ := s.words.overlap(product.name)
	return s.hasHeadline && product.kind == productKind && product.name != "" && ofName == 0
}

// claims reads what has been gathered.
func (m *metadata) claims(about subject, language string) claims {
	var linked item
	for _, script := range m.scripts {
		readJSONLD(&linked, script)
	}
	linkedProducts, markedProducts := linked.products(nil), m.microdata.root.products(nil)
	resolveReferences(linkedProducts)
	linkedProducts, markedProducts = gatherVariants(linkedProducts, about.words), gatherVariants(markedProducts, about.words)
	linkedProducts, markedProducts = slices.DeleteFunc(linkedProducts, about.excludes), slices.DeleteFunc(markedProducts, about.excludes)
	if len(markedProducts) == 0 && m.microdata.unscoped == 1 {
		markedProducts = []*item{&m.microdata.loose}
	}
	rdfaProducts := slices.DeleteFunc(gatherVariants(m.rdfa.root.products(nil), about.words), about.excludes)
	openGraph := m.openGraph
	if statedAmount(m.salePrice, dataLanguage) != "" {
		openGraph.price = m.salePrice
	}
	c := claims{byPrice: map[Amount]*Offer{}, article: linked.holds(articleKind) || m.microdata.root.holds(articleKind)}
	for _, s := range [...]statement{
		ownProduct(linkedProducts, JSONLD, about.words, language),
		ownProduct(markedProducts, Microdata, about.words, language),
		ownProduct(rdfaProducts, RDFa, about.words, language),
		{offers: openGraph.offers(nil, Offer{Source: OpenGraph}, language)},
	} {
		if len(s.offers) > 0 {
			c.add(s)
		}
	}
	isProductType := strings.HasSuffix(m.pageType, "product") || m.pageType == "product.item"
	c.declared = isProductType || len(c.statements) > 0 || len(linkedProducts) == 1 || len(markedProducts) == 1
	return c
}

func (c *claims) add(s statement) {
	c.statements = append(c.statements, s)
	for i := range s.offers {
		key := s.offers[i].Price.normal()
		if c.byPrice[key] == nil && s.offers[i].HasPrice() {
			c.byPrice[key] = &s.offers[i]
		}
	}
}

// stated returns the first offer that the metadata states at a price, or nil.
func (c *claims) stated(price Amount) *Offer { return c.byPrice[price.normal()] }

// statedOffer returns the name, the price and the currency that come first.
func (c *claims) statedOffer() Offer {
	first := c.statements[0].offers[0]
	first.Name = ""
	for _, s := range c.statements {
		first.Name = cmp.Or(first.Name, s.name)
		for _, o := range s.offers {
			if !first.HasPrice() && o.HasPrice() {
				first.Price, first.Source = o.Price, o.Source
			}
			first.Currency = cmp.Or(first.Currency, o.Currency)
		}
	}
	return first
}

// statedAvailability returns the best availability among the variants at a
// price, or among all if none has that price, by the first source that has any.
func (c *claims) statedAvailability(price Amount) value.Stock {
	for _, s := range c.statements {
		var atPrice, ofAll value.Stock
		for _, o := range s.offers {
			ofAll = better(ofAll, o.Availability)
			if o.Price.Cmp(price) == 0 {
				atPrice = better(atPrice, o.Availability)
			}
		}
		if ofAll != value.UnknownStock {
			return cmp.Or(atPrice, ofAll)
		}
	}
	return value.UnknownStock
}

// better returns the availability that a shopper would rather have.
func better(a, b value.Stock) value.Stock {
	for _, wanted := range [...]value.Stock{value.InStock, value.Preorder} {
		if a == wanted || b == wanted {
			return wanted
		}
	}
	return cmp.Or(a, b)
}

// leastLikeness is the share of a name's words that must be in the page's title
// for the page to be about the thing of that name.
const leastLikeness = 0.5

// ownProduct picks the product that the page is about. Products of one name are
// its variants. Of several, it picks only one that the title names, and none if
// the title fits many as badly, as on a listing.
func ownProduct(products []*item, source Source, title wordSet, language string) statement {
	var best statement
	var bestLikeness float64
	var tied bool
	oneName := !slices.ContainsFunc(products, func(p *item) bool { return p.name != products[0].name })
	for _, p := range products {
		offers := p.offers(nil, Offer{Source: source}, language)
		ofName, ofTitle := title.overlap(p.name)
		likeness := ofName + ofTitle
		isAnother := !oneName && p.name != "" && ofName < leastLikeness
		switch {
		case len(offers) == 0, isAnother:
		case best.offers == nil || likeness > bestLikeness:
			best, bestLikeness, tied = statement{name: p.name, offers: offers, ranged: p.isRanged()}, likeness, false
		case p.name == best.name && p.name != "":
			best.offers = append(best.offers, offers...)
		case likeness == bestLikeness:
			tied = true
		}
	}
	if tied && bestLikeness < 1 {
		return statement{}
	}
	return best
}
