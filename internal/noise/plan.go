package noise

import (
	"slices"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// planLines is the most blocks between a line of a plan and its price.
const planLines = 16

// IsAllowance reports whether the count in block i, such as "12 comments", is what
// a price plan includes. It must have a price near it, and no age. Its card must not
// lead to another page, as that of an advert or a product does. Then it is in a
// table, or the price is for a period, or it is in a list of amounts.
func IsAllowance(p *page.Page, i int) bool {
	c := cardAround(p, i)
	if c.isHeadedByLink() {
		return false
	}
	price := c.nearestPrice(i)
	if price < 0 || c.isLink(price) || c.isLink(price-1) {
		return false
	}
	if !holdsOnlyTallies(p.Blocks[i].Text, p.Language) || c.isInByline(i) {
		return false
	}
	if p.Blocks[i].IsRow() {
		return true
	}
	if c.isUnderHeadline() { // one price there is that of the page's own product
		return c.recurringPrices() > 1
	}
	return c.recurs(price) || c.isAmongAmounts(i)
}

// A card is Blocks[first:end]: those near a count and under its heading, with that heading.
type card struct {
	*page.Page
	first, end int
}

func cardAround(p *page.Page, i int) card {
	c := card{p, i, i + 1}
	for c.first > max(i-planLines, 0) && p.Blocks[c.first].Heading == 0 {
		c.first--
	}
	for c.end < min(i+planLines, len(p.Blocks)) && p.Blocks[c.end].Heading == 0 {
		c.end++
	}
	return c
}

// isHeadedByLink looks at two headings, since the second may be the price.
func (c card) isHeadedByLink() bool {
	for k := c.first; k >= max(c.first-1, 0) && c.Blocks[k].Heading != 0; k-- {
		if c.Blocks[k].Linked > 0 {
			return true
		}
	}
	return false
}

// isUnderHeadline reports whether the card's heading is the page's, and not like "Pricing".
func (c card) isUnderHeadline() bool {
	heading := &c.Blocks[c.first]
	return heading.Heading == 1 && !lexicon.PricingHeadings.StartsWordOf(heading.Text)
}

func (c card) isLink(k int) bool {
	return k >= c.first && c.Blocks[k].Linked > 0 && c.Blocks[k].Flags&page.Control == 0
}

func (c card) hasPrice(k int) bool { return value.HasPrice(c.Blocks[k].Text, c.Language) }

// nearestPrice returns the last block up to i that has a price, or else the first
// after it, or -1.
func (c card) nearestPrice(i int) int {
	for k := i; k >= c.first; k-- {
		if c.hasPrice(k) {
			return k
		}
	}
	for k := i + 1; k < c.end; k++ {
		if c.hasPrice(k) {
			return k
		}
	}
	return -1
}

// recurs reports whether the price in block k, or the line below it, names a period.
func (c card) recurs(k int) bool {
	namesPeriod := func(b page.Block) bool { return lexicon.Instalments.StartsWordOf(b.Text) }
	return slices.ContainsFunc(c.Blocks[k:min(k+2, c.end)], namesPeriod)
}

func (c card) recurringPrices() (count int) {
	for k := c.first; k < c.end; k++ {
		if c.hasPrice(k) && c.recurs(k) {
			count++
		}
	}
	return count
}

// isInByline reports whether block i, or one beside it, tells how old something is.
func (c card) isInByline(i int) bool {
	isAge := func(m Match) bool { return m.Reason == reason.Clock }
	return slices.ContainsFunc(c.Blocks[max(i-1, c.first):min(i+2, c.end)], func(b page.Block) bool {
		return hasNoise(b.Text, c.Language, isAge) || value.IsByline(b.Text, c.Language)
	})
}

// isAmongAmounts reports whether block i is in a run of like lines, of which
// another has a number that is no price and no noise, such as "3 GB".
func (c card) isAmongAmounts(i int) bool {
	isAny := func(Match) bool { return true }
	for _, step := range [...]int{-1, 1} {
		for k := i + step; c.first <= k && k < c.end && c.Blocks[k].Path == c.Blocks[i].Path; k += step {
			text := c.Blocks[k].Text
			if words.HasNumber(text) && !c.hasPrice(k) && !hasNoise(text, c.Language, isAny) {
				return true
			}
		}
	}
	return false
}

// holdsOnlyTallies reports whether all noise in a block is like "12 comments", and
// none like "12 people are viewing this".
func holdsOnlyTallies(text, language string) bool {
	return !hasNoise(text, language, func(m Match) bool { return m.Rule != tallyRule })
}

func hasNoise(text, language string, fits func(Match) bool) bool {
	c := value.Cell{Language: language}
	for cell := range page.Cells(text) {
		c.Split(cell)
		for i := range c.Terms {
			if m, end := At(&c, i, 0); end > 0 && fits(m) {
				return true
			}
		}
	}
	return false
}
