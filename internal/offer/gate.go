package offer

import (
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
	own := firstOwnPrice(reach, p.Language)
	if own < 0 {
		return false
	}
	if own < len(near) && utf8.RuneCountInString(near[own].Text) < shortestProse {
		return true
	}
	for i := range reach {
		if mayBuy(&reach[i]) {
			return true
		}
	}
	return false
}

func isSoldOutNotice(b *page.Block) bool {
	return b.Field == 0 && len(b.Text) <= shortestProse && value.Availability(b.Text) == value.OutOfStock
}

func mayBuy(b *page.Block) bool {
	isControl := b.Flags&page.Control != 0 || b.Linked > 0
	return isControl && len(b.Text) <= longestLine && (mentions(b.Text, lexicon.BuyActions) || mentions(b.Text, lexicon.EnquiryActions))
}

// firstOwnPrice returns the first block with a price that is not one of a list's, or -1.
func firstOwnPrice(blocks []page.Block, language string) int {
	var priced []int
	inField := map[uint32]int{}
	for i := range blocks {
		b := &blocks[i]
		if inField[b.Field] < leastListed && mayBePrice(b, language) {
			priced = append(priced, i)
			if b.Field != 0 {
				inField[b.Field]++
			}
		}
	}
	for _, i := range priced {
		if inField[blocks[i].Field] < leastListed {
			return i
		}
	}
	return -1
}

// mayBePrice also takes a number with cents, whose currency a style sheet may
// draw, and a currency alone, whose amount may be in the next block.
func mayBePrice(b *page.Block, language string) bool {
	text := b.Text
	if len(text) > longestLine || int(b.Linked) == len(text) && b.Flags&page.Control == 0 {
		return false
	}
	if !hasDigit(text) {
		return isCurrency(text)
	}
	const centsAndMark = len(".00")
	endsInCents := len(text) > centsAndMark && isMark(text[len(text)-centsAndMark]) && strings.Trim(text, "0123456789., ") == ""
	return endsInCents || len(value.Prices(text, language)) > 0
}
