package memory

import (
	"slices"

	"github.com/cif/cif/internal/reason"
)

// A shop may show each request another currency. One that stays is news.

func (s *Slot) currencyTopic() Topic { return s.token(0, Flips) }

func (d *Difference) enterCurrency() {
	s := d.Slot
	if s.Past == nil || !s.mayBeMuted() || d.visit.Off.Has(reason.Currency) {
		return
	}
	hasSwitched := isOtherCurrency(d.Was, &s.Now)
	if hasSwitched && d.visit.Learns {
		d.visit.Observe(s.currencyTopic())
	}
	d.inKnownCurrency = s.Past.switchCurrency(&s.Now) || hasSwitched && !s.Differs()
}

// IsInKnownCurrency reports whether the block has the prices that it last had in its
// currency, and the currency has not yet settled.
func (d *Difference) IsInKnownCurrency() bool {
	topic := d.Slot.currencyTopic()
	return d.inKnownCurrency && (d.IsNew() || d.visit.Seen(topic) && d.visit.score(topic) > 0)
}

func isOtherCurrency(a, b *Block) bool {
	x, y := a.Get().Currency, b.Get().Currency
	return x != y && x != 0 && y != 0
}

// maxCurrencies bounds the currencies that one slot remembers.
const maxCurrencies = 12

// switchCurrency handles a block that is the accepted one in another currency.
// It reports whether the slot has shown the same prices in that currency before. If
// it showed others, that block becomes the accepted one, so that the edit is in one currency.
func (h *History) switchCurrency(now *Block) bool {
	x, y := h.accepted.Get(), now.Get()
	if !isOtherCurrency(&h.accepted, now) {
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
	if h.currencies[seen].Get().Prices == y.Prices {
		return true
	}
	h.accepted = h.currencies[seen]
	return false
}
