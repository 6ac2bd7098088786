package detect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cif/cif/internal/condition"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/pack"
)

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
func (s *offerState) see(d *document.Document, when condition.Set) {
	s.seen = d.Offer
	s.reader = readerOf(&d.Page)
	s.page = condition.Page{}
	if when.NeedsOffer() {
		s.reader.FindColumns(&d.Page, d.Selected)
		s.page = condition.Describe(d, s.reader)
	}
}

// priceChange returns the amounts that an edit changes, or nil.
func (s *offerState) priceChange(e *Edit) *PriceChange {
	if e.Kind != edit.Modified || len(e.After) > longestPricedBlock {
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

// applyOffers adds the page's offer to a result, and both amounts to the edits
// that change a price. It returns which edits fail the conditions, or nil. What
// a result that is not final has seen is left to be reported later.
func (p *Pending) applyOffers(r *Result, edits []Edit, final bool) (failing []bool, next offerState) {
	if !p.Renews() {
		next = p.State.offers
	}
	if !p.State.saw(p.Doc) {
		next.see(p.Doc.Content, p.Conditions)
	}
	r.Offer = next.seen
	for i := range edits {
		edits[i].Price = next.priceChange(&edits[i])
	}
	failing, history := p.applyConditions(r, &next, len(edits) > 0)
	for _, e := range edits {
		if next.seen != nil && offer.IsLine(cmp.Or(e.After, e.Before)) {
			e.Heading = next.seen.Name // it stands last, but under no heading of the page
		}
	}

	hasBothOffers := next.seen != nil && next.accepted != nil
	isShownInOtherCurrency := len(edits) == 0 && hasBothOffers && next.seen.Currency != next.accepted.Currency
	if isShownInOtherCurrency {
		return failing, next
	}
	if next.accepted != nil && !next.accepted.SameTerms(next.seen) {
		r.OfferBefore = next.accepted
	} else if next.seen != nil {
		r.followVariant(edits, failing)
	}
	if final {
		next.accepted, next.acceptedPrice, next.history = next.seen, next.page.Price, history
	}
	return failing, next
}

// followVariant makes the result's offers those of the first variant whose change is reported.
func (r *Result) followVariant(edits []Edit, failing []bool) {
	for i := range edits {
		changes := offer.VariantChanges(edits[i].Before, edits[i].After)
		isReported := failing == nil || !failing[i]
		if isReported && len(changes) > 0 && changes[0].Was != (offer.Offer{}) {
			was, now := changes[0].Was, changes[0].Now
			was.Source, now.Source = r.Offer.Source, r.Offer.Source
			r.OfferBefore, r.Offer = &was, &now
			return
		}
	}
}

// longestPricedBlock is the most bytes in a block whose prices are looked for. A
// longer one is a whole document, and reading it would double the cost of its edit.
const longestPricedBlock = 64 << 10

// applyConditions returns which edits fail the conditions, if they are being
// reported, and the history of prices to use next. It takes a change of the
// screenshot out of the result unless the text passes too, and says in the
// result which conditions could not be decided.
func (p *Pending) applyConditions(r *Result, s *offerState, reported bool) (failing []bool, next condition.History) {
	if len(p.Conditions) == 0 {
		return nil, nil
	}
	change := &condition.Change{Reader: s.reader, Page: s.page, PriceBefore: s.acceptedPrice, OfferBefore: s.accepted}
	if reported && !p.Renews() {
		change.Edits = p.Comparison.Edits
	}
	verdict := p.Conditions.Judge(change, s.history)
	r.Detail = strings.Join(verdict.Doubts, "; ")
	if r.Visual != nil && verdict.PageFails && !slices.Contains(verdict.Failing, false) {
		r.Visual = nil
		r.Ignored = append(r.Ignored, Ignored{Reason: ReasonCondition, After: "a change of the screenshot"})
	}
	if change.Edits == nil {
		return nil, verdict.History
	}
	return verdict.Failing, verdict.History
}
