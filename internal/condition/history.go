package condition

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/offer"
	"github.com/cif/cif/internal/pack"
)

// A History holds the prices that drops are measured from: the price at the
// last alert, or the highest since. It has an entry only for what has since
// become cheaper without an alert. It is not changed once it has been returned.
type History map[subjectKey]offer.Price

// A subjectKey names a record, a block outside any record, or the page.
type subjectKey uint64

const (
	pageKey subjectKey = iota << 32
	recordKeys
	blockKeys
)

// longestHistory bounds the entries. Past it, a drop is measured from the last capture.
const longestHistory = 10_000

// reference returns what a drop to the price now is measured from.
func (h History) reference(key subjectKey, was, now offer.Price) (highest offer.Price) {
	for _, earlier := range [...]offer.Price{h[key], was} {
		fits := now.Amount == "" || earlier.Comparable(now)
		if fits && earlier.Amount.Cmp(highest.Amount) > 0 {
			highest = earlier
		}
	}
	return highest
}

// note keeps the reference of a subject, if a later drop is to be measured from it.
func (h History) note(key subjectKey, s *subject, alerted bool) {
	startsAnew := alerted && s.Price.Amount != ""
	delete(h, key)
	if !startsAnew && s.Reference.Amount.Cmp(s.Price.Amount) > 0 && len(h) < longestHistory {
		h[key] = s.Reference
	}
}

// Code writes or reads the history.
func (h *History) Code(c *pack.Codec) {
	keys := slices.Sorted(maps.Keys(*h))
	pack.Slice(c, &keys, func(key *subjectKey) { pack.Int(c, key) })
	if c.Reading() && len(keys) > 0 {
		*h = History{}
	}
	for _, key := range keys {
		price := (*h)[key]
		price.Code(c)
		if c.Reading() {
			(*h)[key] = price
		}
	}
}
