package value

import (
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/words"
)

// A Price is an amount of money.
type Price struct {
	// AmountKey and CurrencyKey are equal for all spellings of one price, such as
	// "$1,200" and "US$1200.00". States store their hashes, so they must not change.
	AmountKey, CurrencyKey string
}

const (
	// groupDigits is the length of a group of thousands.
	groupDigits = 3
	// mostGroups bounds an amount whose groups are parted by spaces.
	mostGroups = 5
	// codeLetters is the length of a currency's code.
	codeLetters = 3
)

// Price reads an amount with a currency before or after it.
func (c *Cell) Price(i int) (price Price, end int) {
	if c.At(i).Kind != words.Number && !c.Is(i, lexicon.Currency) {
		return Price{}, 0
	}
	if c.Identifier(i) > i+2 { // "12eur" is a price, and "cad7e1" is not
		return Price{}, 0
	}
	first := c.Skip(i, lexicon.Currency)
	if !c.IsNumber(first) {
		return Price{}, 0
	}
	end = c.amountEnd(first)
	digits := strings.ReplaceAll(c.Span(first, end), " ", "")
	currency := i
	switch {
	case first == i && !c.endsPrice(end):
		return Price{}, 0
	case first == i, c.valueOf(i, lexicon.Currency) == "USD" && c.namesDollar(end):
		currency = end
		end++
	}
	code := c.valueOf(currency, lexicon.Currency)
	return Price{AmountKey: amountKey(digits, code), CurrencyKey: code}, end
}

// amountEnd returns the end of the number at i, with its groups as in "1 299,00".
func (c *Cell) amountEnd(i int) int {
	end := i + 1
	for end-i < mostGroups && len(c.At(end-1).Text) <= groupDigits && c.isGroup(end) {
		end++
	}
	return end
}

func (c *Cell) isGroup(i int) bool {
	group, _, _ := strings.Cut(c.At(i).Text, ",")
	return len(group) == groupDigits && smallNumber(group) != notSmall
}

// endsPrice reports whether term i is a currency that does not start the next price.
func (c *Cell) endsPrice(i int) bool {
	startsNext := c.IsNumber(i+1) && c.At(i+1).Glued
	return c.Is(i, lexicon.Currency) && !startsNext
}

// namesDollar reports whether term i says which dollar is meant, as in "$12 CAD".
func (c *Cell) namesDollar(i int) bool {
	return c.Is(i, lexicon.Currency) && len(c.At(i).Text) == codeLetters && !c.IsNumber(i+1)
}

// amountKey drops the separators of thousands and the zeros that end a
// fraction. It leaves alone a number that is grouped in no known way.
func amountKey(number, code string) string {
	whole, fraction := number, ""
	last := strings.LastIndexAny(number, ".,")
	if last >= 0 && isDecimalMark(number, last, code) {
		whole, fraction = number[:last], strings.TrimRight(number[last+1:], "0")
	}
	groups := strings.FieldsFunc(whole, func(r rune) bool { return r == '.' || r == ',' || r == '\'' })
	for _, group := range groups[1:] {
		if len(group) != groupDigits {
			return number
		}
	}
	return strings.Join(groups, "") + "." + fraction
}

// isDecimalMark reports whether the last separator of a number starts its
// fraction. Only three digits after a lone separator leave room for doubt.
func isDecimalMark(number string, last int, code string) bool {
	if len(number[last+1:]) != groupDigits || number[0] == '0' {
		return true
	}
	if number[last] == ',' {
		return strings.Contains(number[:last], ".")
	}
	return strings.Contains(number[:last], ",") || code == "USD" || code == "GBP"
}

// NamesStock reports whether text says that something is to be had, or is not.
func NamesStock(text string) bool {
	var c Cell
	c.Split(text)
	return c.Has(lexicon.Stock)
}
