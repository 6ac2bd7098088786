package offer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cif/cif/internal/value"
)

// terms are all that a page says of its product's price and availability.
type terms struct {
	// stated are the distinct offers of the metadata. Only variants have a name.
	stated []Offer
	// shown is the offer of the buy box, and is empty if there is none. evidence
	// holds the pieces of text that it was read from.
	shown    Offer
	evidence []string
	// wordless says that no text tells its availability.
	wordless bool
}

// linePrefix starts each line of [Finding.Unshown].
const linePrefix = "Offer"

// IsLine reports whether a text looks like a line of [Finding.Unshown].
func IsLine(text string) bool { return strings.HasPrefix(text, linePrefix+": ") || IsVariantLine(text) }

// IsVariantLine reports whether a text looks like the line of one variant.
func IsVariantLine(text string) bool { return strings.HasPrefix(text, linePrefix+" (") }

// Unshown returns lines such as "Offer: 129.99 USD, in stock" for what the
// watched text of the page does not show, with one more for each variant. So
// a change of price, currency or availability changes either that text or
// these. isWatched reports whether the watched text holds a piece of text.
func (f *Finding) Unshown(isWatched func(text string) bool) []string {
	t := &f.terms
	isBoxWatched := !t.wordless && !slices.ContainsFunc(t.evidence, func(text string) bool { return !isWatched(text) })
	switch {
	case !isBoxWatched:
		return spellLines(distinct(append(slices.Clone(t.stated), t.shown)))
	case len(t.stated) == 1 && covers(t.shown, t.stated[0]):
		return nil
	}
	return spellLines(t.stated)
}

// terms copies what the page says out of the reading.
func (r *reading) terms(chosen *Offer) (t terms) {
	for _, s := range r.statements {
		for _, o := range s.offers {
			if len(s.offers) == 1 {
				o.Name = ""
			}
			o.detach()
			t.stated = append(t.stated, o)
		}
	}
	t.stated = distinct(t.stated)

	line := r.nameLine
	if price := r.priceBehind(chosen); price != nil {
		t.shown.Price, t.shown.Currency, line = price.amount, price.currency, price.line
		t.evidence = append(t.evidence, strings.Clone(r.texts[price.run]))
	}
	stock := r.readStock(r.box.button, line)
	t.shown.Availability, t.wordless = stock.availability, stock.wordless
	if stock.availability != value.UnknownStock {
		t.evidence = append(t.evidence, strings.Clone(stock.text))
	}
	t.shown.detach()
	return t
}

// priceBehind returns the place where the buy box shows the price of an offer, or nil.
func (r *reading) priceBehind(o *Offer) *tag {
	best := r.box.best(func(t *tag) bool { return t.amount.Cmp(o.Price) == 0 })
	if best == nil || best.score < scoreIfDeclared {
		return nil
	}
	return best
}

// distinct sorts offers, so that their order on the page does not count. It
// leaves out one that says only a part of what another says.
func distinct(all []Offer) (kept []Offer) {
	slices.SortFunc(all, func(a, b Offer) int { // of a name and a price, the fullest come first
		return cmp.Or(
			strings.Compare(a.Name, b.Name), a.Price.Cmp(b.Price),
			strings.Compare(b.Currency, a.Currency), cmp.Compare(b.Availability, a.Availability),
		)
	})
	for _, o := range all {
		if len(kept) == 0 || !covers(kept[len(kept)-1], o) {
			kept = append(kept, o)
		}
	}
	const withAndWithoutPrice = 2
	if len(kept) == withAndWithoutPrice && covers(kept[1], kept[0]) {
		return kept[1:]
	}
	return kept
}

// covers reports whether full says all that part does.
func covers(full, part Offer) bool {
	return part.Name == full.Name &&
		(!part.HasPrice() || part.Price.Cmp(full.Price) == 0) &&
		(part.Currency == "" || part.Currency == full.Currency) &&
		(part.Availability == value.UnknownStock || part.Availability == full.Availability)
}

// spellLines writes a line for each name among sorted offers.
func spellLines(offers []Offer) (lines []string) {
	var spellings []string
	for i, o := range offers {
		spellings = append(spellings, spellOffer(o))
		if i+1 < len(offers) && offers[i+1].Name == o.Name {
			continue
		}
		label := linePrefix
		if o.Name != "" {
			label += " (" + o.Name + ")"
		}
		lines = append(lines, label+": "+strings.Join(spellings, "; "))
		spellings = spellings[:0]
	}
	return lines
}

func spellOffer(o Offer) string {
	var parts []string
	if o.HasPrice() {
		parts = append(parts, strings.TrimSpace(string(o.Price.normal())+" "+o.Currency))
	}
	switch o.Availability {
	case value.InStock:
		parts = append(parts, "in stock")
	case value.OutOfStock:
		parts = append(parts, "out of stock")
	case value.Preorder:
		parts = append(parts, "pre-order")
	}
	return strings.Join(parts, ", ")
}
