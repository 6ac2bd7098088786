// Package offer finds what the product of a page costs, and whether it is to be had.
//
// It reads JSON-LD, microdata, RDFa and Open Graph, and scores every price that the
// page shows by its markup, its words, and its nearness to the product's name
// and to the button that buys it. Metadata wins where the page bears it out or
// shows no clear price. Otherwise it is stale, and the buy box wins.
//
// Style sheets and scripts are not run, so a price that only a style sheet
// hides or strikes out is known by its class or its place, or not at all.
package offer

import (
	"strings"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// An Offer is what a product costs. It has a price, an availability or both.
type Offer struct {
	Name  string
	Price Amount
	// Currency is a code of ISO 4217, or empty.
	Currency     string
	Availability value.Stock
	// Source is where the price was found.
	Source Source
}

// HasPrice reports whether the price is known.
func (o *Offer) HasPrice() bool { return o.Price != "" }

// A Source is a part of a page that can state an offer.
type Source string

// The sources.
const (
	JSONLD    Source = "json-ld"
	Microdata Source = "microdata"
	RDFa      Source = "rdfa"
	OpenGraph Source = "open-graph"
	Visible   Source = "visible"
)

// A Finding is what a page says of its own product. It shares no memory with the page.
type Finding struct {
	// Offer is nil if the page is not about one product.
	Offer *Offer
	// ReadTree says that the finding depends on the page's tree, and not on its blocks alone.
	ReadTree bool

	terms terms
}

// Read finds the offer of a whole page of HTML.
func Read(p *page.Page) Finding {
	title := titleOf(p)
	if !p.Tree.StatesOffer && !showsTerms(p, title) {
		return Finding{}
	}
	r := newReading(newSource(p.Tree, title))
	found := r.offer()
	if found == nil {
		return Finding{ReadTree: true}
	}
	found.detach()
	return Finding{Offer: found, ReadTree: true, terms: r.terms(found)}
}

// detach copies the offer's strings, which may point into the page's source.
func (o *Offer) detach() {
	o.Name, o.Price, o.Currency = cleanName(o.Name), Amount(strings.Clone(string(o.Price))), strings.Clone(o.Currency)
}

// SameTerms reports whether other, which may be nil, has the price, the currency
// and the availability of o.
func (o *Offer) SameTerms(other *Offer) bool {
	return other != nil && o.Price.Cmp(other.Price) == 0 && o.Currency == other.Currency && o.Availability == other.Availability
}
