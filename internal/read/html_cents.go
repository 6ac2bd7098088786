package read

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/currency"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// cents gives a decimal mark to cents that only their type sets apart. Other
// raised digits get a caret, so that they are no part of the number before them.
type cents struct {
	// centsDue says that the digits at centsStart are cents if a currency follows.
	centsDue   bool
	centsStart page.Mark
}

var (
	// centsClasses and priceClasses are parts of class names.
	centsClasses = strings.Fields("cent Cent fraction Fraction decimal Decimal sup")
	priceClasses = strings.Fields("rice preis prix pris prijs preci prezz cena amount")

	// wholeAmount matches text that ends with a number without decimals, and
	// captures the sign or word before that.
	wholeAmount = pattern(`(?:(\p{Sc}|\pL+)\.? ?|^|[^\d.,])(\d+(?:[., ]\d{3})*)$`)
	twoDigits   = pattern(`^ ?\d\d ?(\p{Sc}|\pL{1,3}\.?)?$`)
	// firstWord captures the sign or word that text starts with.
	firstWord = pattern(`^[\s\x{a0}]*(\p{Sc}|\pL+)`)
)

// longestPrice bounds, in bytes, the text that is looked at as a price.
const longestPrice = 32

func tail(text []byte) []byte { return text[max(len(text)-longestPrice, 0):] }

// letterSigns are the signs of currencies that are made of letters. They are not
// taken from the lexicon, since a page's text must not change when that grows.
var letterSigns = strings.Fields("kr Kr zł Kč Ft lei Lei лв руб р грн din kn Fr TL Rs Rp RM Dh Ksh 円 元 원 đ")

// isCurrency reports whether a word is the sign or the code of a currency.
func isCurrency(word []byte) bool {
	if bytes.ContainsFunc(word, isCurrencySign) {
		return true
	}
	name := strings.TrimSuffix(string(word), ".")
	_, err := currency.ParseISO(name)
	return err == nil && name == strings.ToUpper(name) || slices.Contains(letterSigns, name)
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

func (h *htmlSink) openCents(e *markup.Element, f *frame) {
	before, _ := h.w.Around(f.start)
	if len(before) == 0 || !isDigit(before[len(before)-1]) { // a mark may have started a block
		return
	}
	switch e.Atom {
	case atom.Sup:
		f.ends |= endsCents | endsRaised
	case atom.Span, atom.Small:
		f.ends |= endsCents
	}
}

func (h *htmlSink) closeCents(f *frame) {
	before, text := h.w.Around(f.start)
	if len(text) == 0 || len(text) > longestPrice {
		return
	}
	isRaised := f.ends&endsRaised != 0
	isSetApart := isRaised || containsAny(f.class, centsClasses)
	if isDigit(text[0]) || isSetApart {
		isCents, mayBe := h.areCents(before, text, isSetApart)
		h.centsStart, h.centsDue = f.start, mayBe
		if isCents {
			h.addDecimalMark()
			return
		}
	}
	if isRaised && isDigit(text[0]) {
		h.w.Replace(len(before), len(before), "^")
	}
}

// areCents reports whether text is the cents of the amount before it, or else
// whether it is so if a currency follows.
func (h *htmlSink) areCents(before, text []byte, isSetApart bool) (are, mayBe bool) {
	digits := twoDigits().FindSubmatch(text)
	if digits == nil || len(digits[1]) > 0 && !isCurrency(digits[1]) {
		return false, false
	}
	whole := wholeAmount().FindSubmatch(tail(before))
	if whole == nil {
		return false, false
	}
	are = len(digits[1]) > 0 || isCurrency(whole[1]) || isSetApart && h.nearClass(priceClasses)
	return are, !are
}

// settleCents takes the text that follows what may be cents.
func (h *htmlSink) settleCents(next string) {
	h.centsDue = false
	word := firstWord().FindStringSubmatch(next)
	if word != nil && isCurrency([]byte(word[1])) {
		h.addDecimalMark()
	}
}

func (h *htmlSink) addDecimalMark() {
	before, text := h.w.Around(h.centsStart)
	whole := wholeAmount().FindSubmatch(tail(before))
	if whole == nil || len(text) == 0 {
		return // the block has ended
	}
	gap := len(text) - len(bytes.TrimLeft(text, " ^"))
	h.w.Replace(len(before), len(before)+gap, decimalMarkFor(whole[2]))
}

// decimalMarkFor returns the mark that a whole number does not use for thousands.
func decimalMarkFor(whole []byte) string {
	if bytes.Contains(whole, []byte(".")) {
		return ","
	}
	return "."
}
