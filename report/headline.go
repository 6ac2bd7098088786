package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cif/cif"
)

// Headline says in one line what a result is. If a product's price or stock has
// changed, it is that fact: "Trail stove: $149.00 → $129.99, in stock". If a list
// has new entries, it names the first. For edits of prose it is "The page changed".
func Headline(r cif.Result) string {
	switch {
	case r.Type == cif.TypeInitial && r.Offer != nil:
		return "Baseline stored. " + offerFact(r.Offer, r.Offer)
	case r.Type == cif.TypeInitial:
		return "Baseline stored"
	case r.Type == cif.TypeUnusable && r.Detail != "":
		return "Unusable capture: " + inWords(r.Fault) + " (" + clean(r.Detail) + ")"
	case r.Type == cif.TypeUnusable:
		return "Unusable capture: " + inWords(r.Fault)
	case r.Type == cif.TypeRebaselined:
		return "Baseline renewed"
	case r.Type == cif.TypeRedesign:
		return cmp.Or(offerChange(r), "The page changed: it was redesigned")
	case r.Changed:
		return cmp.Or(fact(r), "The page changed")
	case slices.ContainsFunc(r.Ignored, failsCondition):
		return "No change that meets the conditions"
	}
	return "No change"
}

func failsCondition(i cif.Ignored) bool { return i.Reason == cif.ReasonCondition }

// fact returns what a changed result is about, or "" if it has only edits of text.
func fact(r cif.Result) string {
	if change := offerChange(r); change != "" {
		return change
	}
	all := entries(r)
	return cmp.Or(listedPrice(all, r.Diff.Truncated), newRecords(r.Events, all), soleChange(all, r.Diff.Truncated))
}

// fewChanges is the most among which a single price is still the news.
const fewChanges = 10

// listedPrice names the first record whose price changed, unless prices are a small
// part of a large change.
func listedPrice(all []entry, truncated bool) string {
	priced := slices.DeleteFunc(slices.Clone(all), func(n entry) bool { return n.title == "" || n.parts[0].Price == nil })
	others := len(all) - len(priced)
	if len(priced) == 0 || others > max(fewChanges, len(priced)) {
		return ""
	}
	first := priced[0].title + ": " + priceFact(priced[0].parts[0])
	if truncated {
		return first + ", and other changes"
	}
	return first + otherChanges(len(all)-1)
}

func otherChanges(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return ", and 1 other change"
	}
	return fmt.Sprintf(", and %d other changes", count)
}

// newRecords names the first new record, and counts the rest of the news.
func newRecords(events []cif.Item, all []entry) string {
	if len(events) == 0 {
		return ""
	}
	title, more := name(events[0].Title), len(events)-1
	switch {
	case isTelling(title) && more > 0:
		return fmt.Sprintf("New: %s, and %d more", title, more)
	case isTelling(title):
		return "New: " + title + otherChanges(max(len(all)-1, 0))
	case more > 0:
		return fmt.Sprintf("%d new entries", len(events))
	}
	return "1 new entry"
}

// shortestTitle is the fewest bytes that tell anything: a word, or two ideographs.
const shortestTitle = 4

func isTelling(title string) bool {
	return len(title) >= shortestTitle && strings.ContainsFunc(title, unicode.IsLetter)
}

// soleChange says what happened to a record, if that is all that happened.
func soleChange(all []entry, truncated bool) string {
	if len(all) != 1 || truncated || !isTelling(all[0].title) {
		return ""
	}
	switch n := &all[0]; {
	case n.kind == cif.EditRemoved && n.showsTitle:
		return "Removed: " + n.title
	case len(n.parts) == 1 && n.isNewValue(n.parts[0]):
		return plainStyle.line(n)
	}
	return ""
}

// priceFact writes both amounts of an edit that changes a price.
func priceFact(e cif.Edit) string {
	p := e.Price
	isTheText := isShort(e) && e.Column == ""
	if p.Currency == "" && isTheText { // which has the sign that the amounts lack
		return clean(e.Before) + arrow + clean(e.After)
	}
	return money(p.Before, p.Currency) + arrow + money(p.After, p.Currency)
}

// offerChange says how the page's own offer has changed, or "" if it has not.
func offerChange(r cif.Result) string {
	if r.OfferBefore == nil {
		return ""
	}
	return offerFact(r.OfferBefore, cmp.Or(r.Offer, &cif.Offer{}))
}

// offerFact writes an offer. The former price is given if it differs, and the
// former availability if nothing else does.
func offerFact(before, after *cif.Offer) string {
	price, stock := money(after.Price, after.Currency), inWords(after.Availability)
	formerPrice, formerStock := money(before.Price, before.Currency), inWords(before.Availability)
	switch {
	case formerPrice != "" && !samePrice(before, after):
		price = formerPrice + arrow + cmp.Or(price, "no price")
	case formerStock != "" && formerStock != stock:
		stock = formerStock + arrow + cmp.Or(stock, "stock unknown")
	}
	terms := joinFilled(", ", price, stock)
	return joinFilled(": ", name(cmp.Or(after.Name, before.Name)), terms)
}

// samePrice takes "49" and "49.00" for one amount.
func samePrice(a, b *cif.Offer) bool {
	shortest := func(amount string) string {
		whole, fraction, _ := strings.Cut(amount, ".")
		return whole + "." + strings.TrimRight(fraction, "0")
	}
	return a.Currency == b.Currency && shortest(a.Price) == shortest(b.Price)
}

// signs are those that a reader of English takes for one currency. Any other
// currency is written by its code.
var signs = map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}

func money(amount, currency string) string {
	if amount == "" {
		return ""
	}
	if sign, found := signs[currency]; found {
		return sign + clean(amount)
	}
	return clean(joinFilled(" ", amount, currency))
}

// joinFilled joins those of the parts that are not empty.
func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
