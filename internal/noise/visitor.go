package noise

import (
	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
)

// greeting is "Good morning", with the number of an anonymous visitor.
func greeting(c *value.Cell, i int) int {
	if !c.Is(i, lexicon.Greeting) || c.IsWord(i-1) || !c.IsShort() {
		return 0
	}
	who := c.SkipMarks(i+1, ",!")
	number := c.SkipMarks(who+1, "#")
	if c.Is(who, lexicon.Guest) && c.IsNumber(number) {
		return number + 1
	}
	return i + 1
}

// The link to a cart has few words, and a cart holds fewer than 100 things.
const cartWords, cartDigits = 4, 2

// cartCount is the number in "Cart (2)" or "Basket: 2 items".
func cartCount(c *value.Cell, i int) int {
	if !c.Is(i-1, lexicon.Cart) || c.Words > cartWords {
		return 0
	}
	count := c.SkipMarks(i, ":(")
	_, priceEnd := c.Price(count)
	isCount := c.IsNumber(count) && len(c.At(count).Text) <= cartDigits && priceEnd == 0
	if !isCount {
		return 0
	}
	end := count + 1
	if lexicon.CartItems.Starts(c.At(end).Text) {
		end++
	}
	return c.SkipMarks(end, ")")
}
