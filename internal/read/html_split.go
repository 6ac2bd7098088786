package read

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/cif/cif/internal/page"
)

// A splitPrice is a price whose sign, whole amount and cents are blocks of their
// own, which a style sheet sets side by side.
type splitPrice struct {
	first, end int
	text       string
}

// mostPriceParts allows for a sign, an amount, a decimal mark, cents and a note such as "a month".
const mostPriceParts = 5

// priceParts matches such blocks, each followed by a line feed. It captures the
// currency before, the whole amount, the decimal mark, the cents and the currency after.
var priceParts = pattern(`^(?:([^\d\s]{1,4})\s?)?(\d+(?:[., ]\d{3})*)(?:\n?([.,]?)\n?(\d\d))?(?:\s?([^\d\s]{1,4}))?\n$`)

// noteSplitPrice takes an element that has ended, and notes it if its blocks are one price.
func (h *htmlSink) noteSplitPrice(f *frame) {
	first, end := int(f.start.Block), h.w.Len()
	if end-first > mostPriceParts || !h.hasShortNumber(first, end) {
		return
	}
	for first < end && !isPricePart(h.w.Text(first)) {
		first++
	}
	for first < end && !isPricePart(h.w.Text(end-1)) {
		end--
	}
	isNoted := len(h.splits) > 0 && h.splits[len(h.splits)-1].end > first
	if end-first <= 1 || isNoted {
		return
	}
	parts := make([]byte, 0, longestPrice)
	for i := first; i < end; i++ {
		isWatchedAlike := (h.w.Finished(i).Flags^h.w.Finished(first).Flags)&page.Excluded == 0
		if !isPricePart(h.w.Text(i)) || !isWatchedAlike {
			return
		}
		parts = append(append(parts, h.w.Text(i)...), '\n')
	}
	if text := joinPrice(parts); text != "" {
		h.splits = append(h.splits, splitPrice{first, end, text})
	}
}

// longestPart is the most bytes in a block of a split price.
const longestPart = len("$1,000,000.")

// hasShortNumber reports whether one of the blocks may be the amount of a split
// price. It spares nearly all elements a closer look.
func (h *htmlSink) hasShortNumber(first, end int) bool {
	for i := first; i < end; i++ {
		text := h.w.Text(i)
		if len(text) <= longestPart && isDigit(text[len(text)-1]) {
			return true
		}
	}
	return false
}

// isPricePart reports whether a block is short, and has digits or is a currency or a decimal mark.
func isPricePart(text []byte) bool {
	const longestCurrency = len("руб.")
	switch {
	case len(text) > longestPart || bytes.IndexByte(text, '\t') >= 0:
		return false
	case bytes.ContainsFunc(text, unicode.IsDigit):
		return true
	}
	return len(text) <= longestCurrency && (text[0] == '.' || text[0] == ',' || isCurrency(text))
}

// joinPrice returns the price that parts spell, or "". Two digits after a whole
// price may be a count, so cents need a decimal mark or a currency that stands alone.
func joinPrice(parts []byte) string {
	match := priceParts().FindSubmatch(parts)
	if match == nil {
		return ""
	}
	before, whole, mark, cents, after := match[1], match[2], string(match[3]), match[4], match[5]
	sign := slices.Concat(before, after)
	if len(before) > 0 && len(after) > 0 || !isCurrency(sign) {
		return ""
	}
	if len(cents) > 0 && mark == "" {
		standsAlone := slices.ContainsFunc(bytes.Split(parts, []byte("\n")), func(part []byte) bool { return bytes.Equal(part, sign) })
		if !standsAlone || !bytes.Contains(parts, slices.Concat(whole, []byte("\n"))) {
			return ""
		}
		mark = decimalMarkFor(whole)
	}
	amount := string(whole) + mark + string(cents)
	if len(after) > 0 {
		return amount + " " + string(after)
	}
	if !bytes.ContainsFunc(before, isCurrencySign) {
		return string(before) + " " + amount
	}
	return string(before) + amount
}

// joinSplitPrices writes each split price to its first block, and adds its
// other blocks to those that are to be dropped.
func (h *htmlSink) joinSplitPrices(dropped []int32) []int32 {
	for _, price := range h.splits {
		h.w.Join(price.first, price.end, price.text)
		for i := price.first + 1; i < price.end; i++ {
			dropped = append(dropped, int32(i))
		}
	}
	slices.Sort(dropped)
	return slices.Compact(dropped)
}
