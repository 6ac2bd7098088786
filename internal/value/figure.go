package value

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/lexicon"
)

// A figure is the number in a price.
type figure struct {
	digits     string // in ASCII, with its separators
	first, end int    // its terms
	// dashed says that a dash stands for its cents, as in "49,–".
	dashed bool
}

// mostGroups bounds an amount whose groups are parted by spaces.
const mostGroups = 5

// figure reads the number at i with all that belongs to it: "1 299,00", "49,–",
// "129⁹⁹", "8万5000".
func (c *Cell) figure(i int) figure {
	f := figure{digits: c.Digits(i), first: i, end: i + 1}
	for f.end-i < mostGroups && c.isGroup(f.end) && len(c.Digits(f.end-1)) <= groupDigits {
		f.digits += " " + c.Digits(f.end)
		f.end++
	}
	if !c.At(f.end).Glued {
		return f
	}
	if end := c.dashEnd(f.end); end > 0 {
		f.end, f.dashed = end, true
	} else if cents := c.raisedCents(f.end); cents != "" {
		f.digits = strings.Map(withoutSeparator, f.digits) + "." + cents
		f.end += centDigits
	} else if strings.Contains(myriads, c.At(f.end).Text) {
		f = c.myriads(f)
	}
	return f
}

// withSpacedCents reads on where a space follows the decimal mark: "119. 95". Two
// digits that go on as a sentence, a list or a time are no cents.
func (c *Cell) withSpacedCents(f figure) figure {
	mark, cents, next := f.end, f.end+1, f.end+2
	hasShape := c.At(mark).Glued && c.IsAmong(mark, ".,") && len(c.Digits(cents)) == centDigits
	if !hasShape || f.dashed {
		return f
	}
	startsWords := c.IsWord(next) && c.sign(next).end == 0 && !lexicon.Pieces.Has(c.At(next).Text)
	startsNumbers := c.IsNumber(next) || c.IsAmong(next, ",:/-–") && c.IsNumber(next+1)
	digits := f.digits + c.At(mark).Text + c.Digits(cents)
	amount, _ := decimal(digits, 0)
	if amount == "" || startsWords || startsNumbers || c.At(next).Text == "%" {
		return f
	}
	f.digits, f.end = digits, next
	return f
}

// standsApart reports whether the number at i belongs to nothing before it, as it
// does in "size 42, 99 €" and "5, 10, 20 €".
func (c *Cell) standsApart(i int) bool {
	before := c.At(i - 1).Text
	return i == 0 || before == ":" || c.sign(i-1).end > 0 || lexicon.PriceLabels.Has(strings.ToLower(before))
}

func withoutSeparator(r rune) rune {
	if isSeparator(r) {
		return -1
	}
	return r
}

func (c *Cell) isGroup(i int) bool {
	digits := c.Digits(i)
	if len(digits) < groupDigits || smallNumber(digits[:groupDigits]) == notSmall {
		return false
	}
	rest := digits[groupDigits:]
	return rest == "" || rest[0] == ',' || rest[0] == '.' && len(rest[1:]) == centDigits
}

// dashEnd returns the end of ",–" or ":-" at i, or 0. "1.-3." is a range, and
// "1.- Scope" is the number of a clause.
func (c *Cell) dashEnd(i int) (end int) {
	isDash := func(i int) bool { return c.At(i).Glued && c.IsAmong(i, dashes) }
	if !c.IsAmong(i, ",.:") || !isDash(i+1) {
		return 0
	}
	end = i + 2
	if isDash(end) {
		end++
	}
	startsText := c.IsWord(end) && c.At(i).Text != "," && c.sign(end).end == 0
	if startsText || c.IsNumber(end) && c.At(end).Glued {
		return 0
	}
	return end
}

var raisedDigits = []string{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"}

// raisedCents reads two superscript digits, or gives "".
func (c *Cell) raisedCents(i int) string {
	tens, ones := slices.Index(raisedDigits, c.At(i).Text), slices.Index(raisedDigits, c.At(i+1).Text)
	if tens < 0 || ones < 0 {
		return ""
	}
	return string([]byte{'0' + byte(tens), '0' + byte(ones)})
}

// myriads are the signs for ten thousand, which has myriadDigits zeros.
const myriads, myriadDigits = "万萬만", 4

// myriads reads on where the sign for ten thousand follows f: "8.5万", "8万5000".
func (c *Cell) myriads(f figure) figure {
	whole, rest, _ := strings.Cut(strings.ReplaceAll(f.digits, ",", ""), ".")
	end := f.end + 1
	if rest == "" && c.IsNumber(end) {
		rest = strings.ReplaceAll(c.Digits(end), ",", "")
		rest = strings.Repeat("0", max(myriadDigits-len(rest), 0)) + rest
		end++
	}
	if len(rest) > myriadDigits || c.sign(end).end == 0 {
		return f
	}
	f.digits, f.end = whole+rest+strings.Repeat("0", myriadDigits-len(rest)), end
	return f
}

// amountKey drops the separators of thousands and the zeros that end a
// fraction. It leaves alone a number that is not grouped by threes.
func amountKey(number, code string) string {
	number = strings.ReplaceAll(number, " ", "")
	whole, fraction := number, ""
	last := strings.LastIndexAny(number, ".,")
	if last >= 0 && keyHasFraction(number, last, code) {
		whole, fraction = number[:last], strings.TrimRight(number[last+1:], "0")
	}
	groups := strings.FieldsFunc(whole, isSeparator)
	for _, group := range groups[1:] {
		if len(group) != groupDigits {
			return number
		}
	}
	return strings.Join(groups, "") + "." + fraction
}

// keyHasFraction is like startsFraction, but a key must not depend on the language.
func keyHasFraction(number string, last int, code string) bool {
	if len(number[last+1:]) != groupDigits || number[0] == '0' {
		return true
	}
	if number[last] == ',' {
		return strings.Contains(number[:last], ".")
	}
	return strings.Contains(number[:last], ",") || code == "USD" || code == "GBP"
}
