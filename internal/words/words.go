// Package words splits text into words, numbers and marks.
package words

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// A Kind is a class of tokens.
type Kind uint8

// The kinds of token.
const (
	// Word is a run of letters, or one character of a script that has no spaces.
	Word Kind = iota
	// Number is a run of digits, with the separators inside "1,299.00" or "12:30".
	Number
	// Mark is any other character.
	Mark
	space
)

// A Token is text[Start:End].
type Token struct {
	Start, End int
	Kind       Kind
}

// All yields the tokens of text. White space is between tokens, never in one.
func All(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for i := 0; i < len(text); {
			kind, n, alone := classify(text[i:])
			t := Token{Start: i, Kind: kind}
			for i += n; !alone && i < len(text); i += n {
				if kind == Number && joinsDigits(text[i:]) {
					i++
				}
				var next Kind
				if next, n, alone = classify(text[i:]); next != kind || alone {
					break
				}
			}
			if t.End = i; kind != space && !yield(t) {
				return
			}
		}
	}
}

func joinsDigits(s string) bool {
	return len(s) > 1 && (s[0] == '.' || s[0] == ',' || s[0] == ':' || s[0] == '\'') && '0' <= s[1] && s[1] <= '9'
}

var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// classify describes the first character of s, and tells if it is a whole token.
func classify(s string) (kind Kind, size int, alone bool) {
	switch c := s[0]; {
	case 'a' <= c|0x20 && c|0x20 <= 'z':
		return Word, 1, false
	case '0' <= c && c <= '9':
		return Number, 1, false
	case c <= ' ':
		return space, 1, true
	case c < utf8.RuneSelf:
		return Mark, 1, true
	}
	switch r, size := utf8.DecodeRuneInString(s); {
	case unicode.IsDigit(r):
		return Number, size, false
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return Word, size, r >= 0xe00 && (r == 'ー' || unicode.In(r, unspaced...))
	default:
		return Mark, size, true
	}
}
