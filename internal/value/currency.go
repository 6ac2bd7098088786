package value

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/words"
)

// A sign is a currency as a page writes it: a symbol, a code or a name.
type sign struct {
	phrase     lexicon.Phrase // zero for a symbol that the lexicon lacks
	sense      lexicon.Sense
	first, end int // its terms; end is 0 if there is no sign
}

// codeLetters is the length of a currency's code.
const codeLetters = 3

// sign reads the currency at term i.
func (c *Cell) sign(i int) sign {
	phrase, end := c.longest(i, lexicon.AnyCurrency)
	if end > i+1 && !c.isOneSign(i, end) {
		phrase, end = c.At(i).first, i+1
	}
	if end == 0 || phrase.Classes()&lexicon.AnyCurrency == 0 {
		if c.isSymbol(i) {
			return sign{first: i, end: i + 1}
		}
		return sign{}
	}
	classes := lexicon.AnyCurrency
	if !hasCapitalsOfCode(c.Span(i, end)) {
		classes &^= lexicon.CurrencyCode
	}
	sense := phrase.Sense(classes, c.locale.languages)
	if sense.Class == 0 || !c.Trusts(sense) {
		return sign{}
	}
	return sign{phrase, sense, i, end}
}

func (c *Cell) isSymbol(i int) bool {
	t := c.At(i)
	if t.Kind != words.Mark || t.Text == "" {
		return false
	}
	return isCurrencySymbol(t.Text)
}

func isCurrencySymbol(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r)
}

// isOneSign tells "US $5" from "give us $5", "A $5 fee" and "it's $5".
func (c *Cell) isOneSign(i, end int) bool {
	text := c.Span(i, end)
	hasSymbol := c.isSymbol(i) || c.isSymbol(end-1)
	if !hasSymbol || !strings.Contains(text, " ") {
		return true
	}
	return text == strings.ToUpper(text) && c.At(i).Text != "A"
}

// hasCapitalsOfCode reports whether text is written as "CHF" or "Ft" is.
func hasCapitalsOfCode(text string) bool {
	isCapital := func(c byte) bool { return 'A' <= c && c <= 'Z' }
	if len(text) == codeLetters && 'a' <= text[2] && text[2] <= 'z' {
		return isCapital(text[0]) && isCapital(text[1]) // "TSh"
	}
	return isCapital(text[0])
}

// isRoubleLetter reports whether a sign is "р", which also stands for a year in
// Ukrainian, and before a number for a road.
func (c *Cell) isRoubleLetter(s sign) bool {
	return s.end > 0 && strings.EqualFold(c.At(s.first).Text, "р")
}

// mayBeRoubles reports whether a figure before "р" is money.
func (c *Cell) mayBeRoubles(f figure) bool {
	const firstYear, lastYear = 1900, 2100
	home := c.locale.homeCurrency()
	number := smallNumber(f.digits)
	isYear := firstYear <= number && number <= lastYear
	return home == "RUB" || home != "UAH" && !isYear
}

const penny = "p"

// isPence reports whether the number at i is like "85p". Outside Britain that is
// also a rate of frames or an hour, so it must then be a label in English.
func (c *Cell) isPence(i int) bool {
	const mostWords = 4
	unit := c.At(i + 1)
	hasShape := unit.Text == penny && unit.Glued && len(c.Digits(i)) <= centDigits
	goesOn := c.At(i+2).Glued && (c.IsNumber(i+2) || c.At(i+2).Text == "." && c.At(i+3).Glued)
	followsNumber := c.IsNumber(i-2) && c.At(i-1).Glued && c.At(i-1).Text != penny // "7:30p", "4K 60p"
	if !hasShape || goesOn || followsNumber {
		return false
	}
	mayBeBritish := c.Language == "" || strings.EqualFold(c.Language, "en")
	return c.locale.homeCurrency() == "GBP" || mayBeBritish && c.Words <= mostWords
}

// poundAt returns the sign that the term at i has as a part of a pound.
func poundAt(i int) sign {
	phrase := lexicon.Phrase(0).Next(lexicon.Fold("gbp"))
	return sign{phrase, phrase.Sense(lexicon.AnyCurrency, 0), i, i + 1}
}

// isWord reports whether the sign is also a word or a name, as "TOP" and "Euro" are.
func (s sign) isWord() bool {
	return s.sense.Class == lexicon.CurrencyName || s.phrase.Classes()&lexicon.CurrencyWord != 0
}

// usual returns the code that the sign stands for on most pages.
func (s sign) usual() string {
	for sense := range s.phrase.Senses(lexicon.AnyCurrency) {
		if !sense.Local {
			return sense.Value
		}
	}
	return s.sense.Value
}

func (s sign) isShared() bool {
	for sense := range s.phrase.Senses(lexicon.AnyCurrency) {
		if !sense.Local && sense.Value != s.sense.Value {
			return true
		}
	}
	return false
}

// codes returns the sign's ISO code if it has only one, and its likeliest.
func (c *Cell) codes(s sign) (sure, likely string) {
	if !s.isShared() {
		return s.sense.Value, s.sense.Value
	}
	for sense := range s.phrase.Senses(lexicon.AnyCurrency) {
		if sense.Value == c.locale.homeCurrency() {
			return "", sense.Value
		}
	}
	return "", s.usual()
}

// key returns the spelling of a sign for Price.CurrencyKey.
func (c *Cell) key(s sign) string {
	code := s.usual()
	bare := c.At(s.first).first // without a full stop
	if code == "" || bare.Classes()&lexicon.CurrencyKey != 0 {
		return strings.ToLower(c.At(s.first).Text)
	}
	return code
}

// Currency reads a text that is one sign, code or name of a currency. code is
// empty if several currencies share the sign, and likely is then the one that
// fits the language and its region best. Both are empty for any other text.
func Currency(text, language string) (code, likely string) {
	c := Cell{Language: language}
	c.Split(strings.ToUpper(text))
	s := c.sign(0)
	if s.end == 0 || s.end != len(c.Terms) {
		return "", ""
	}
	return c.codes(s)
}
