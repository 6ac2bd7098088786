package offer

import (
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// A line is text that a reader takes in together: a block, or the parts of a
// price that the markup spreads over several.
type line struct {
	text string
	// outline.runs[firstRun:endRun] are its pieces.
	firstRun, endRun int32
}

// lines joins the runs. It also returns the offset of each run in its line.
func (o *outline) lines() (lines []line, offsets []int32) {
	var all strings.Builder
	all.Grow(len(o.text) + len(o.runs)*len(priceDivider))
	offsets = make([]int32, len(o.runs))
	lines = make([]line, 0, len(o.runs))
	start := 0
	for k := range int32(len(o.runs)) {
		joint, continues := "", false
		if k > 0 {
			joint, continues = o.joint(k)
		}
		if continues {
			all.WriteString(joint)
		} else {
			lines = append(lines, line{firstRun: k})
			start = all.Len()
		}
		offsets[k] = int32(all.Len() - start)
		all.WriteString(o.runText(k))
		last := &lines[len(lines)-1]
		last.text, last.endRun = all.String()[start:], k+1
	}
	return lines, offsets
}

// runText returns the text of a run, which is valid until the outline is released.
func (o *outline) runText(k int32) string {
	text := o.text[o.runs[k].start:o.runs[k].end]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// priceDivider keeps the numbers of two elements from reading as one.
const priceDivider = " | "

// joint returns what to write between run k and the one before it, and whether
// they are on one line.
func (o *outline) joint(k int32) (joint string, sameLine bool) {
	before, after, gap := o.runText(k-1), o.runText(k), o.runs[k].gap
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	endsInDigit, startsWithDigit := unicode.IsDigit(last), unicode.IsDigit(next)
	switch {
	case endsInDigit && isFraction(after), endsInMark(before) && isCents(after):
		return "", true
	case endsInDigit && gap == tagGap && isCurrencyAndCents(after):
		return "", true
	case endsInDigit && isCents(after) && o.marksCents(k):
		return decimalMarkFor(before), true
	case endsInDigit && isCurrency(after) && !o.startsPrice(k):
		return "", true
	case startsWithDigit && isCurrency(before) && !o.endsPrice(k-1):
		return "", true
	case gap == blockGap:
		return " ", false
	case words.HasNumber(before) && words.HasNumber(after) && !isCents(after), endsInDigit && startsWithDigit:
		return priceDivider, true
	case gap == spaceGap:
		return " ", true
	}
	return "", true
}

// startsPrice reports whether the currency in run k is nearer to a number after
// it than to the one before.
func (o *outline) startsPrice(k int32) bool {
	if int(k)+1 == len(o.runs) {
		return false
	}
	next := o.runText(k + 1)
	return isDigit(next[0]) && o.runs[k+1].gap < o.runs[k].gap
}

// endsPrice reports whether the currency in run k belongs to a number before it.
func (o *outline) endsPrice(k int32) bool {
	if k == 0 {
		return false
	}
	previous := o.runText(k - 1)
	return isDigit(previous[len(previous)-1]) && !o.startsPrice(k) && !isCents(o.runText(k+1))
}

// marksCents reports whether the two digits in run k are the cents of the whole
// number before them.
func (o *outline) marksCents(k int32) bool {
	whole := o.runText(k - 1)
	const centsAndMark = len(".00")
	hasCents := len(whole) > centsAndMark && isMark(whole[len(whole)-centsAndMark])
	if hasCents || len(whole) > longestPrice {
		return false
	}
	own := o.elements[o.runs[k].element].ownMarks()
	isJoined := o.runs[k].gap == tagGap || o.runs[k].gap == spaceGap && own.has(priced)
	return own.has(raised) || isJoined || o.isSplitPrice(k)
}

// isSplitPrice reports whether run k, the number before it and a currency at
// either end are each the text of one of three siblings.
func (o *outline) isSplitPrice(k int32) bool {
	parentOf := func(run int32) int32 { return o.elements[o.runs[run].element].parent }
	isSign := func(run int32) bool {
		return run >= 0 && int(run) < len(o.runs) && parentOf(run) == parentOf(k) && isCurrency(o.runText(run))
	}
	const signAndWhole = 2
	return parentOf(k-1) == parentOf(k) && isNumber(o.runText(k-1)) && (isSign(k-signAndWhole) || isSign(k+1))
}

// longestPrice is the most bytes in a price with a word or two around it.
const longestPrice = 32

// decimalMarkFor returns the mark that the whole number does not use for thousands.
func decimalMarkFor(whole string) string {
	const groupAndMark = len(".000")
	if len(whole) > groupAndMark && whole[len(whole)-groupAndMark] == '.' {
		return ","
	}
	return "."
}

// isCents reports whether text is two digits, perhaps with a currency or a
// footnote's star after them.
func isCents(text string) bool {
	const digits = 2
	if len(text) < digits || !isDigit(text[0]) || !isDigit(text[1]) {
		return false
	}
	rest := strings.Trim(text[digits:], " *")
	return rest == "" || isCurrency(rest)
}

// isCurrencyAndCents reports whether text is like the end of "12€99".
func isCurrencyAndCents(text string) bool {
	cents := strings.TrimPrefix(text, "€")
	return cents != text && len(cents) == len("00") && isCents(cents)
}

// isFraction reports whether text is what follows the whole part of an amount:
// a decimal mark, alone or with cents or a dash.
func isFraction(text string) bool {
	rest := strings.TrimLeft(text[1:], " ")
	return isMark(text[0]) && (rest == "" || isCents(rest) || strings.Trim(rest, "-–—") == "")
}

// endsInMark reports whether text is a decimal mark, alone or after a digit.
func endsInMark(text string) bool {
	last := len(text) - 1
	return isMark(text[last]) && (last == 0 || isDigit(text[last-1]))
}

func isCurrency(text string) bool {
	const longestCurrency = 12
	if len(text) > longestCurrency {
		return false
	}
	_, likely := value.Currency(text, "")
	return likely != ""
}

func isGraphic(c byte) bool { return '!' <= c && c <= '~' }
func isMark(c byte) bool    { return c == '.' || c == ',' }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }

// cutSpace cuts text around its first stretch of white space. Marks of writing
// direction count as white space, since they stand around prices.
func cutSpace(text string) (before, after string, found bool) {
	start := 0
	for start < len(text) && (isGraphic(text[start]) || spaceLength(text[start:]) == 0) {
		start++
	}
	end := start
	for end < len(text) && text[end] <= ' ' {
		end++
	}
	for end < len(text) && !isGraphic(text[end]) {
		length := spaceLength(text[end:])
		if length == 0 {
			break
		}
		end += length
	}
	return text[:start], text[end:], end > start
}

// spaceLength returns the length of the white space character that text starts with, or 0.
func spaceLength(text string) int {
	switch c := text[0]; {
	case c <= ' ':
		return 1
	case c < utf8.RuneSelf:
		return 0
	}
	r, length := utf8.DecodeRuneInString(text)
	if unicode.IsSpace(r) || r == '\u200b' || r == '\u200e' || r == '\u200f' {
		return length
	}
	return 0
}
