package value

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// notSmall is what smallNumber gives for any other text.
const notSmall = -1

// smallNumber reads up to four ASCII digits, which is enough for any part of a date.
func smallNumber(text string) int {
	if text == "" || len(text) > yearDigits {
		return notSmall
	}
	n := 0
	for i := range len(text) {
		if !isDigit(text[i]) {
			return notSmall
		}
		n = n*10 + int(text[i]-'0')
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Digits returns term i in ASCII if it is a number, or else "".
func (c *Cell) Digits(i int) string {
	if !c.IsNumber(i) {
		return ""
	}
	return toASCII(c.Terms[i].Text)
}

// toASCII writes the digits and separators of any script in ASCII.
func toASCII(number string) string {
	if isASCII(number) {
		return number
	}
	return strings.Map(asciiOf, number)
}

func asciiOf(r rune) rune {
	switch r {
	case '٫', '．':
		return '.'
	case '，':
		return ','
	case '٬', '’':
		return '\''
	}
	if !unicode.IsDigit(r) {
		return r
	}
	// Unicode keeps the digits of a script in one run, from zero up.
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

// groupDigits is the length of a group of thousands.
const groupDigits = 3

// decimal returns a number in ASCII as an exact decimal, with the fraction as
// written. mark is the decimal mark to assume where the number leaves doubt, or
// 0 for none. It fails if the number is grouped in no known way.
func decimal(number string, mark byte) (string, bool) {
	whole, fraction := number, ""
	if last := strings.LastIndexAny(number, ".,"); last >= 0 && startsFraction(number, last, mark) {
		whole, fraction = number[:last], number[last+1:]
	}
	groups := strings.FieldsFunc(whole, isSeparator)
	if !areThousands(groups) || !isDigits(fraction) {
		return "", false
	}
	whole = strings.TrimLeft(strings.Join(groups, ""), "0")
	if whole == "" {
		whole = "0"
	}
	if fraction == "" {
		return whole, true
	}
	return whole + "." + fraction, true
}

func isSeparator(r rune) bool { return r == '.' || r == ',' || r == '\'' || r == ' ' }

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// startsFraction reports whether the last point or comma of a number is its
// decimal mark. Only three digits after a lone separator leave room for doubt.
func startsFraction(number string, last int, mark byte) bool {
	before := number[:last]
	switch {
	case strings.IndexByte(before, number[last]) >= 0:
		return false
	case len(number[last+1:]) != groupDigits, len(before) > groupDigits, strings.Trim(before, "0") == "":
		return true
	}
	return number[last] == mark
}

// areThousands reports whether digits are grouped by threes, or by twos up to a
// last three as in India.
func areThousands(groups []string) bool {
	for i, group := range groups {
		isInner := 0 < i && i < len(groups)-1
		fits := i == 0 || len(group) == groupDigits || isInner && len(group) == groupDigits-1
		if !fits || !isDigits(group) {
			return false
		}
	}
	return len(groups) > 0
}

// Amount reads a text that is one number, such as "1.299,00" or "49,–", as an
// exact decimal with the fraction as written. Where the spelling leaves doubt,
// as "1.299" does, the language decides; with none, it is a thousand.
func Amount(number, language string) (amount string, ok bool) {
	number = strings.Join(strings.Fields(number), " ")
	if whole := strings.TrimRight(number, dashes); whole != number {
		number = strings.TrimRight(whole, ",.:")
	}
	if strings.HasPrefix(number, ".") {
		number = "0" + number
	}
	page := newLocale(language)
	return decimal(toASCII(number), page.decimalMark())
}

// dashes stand for no cents, as in "49,–".
const dashes = "-–—"
