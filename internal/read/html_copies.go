package read

import (
	"bytes"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// copies writes a price once where the markup has it twice, for the eye and for
// screen readers.
type copies struct {
	// copyDue says that the text from copyStart to copyEnd is a price for the eye
	// only, which the next element may repeat.
	copyDue            bool
	copyStart, copyEnd page.Mark
}

func (h *htmlSink) openPrice(e *markup.Element, a *attributes, f *frame) {
	if a.ariaHidden {
		f.ends |= endsAriaHidden
	}
	if f.start.Offset > 0 {
		h.openCents(e, f)
		if e.Atom == atom.Span {
			f.ends |= endsRepeat
		}
	}
}

func (h *htmlSink) closePrice(f *frame) {
	if f.ends&endsCents != 0 {
		h.closeCents(f)
	}
	if f.ends&endsAriaHidden != 0 {
		h.closeCopy(f)
	} else if f.ends&endsRepeat != 0 {
		h.dropRepeat(f)
	}
}

// dropRepeat drops a price that is written just as the one right before it.
func (h *htmlSink) dropRepeat(f *frame) {
	before, text := h.w.Around(f.start)
	price := bytes.TrimPrefix(text, []byte(" "))
	rest, repeats := bytes.CutSuffix(before, price)
	if !repeats || !isBarePrice(price) {
		return
	}
	isWhole := len(rest) == 0 || rest[len(rest)-1] == ' ' || rest[len(rest)-1] == '\t'
	if isWhole && isCurrency(bytes.Trim(price, "0123456789., ")) {
		h.w.Replace(len(before), len(before)+len(text), "")
	}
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

// finalNumber captures a number that at most a currency follows.
var finalNumber = pattern(`(\d+(?:[.,]\d+| \d{3})*) ?(?:\p{Sc}|\pL{0,3})$`)

func lastNumber(text []byte) []byte {
	match := finalNumber().FindSubmatch(text)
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
