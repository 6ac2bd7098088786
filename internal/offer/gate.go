package offer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// How far a buy box reaches around the product's name, in blocks. One with a
// button may stand further off, past a gallery or a description.
const (
	blocksAboveName = 12
	blocksBelowName = 25
	blocksWithBuyer = 200
	// blocksWithOptions is how far a list of sizes may part a price from its button.
	blocksWithOptions = 60
	// longestRow is the most bytes in a row of a table whose prices are read.
	longestRow = 1000
	// mostPricedRows allows for a price, a former one and a saving. More make a price list.
	mostPricedRows = 3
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
	return names == 0 && g.hasBoxAround(0) || g.hasPriceOverButton()
}

// hasPriceOverButton reports whether a button that buys follows a price that is in
// no list. It finds the buy box of a product whose name is hard to tell.
func (g *gate) hasPriceOverButton() bool {
	buys, searched := isAction(lexicon.BuyActions), 0
	isPrice := func(b page.Block) bool { return b.Field == 0 && len(b.Text) <= longestPrice && g.isPriceLabel(&b) }
	for i := range g.Blocks {
		b := &g.Blocks[i]
		if b.Flags&page.Control == 0 || b.Field != 0 || !buys(b) {
			continue
		}
		if slices.ContainsFunc(g.Blocks[max(i-blocksWithOptions, searched):i], isPrice) {
			return true
		}
		searched = i
	}
	return false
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
	if len(g.Blocks) == 0 {
		return false
	}
	near, reach := g.around(name, blocksAboveName, blocksBelowName), g.around(name, blocksAboveName, blocksWithBuyer)
	switch {
	case hasUnlisted(near, func(b *page.Block) bool { return !isRow(b) && g.isPriceLabel(b) }):
		return true
	case g.pricedRows(near) > 0 && g.pricedRows(reach) <= mostPricedRows:
		return true
	case hasUnlisted(g.around(name, noticeAbove, noticeBelow+1), isSoldOutNotice):
		return true
	case hasSignedAmount(&g.Blocks[name], longestLine) && hasUnlisted(near, isAction(lexicon.EnquiryActions)):
		return true
	case name+blocksBelowName < g.reached:
		return false
	}
	g.reached = name + blocksWithBuyer
	if hasUnlisted(reach, g.isPriceAlone) {
		return hasUnlisted(reach, isAction(lexicon.BuyActions)) || hasUnlisted(reach, isAction(lexicon.EnquiryActions))
	}
	hasAmount := slices.ContainsFunc(near, func(b page.Block) bool {
		if isNumber(b.Text) || hasSignedAmount(&b, longestLine) {
			return true
		}
		return (b.Field != 0 || isRow(&b)) && g.isPriceLabel(&b)
	})
	return hasAmount && hasUnlisted(reach, isAction(lexicon.BuyActions))
}

func isSoldOutNotice(b *page.Block) bool {
	isLink := b.Linked > 0 && b.Flags&page.Control == 0
	return !isLink && len(b.Text) <= shortestProse && value.Availability(b.Text) == value.OutOfStock
}

// isAction returns a test for a control or a link with one of the captions of a list.
func isAction(captions lexicon.List) func(*page.Block) bool {
	return func(b *page.Block) bool {
		isButtons := b.Flags&page.Control != 0 && len(b.Text) <= longestLine // those side by side are one block
		isLink := b.Linked > 0 && len(b.Text) <= longestCaption && strings.Count(b.Text, " ") < mostWordsInLink
		return (isButtons || isLink) && mentions(b.Text, captions)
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

func isZeroAmount(text string) bool {
	return strings.Contains(text, "0") && !strings.ContainsAny(text, "123456789")
}

func isNumber(text string) bool {
	isOther := func(r rune) bool { return !unicode.IsDigit(r) && !strings.ContainsRune(".,٫٬ ", r) }
	return !strings.ContainsFunc(text, isOther) && words.HasNumber(text)
}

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
	case !words.HasNumber(text), isZeroAmount(text): // as in an empty cart
		return false
	case len(text) > centsAndMark && isMark(text[len(text)-centsAndMark]) && isNumber(text):
		return true
	}
	isLink := int(b.Linked) == len(text) && b.Flags&page.Control == 0
	if isLink || utf8.RuneCountInString(text) >= longest {
		return false
	}
	return strings.ContainsFunc(text, isCurrencySign) || value.HasPrice(text, g.Language)
}

// isPriceAlone is a quicker isPriceLabel, for which a currency in letters may
// have no other words with it.
func (g *gate) isPriceAlone(b *page.Block) bool {
	const longest = len("12 990,00 руб.")
	return (len(b.Text) <= longest || hasSignedAmount(b, longestLine)) && g.isPriceLabel(b)
}

func isRow(b *page.Block) bool { return len(b.Text) <= longestRow && strings.Contains(b.Text, "\t") }

// pricedRows counts the rows of tables that have a price, up to one more than a buy box has.
func (g *gate) pricedRows(blocks []page.Block) (count int) {
	for i := 0; i < len(blocks) && count <= mostPricedRows; i++ {
		b := &blocks[i]
		if isRow(b) && (hasSignedAmount(b, longestRow) || g.isPriceLabel(b)) {
			count++
		}
	}
	return count
}

// hasSignedAmount reports whether a block of at most so many bytes has a digit and a currency's sign.
func hasSignedAmount(b *page.Block, longest int) bool {
	return len(b.Text) <= longest && words.HasNumber(b.Text) && strings.ContainsFunc(b.Text, isCurrencySign)
}

func isCurrencySign(r rune) bool { return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) }
