package condition

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/value"
)

// A Change is a capture's edits, and what is known of the page around them.
type Change struct {
	Edits  []edit.Edit
	Reader offer.TextReader
	Page   Page
	// PriceBefore is the page's price at the last accepted capture.
	PriceBefore offer.Price
}

// A Verdict says what of a change meets the conditions.
type Verdict struct {
	// Failing has an entry for each edit.
	Failing []bool
	// PageFails says that the page as a whole fails them, which decides on a change
	// that has no text, such as one of the screenshot.
	PageFails bool
	// Doubts has a sentence for each condition that could not be decided.
	Doubts []string
	// History is the one to use next.
	History History
}

// Judge holds each record of a change, and each edit outside a record, to the conditions.
func (s Set) Judge(change *Change, history History) Verdict {
	page := change.pageSubject(history)
	v := Verdict{Failing: make([]bool, len(change.Edits)), PageFails: !s.passes(&page), Doubts: s.doubts(&page), History: History{}}
	maps.Copy(v.History, history)
	pageAlerts := false
	for _, g := range groupsOf(change.Edits) {
		own, key := page, pageKey
		if s.NeedsOffer() && change.hasOwnOffer(&g) {
			own, key = change.subjectOf(&g, history, s.has(removed)), g.key
		}
		own.Added = s.has(added) && g.cameOrWent(edit.Added)
		own.Removed = s.has(removed) && g.cameOrWent(edit.Removed)
		own.Major = slices.ContainsFunc(g.edits, func(e *edit.Edit) bool { return e.Minor == "" })
		own.Texts = g.newTexts(s.has(removed))

		passes := s.passes(&own)
		for _, i := range g.positions {
			v.Failing[i] = !passes
		}
		if passes {
			v.addDoubts(s.doubts(&own))
		}
		if key == pageKey {
			pageAlerts = pageAlerts || passes
		} else {
			v.History.note(key, &own, passes)
			if g.whole == edit.Removed {
				delete(v.History, key)
			}
		}
	}
	v.History.note(pageKey, &page, pageAlerts)
	if !s.has(drop) || len(v.History) == 0 {
		v.History = nil
	}
	return v
}

func (v *Verdict) addDoubts(doubts []string) {
	for _, doubt := range doubts {
		if !slices.Contains(v.Doubts, doubt) {
			v.Doubts = append(v.Doubts, doubt)
		}
	}
}

func (c *Change) pageSubject(history History) subject {
	was := c.PriceBefore
	for i := 0; was.Amount == "" && c.Page.Price.Amount != "" && i < len(c.Edits); i++ { // no price has been stored yet
		before, now, found := c.Reader.Change(c.Edits[i].Before, c.Edits[i].After, "")
		if found && now.Equal(c.Page.Price) {
			was = before
		}
	}
	return subject{
		Price: c.Page.Price, Reference: history.reference(pageKey, was, c.Page.Price), Availability: c.Page.Availability,
		OthersPriced: c.Page.Priced, OthersStocked: c.Page.Stocked, Major: true,
	}
}

// hasOwnOffer reports whether a group's price and stock are in its own text, and not the page's.
// On a product's page that holds of its variants, but not of the suggestions that link elsewhere.
func (c *Change) hasOwnOffer(g *group) bool {
	if !c.Page.Product {
		hasOneOffer := c.Page.Price.Amount != "" || c.Page.Availability != value.UnknownStock
		return g.record != nil || !hasOneOffer
	}
	_, texts := g.versions()
	isVariant := g.record != nil && g.record.Link == "" || g.record == nil && offer.IsVariantLine(texts[0])
	return isVariant && (len(c.Reader.Payable(texts...)) > 0 || c.Reader.Availability(texts...) != value.UnknownStock)
}

// subjectOf reads a group's price and stock from its text. What was removed has
// them only for conditions that ask for removals.
func (c *Change) subjectOf(g *group, history History, asksForRemovals bool) subject {
	s := subject{OthersPriced: c.Page.Priced, OthersStocked: c.Page.Stocked}
	if g.whole == edit.Removed && !asksForRemovals {
		return s
	}
	before, after := g.versions()
	var was offer.Price
	was, s.Price = c.pricesOf(g, before, after)
	s.Reference = history.reference(g.key, was, s.Price)

	s.Availability = c.Reader.Availability(after...)
	if c.Page.Product { // what a variant does not state is as for the product
		s.Price, s.Availability = cmp.Or(s.Price, c.Page.Price), cmp.Or(s.Availability, c.Page.Availability)
		return s
	}

	// Lists mark what is sold out, and seldom the rest.
	lostMark := c.Reader.Availability(before...) == value.OutOfStock
	isUnmarked := c.Page.Stocked && g.record != nil && (s.Price.Amount != "" || !c.Page.Priced)
	if s.Availability == value.UnknownStock && (lostMark || isUnmarked) {
		s.Availability = value.InStock
	}
	return s
}

// pricesOf returns the price of a group that has changed, or else its first.
func (c *Change) pricesOf(g *group, before, after []string) (was, now offer.Price) {
	payable := c.Reader.Payable(after...)
	for _, e := range g.edits {
		was, now, found := c.Reader.Change(e.Before, e.After, e.Column)
		isBareCell := len(payable) == 0 && now.Currency == ""
		if found && (isBareCell || slices.ContainsFunc(payable, now.Equal)) {
			return was, now
		}
	}
	return first(c.Reader.Payable(before...)), first(payable)
}

func first(prices []offer.Price) offer.Price {
	if len(prices) == 0 {
		return offer.Price{}
	}
	return prices[0]
}
