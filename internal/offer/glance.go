package offer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// showsTerms reports whether the blocks have anything like a price or a notice
// of stock. Most pages have none, and need no closer look. Reading words takes
// time, so far from what may be a product's name it takes only a bare price, or one by a button.
func showsTerms(p *page.Page, title string) bool {
	const blocksNearName, longestBarePrice = 25, len("12 990,00 руб.")
	nearEnd := blocksNearName
	for i := range p.Blocks {
		b := &p.Blocks[i]
		isControl := b.Flags&page.Control != 0
		isLink := int(b.Linked) == len(b.Text) && !isControl
		if b.Heading == 1 || !isLink && strings.Contains(title, b.Text) {
			nearEnd = i + blocksNearName
		}
		switch {
		case isLink, len(b.Text) > longestLine && !b.IsRow():
		case i < nearEnd && mayBeTerm(b.Text, p.Language):
			return true
		case (len(b.Text) <= longestPrice || isControl) && hasSign(b.Text):
			return true
		case len(b.Text) <= longestBarePrice && value.HasPrice(b.Text, p.Language):
			return true
		}
	}
	return false
}

// mayBeTerm also takes a number alone, whose currency a style sheet may draw.
func mayBeTerm(text, language string) bool {
	const longestLabelled = shortestProse + len("$1,000.00")
	switch {
	case hasSign(text), isNumber(text):
		return true
	case utf8.RuneCountInString(text) > longestLabelled:
		return false
	case words.HasNumber(text):
		return value.HasPrice(text, language)
	}
	return value.Availability(text) == value.OutOfStock
}

// hasSign reports whether text has the sign of a currency.
func hasSign(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) })
}
