package value

import (
	"strings"
	"sync"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/words"
)

// cells serve the functions that take a text.
var cells = sync.Pool{New: func() any { return new(Cell) }}

// anyTerm reports whether the test holds at some term of a line with a digit.
func anyTerm(text, language string, test func(c *Cell, i int) bool) bool {
	if !words.HasNumber(text) {
		return false
	}
	c := cells.Get().(*Cell)
	defer cells.Put(c)
	c.Language, c.Record = language, false
	for cell := range strings.SplitSeq(text, "\t") {
		c.Split(cell)
		for i := range c.Terms {
			if test(c, i) {
				return true
			}
		}
	}
	return false
}

// HasPrice reports whether text holds a price. language is the page's tag, or empty.
func HasPrice(text, language string) bool {
	return mayHoldPrice(text) && anyTerm(text, language, startsPrice)
}

func startsPrice(c *Cell, i int) bool {
	price, _ := c.Price(i)
	return price.Amount != ""
}

// MayBePrice reports whether text is a number and a currency, and no more. It
// takes a sign that is also a word, as in "R 199" or "TOP 10", so it is a reason
// to watch a text, and never to mute one.
func MayBePrice(text string) bool {
	return mayHoldPrice(text) && anyTerm(text, "", func(c *Cell, i int) bool {
		if i > 0 {
			return false
		}
		if c.IsNumber(0) {
			_, end := c.longest(c.figure(0).end, lexicon.AnyCurrency)
			return end == len(c.Terms)
		}
		end := c.sign(0).end
		return end > 0 && c.IsNumber(end) && c.figure(end).end == len(c.Terms)
	})
}

// IsByline reports whether text is like "Last updated 3 March 2026".
func IsByline(text, language string) bool {
	return anyTerm(text, language, func(c *Cell, i int) bool {
		if !c.Has(lexicon.Byline) {
			return false
		}
		stamp, _ := c.Stamp(i)
		return stamp.HasDate
	})
}
