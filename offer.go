package cif

import (
	"cmp"

	"github.com/cif/cif/internal/condition"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// An Offer is what the page's own product costs. It has a price, an
// availability or both.
type Offer struct {
	Name string `json:"name,omitempty"`
	// Price is an exact decimal amount, such as "129.99".
	Price string `json:"price,omitempty"`
	// Currency is an ISO 4217 code, or empty if the page names none. For a sign
	// that several currencies share, the page's language decides.
	Currency     string       `json:"currency,omitempty"`
	Availability Availability `json:"availability,omitempty"`
	// Source is the part of the page that states the price: "json-ld",
	// "microdata", "open-graph" or "visible".
	Source string `json:"source,omitempty"`
}

// An Availability says whether a product is to be had. It is empty if unknown.
type Availability string

// The kinds of availability.
const (
	InStock    Availability = "in_stock"
	OutOfStock Availability = "out_of_stock"
	Preorder   Availability = "preorder" // can be ordered, and is sent later
)

var availabilities = [...]Availability{value.InStock: InStock, value.OutOfStock: OutOfStock, value.Preorder: Preorder}

// A PriceChange holds both amounts of an edit that changes a price. They are in
// one currency.
type PriceChange struct {
	// Before and After are exact decimal amounts.
	Before   string `json:"before"`
	After    string `json:"after"`
	Currency string `json:"currency,omitempty"`
}

func newOffer(o *offer.Offer) *Offer {
	if o == nil {
		return nil
	}
	return &Offer{Name: o.Name, Price: string(o.Price), Currency: o.Currency, Availability: availabilities[o.Availability], Source: string(o.Source)}
}

// An offerState is what a State remembers of offers and conditions.
type offerState struct {
	// seen, reader and page are of the last usable capture, which is not read
	// again while its bytes stay the same.
	seen   *offer.Offer
	reader offer.TextReader
	page   condition.Page

	// accepted and acceptedPrice are of the last capture that got a final result.
	accepted      *offer.Offer
	acceptedPrice offer.Price
	history       condition.History
}

func (s *offerState) code(c *pack.Codec) {
	hasSeen, isAccepted := s.seen != nil, s.accepted == s.seen
	hasAccepted := s.accepted != nil && !isAccepted
	c.Flags(&hasSeen, &isAccepted, &hasAccepted)
	if hasSeen {
		pack.Optional(c, &s.seen, true).Code(c)
	}
	if hasAccepted {
		pack.Optional(c, &s.accepted, true).Code(c)
	}
	if c.Reading() && isAccepted {
		s.accepted = s.seen
	}
	s.reader.Code(c)
	s.page.Code(c)
	s.acceptedPrice.Code(c)
	s.history.Code(c)
}

// see notes what a new capture shows.
func (s *offerState) see(d *document.Document, when conditions) {
	blocks := d.Page.Blocks
	s.seen = d.Offer
	s.reader = offer.TextReader{Language: d.Page.Language, Data: len(blocks) > 0 && blocks[0].Flags&page.Keyed != 0}
	s.page = condition.Page{}
	if when.NeedsOffer() {
		s.reader.FindColumns(&d.Page, d.Selected)
		s.page = condition.Describe(d, s.reader)
	}
}

// applyOffers adds the page's offer to a result, and both amounts to the edits
// that change a price. It returns which edits fail the conditions, or nil. What
// a result that is not final has seen is left to be reported later.
func (p *pending) applyOffers(r *Result, edits []Edit, final bool) (failing []bool, next offerState) {
	if !p.renews() {
		next = p.state.offers
	}
	if !p.state.saw(p.doc) {
		next.see(p.doc.content, p.conditions)
	}
	r.Offer = newOffer(next.seen)
	for i := range edits {
		edits[i].Price = next.priceChange(&edits[i])
		if next.seen != nil && offer.IsLine(cmp.Or(edits[i].After, edits[i].Before)) {
			edits[i].Heading = next.seen.Name // it stands last, but under no heading of the page
		}
	}
	failing, history := p.applyConditions(r, &next, len(edits) > 0)

	hasBothOffers := next.seen != nil && next.accepted != nil
	isShownInOtherCurrency := len(edits) == 0 && hasBothOffers && next.seen.Currency != next.accepted.Currency
	if isShownInOtherCurrency {
		return failing, next
	}
	if next.accepted != nil && !next.accepted.SameTerms(next.seen) {
		r.OfferBefore = newOffer(next.accepted)
	}
	if final {
		next.accepted, next.acceptedPrice, next.history = next.seen, next.page.Price, history
	}
	return failing, next
}

// longestPricedBlock is the most bytes in a block whose prices are looked for. A
// longer one is a whole document, and reading it would double the cost of its edit.
const longestPricedBlock = 64 << 10

// priceChange returns the amounts that an edit changes, or nil.
func (s *offerState) priceChange(e *Edit) *PriceChange {
	if e.Kind != EditModified || len(e.After) > longestPricedBlock {
		return nil
	}
	was, now, found := s.reader.Change(e.Before, e.After, e.Column)
	if !found {
		return nil
	}
	isOwnPrice := s.seen != nil && s.seen.Currency != "" && s.seen.Price.Cmp(now.Amount) == 0
	if isOwnPrice {
		now.Currency = s.seen.Currency // metadata knows which dollar it is
	}
	return &PriceChange{Before: string(was.Amount), After: string(now.Amount), Currency: now.Currency}
}
