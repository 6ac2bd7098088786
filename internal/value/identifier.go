package value

import (
	"strings"
	"unicode/utf8"

	"github.com/cif/cif/internal/words"
)

const (
	// mostIdentifierTerms keeps the look-ahead linear.
	mostIdentifierTerms = 96
	// firstUUIDPart is the least length before a hyphen that goes on with an identifier.
	firstUUIDPart = 8
	// A measure such as "500mg" has a short number, and is short as a whole.
	longestMeasureNumber, longestMeasure = 6, 11
)

// Identifier reads a run of letters and digits that is no number with a unit
// and no version: "8f3a11c0", "web7", a UUID.
func (c *Cell) Identifier(i int) (end int) {
	next := c.At(i + 1)
	endsAtMark := next.Kind == words.Mark && !c.IsNumber(i)
	if !next.Glued || endsAtMark || !c.isAlphanumeric(i) {
		return 0
	}
	hasDigits, hasLetters := c.IsNumber(i), c.IsWord(i)
	for end = i + 1; end-i < mostIdentifierTerms && c.At(end).Glued; end++ {
		if hasDigits && c.isInnerHyphen(end) && len(c.Span(i, end)) >= firstUUIDPart {
			end++
		} else if !c.isAlphanumeric(end) {
			break
		}
		hasDigits = hasDigits || c.IsNumber(end)
		hasLetters = hasLetters || c.IsWord(end)
	}
	if !hasDigits || !hasLetters || c.isMeasure(i, end) {
		return 0
	}
	return end
}

func (c *Cell) isAlphanumeric(i int) bool {
	t := c.At(i)
	if t.Kind == words.Mark || t.Text[0] >= utf8.RuneSelf {
		return false
	}
	isOneWord := t.Kind == words.Word && !t.compound
	return isOneWord || !strings.ContainsAny(t.Text, ".,: ")
}

func (c *Cell) isInnerHyphen(i int) bool {
	return c.At(i).Text == "-" && c.At(i+1).Glued && c.isAlphanumeric(i+1)
}

// isMeasure reports whether the terms are a number with its unit, or a version.
func (c *Cell) isMeasure(i, end int) bool {
	first := c.At(i).Text
	if end > i+2 || len(first) > longestMeasureNumber || len(c.Span(i, end)) > longestMeasure {
		return false
	}
	return c.IsNumber(i) || strings.EqualFold(first, "v")
}

// IsParameter reports whether term i is a value in the query of an address,
// as in "&expires=1772546340".
func (c *Cell) IsParameter(i int) bool {
	const mostNameTerms = 8
	if c.At(i-1).Text != "=" {
		return false
	}
	for j := i; j > i-mostNameTerms && c.At(j).Glued; j-- {
		if mark := c.At(j - 1).Text; mark == "?" || mark == "&" {
			return true
		}
	}
	return false
}
