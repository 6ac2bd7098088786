package condition

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/grade"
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
	// OfferBefore is the page's offer at that capture, or nil.
	OfferBefore *offer.Offer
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
	groups := groupsOf(change.Edits)
	page := change.pageSubject(groups, history)
	v := Verdict{Failing: make([]bool, len(change.Edits)), PageFails: !s.passes(&page), Doubts: s.doubts(&page), History: History{}}
	maps.Copy(v.History, history)
	pageAlerts := false
	for _, g := range groups {
		subjects, key := []subject{page}, pageKey
		switch {
		case !s.NeedsOffer():
		case change.isSuggestion(&g):
			subjects, key = []subject{{OthersPriced: true, OthersStocked: true}}, g.key
		case change.hasOwnOffer(&g):
			subjects, key = change.subjectsOf(&g, history, s.has(removed)), g.key
		}
		isAdded := s.has(added) && g.cameOrWent(edit.Added) && !change.marksEmptyList(&g)
		isRemoved := s.has(removed) && g.cameOrWent(edit.Removed)
		isMajor := slices.ContainsFunc(g.edits, func(e *edit.Edit) bool { return e.Minor == grade.None })
		texts := g.newTexts(s.has(removed))

		var own subject
		passes := false
		for i := 0; i < len(subjects) && !passes; i++ {
			own = subjects[i]
			own.Added, own.Removed, own.Major, own.Texts = isAdded, isRemoved, isMajor, texts
			passes = s.passes(&own)
		}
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

func (c *Change) pageSubject(groups []group, history History) subject {
	was, now := terms{price: c.PriceBefore}, terms{c.Page.Price, c.Page.Availability}
	if c.OfferBefore != nil {
		was.stock = c.OfferBefore.Availability
	}
	// The edits tell if no price has been stored yet, or if they were held back when it was.
	isUntold := was.price.Amount == "" || was.price.Equal(now.price)
	for i := 0; isUntold && now.price.Amount != "" && i < len(c.Edits); i++ {
		e := &c.Edits[i]
		before, after, found := c.Reader.Change(e.Before, e.After, "")
		isOwn := e.Record == nil && !offer.IsVariantLine(e.After) || was.price.Amount == ""
		if found && isOwn && after.Equal(now.price) {
			was.price, isUntold = before, false
		}
	}
	s := c.newSubject(pageKey, was, now, history)
	s.Major = true
	if !c.Page.Product { // no availability is stored, so the edits tell
		s.Steady = samePrice(was.price, now.price) && !slices.ContainsFunc(groups, c.changesStock)
	}
	return s
}

// changesStock reports whether a group states another availability than it did.
func (c *Change) changesStock(g group) bool {
	before, after := g.versions()
	if g.whole == edit.Removed {
		before = nil // after holds what went
	}
	return c.Reader.Availability(before...) != c.Reader.Availability(after...)
}

// newSubject returns the subject whose terms have gone from was to now.
func (c *Change) newSubject(key subjectKey, was, now terms, history History) subject {
	s := subject{
		Price: now.price, Availability: now.stock, Steady: samePrice(was.price, now.price) && was.stock == now.stock,
		OthersPriced: c.Page.Priced, OthersStocked: c.Page.Stocked,
	}
	if now.hasLowToken() || now.hasHighToken() {
		s.Price = offer.Price{}
	}
	if was.hasHighToken() {
		was.price = offer.Price{}
	}
	s.Reference = history.reference(key, was.price, s.Price)
	return s
}

// isSuggestion reports whether a group is another product on a product's page: it
// links elsewhere, and has a price of its own.
func (c *Change) isSuggestion(g *group) bool {
	if !c.Page.Product || g.record == nil || g.record.Link == "" {
		return false
	}
	prices := c.Reader.Payable(g.record.Texts...)
	return len(prices) > 0 && !slices.ContainsFunc(prices, c.Page.Price.Equal)
}

// marksEmptyList reports whether a group says that there are no entries, where one has just gone.
func (c *Change) marksEmptyList(g *group) bool {
	if len(g.edits) != 1 || !offer.SaysNothingIsListed(g.edits[0].After) {
		return false
	}
	notice, at := g.edits[0], g.positions[0]
	replacesEntry := notice.Kind == edit.Modified && g.record != nil
	near := c.Edits[max(at-1, 0):min(at+2, len(c.Edits))]
	return replacesEntry || slices.ContainsFunc(near, func(e edit.Edit) bool {
		return e.Record != nil && e.Kind == edit.Removed && e.Heading == notice.Heading
	})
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

// subjectsOf reads a group's prices and stock from its text. It has several subjects
// if variants share its line. What was removed has terms only for conditions that
// ask for removals.
func (c *Change) subjectsOf(g *group, history History, asksForRemovals bool) (subjects []subject) {
	if g.whole == edit.Removed && !asksForRemovals {
		return []subject{c.newSubject(g.key, terms{}, terms{}, nil)}
	}
	for _, v := range offer.VariantChanges(g.edits[0].Before, g.edits[0].After) {
		was, now := terms{v.Was.Cost(), v.Was.Availability}, terms{v.Now.Cost(), v.Now.Availability}
		subjects = append(subjects, c.variantSubject(g, was, now, history))
	}
	if subjects != nil {
		return subjects
	}
	before, after := g.versions()
	was, now := terms{stock: c.Reader.Availability(before...)}, terms{stock: c.Reader.Availability(after...)}
	was.price, now.price = c.pricesOf(g, before, after)
	if c.Page.Product {
		return []subject{c.variantSubject(g, was, now, history)}
	}
	s := c.newSubject(g.key, was, now, history)
	s.Steady = s.Steady && g.whole != edit.Added && slices.Equal(c.Reader.Payable(before...), c.Reader.Payable(after...))

	// Lists mark what is sold out, and seldom the rest.
	isUnmarked := c.Page.Stocked && g.record != nil && (s.Price.Amount != "" || !c.Page.Priced)
	if s.Availability == value.UnknownStock && (was.stock == value.OutOfStock || isUnmarked) {
		s.Availability = value.InStock
	}
	return []subject{s}
}

// variantSubject takes what a variant does not state to be as for the product.
func (c *Change) variantSubject(g *group, was, now terms, history History) subject {
	s := c.newSubject(g.key, was, now, history)
	if now.price.Amount == "" {
		s.Price = c.Page.Price
	}
	s.Availability = cmp.Or(s.Availability, c.Page.Availability)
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
