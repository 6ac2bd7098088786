package grade

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// proseSize is the bytes from which a block is prose, however it ends.
const proseSize = 120

// IsCosmetic reports whether two texts differ only in letter case, spacing and
// punctuation, and are no prose. In a sentence, a comma may change the meaning.
func IsCosmetic(before, after string) bool {
	isProse := len(after) >= proseSize || endsSentence(before) && endsSentence(after)
	return !isProse && bare(before) == bare(after)
}

// bare keeps the marks before a digit and the sign of percent, which are part of a figure.
func bare(text string) string {
	var b strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		isPartOfFigure := i+1 < len(runes) && unicode.IsDigit(runes[i+1]) || r == '%'
		if r == '\t' || !unicode.IsSpace(r) && (!unicode.IsPunct(r) || isPartOfFigure) {
			b.WriteRune(unicode.ToLower(r))
		}
	}
	return b.String()
}

// FiguresDiffer reports whether two texts have other digits.
func FiguresDiffer(before, after string) bool { return digits(before) != digits(after) }

func digits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), " ")
}

// endsSentence reports whether a text ends in a full stop, or the like.
func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	switch last {
	case '.', ';', ':', '。', '।', '۔':
		return true
	}
	return false
}
