package condition

import (
	"strings"

	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/value"
)

// terms are what a subject costs at one time, and whether it is to be had.
type terms struct {
	price offer.Price
	stock value.Stock
}

// samePrice reports whether two prices are equal, or both missing.
func samePrice(a, b offer.Price) bool { return a.Equal(b) || a.Amount == "" && b.Amount == "" }

// A shop whose software demands a price gives what cannot be bought a token one:
// next to nothing, or more nines than a real price has.
const (
	highestLowToken = "1"
	highTokenStart  = "99999"
)

func (t terms) hasLowToken() bool {
	return t.stock == value.OutOfStock && t.price.Amount.Cmp(highestLowToken) <= 0
}

func (t terms) hasHighToken() bool {
	return t.stock == value.OutOfStock && strings.HasPrefix(string(t.price.Amount), highTokenStart)
}
