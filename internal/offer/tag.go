package offer

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// A tag is a price that the page shows.
type tag struct {
	amount Amount
	// currency is empty for a bare number that the markup calls a price.
	currency string
	// ambiguous says that its sign stands for several currencies.
	ambiguous bool
	// length is that of its text, in bytes, or zero for a bare number.
	length int
	line   int
	// run holds its first digit, and is the text of element.
	run, element int32
	// before and after are the words of its line, up to the next price each way.
	before, after string
	// label is the words before it, which may be on the line above.
	label string
	score float64
	// card says that it is the price of one of several products or plans.
	card bool
	// inSentence says that it stands among many words, and is not marked as a price.
	inSentence bool
}

// longestLine is the most bytes in a line whose prices are read.
const longestLine = 200

// tags returns the page's prices in order.
func (v *view) tags() (tags []tag) {
	for i, l := range v.lines {
		if len(l.text) > longestLine || !words.HasNumber(l.text) {
			continue
		}
		first, from := len(tags), 0
		for _, price := range value.Prices(l.text, v.Language) {
			before := l.text[from:price.Start]
			if len(tags) > first {
				last := &tags[len(tags)-1]
				last.after, before = divide(before)
			} else if cut := strings.LastIndex(before, priceDivider); cut >= 0 {
				before = before[cut+len(priceDivider):] // the rest labels another number
			}
			digit := price.Start + max(strings.IndexAny(l.text[price.Start:price.End], "0123456789"), 0)
			run := v.runAt(l, digit)
			tags = append(tags, tag{
				amount: Amount(price.Amount), currency: price.Likely, ambiguous: price.Currency == "",
				line: i, run: run, element: v.Runs[run].Node,
				length: price.End - price.Start, before: before, after: l.text[price.End:],
			})
			from = price.End
		}
		if len(tags) == first {
			tags = v.appendBareTag(tags, i)
		}
	}
	return slices.DeleteFunc(tags, func(t tag) bool { return t.amount.isZero() })
}

// divide shares the words between two prices. They label the second, unless
// they start like "/ month" or are set off by punctuation.
func divide(between string) (afterFirst, beforeSecond string) {
	cut := strings.LastIndexAny(between, "|(,;")
	switch {
	case cut >= 0:
		return between[:cut], between[cut+1:]
	case strings.HasPrefix(strings.TrimSpace(between), "/"):
		return between, ""
	}
	return "", between
}

// appendBareTag adds a number whose currency is drawn by a style sheet, or is
// unknown, if the markup calls it a price.
func (v *view) appendBareTag(tags []tag, i int) []tag {
	l := v.lines[i]
	if len(l.text) > longestPrice {
		return tags
	}
	start, end := strings.IndexAny(l.text, "0123456789"), strings.LastIndexAny(l.text, "0123456789")+1
	if start < 0 || strings.Contains(l.text, "%") {
		return tags
	}
	isOtherNumber := len(strings.TrimSpace(l.text[:start])) > len("Rs") && !mentions(l.text[:start], lexicon.PriceLabels)
	if isOtherNumber {
		return tags
	}
	amount, ok := value.Amount(l.text[start:end], v.Language)
	run := v.runAt(l, start)
	element := v.Runs[run].Node
	if !ok || !(v.placeOf(element).own | v.placeOf(v.elements[element].Parent).own).has(priced) {
		return tags
	}
	return append(tags, tag{amount: Amount(amount), line: i, run: run, element: element, before: l.text[:start], after: l.text[end:]})
}

// runAt returns the run that holds the text at an offset of a line.
func (v *view) runAt(l line, offset int) int32 {
	k := l.firstRun
	for k+1 < l.endRun && int(v.offsets[k+1]) <= offset {
		k++
	}
	return k
}
