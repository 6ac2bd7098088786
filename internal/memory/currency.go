package memory

import "slices"

// maxCurrencies bounds the currencies that one slot remembers.
const maxCurrencies = 12

// switchCurrency handles a block that is the accepted one in another currency.
// If the slot has shown that currency before, the block it showed then becomes
// the accepted one, and switchCurrency reports whether the prices still agree.
func (h *History) switchCurrency(now *Block) bool {
	x, y := h.accepted.Get(), now.Get()
	if x.Currency == y.Currency || x.Currency == 0 || y.Currency == 0 {
		return false
	}
	in := func(currency uint32) func(Block) bool {
		return func(b Block) bool { return b.Get().Currency == currency }
	}
	h.currencies = append(slices.DeleteFunc(h.currencies, in(x.Currency)), h.accepted)
	h.currencies = h.currencies[max(len(h.currencies)-maxCurrencies, 0):]
	seen := slices.IndexFunc(h.currencies, in(y.Currency))
	if seen < 0 || h.accepted.Skeleton != now.Skeleton || !sameNumerals(x, y) {
		return false
	}
	h.accepted = h.currencies[seen]
	return h.accepted.Get().Prices == y.Prices
}
