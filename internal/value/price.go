package value

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/words"
)

// A Price is an amount of money.
type Price struct {
	// Amount is an exact decimal with the fraction as written, such as "149.00".
	// It is empty if the digits are grouped in no known way.
	Amount string
	// Currency is an ISO code. It is empty if the text names none, or has a sign
	// that several currencies share.
	Currency string
	// Likely is Currency, or for a shared sign the code that fits the language best.
	Likely string
	// Start and End are offsets in the text, in bytes.
	Start, End int
	// AmountKey and CurrencyKey are equal for all spellings of one price, such as
	// "$1,200" and "US$1200.00". States store their hashes, so they must not change.
	AmountKey, CurrencyKey string
}

// Prices returns the prices in a text that have an Amount. Tabs part its cells.
// language is the page's tag, or empty.
func Prices(text, language string) []Price { return pricesIn(text, language, false) }

// DataPrices is like Prices for a line of data, in which a key may name a price.
func DataPrices(text, language string) []Price { return pricesIn(text, language, true) }

func pricesIn(text, language string, isData bool) (prices []Price) {
	if !mayHoldPrice(text) && (!isData || !words.HasNumber(text)) {
		return nil
	}
	c := cells.Get().(*Cell)
	defer cells.Put(c)
	c.Language, c.Record = language, isData
	offset := 0
	for cell := range strings.SplitSeq(text, "\t") {
		c.Split(cell)
		for i := 0; i < len(c.Terms); {
			price, end := c.Price(i)
			if price.Amount != "" {
				price.Start, price.End = price.Start+offset, price.End+offset
				prices = append(prices, price)
			}
			i = max(i+1, end)
		}
		offset += len(cell) + len("\t")
	}
	return prices
}

// mayHoldPrice reports whether a number in text stands beside a part of a price.
// It spares most texts the work of a Cell.
func mayHoldPrice(text string) bool {
	for number := range words.Numbers(text) {
		before := text[:number.Start]
		if endsCurrency(words.Last(before)) || endsInSymbolAndMark(before) || goesOnAsPrice(text[number.End:]) {
			return true
		}
	}
	return false
}

func endsCurrency(token string) bool {
	return isCurrencySymbol(token) || lexicon.Phrase(0).Next(lexicon.Fold(token)).Classes()&lexicon.CurrencyEnd != 0
}

// endsInSymbolAndMark reports whether text ends as "$." and "US$:" do.
func endsInSymbolAndMark(text string) bool {
	text = strings.TrimRight(text, " ")
	bare := strings.TrimRight(text, ".:")
	return bare != text && isCurrencySymbol(words.Last(bare))
}

// goesOnAsPrice reports whether the text after a number may start with a
// currency, or with what only the figure of a price has.
func goesOnAsPrice(rest string) bool {
	next := words.First(rest)
	switch {
	case next == "":
		return false
	case next == "," || next == "." || next == ":":
		after := words.First(rest[1:])
		return after != "" && strings.Contains(dashes, after)
	case isCurrencySymbol(next), next == penny, strings.Contains(myriads, next), slices.Contains(raisedDigits, next):
		return true
	}
	phrase := lexicon.Phrase(0).Next(lexicon.Fold(next))
	return phrase != 0 && (phrase.Classes()|phrase.Onward())&lexicon.AnyCurrency != 0
}

// Price reads an amount with a currency before or after it, an amount that only
// prices are spelled like, or in data an amount under a key that names a price.
func (c *Cell) Price(i int) (price Price, end int) {
	if !c.hasNumber || !c.Opens(i, lexicon.AnyCurrency) && !c.isSymbol(i) {
		return Price{}, 0
	}
	var f figure
	var s sign
	if c.IsNumber(i) {
		f, s, end = c.figureThenSign(i)
	} else {
		f, s, end = c.signThenFigure(i)
	}
	if end == 0 || c.isInIdentifier(i, end) {
		return Price{}, 0
	}
	price = Price{Start: c.Terms[i].Start, End: c.Terms[end-1].end()}
	if s.end > 0 {
		price.Currency, price.Likely = c.codes(s)
		price.CurrencyKey = c.key(s)
	}
	price.Amount, _ = decimal(f.digits, c.decimalMarkOf(price, f.digits, s, i))
	price.AmountKey = amountKey(f.digits, price.CurrencyKey)
	return price, end
}

// isInIdentifier tells "cad7e1" from "12eur".
func (c *Cell) isInIdentifier(i, end int) bool { return c.Identifier(i) > max(end, i+2) }

func (c *Cell) signThenFigure(i int) (f figure, s sign, end int) {
	s = c.sign(i)
	if s.end == 0 || c.isRoubleLetter(s) {
		return figure{}, sign{}, 0
	}
	f = c.figureAfter(s)
	if f.end == 0 {
		return figure{}, sign{}, 0
	}
	isSpacedIntoWords := f.end > f.first+1 && strings.Contains(f.digits, " ") && c.IsLowerCase(f.end)
	if isSpacedIntoWords && c.key(s) == "USD" && c.sign(f.end).end == 0 { // "$5 100 users"
		f = figure{digits: c.Digits(f.first), first: f.first, end: f.first + 1}
	}
	if s.isWord() && !c.leavesNoDoubt(f, s) {
		return figure{}, sign{}, 0
	}
	if code := c.codeAfter(f.end); code.end > 0 && s.isShared() { // "$12 CAD"
		return f, code, code.end
	}
	return f, s, f.end
}

