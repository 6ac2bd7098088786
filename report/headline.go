package report

import (
	"cmp"
	"slices"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/headline"
)

const noChange = "No change"

// Headline says in one line what a result is. For a change that is its own
// [cif.Result.Headline], such as "Trail stove: $149.00 → $129.99, in stock".
func Headline(r cif.Result) string {
	switch {
	case r.Type == cif.TypeInitial && r.Offer != nil:
		return "Baseline stored. " + offerFact(r.Offer)
	case r.Type == cif.TypeInitial:
		return "Baseline stored"
	case r.Type == cif.TypeUnusable && r.Detail != "":
		return "Unusable capture: " + inWords(r.Fault) + " (" + clean(r.Detail) + ")"
	case r.Type == cif.TypeUnusable:
		return "Unusable capture: " + inWords(r.Fault)
	case r.Type == cif.TypeRebaselined:
		return "Baseline renewed"
	case r.Changed:
		return cmp.Or(clean(r.Headline), "The page changed")
	case slices.ContainsFunc(r.Ignored, failsCondition):
		return "No change that meets the conditions"
	}
	return noChange
}

func failsCondition(i cif.Ignored) bool { return i.Reason == cif.ReasonCondition }

func offerFact(o *cif.Offer) string {
	terms := headline.Terms{Name: o.Name, Price: o.Price, Currency: o.Currency, Availability: string(o.Availability)}
	return headline.Offer(terms, terms)
}
