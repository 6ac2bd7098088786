package offer

import (
	"unicode/utf8"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
)

// A stock is what a buy box shows of its product's availability.
type stock struct {
	availability value.Stock
	// certain says that the words and the button agree, so that metadata which
	// differs is stale.
	certain bool
	// text is a piece of the button or the notice that tells it.
	text string
}

// readStock reads the button, and the notices near it and the given line.
func (v *view) readStock(b button, line int) stock {
	if b.says == value.OutOfStock || b.says == value.Preorder {
		return stock{b.says, true, b.text}
	}
	working := b.found && !b.disabled
	notice := v.stockNotice(b, line)
	switch notice.availability {
	case value.UnknownStock:
		if working {
			return stock{availability: value.InStock, text: b.text}
		}
	case value.InStock:
		notice.certain = working
	default:
		notice.certain = !working
	}
	return notice
}

// stockNotice returns the first statement of stock in the buy box. Beside a
// button that works, one that the product is in stock outweighs the others,
// which are then about a size or a branch.
func (v *view) stockNotice(b button, line int) (found stock) {
	const linesAbove, linesBelow = 2, 10
	first, last := line, line
	if b.found {
		first, last = min(first, b.line), max(last, b.line)
	}
	if v.nameLine >= 0 {
		first = min(first, v.nameLine)
	}
	for i := max(first-linesAbove, 0); i < min(last+linesBelow, len(v.lines)); i++ {
		says := v.noticeOn(i)
		if found.availability == value.UnknownStock || says == value.InStock && b.found && !b.disabled {
			found = stock{availability: says, text: v.runText(v.lines[i].endRun - 1)}
		}
	}
	return found
}

// noticeOn returns what a line says of the stock of the page's own product.
func (v *view) noticeOn(i int) value.Stock {
	const longestNotice = 80
	l := v.lines[i]
	if i == v.nameLine || utf8.RuneCountInString(l.text) > longestNotice {
		return value.UnknownStock
	}
	says := value.Availability(l.text)
	if says == value.UnknownStock {
		return says
	}
	element := v.runs[l.endRun-1].element
	p, near := v.placeOf(element), v.nearMarks(element)
	isElsewhere := p.card || p.around.has(hidden|maybeHidden|chrome|others|link)
	isOfVariant := near.has(choice) && !near.has(stocked)
	isOfDelivery := says == value.OutOfStock && !near.has(stocked) && mentions(l.text, lexicon.Fees)
	if isElsewhere || isOfVariant || isOfDelivery {
		return value.UnknownStock
	}
	return says
}