// figureAfter reads the figure that a sign leads, also in "$.75" and "US$:12.99".
// Its end is 0 if there is none.
func (c *Cell) figureAfter(s sign) figure {
	i := s.end
	if c.isSymbol(i-1) && c.IsAmong(i, ".:") {
		i++
	}
	isFraction := c.isSymbol(i-2) && c.At(i-1).Text == "." && c.isGluedCents(i)
	switch {
	case isFraction:
		return figure{digits: "0." + c.Digits(i), first: i, end: i + 1}
	case c.IsNumber(i):
		return c.withSpacedCents(c.figure(i))
	}
	return figure{}
}

// codeAfter reads a code at i that does not start another price.
func (c *Cell) codeAfter(i int) sign {
	text := c.At(i).Text
	if len(text) != codeLetters || !isASCII(text) || c.IsNumber(i+1) {
		return sign{}
	}
	code := c.sign(i)
	if code.phrase.Classes()&lexicon.CurrencyWord != 0 && code.sense.Value != c.locale.homeCurrency() {
		return sign{}
	}
	return code
}

// centDigits is the length of the usual fraction.
const centDigits = 2

func (c *Cell) figureThenSign(i int) (f figure, s sign, end int) {
	if c.Record && c.endsValue(i+1) {
		if s, isPrice := c.priceKeyBefore(i); isPrice {
			return figure{digits: c.Digits(i), first: i, end: i + 1}, s, i + 1
		}
	}
	if c.isPence(i) {
		return figure{digits: fmt.Sprintf("0.%02s", c.Digits(i)), first: i, end: i + 1}, poundAt(i + 1), i + 2
	}
	f = c.figure(i)
	if whole := c.withSpacedCents(f); c.standsApart(i) && c.sign(whole.end).end > 0 {
		f = whole
	}
	s = c.sign(f.end)
	isDoubtful := s.isWord() && s.sense.Class != lexicon.CurrencyName
	switch {
	case s.end == 0 && f.dashed:
		return f, sign{}, f.end
	case s.end == 0, isDoubtful && !c.leavesNoDoubt(f, s), c.isRoubleLetter(s) && !c.mayBeRoubles(f):
		return figure{}, sign{}, 0
	case c.isSymbol(s.first) && c.At(s.first).Glued && c.isGluedCents(s.end) && isDigits(f.digits): // "12€99"
		f.digits += "." + c.Digits(s.end)
		return f, s, s.end + 1
	case c.IsNumber(s.end) && c.At(s.end).Glued && c.mayLead(s): // the sign starts the next price
		return figure{}, sign{}, 0
	}
	if code := c.codeAfter(s.end); code.end > 0 && s.isShared() { // "12 $ CAD"
		return f, code, code.end
	}
	return f, s, c.withoutFullStop(s)
}

// mayLead reports whether a sign can stand before an amount. "円" and "元" cannot,
// and text that uses them has no spaces.
func (c *Cell) mayLead(s sign) bool { return c.isSymbol(s.end-1) || isASCII(c.Span(s.first, s.end)) }

// withoutFullStop returns the end of a sign, less a stop that may end the sentence.
func (c *Cell) withoutFullStop(s sign) int {
	if s.end == s.first+2 && c.At(s.end-1).Text == "." {
		return s.end - 1
	}
	return s.end
}

func (c *Cell) isGluedCents(i int) bool { return c.At(i).Glued && len(c.Digits(i)) == centDigits }

// leavesNoDoubt reports whether a sign that is also a word is a currency here:
// the amount has cents or thousands, or the code is that of the page's region.
func (c *Cell) leavesNoDoubt(f figure, s sign) bool {
	last := strings.LastIndexFunc(f.digits, isSeparator)
	hasSeparator := last >= 0 && len(f.digits[last+1:]) >= centDigits
	isHomeCode := s.sense.Class != lexicon.CurrencyName && s.sense.Value == c.locale.homeCurrency()
	return hasSeparator || f.dashed || isHomeCode
}

// Currencies with no minor unit in use, and those whose minor unit is a thousandth.
var (
	wholeCurrencies      = []string{"JPY", "KRW", "VND", "IDR", "CLP", "COP", "HUF", "ISK", "PYG", "IRR"}
	thousandthCurrencies = []string{"KWD", "BHD", "OMR", "JOD"}
)

// decimalMarkOf tells how to read three digits after a lone separator, in the
// price that starts at term i. The currency decides if it can, and else the language.
func (c *Cell) decimalMarkOf(price Price, digits string, s sign, i int) byte {
	mark := c.locale.decimalMark()
	usesPoint := price.CurrencyKey == "USD" || price.CurrencyKey == "GBP"
	isNumberOfData := c.Record && s.first != i && s.end <= i
	switch {
	case isNumberOfData, slices.Contains(thousandthCurrencies, price.Likely):
		return '.'
	case slices.Contains(wholeCurrencies, price.Likely):
		return 0
	case usesPoint && mark == 0 && strings.HasSuffix(digits, "0"): // "$24.990" is pesos, and no price of fuel
		return 0
	case usesPoint && mark == 0:
		return '.'
	case usesPoint && mark == ',' && s.first == i: // "$1,299" and "$1.299" are both thousands in Spanish
		return 0
	}
	return mark
}
