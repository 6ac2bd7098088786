package value

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/lexicon"
)

// mostKeyTerms bounds how far back the path of a value is read.
const mostKeyTerms = 16

// keyBefore returns the terms of the path in `path: value`, where the value, or
// its quote, is at term i. end is 0 if no path stands there.
func (c *Cell) keyBefore(i int) (first, end int) {
	end = i - 1
	if c.At(end).Text == `"` {
		end--
	}
	if c.At(end).Text != ":" || end == 0 {
		return 0, 0
	}
	first = end - 1
	for first > end-mostKeyTerms && c.At(first).Glued {
		first--
	}
	return first, end
}

// endsValue reports whether a value of data can end before term i.
func (c *Cell) endsValue(i int) bool { return c.IsAmong(i, `",;}]`) }

// priceKeyBefore reports whether the number at i stands under a key that names
// a price or a currency: "salePrice", "price.amount", "total_eur". It returns
// the currency too, if the key has one.
func (c *Cell) priceKeyBefore(i int) (s sign, isPrice bool) {
	first, end := c.keyBefore(i)
	if end == 0 {
		return sign{}, false
	}
	path := c.Span(first, end)
	dot := strings.LastIndexByte(path, '.')
	key := keyWords(path[dot+1:])
	if len(key) == 0 || lexicon.NotPriceKeys.Has(key[len(key)-1]) || lexicon.NotPriceKeys.Has(key[0]) {
		return sign{}, false
	}
	s = c.codeInKey(key[len(key)-1], end-1)
	if s.end > 0 || slices.ContainsFunc(key, lexicon.PriceKeys.Has) {
		return s, true
	}
	isAmount := lexicon.AmountKeys.Has(key[len(key)-1])
	return sign{}, isAmount && slices.ContainsFunc(keyWords(path[:dot+1]), lexicon.PriceKeys.Has)
}

// codeInKey returns the currency whose code is the word, in any letter case,
// as the sign at term i.
func (c *Cell) codeInKey(word string, i int) sign {
	phrase := lexicon.Phrase(0).Next(lexicon.Fold(word))
	isCode := len(word) == codeLetters && phrase.Classes()&(lexicon.CurrencyCode|lexicon.CurrencyWord) == lexicon.CurrencyCode
	if !isCode {
		return sign{}
	}
	return sign{phrase, phrase.Sense(lexicon.CurrencyCode, 0), i, i + 1}
}

// keyWords divides "unitPrice_EUR" into its words.
func keyWords(key string) (found []string) {
	for part := range strings.FieldsFuncSeq(key, func(r rune) bool { return !unicode.IsLetter(r) }) {
		start, afterLower := 0, false
		for i, r := range part {
			if afterLower && unicode.IsUpper(r) {
				found = append(found, part[start:i])
				start = i
			}
			afterLower = unicode.IsLower(r)
		}
		found = append(found, part[start:])
	}
	return found
}
