// Package condition decides whether a change is one that its watcher asked for.
//
// A condition is a short text such as "price<50". All conditions of a [Set] must
// hold of one subject: a record of a list, or else one edit. A condition that
// cannot be decided, for want of a price or an availability, counts as holding,
// so that a watch is never silent for ever without saying why.
package condition

import (
	"math/big"
	"regexp"
	"slices"

	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/value"
)

// A Set is conditions that must all hold. It is immutable.
type Set []condition

type condition struct {
	// text is the condition as it was typed.
	text string
	kind kind

	// A price or a drop must compare to limit as one of allowed says.
	limit   *big.Rat
	allowed comparison
	// percent says that the limit of a drop is a share of the price.
	percent bool
	// currency is that of the limit, if it names one beyond doubt.
	currency string

	pattern *regexp.Regexp
}

type kind uint8

const (
	price kind = iota
	drop
	inStock
	outOfStock
	added
	removed
	text
	major
)

// A comparison is a set of the ways in which one number can stand to another.
type comparison uint8

const (
	less comparison = 1 << iota
	equal
	greater
)

func (c comparison) admits(a, b *big.Rat) bool { return c&(less<<(a.Cmp(b)+1)) != 0 }

// A subject is what one part of a change is about, as the change leaves it.
type subject struct {
	// Added and Removed say that the whole subject came or went.
	Added, Removed bool
	// Major says that one of its edits is.
	Major bool
	// Texts are the new texts of its edits. For a set that asks for removals, the
	// old ones are among them.
	Texts []string

	// Price is empty if the subject has none. Reference is what a drop is measured from.
	Price, Reference offer.Price
	Availability     value.Stock

	// Steady says that the change leaves its price and its availability as they were.
	Steady bool

	// OthersPriced and OthersStocked say that a subject with no price, or no
	// availability, is on a page that shows those of others. It is then not what
	// such a condition asks about.
	OthersPriced, OthersStocked bool
}

// passes reports whether no condition fails for the subject. A price or an
// availability that merely goes on holding is no news, unless another condition
// names the event.
func (s Set) passes(of *subject) bool {
	awaitsNewTerms := s.NeedsOffer() && !s.has(added, removed, text)
	if awaitsNewTerms && of.Steady && len(s.doubts(of)) == 0 {
		return false
	}
	for i := range s {
		holds, doubt := s[i].test(of)
		if !holds && doubt == "" {
			return false
		}
	}
	return true
}

// doubts returns a sentence for each condition that cannot be decided for the subject.
func (s Set) doubts(of *subject) (doubts []string) {
	for i := range s {
		if _, doubt := s[i].test(of); doubt != "" {
			doubts = append(doubts, doubt+", so "+s[i].text+" was not applied")
		}
	}
	return doubts
}

func (s Set) has(kinds ...kind) bool {
	return slices.ContainsFunc(s, func(c condition) bool { return slices.Contains(kinds, c.kind) })
}

// NeedsOffer reports whether any condition asks about a price or an availability.
func (s Set) NeedsOffer() bool { return s.has(price, drop, inStock, outOfStock) }

// test reports whether the condition holds, or why that cannot be told.
func (c *condition) test(s *subject) (holds bool, doubt string) {
	switch c.kind {
	case major:
		return s.Major, ""
	case added:
		return s.Added, ""
	case removed:
		return s.Removed, ""
	case text:
		return slices.ContainsFunc(s.Texts, c.pattern.MatchString), ""
	case inStock, outOfStock:
		return c.testStock(s)
	}
	return c.testPrice(s)
}

func (c *condition) testStock(s *subject) (holds bool, doubt string) {
	if s.Availability == value.UnknownStock && !s.OthersStocked {
		return false, "the page shows no availability"
	}
	if c.kind == inStock {
		return s.Availability == value.InStock, ""
	}
	return s.Availability == value.OutOfStock, ""
}

func (c *condition) testPrice(s *subject) (holds bool, doubt string) {
	switch {
	case s.Price.Amount == "" && (s.OthersPriced || s.Availability == value.OutOfStock):
		return false, ""
	case s.Price.Amount == "":
		return false, "the page shows no price"
	case c.currency != "" && s.Price.Currency != "" && c.currency != s.Price.Currency:
		return false, "the price is in " + s.Price.Currency
	case c.kind == price:
		return c.allowed.admits(s.Price.Amount.Rat(), c.limit), ""
	case s.Reference.Amount.Cmp(s.Price.Amount) <= 0:
		return false, ""
	}
	reference := s.Reference.Amount.Rat()
	fall := new(big.Rat).Sub(reference, s.Price.Amount.Rat())
	if c.percent {
		fall.Mul(fall.Quo(fall, reference), hundred())
	}
	return c.allowed.admits(fall, c.limit), ""
}

func hundred() *big.Rat { return big.NewRat(100, 1) }
