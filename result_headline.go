package cif

import (
	"cmp"
	"strings"

	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/headline"
)

// headlineOf returns the headline for a result with these edits.
func (r *Result) headlineOf(edits []Edit) string {
	if !r.Changed {
		return ""
	}
	offer := ""
	if r.OfferBefore != nil {
		offer = headline.Offer(r.OfferBefore.terms(), cmp.Or(r.Offer, &Offer{}).terms())
	}
	if len(edits) == 0 && r.Visual != nil {
		return cmp.Or(offer, "The page looks different")
	}
	all := func(yield func(headline.Edit) bool) {
		for _, e := range edits {
			if !yield(e.forHeadline()) {
				return
			}
		}
	}
	return headline.Of(all, offer)
}

func (o *Offer) terms() headline.Terms {
	return headline.Terms{Name: o.Name, Price: o.Price, Currency: o.Currency, Availability: string(o.Availability)}
}

func (e Edit) forHeadline() headline.Edit {
	h := headline.Edit{
		Category: edit.CategoryNamed(string(e.Category)), Minor: e.Importance == Minor,
		Before: e.Before, After: e.After, Heading: e.Heading, Column: e.Column,
	}
	if i := strings.LastIndex(e.Heading, edit.HeadingSeparator); i >= 0 {
		h.Heading = e.Heading[i+len(edit.HeadingSeparator):]
	}
	if e.Record != nil {
		h.Title, h.Link = e.Record.Title, e.Record.Link
	}
	if p := e.Price; p != nil {
		h.WasPrice, h.Price = headline.Money(p.Before, p.Currency), headline.Money(p.After, p.Currency)
	}
	return h
}
