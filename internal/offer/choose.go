package offer

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/cif/cif/internal/value"
)

// A reading is all that was found on one page, from which the offer is chosen.
type reading struct {
	*view
	claims
	box buyBox
}

func newReading(o *source) *reading {
	m := readMetadata(o)
	title := wordsOf(o.title)
	maps.Copy(title, wordsOf(m.openGraph.name))
	r := &reading{view: newView(o, title)}
	headline := r.headline()
	maps.Copy(title, wordsOf(headline))
	r.claims = m.claims(subject{title, headline != ""}, o.Language)
	r.box = r.readBuyBox()
	return r
}

// The scores that a shown price needs. The more else says that the page is
// about a product, the less the price itself has to.
const (
	// scoreIfDeclared is for a page whose metadata calls it a product's.
	scoreIfDeclared = 0.0
	// scoreWithButton is for a page with a button that buys.
	scoreWithButton = 2.0
	// scoreWithNotice is for a page that speaks of stock.
	scoreWithNotice = 4.7
	// scoreIfOnly is for a page that leads to the seller, or shows no other amount nearby.
	scoreIfOnly = 5.0
	// scoreAlone is for any other page.
	scoreAlone = 6.0
	// scoreToOverrule is for a price that differs from that of the metadata, which
	// must also trail it by leadToOverrule if the page shows it.
	scoreToOverrule = 7.0
	leadToOverrule  = 4.0
)

// offer returns the page's own offer, or nil.
func (r *reading) offer() *Offer {
	shown := r.shownPrice()
	if len(r.statements) == 0 {
		return r.shownOffer(shown)
	}
	if (shown == nil || shown.card) && r.isListing() {
		return nil
	}
	o := r.statedOffer()
	confirmed := r.box.best(func(t *tag) bool { return r.stated(t.amount) != nil })
	line := r.nameLine
	switch {
	case shown != nil && (!o.HasPrice() || r.overrules(shown, confirmed)):
		o.Price, o.Source, line = shown.amount, Visible, shown.line
		o.Currency = r.currencyOf(shown, o.Currency)
	case confirmed != nil && confirmed.score >= scoreIfDeclared:
		stated := r.stated(confirmed.amount)
		o.Price, o.Source, line = stated.Price, stated.Source, confirmed.line
		o.Currency = cmp.Or(stated.Currency, o.Currency, confirmed.currency)
	}
	o.Availability = r.statedAvailability(o.Price)
	stock := r.readStock(r.box.button, line)
	if stock.certain || o.Availability == value.UnknownStock {
		o.Availability = stock.availability
	}
	o.Name = cmp.Or(o.Name, r.shownName())
	return &o
}

// shownPrice returns the price of the buy box, or nil if the page has none. It
// does not depend on the amounts in the metadata.
func (r *reading) shownPrice() *tag {
	best := r.box.best(func(t *tag) bool {
		isInAdvert := t.line == r.nameLine && r.box.button.enquiry
		return r.declared || !t.card && (!t.inSentence || isInAdvert)
	})
	if best == nil || !r.isConvincing(best) {
		return nil
	}
	return best
}

// isConvincing reports whether the best price of the page is that of a product of its own.
func (r *reading) isConvincing(best *tag) bool {
	// A buy box may show a price, a former one, a saving and a fee.
	const mostNeighbours = 4
	// Further than so many lines below its name, a page more often lists other things.
	const farLines = 70
	isFar := r.nameLine >= 0 && best.line > r.nameLine+farLines
	button := r.box.button
	rivals := r.rivals(&r.box, best)
	switch {
	case r.declared:
		return best.score >= scoreIfDeclared
	case r.placeOf(best.element).around.has(link), isFar && best.score < scoreIfOnly:
		return false
	case button.found && !button.enquiry:
		return best.score >= scoreWithButton && !slices.ContainsFunc(rivals, func(t *tag) bool { return r.box.areBoughtApart(best, t) })
	case r.article:
		return false
	case button.found:
		return best.score >= scoreIfOnly && (len(rivals) == 0 || best.score >= scoreAlone)
	case len(rivals) > 0:
		return false
	case r.stockNotice(button, best.line).availability != value.UnknownStock:
		return best.score >= scoreWithNotice
	}
	if best.score >= scoreAlone {
		const feesTrailBy = 6.0
		return r.box.distinctAmountsNear(best, feesTrailBy) <= mostNeighbours
	}
	return best.score >= scoreIfOnly && r.box.distinctAmountsNear(best, math.Inf(1)) == 1
}

// shownOffer returns the offer of the buy box alone, or nil.
func (r *reading) shownOffer(shown *tag) *Offer {
	o := &Offer{Name: r.shownName(), Source: Visible}
	if shown != nil {
		o.Price, o.Currency = shown.amount, shown.currency
		o.Availability = r.readStock(r.box.button, shown.line).availability
		return o
	}
	// Shops often take the price off a product that is sold out.
	stock := r.readStock(r.box.button, r.nameLine)
	isProduct := r.declared || r.box.button.found || stock.marked || r.suggestsOthers()
	if r.nameLine < 0 || !isProduct || stock.availability != value.OutOfStock {
		return nil
	}
	o.Availability = value.OutOfStock
	return o
}

// suggestsOthers reports whether the page has cards with prices after its name.
func (r *reading) suggestsOthers() bool {
	return !r.article && slices.ContainsFunc(r.box.tags, func(t tag) bool { return t.card && t.line > r.nameLine })
}

func (r *reading) shownName() string {
	if r.nameLine < 0 {
		return r.title
	}
	return r.lines[r.nameLine].text
}

// isListing reports whether the first prices after the page's name are those of
// cards. Listings often describe themselves as one product with a range of prices.
func (r *reading) isListing() bool {
	const leastCards = 4
	if r.box.button.found || !slices.ContainsFunc(r.statements, func(s statement) bool { return s.ranged }) {
		return false
	}
	first := slices.IndexFunc(r.box.tags, func(t tag) bool { return t.line > r.nameLine })
	if first < 0 || first+leastCards > len(r.box.tags) {
		return false
	}
	return !slices.ContainsFunc(r.box.tags[first:first+leastCards], func(t tag) bool { return !t.card })
}

// overrules reports whether the buy box shows that the metadata is stale.
// confirmed is the best of the shown prices that the metadata states, or nil.
func (r *reading) overrules(shown, confirmed *tag) bool {
	if confirmed != nil && confirmed.score+leadToOverrule > shown.score {
		return false
	}
	return shown.score >= scoreToOverrule && shown.currency != ""
}

// currencyOf returns the currency of a shown price. The stated one wins if both
// are written with one sign, as the many dollars are.
func (r *reading) currencyOf(shown *tag, stated string) string {
	if stated != "" && (shown.currency == "" || shown.ambiguous) {
		return stated
	}
	return shown.currency
}
