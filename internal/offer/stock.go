package offer

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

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
	// marked says that the markup calls the notice one of stock.
	marked bool
	// wordless says that only the state of the button tells it.
	wordless bool
}

// readStock reads the button, and the notices near it and the given line.
func (v *view) readStock(b button, line int) stock {
	if b.says == value.OutOfStock || b.says == value.Preorder {
		return stock{availability: b.says, certain: true, text: b.text}
	}
	working := b.works()
	notice := v.stockNotice(b, line)
	switch notice.availability {
	case value.UnknownStock:
		if working {
			return stock{availability: value.InStock, text: b.text}
		}
		if b.disabled && !b.enquiry && !v.awaitsChoice(b) {
			return stock{availability: value.OutOfStock, wordless: true}
		}
	case value.InStock:
		notice.certain = working
	default:
		notice.certain = !working
	}
	return notice
}

// awaitsChoice reports whether a button may be disabled only until a size or a
// colour has been picked.
func (v *view) awaitsChoice(b button) bool {
	const mostLines = 30
	first := max(b.line-mostLines, min(v.nameLine, b.line), 0)
	return slices.ContainsFunc(v.lines[first:b.line], func(l line) bool {
		return v.nearMarks(v.Runs[l.firstRun].Node).has(choice | control)
	})
}

// How many lines above and below the name, the price and the button a notice of stock may be.
const noticeAbove, noticeBelow = 2, 10

// stockNotice returns the first of the weightiest statements of stock in the buy box.
func (v *view) stockNotice(b button, line int) (found stock) {
	first, last := line, line
	if b.found {
		first, last = min(first, b.line), max(last, b.line)
	}
	if v.nameLine >= 0 {
		first = min(first, v.nameLine)
	}
	heaviest := -1
	for i := max(first-noticeAbove, 0); i < min(last+noticeBelow, len(v.lines)); i++ {
		notice := v.noticeOn(i, b)
		if notice.availability == value.UnknownStock {
			continue
		}
		if weight := notice.weight(v.lines[i], b); weight > heaviest {
			found, heaviest = notice, weight
		}
	}
	return found
}

// weight ranks notices. Beside a button that works, one that the product is in
// stock outweighs the others, which are then about a size or a branch. A label
// outweighs a sentence, which may only speak of a time to come.
func (notice stock) weight(l line, b button) int {
	const sentence, label, agreed = 0, 1, 2
	switch {
	case notice.availability == value.InStock && b.works():
		return agreed
	case utf8.RuneCountInString(l.text) < shortestProse:
		return label
	}
	return sentence
}

// noticeOn returns what a line says of the stock of the page's own product.
func (v *view) noticeOn(i int, b button) stock {
	const longestNotice = 80
	l := v.lines[i]
	if i == v.nameLine || utf8.RuneCountInString(l.text) > longestNotice {
		return stock{}
	}
	says := value.Availability(l.text)
	if says == value.UnknownStock {
		return stock{}
	}
	element := v.Runs[l.endRun-1].Node
	p, near := v.placeOf(element), v.nearMarks(element)
	isElsewhere := p.card || p.around.has(hidden|maybeHidden|chrome|others|link)
	isOfVariant := near.has(choice) && !near.has(stocked) || b.works() && near.has(disabled)
	isOfBranch := says == value.OutOfStock && b.works() && v.namesBranch(i)
	isOfEntry := says == value.OutOfStock && b.works() && !near.has(stocked) && v.isPartOfEntry(element)
	isOfDelivery := says == value.OutOfStock && !near.has(stocked) && mentions(l.text, lexicon.Fees)
	// Templates keep a badge for each state by the price, and a style sheet shows one.
	isSpareBadge := says == value.OutOfStock && b.works() && p.own.has(priced) && p.own.has(stocked)
	isOfPart := isOfVariant || isOfEntry || isOfBranch || isOfDelivery
	if isElsewhere || isOfPart || isSpareBadge {
		return stock{}
	}
	return stock{availability: says, text: v.texts[l.endRun-1], marked: near.has(stocked)}
}

// namesBranch reports whether a line, or a caption above it, speaks of a shop in town.
func (v *view) namesBranch(i int) bool {
	hasCaption := i > 0 && i-1 != v.nameLine && len(v.lines[i-1].text) <= longestLabel
	return mentions(v.lines[i].text, lexicon.Branches) || hasCaption && mentions(v.lines[i-1].text, lexicon.Branches)
}

// isPartOfEntry reports whether an element is a note on an item of a list, such as a size.
func (v *view) isPartOfEntry(i int32) bool {
	e := &v.elements[i]
	entry := &v.elements[e.Parent]
	isEntry := entry.Atom == atom.Li || entry.Atom == atom.Label
	return isEntry && entry.FirstRun < e.FirstRun && !strings.HasSuffix(strings.TrimSpace(v.texts[entry.FirstRun]), ":")
}
