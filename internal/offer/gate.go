package offer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// How far a buy box reaches around the product's name, in blocks. One with a
// button may stand further off, past a gallery or a description.
const (
	blocksAboveName = 12
	blocksBelowName = 25
	blocksWithBuyer = 200
	// longestRow is the most bytes in a row of a table whose prices are read.
	longestRow = 1000
	// mostNames bounds the places that are looked at, and with them the work.
	mostNames = 6
	// leastListed is the fewest prices in one field of a list that make a listing.
	leastListed = 3
)

// MayHave reports whether the blocks of a page may hold a buy box: a price of
// its own near what may be a product's name. It looks at a bounded number of
// words, and spares most pages the cost of [Read].
func MayHave(p *page.Page) bool {
	g := gate{Page: p}
	title, names := "", 0
	for i := 0; i < len(p.Blocks) && names < mostNames; i++ {
		b := &p.Blocks[i]
		switch {
		case b.Flags&page.Title != 0:
			title = b.Text
		case mayBeName(b, title):
			names++
			if g.hasBoxAround(i) {
				return true
			}
		}
	}
	return names == 0 && g.hasBoxAround(0)
}

// A gate looks through a page's blocks for signs of a buy box.
type gate struct {
	*page.Page
	// reached is the end of the blocks that have been searched for a price with a button.
	reached int
}

// around returns the blocks from so many above one to so many below it.
func (g *gate) around(i, above, below int) []page.Block {
	return g.Blocks[max(i-above, 0):min(i+below, len(g.Blocks))]
}

func mayBeName(b *page.Block, title string) bool {
	const shortestName = 4
	fitsTitle := shortestName <= len(b.Text) && len(b.Text) <= len(title) && len(title) <= longestLine
	return b.Heading == 1 || b.Linked == 0 && fitsTitle && strings.Contains(title, b.Text)
}

// hasBoxAround reports whether a price or a notice of stock is close to a
// block, or an amount and a button are within reach of it.
func (g *gate) hasBoxAround(name int) bool {
	near := g.around(name, blocksAboveName, blocksBelowName)
	if hasUnlisted(near, g.isPriceLabel) || hasOnePricedRow(near) {
		return true
	}
	if hasUnlisted(g.around(name, noticeAbove, noticeBelow+1), isSoldOutNotice) {
		return true
	}
	if name+blocksBelowName < g.reached {
		return false
	}
	reach := g.around(name, blocksAboveName, blocksWithBuyer)
	g.reached = name + blocksWithBuyer
	if hasUnlisted(reach, g.isPriceLabel) {
		return hasUnlisted(reach, isAction(lexicon.BuyActions)) || hasUnlisted(reach, isAction(lexicon.EnquiryActions))
	}
	hasAmount := slices.ContainsFunc(near, func(b page.Block) bool { return isNumber(b.Text) || g.hasPrice(&b) })
	return hasAmount && hasUnlisted(reach, isAction(lexicon.BuyActions))
}

func isSoldOutNotice(b *page.Block) bool {
	return len(b.Text) <= shortestProse && value.Availability(b.Text) == value.OutOfStock
}

// isAction returns a test for a control or a link with one of the captions of a list.
func isAction(captions lexicon.List) func(*page.Block) bool {
	return func(b *page.Block) bool {
		isControl := b.Flags&page.Control != 0 || b.Linked > 0
		return isControl && len(b.Text) <= longestCaption && mentions(b.Text, captions)
	}
}

// hasUnlisted reports whether a block fits that is not one of many in a list.
func hasUnlisted(blocks []page.Block, fits func(*page.Block) bool) bool {
	inField := map[uint32]int{}
	for i := range blocks {
		b := &blocks[i]
		if inField[b.Field] == leastListed || !fits(b) {
			continue
		}
		if b.Field == 0 {
			return true
		}
		inField[b.Field]++
	}
	for _, count := range inField {
		if count < leastListed {
			return true
		}
	}
	return false
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789., ") == "" }

// isPriceLabel reports whether a block is a price with a few words. It also takes
// a number with cents, whose currency a style sheet may draw, and a sign alone,
// whose amount may be in the next block.
func (g *gate) isPriceLabel(b *page.Block) bool {
	const centsAndMark, longest = len(".00"), shortestProse + len("$1,000.00")
	text := b.Text
	if len(text) > longestLine {
		return false
	}
	first, length := utf8.DecodeRuneInString(text)
	switch {
	case length == len(text):
		return isCurrencySign(first)
	case len(text) > centsAndMark && isMark(text[len(text)-centsAndMark]) && isNumber(text):
		return true
	}
	return utf8.RuneCountInString(text) < longest && g.hasPrice(b)
}

// hasPrice reports whether a block that is no link has a sign and a digit, or
// starts with a price in words.
func (g *gate) hasPrice(b *page.Block) bool {
	isLink := int(b.Linked) == len(b.Text) && b.Flags&page.Control == 0
	if isLink || len(b.Text) > longestLine || !hasDigit(b.Text) {
		return false
	}
	return strings.ContainsFunc(b.Text, isCurrencySign) || value.HasPrice(b.Text[:min(len(b.Text), shortestProse)], g.Language)
}

// hasOnePricedRow reports whether a table may lay out a product's page, as
// opposed to listing prices.
func hasOnePricedRow(blocks []page.Block) bool {
	count := 0
	for i := range blocks {
		text := blocks[i].Text
		if len(text) <= longestRow && strings.Contains(text, "\t") && strings.ContainsFunc(text, isCurrencySign) {
			count++
		}
	}
	return count == 1
}

func isCurrencySign(r rune) bool { return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) }
