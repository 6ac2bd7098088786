package offer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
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
// and of features often come between the two. So does a whole column, if the buy
// box stands first in the markup: its button then needs a price above it.
const (
	linesAboveName = 12
	linesFromName  = 200
	linesFromPrice = 20
)

// A longer caption, in bytes or in words, is a sentence.
const (
	longestCaption    = 64
	mostWordsInButton = 7
	mostWordsInLink   = 4
)

// findButton returns the button nearest to the product's name, and the lines
// of all that buy.
func (v *view) findButton(tags []tag) (best button, buying []int) {
	const (
		// These are distances in lines.
		enquiryHandicap = 40
		hiddenHandicap  = 400
	)
	nearest := math.MaxInt
	for i := range int32(len(v.elements)) {
		e := &v.elements[i]
		if !e.marks.has(control|link) && !v.looksLikeButton(i) {
			continue
		}
		line := v.lineOf(e.FirstRun)
		distance := line - v.nameLine
		isFarAbove := distance < -linesAboveName
		if max(distance, -distance) > linesFromName || isFarAbove && (e.marks.has(link) || !v.followsPrice(line, tags)) {
			continue
		}
		p := v.placeOf(i)
		isMenuEntry := p.around.has(masthead) && e.Atom != atom.Button
		if p.card || p.around.has(chrome|hidden) || isMenuEntry {
			continue
		}
		caption := cmp.Or(v.textOf(i), e.Caption)
		if len(caption) > longestCaption {
			continue
		}
		marks := p.own | v.purposeOf(i)
		if distance > 0 && !marks.has(link) && namesCart(caption) {
			marks |= purchase
		}
		b, ok := readButton(caption, marks)
		if !ok || isFarAbove && b.enquiry {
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

// namesCart reports whether a caption has a word for a cart and no number, as
// the cart's own button has.
func namesCart(caption string) bool {
	return !words.HasNumber(caption) && lexicon.CartNames.Within(strings.ToLower(caption))
}

// startOf returns the first text in a control, or else its caption.
func (v *view) startOf(i int32) string {
	e := &v.elements[i]
	if e.FirstRun == e.EndRun {
		return e.Caption
	}
	return v.texts[e.FirstRun]
}

// looksLikeButton reports whether an element with one piece of text is named as
// a button, or says no more than "Add to cart" soon after the product's name.
func (v *view) looksLikeButton(i int32) bool {
	const mostRuns = 60
	e := &v.elements[i]
	if e.EndRun-e.FirstRun != 1 {
		return false
	}
	if strings.Contains(e.Class, "btn") || strings.Contains(e.Class, "utton") {
		return true
	}
	isNear := v.nameRun < e.FirstRun && e.FirstRun <= v.nameRun+mostRuns
	if !isNear || v.Runs[e.FirstRun].Node != i {
		return false
	}
	text := v.texts[e.FirstRun]
	saysSo := strings.Count(text, " ") < mostWordsInLink && namesCart(text) && mentions(text, lexicon.BuyActions)
	return saysSo && !v.placeOf(i).around.has(control|link)
}

// followsPrice reports whether a line comes soon after a price that is on no card.
func (v *view) followsPrice(line int, tags []tag) bool {
	i, _ := slices.BinarySearchFunc(tags, line+1, func(t tag, line int) int { return t.line - line })
	if i == 0 || line-tags[i-1].line > linesFromPrice {
		return false
	}
	p := v.placeOf(tags[i-1].element)
	return !p.card && !p.around.has(masthead|chrome|others|link)
}

// purposeOf returns the mark of a purchase if a link, or the form that a button
// ends, adds to a cart.
func (v *view) purposeOf(i int32) mark {
	const mostLevels = 6
	control := &v.elements[i]
	isCartButton := control.Atom == atom.Button && control.FirstRun > v.nameRun && marksOfNames(control.ID).has(cart)
	if isCartButton {
		return purchase
	}
	target := control.Action
	for range mostLevels {
		i = v.elements[i].Parent
		if form := &v.elements[i]; form.Atom == atom.Form && control.marks.has(submits) {
			target = form.Action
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
	count := len(strings.Fields(caption))
	isSentence := count > mostWordsInButton || count > mostWordsInLink && marks.has(link)
	if isSentence && !marks.has(purchase) {
		return b, false
	}
	if marks.has(purchase) || mentions(caption, lexicon.BuyActions) {
		return b, true
	}
	b.enquiry = true
	return b, marks.has(contact) && marks.has(control) || mentions(caption, lexicon.EnquiryActions)
}
