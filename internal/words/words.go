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
		for start := 0; start < len(text); {
			if text[start] == ' ' {
				start++
				continue
			}
			kind, end := tokenAt(text, start)
			if kind != space && !yield(Token{start, end, kind}) {
				return
			}
			start = end
		}
	}
}

// tokenAt returns the kind and the end of the token that starts at start.
func tokenAt(text string, start int) (kind Kind, end int) {
	end = start
	for end < len(text) && isLetter(text[end]) {
		end++
	}
	if end > start && end < len(text) && text[end] < utf8.RuneSelf { // most words are ASCII
		return Word, end
	}
	if end > start {
		return Word, runEnd(text, end, Word)
	}
	kind, size, alone := classify(text[start:])
	if alone {
		return kind, start + size
	}
	return kind, runEnd(text, start+size, kind)
}

// First returns the first token of text, or "".
func First(text string) string {
	for token := range All(text) {
		return text[token.Start:token.End]
	}
	return ""
}

// Last returns the last word or mark of text. If text ends with a number, it
// returns only the last digit.
func Last(text string) string {
	end := len(text)
	for end > 0 && text[end-1] <= ' ' {
		end--
	}
	start := end
	for start > 0 {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		kind, _, alone := classify(text[start-size : start])
		isPartOfWord := kind == Word && !alone
		if isPartOfWord || start == end {
			start -= size
		}
		if !isPartOfWord {
			break
		}
	}
	return text[start:end]
}

// Numbers yields the tokens of text that are numbers, and reads no others.
func Numbers(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for start := nextDigit(text, 0); start < len(text); {
			_, size := utf8.DecodeRuneInString(text[start:])
			end := runEnd(text, start+size, Number)
			if !yield(Token{start, end, Number}) {
				return
			}
			start = nextDigit(text, end)
		}
	}
}

// startsDigit marks the bytes that a digit of some script starts with. They
// leave out Cyrillic, Chinese, Japanese and most of Korean.
var startsDigit = [256]bool{
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
	0xd9: true, 0xdb: true, 0xdf: true, 0xe0: true, 0xe1: true, 0xea: true, 0xef: true, 0xf0: true,
}

// nextDigit returns the offset of the first digit from i on, or the length of text.
func nextDigit(text string, i int) int {
	for ; i < len(text); i++ {
		if !startsDigit[text[i]] {
			continue
		}
		if r, _ := utf8.DecodeRuneInString(text[i:]); unicode.IsDigit(r) {
			break
		}
	}
	return i
}

// HasNumber reports whether text holds a digit of any script.
func HasNumber(text string) bool { return nextDigit(text, 0) < len(text) }

// runEnd returns where the token of that kind ends which goes on at i.
func runEnd(text string, i int, kind Kind) int {
	for i < len(text) {
		if kind == Word && isLetter(text[i]) {
			i++
			continue
		}
		if kind == Number {
			i += separatorSize(text[i:])
		}
		next, size, alone := classify(text[i:])
		if next != kind || alone {
			break
		}
		i += size
	}
	return i
}

// separatorSize returns the length of the separator that s starts with, if a
// digit follows it, or else 0.
func separatorSize(s string) int {
	separator, size := utf8.DecodeRuneInString(s)
	switch separator {
	case '.', ',', ':', '\'', '’', '٫', '٬':
		if next, _ := utf8.DecodeRuneInString(s[size:]); unicode.IsDigit(next) {
			return size
		}
	case '，', '．': // before other digits, these part the items of a list
		if next, _ := utf8.DecodeRuneInString(s[size:]); '０' <= next && next <= '９' {
			return size
		}
	}
	return 0
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// firstUnspaced is the start of Thai, the first script that has no spaces.
const firstUnspaced = 0xe00

var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// isSpacedLetter and isUnspacedLetter know the commonest letters without a search.
func isSpacedLetter(r rune) bool {
	isLatin := 'À' <= r && r <= 'ɏ' && r != '×' && r != '÷'
	isCyrillic := 'Ѐ' <= r && r <= 'ҁ'
	isHangul := '가' <= r && r <= '힣'
	return isLatin || isCyrillic || isHangul
}

func isUnspacedLetter(r rune) bool {
	isHan := '一' <= r && r <= '鿿'
	isHiragana := 'ぁ' <= r && r <= 'ゖ'
	isKatakana := 'ァ' <= r && r <= 'ヺ'
	return isHan || isHiragana || isKatakana
}

// classify describes the first character of s, and tells if it is a whole token.
func classify(s string) (kind Kind, size int, alone bool) {
	switch c := s[0]; {
	case isLetter(c):
		return Word, 1, false
	case isDigit(c):
		return Number, 1, false
	case c <= ' ':
		return space, 1, true
	case c < utf8.RuneSelf:
		return Mark, 1, true
	}
	switch r, size := utf8.DecodeRuneInString(s); {
	case isSpacedLetter(r):
		return Word, size, false
	case isUnspacedLetter(r):
		return Word, size, true
	case unicode.IsDigit(r):
		return Number, size, false
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return Word, size, r >= firstUnspaced && (r == 'ー' || unicode.In(r, unspaced...))
	default:
		return Mark, size, true
	}
}
