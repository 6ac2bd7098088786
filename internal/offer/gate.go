package offer

import (
	"slices"
	"strings"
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
	title, names := "", 0
	for i := 0; i < len(p.Blocks) && names < mostNames; i++ {
		b := &p.Blocks[i]
		switch {
		case b.Flags&page.Title != 0:
			title = b.Text
		case mayBeName(b, title):
			names++
			if hasBoxAround(p, i) {
				return true
			}
		}
	}
	return names == 0 && hasBoxAround(p, 0)
}

func mayBeName(b *page.Block, title string) bool {
	const shortestName = 4
	fitsTitle := shortestName <= len(b.Text) && len(b.Text) <= len(title) && len(title) <= longestLine
	return b.Heading == 1 || b.Linked == 0 && fitsTitle && strings.Contains(title, b.Text)
}

// hasBoxAround reports whether a price or a notice of stock is close to a
// block, or a price and a button are within reach of it.
func hasBoxAround(p *page.Page, name int) bool {
	first := max(name-blocksAboveName, 0)
	reach := p.Blocks[first:min(name+blocksWithBuyer, len(p.Blocks))]
	near := reach[:min(name-first+blocksBelowName, len(reach))]
	for i := range near {
		if isSoldOutNotice(&near[i]) {
			return true
		}
	}
	price := firstUnlisted(reach, func(b *page.Block) bool { return mayBePrice(b, p.Language) })
	if 0 <= price && price < len(near) && !isProse(near[price].Text) {
		return true
	}
	if price >= 0 && firstUnlisted(reach, isAction(lexicon.EnquiryActions)) >= 0 {
		return true
	}
	hasAmount := price >= 0 || slices.ContainsFunc(near, func(b page.Block) bool { return isNumber(b.Text) || mayBePrice(&b, p.Language) })
	return hasAmount && firstUnlisted(reach, isAction(lexicon.BuyActions)) >= 0
}

// isProse tells a sentence from a label, and from a row of a table that lays out a page.
func isProse(text string) bool {
	return utf8.RuneCountInString(text) >= shortestProse && !strings.Contains(text, "\t")
}

func isSoldOutNotice(b *page.Block) bool {
	return b.Field == 0 && len(b.Text) <= shortestProse && value.Availability(b.Text) == value.OutOfStock
}

// isAction returns a test for a control or a link with one of the captions of a list.
func isAction(captions lexicon.List) func(*page.Block) bool {
	return func(b *page.Block) bool {
		isControl := b.Flags&page.Control != 0 || b.Linked > 0
		return isControl && len(b.Text) <= longestLine && mentions(b.Text, captions)
	}
}

// firstUnlisted returns the first block that fits and is not one of many in a list, or -1.
func firstUnlisted(blocks []page.Block, fits func(*page.Block) bool) int {
	var fitting []int
	inField := map[uint32]int{}
	for i := range blocks {
		b := &blocks[i]
		if inField[b.Field] < leastListed && fits(b) {
			fitting = append(fitting, i)
			if b.Field != 0 {
				inField[b.Field]++
			}
		}
	}
	for _, i := range fitting {
		if inField[blocks[i].Field] < leastListed {
			return i
		}
	}
	return -1
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789., ") == "" }

// mayBePrice also takes a number with cents, whose currency a style sheet may
// draw, and a currency alone, whose amount may be in the next block.
func mayBePrice(b *page.Block, language string) bool {
	text := b.Text
	isLong := len(text) > longestRow || len(text) > longestLine && isProse(text)
	isLink := int(b.Linked) == len(text) && b.Flags&page.Control == 0
	if isLong || isLink {
		return false
	}
	if !hasDigit(text) {
		return isCurrency(text)
	}
	const centsAndMark = len(".00")
	endsInCents := len(text) > centsAndMark && isMark(text[len(text)-centsAndMark]) && isNumber(text)
	return endsInCents || len(value.Prices(text, language)) > 0
}
