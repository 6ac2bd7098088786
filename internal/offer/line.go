package offer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// A line is text that a reader takes in together: a block, or the parts of a
// price that the markup spreads over several.
type line struct {
	text string
	// Tree.Runs[firstRun:endRun] are its pieces.
	firstRun, endRun int32
}

// lines joins the runs. It also returns the offset of each run in its line.
func (s *source) lines() (lines []line, offsets []int32) {
	offsets = make([]int32, len(s.Runs))
	lines = make([]line, 0, len(s.Runs))
	var all strings.Builder // the lines of several runs
	start := 0              // of the last line in all
	for k := range int32(len(s.Runs)) {
		joint, continues := "", false
		if k > 0 {
			joint, continues = s.joint(k)
		}
		if k > 0 && s.isSpareOption(k) {
			continue
		}
		if !continues {
			lines = append(lines, line{text: s.texts[k], firstRun: k, endRun: k + 1})
			start = all.Len()
			continue
		}
		last := &lines[len(lines)-1]
		if all.Len() == start {
			all.WriteString(last.text)
		}
		all.WriteString(joint)
		offsets[k] = int32(all.Len() - start)
		all.WriteString(s.texts[k])
		last.text, last.endRun = all.String()[start:], k+1
	}
	return lines, offsets
}

// priceDivider keeps the numbers of two elements from reading as one.
const priceDivider = " | "

// joint returns what to write between run k and the one before it, and whether
// they are on one line.
func (s *source) joint(k int32) (joint string, sameLine bool) {
	before, after, gap := s.texts[k-1], s.texts[k], s.GapBefore(k)
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	endsInDigit, startsWithDigit := unicode.IsDigit(last), unicode.IsDigit(next)
	switch {
	case endsInDigit && isFraction(after), endsInMark(before) && isCents(after):
		return "", true
	case endsInDigit && gap == page.TagGap && isCurrencyAndCents(after):
		return "", true
	case endsInDigit && isCents(after) && s.marksCents(k):
		return decimalMarkFor(before), true
	case endsInDigit && isCurrency(after) && !s.startsPrice(k):
		return "", true
	case startsWithDigit && isCurrency(before) && !s.endsPrice(k-1):
		return "", true
	case gap == page.BlockGap:
		return " ", false
	case words.HasNumber(before) && words.HasNumber(after) && !isCents(after), endsInDigit && startsWithDigit:
		return priceDivider, true
	case gap == page.SpaceGap:
		return " ", true
	}
	return "", true
}

// startsPrice reports whether the currency in run k is nearer to a number after
// it than to the one before.
func (s *source) startsPrice(k int32) bool {
	if int(k)+1 == len(s.Runs) {
		return false
	}
	next := s.texts[k+1]
	return isDigit(next[0]) && s.GapBefore(k+1) < s.GapBefore(k)
}

// endsPrice reports whether the currency in run k belongs to a number before it.
func (s *source) endsPrice(k int32) bool {
	if k == 0 {
		return false
	}
	previous := s.texts[k-1]
	return isDigit(previous[len(previous)-1]) && !s.startsPrice(k) && !isCents(s.texts[k+1])
}

// marksCents reports whether the two digits in run k are the cents of the whole
// number before them.
func (s *source) marksCents(k int32) bool {
	whole := s.texts[k-1]
	const centsAndMark = len(".00")
	hasCents := len(whole) > centsAndMark && isMark(whole[len(whole)-centsAndMark])
	if hasCents || len(whole) > longestPrice {
		return false
	}
	own := s.elements[s.Runs[k].Node].ownMarks()
	isJoined := s.GapBefore(k) == page.TagGap || s.GapBefore(k) == page.SpaceGap && own.has(priced)
	return own.has(raised) || isJoined || s.isSplitPrice(k)
}

// isSplitPrice reports whether run k, the number before it and a currency at
// either end are each the text of one of three siblings.
func (s *source) isSplitPrice(k int32) bool {
	parentOf := func(run int32) int32 { return s.elements[s.Runs[run].Node].Parent }
	isSign := func(run int32) bool {
		return run >= 0 && int(run) < len(s.Runs) && parentOf(run) == parentOf(k) && isCurrency(s.texts[run])
	}
	const signAndWhole = 2
	return parentOf(k-1) == parentOf(k) && isNumber(s.texts[k-1]) && (isSign(k-signAndWhole) || isSign(k+1))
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
func isNumber(text string) bool {
	isOther := func(r rune) bool { return !unicode.IsDigit(r) && !strings.ContainsRune(".,٫٬ ", r) }
	return !strings.ContainsFunc(text, isOther) && words.HasNumber(text)
}

func isMark(c byte) bool  { return c == '.' || c == ',' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
