package value

import "github.com/cif/cif/internal/lexicon"

// A Stock says whether goods are to be had.
type Stock uint8

// The kinds of stock, from the weakest statement to the strongest.
const (
	UnknownStock Stock = iota
	InStock
	OutOfStock
	Preorder
)

var stockNames = map[string]Stock{"in": InStock, "out": OutOfStock, "pre": Preorder}

const (
	// negationReach is how many terms before "in stock" a "not" may start.
	negationReach = 4
	// statusWords is the most words in a text whose bare "available" speaks of goods.
	statusWords = 6
)

// Availability reads what a line says of goods. "Not in stock" and "tell me when
// it is back in stock" are out of stock. Of several statements, the strongest counts,
// unless the line starts with how many are in stock.
func Availability(text string) (stock Stock) {
	c := cells.Get().(*Cell)
	defer cells.Put(c)
	c.Language = ""
	c.Split(text)
	classes := lexicon.Stock
	if c.Words <= statusWords {
		classes |= lexicon.Status
	}
	if !c.Has(classes) {
		return UnknownStock
	}
	for i := range c.Terms {
		if !c.Is(i, classes) {
			continue
		}
		said := c.stockAt(i, classes)
		if said == InStock && i == 1 && c.IsNumber(0) { // "3 in stock (can be backordered)"
			return InStock
		}
		stock = max(stock, said)
	}
	return stock
}

func (c *Cell) stockAt(i int, classes lexicon.Class) Stock {
	sense := c.SenseOf(i, classes)
	stock := stockNames[sense.Value]
	if stock == InStock && c.isNegated(i, sense.Languages) {
		return OutOfStock
	}
	return stock
}

// isNegated reports whether a negation in one of the languages, or a count of
// zero, stands before term i in its clause.
func (c *Cell) isNegated(i int, languages lexicon.Languages) bool {
	if c.At(i-1).Text == "0" {
		return true
	}
	for j := i - 1; j >= i-negationReach && c.IsWord(j); j-- {
		negation, end := c.Phrase(j, lexicon.Negation)
		if end > 0 && negation.Languages&languages != 0 {
			return true
		}
	}
	return false
}

// NamesStock reports whether text says that something is to be had, or is not,
// or names the means to buy it.
func NamesStock(text string) bool {
	c := cells.Get().(*Cell)
	defer cells.Put(c)
	c.Language = ""
	c.Split(text)
	return c.Has(lexicon.Stock)
}
