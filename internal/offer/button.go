package offer

import (
	"cmp"
	"math"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
)

// A button is the control by which the page's product is bought, or its seller
// is reached.
type button struct {
	found bool
	line  int
	// text is the start of its caption.
	text     string
	disabled bool
	// enquiry says that it only leads to the seller.
	enquiry bool
	// says is what its own words state, as in "Sold out" or "Pre-order".
	says value.Stock
}

func (b button) works() bool { return b.found && !b.disabled }

// How far from the product's name its button may be, in lines. Lists of sizes
// and of features often come between the two.
const (
	linesAboveName = 12
	linesBelowName = 200
)

// A longer caption, in bytes or in words, is a sentence.
const (
	longestCaption    = 64
	mostWordsInButton = 7
	mostWordsInLink   = 4
)

// findButton returns the button nearest to the product's name, and the lines
// of all that buy.
func (v *view) findButton() (best button, buying []int) {
	const (
		// These are distances in lines.
		enquiryHandicap = 40
		hiddenHandicap  = 400
	)
	nearest := math.MaxInt
	for i := range int32(len(v.elements)) {
		e := &v.elements[i]
		if !e.marks.has(control|link) && !v.looksLikeButton(e) {
			continue
		}
		line := v.lineOf(e.firstRun)
		distance := line - v.nameLine
		if distance < -linesAboveName || distance > linesBelowName {
			continue
		}
		p := v.placeOf(i)
		isMenuEntry := p.around.has(masthead) && e.atom != atom.Button
		if p.card || p.around.has(chrome|hidden) || isMenuEntry {
			continue
		}
		caption := cmp.Or(v.textOf(i), e.caption)
		if len(caption) > longestCaption {
			continue
		}
		b, ok := readButton(caption, p.own|v.purposeOf(i))
		if !ok {
			continue
		}
		if distance < 0 {
			distance = enquiryHandicap - distance
		}
		if b.enquiry {
			distance += enquiryHandicap
		} else {
			buying = append(buying, line)
		}
		if p.around.has(maybeHidden | others) {
			distance += hiddenHandicap
		}
		if distance < nearest {
			best, nearest = b, distance
			best.line, best.text = line, v.startOf(i)
		}
	}
	return best, buying
}

// startOf returns the first text in a control, or else its caption.
func (v *view) startOf(i int32) string {
	e := &v.elements[i]
	if e.firstRun == e.endRun {
		return e.caption
	}
	return v.runText(e.firstRun)
}

func (v *view) looksLikeButton(e *element) bool {
	return e.endRun-e.firstRun == 1 && (strings.Contains(e.class, "btn") || strings.Contains(e.class, "utton"))
}

// purposeOf returns the mark of a purchase if a link, or the form that a button
// ends, adds to a cart.
func (v *view) purposeOf(i int32) mark {
	const mostLevels = 6
	control := &v.elements[i]
	isCartButton := control.atom == atom.Button && control.firstRun > v.nameRun && marksOfNames(control.id).has(cart)
	if isCartButton {
		return purchase
	}
	target := control.target
	for range mostLevels {
		i = v.elements[i].parent
		if form := &v.elements[i]; form.atom == atom.Form && control.marks.has(submits) {
			target = form.target
			break
		}
	}
	marks := marksOfName(target[:min(len(target), longestRun)])
	if marks.has(cart) && marks.has(adding) {
		return purchase
	}
	return 0
}

// readButton reports whether a control with that caption and those marks is a button.
func readButton(caption string, marks mark) (button, bool) {
	b := button{found: true, disabled: marks.has(disabled), says: value.Availability(caption)}
	if b.says == value.OutOfStock && !b.disabled && mentions(caption, lexicon.BuyActions) {
		b.says = value.UnknownStock // it holds the captions of all its states
	}
	words := len(strings.Fields(caption))
	isSentence := words > mostWordsInButton || words > mostWordsInLink && marks.has(link)
	if isSentence && !marks.has(purchase) {
		return b, false
	}
	if marks.has(purchase) || mentions(caption, lexicon.BuyActions) {
		return b, true
	}
	b.enquiry = true
	return b, marks.has(contact) && marks.has(control) || mentions(caption, lexicon.EnquiryActions)
}
