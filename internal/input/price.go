package input

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// prices mends the two ways in which markup garbles the text of a price: cents
// that are raised in place of a decimal mark, and a copy for screen readers.
type prices struct {
	// centsDue says that the digits at cents are cents if a currency follows.
	centsDue bool
	cents    page.Mark
	// copyDue says that the text from copyStart to copyEnd is a price for the eye
	// only, which the next element may repeat.
	copyDue            bool
	copyStart, copyEnd page.Mark
}

var (
	// centsClasses and priceClasses are parts of class names.
	centsClasses = strings.Fields("cent Cent fraction Fraction decimal Decimal sup")
	priceClasses = strings.Fields("rice preis prix pris prijs preci prezz cena amount")

	// wholeAmount matches text that ends with a number without decimals, and
	// captures a currency sign before that.
	wholeAmount = regexp.MustCompile(`(?:(\p{Sc}) ?|^|[^\d.,])(\d+(?:[., ]\d{3})*)$`)
	twoDigits   = regexp.MustCompile(`^ ?\d\d( ?\p{Sc})?$`)
)

// longestPrice bounds, in bytes, the text that is looked at as a price.
const longestPrice = 32

func (h *htmlSink) openPrice(e *markup.Element, a *attributes, f *frame) {
	if f.start.Offset > 0 && h.mayBeCents(e, a, f) {
		f.ends |= endsCents
	}
	if a.ariaHidden && h.edition.MendsText() {
		f.ends |= endsAriaHidden
	}
}

func (h *htmlSink) mayBeCents(e *markup.Element, a *attributes, f *frame) bool {
	before, _ := h.w.Around(f.start)
	if !isDigit(before[len(before)-1]) || !h.edition.MendsText() {
		return false
	}
	return e.Atom == atom.Sup || e.Atom == atom.Span && containsAny(a.class, centsClasses)
}

func (h *htmlSink) closePrice(f *frame) {
	if f.ends&endsCents != 0 {
		h.closeCents(f)
	}
	if f.ends&endsAriaHidden != 0 {
		h.closeCopy(f)
	}
}

func (h *htmlSink) closeCents(f *frame) {
	before, text := h.w.Around(f.start)
	cents := twoDigits.FindSubmatch(text)
	if cents == nil {
		return
	}
	whole := wholeAmount.FindSubmatch(tail(before))
	if whole == nil {
		return
	}
	h.cents = f.start
	hasSign := len(whole[1]) > 0 || len(cents[1]) > 0
	if hasSign || h.nearClass(priceClasses) {
		h.addDecimalMark()
	} else {
		h.centsDue = true // or else they are an exponent or a footnote
	}
}

// settleCents takes the text that follows raised digits.
func (h *htmlSink) settleCents(next string) {
	h.centsDue = false
	r, _ := utf8.DecodeRuneInString(strings.TrimSpace(next))
	if isCurrencySign(r) {
		h.addDecimalMark()
	}
}

func (h *htmlSink) addDecimalMark() {
	before, text := h.w.Around(h.cents)
	whole := wholeAmount.FindSubmatch(tail(before))
	if whole == nil || len(text) == 0 {
		return // the block has ended
	}
	mark := "."
	if bytes.Contains(whole[2], []byte(".")) { // the point groups thousands
		mark = ","
	}
	spaces := len(text) - len(bytes.TrimLeft(text, " "))
	h.w.Replace(len(before), len(before)+spaces, mark)
}

// closeCopy drops a price that screen readers skip, if it repeats the one before.
func (h *htmlSink) closeCopy(f *frame) {
	before, text := h.w.Around(f.start)
	if !isBarePrice(text) {
		return
	}
	if bytes.Equal(digitsOf(lastNumber(tail(before))), digitsOf(text)) && text[0] != '\t' {
		h.w.Replace(len(before), len(before)+len(text), "")
		return
	}
	h.copyDue, h.copyStart, h.copyEnd = true, f.start, h.w.Mark()
}

// dropEarlierCopy does the same if the element that ends repeats the price.
func (h *htmlSink) dropEarlierCopy(f *frame) {
	if f.start != h.copyEnd {
		h.copyDue = h.w.Mark() == h.copyEnd // nothing else has come yet
		return
	}
	before, text := h.w.Around(f.start)
	if len(text) == 0 {
		return
	}
	h.copyDue = false
	if text[0] == '\t' || len(text) > 2*longestPrice {
		return
	}
	price := before[h.copyStart.Offset:]
	if bytes.Equal(digitsOf(price), digitsOf(text)) {
		h.w.Replace(len(before)-len(bytes.TrimSpace(price)), len(before)+len(text)-len(bytes.TrimSpace(text)), "")
	}
}

// isBarePrice reports whether text is an amount and a currency, and no more.
func isBarePrice(text []byte) bool {
	const longestCurrency = 3 // letters
	if len(text) > longestPrice || !bytes.ContainsFunc(text, unicode.IsDigit) {
		return false
	}
	letters := 0
	for _, r := range string(text) {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	hasCurrency := letters > 0 || bytes.ContainsFunc(text, isCurrencySign)
	return hasCurrency && letters <= longestCurrency
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

func tail(text []byte) []byte { return text[max(len(text)-longestPrice, 0):] }

// finalNumber captures a number that at most a currency follows.
var finalNumber = regexp.MustCompile(`(\d+(?:[.,]\d+| \d{3})*) ?(?:\p{Sc}|\pL{0,3})$`)

func lastNumber(text []byte) []byte {
	match := finalNumber.FindSubmatch(text)
	if match == nil {
		return nil
	}
	return match[1]
}

func digitsOf(text []byte) []byte {
	return bytes.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
