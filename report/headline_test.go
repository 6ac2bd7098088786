package report_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif"
	"github.com/cif/cif/report"
)

func TestTheHeadlineOfAnOffer(t *testing.T) {
	offer := func(price, currency string, stock cif.Availability) *cif.Offer {
		return &cif.Offer{Name: "Trail stove", Price: price, Currency: currency, Availability: stock}
	}
	for want, c := range map[string]struct{ before, after *cif.Offer }{
		"Trail stove: $149.00 → $129.99, in stock":  {offer("149.00", "USD", "out_of_stock"), offer("129.99", "USD", "in_stock")},
		"Trail stove: €49, in stock → out of stock": {offer("49.00", "EUR", "in_stock"), offer("49", "EUR", "out_of_stock")},
		"Trail stove: 350 PLN → 35 PLN":             {offer("350", "PLN", ""), offer("35", "PLN", "")},
		"Trail stove: $49 → 49 CAD":                 {offer("49", "USD", ""), offer("49", "CAD", "")},
		"Trail stove: $49, preorder":                {offer("", "", "preorder"), offer("49", "USD", "preorder")},
		"Trail stove: £49 → no price":               {offer("49", "GBP", "in_stock"), nil},
		"5 → 4":                                     {&cif.Offer{Price: "5"}, &cif.Offer{Price: "4"}},
		"The page changed":                          {nil, offer("49", "USD", "in_stock")},
	} {
		r := changed()
		r.OfferBefore, r.Offer = c.before, c.after
		assert.Equal(t, want, report.Headline(r))
	}
}

func TestHeadlines(t *testing.T) {
	unknownDollar := priceCut
	unknownDollar.Price = &cif.PriceChange{Before: "59", After: "39"}
	inASentence := priceCut
	inASentence.Before, inASentence.After = "Yours for $59, with a bag and a spare burner", "Yours for $39, with a bag and a spare burner"
	for _, r := range []cif.Result{changed(priceCut), changed(unknownDollar), changed(inASentence)} {
		assert.Equal(t, "Trail stove: $59 → $39", report.Headline(r))
	}

	offer := &cif.Offer{Name: "Trail stove", Price: "59", Currency: "USD", Availability: "in_stock"}
	for want, r := range map[string]cif.Result{
		"New: Cook":                   {Changed: true, Events: []cif.Item{{Title: "Cook"}}},
		"New: Cook, and 1 more":       {Changed: true, Events: []cif.Item{{Title: "Cook"}, {Title: "Porter"}}},
		"2 new entries":               {Changed: true, Events: []cif.Item{{Title: "?"}, {Title: "20:35"}}},
		"Removed: Kettle":             changed(cif.Edit{Kind: cif.EditRemoved, Before: "Kettle", Record: kettle}),
		"Kettle: Sold out → In stock": changed(cif.Edit{Kind: cif.EditModified, Before: "Sold out", After: "In stock", Record: kettle}),
		"The page changed":            changed(append(slices.Repeat([]cif.Edit{{Kind: cif.EditAdded, After: "News"}}, 11), priceCut)...),
		"Baseline stored":             {Type: cif.TypeInitial},
		"No change":                   {Offer: offer},

		"Baseline stored. Trail stove: $59, in stock": {Type: cif.TypeInitial, Offer: offer},
		"No change that meets the conditions":         {Ignored: []cif.Ignored{{Reason: cif.ReasonCondition}}},
		"Unusable capture: http status (status 503)":  {Type: cif.TypeUnusable, Fault: cif.FaultStatus, Detail: "status 503"},
	} {
		assert.Equal(t, want, report.Headline(r))
	}
}
