package pdf

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A hyphen at the end of a line may belong to the word ("third-party") or only
// break it ("infor-mation"). With no dictionary, the document's other words are
// the evidence.

const (
	softHyphen = "\u00ad"
	// typesetHyphen is what browsers break words with, and few people type.
	typesetHyphen = "\u2010"
)

// cutHyphen returns a line without the hyphen that ends it after a letter.
func cutHyphen(text string) (before, hyphen string) {
	for _, hyphen := range []string{"-", softHyphen, typesetHyphen} {
		before, found := strings.CutSuffix(text, hyphen)
		last, _ := utf8.DecodeLastRuneInString(before)
		if found && isLetter(last) {
			return before, hyphen
		}
	}
	return text, ""
}

func breaksWord(text string) bool {
	_, hyphen := cutHyphen(text)
	return hyphen != ""
}

func isLetter(r rune) bool   { return unicode.IsLetter(r) || unicode.IsMark(r) }
func isBoundary(r rune) bool { return !isLetter(r) }

// A split is the letters on both sides of a hyphen, in lower case.
type split struct{ head, tail string }

func splitAt(before, after string) split {
	tail := after[:len(after)-len(strings.TrimLeftFunc(after, isLetter))]
	head := before[len(strings.TrimRightFunc(before, isLetter)):]
	return split{strings.ToLower(head), strings.ToLower(tail)}
}

// A vocabulary is what a document shows of its spelling, away from line ends.
type vocabulary struct {
	words     map[string]bool
	compounds map[split]bool
	// breaksWords is whether the document is hyphenated at all, and usesTypeset
	// whether that is done with a hyphen of its own.
	breaksWords, usesTypeset bool
}

func newVocabulary(paragraphs [][]string) *vocabulary {
	v := &vocabulary{words: map[string]bool{}, compounds: map[split]bool{}}
	var splits []split
	lineEnds := 0
	for _, lines := range paragraphs {
		lineEnds += len(lines) - 1
		for i, text := range lines {
			if i > 0 && breaksWord(lines[i-1]) {
				text = strings.TrimLeftFunc(text, isLetter)
			}
			before, hyphen := cutHyphen(text)
			if hyphen != "" && i+1 < len(lines) {
				splits = append(splits, splitAt(before, lines[i+1]))
				v.usesTypeset = v.usesTypeset || hyphen != "-"
				text = strings.TrimRightFunc(before, isLetter)
			}
			v.learn(strings.ToLower(text))
		}
	}
	// Hyphenation ends about one line in five, and compounds under one in fifty.
	const leastShare = 0.04
	isCommon := float64(len(splits)) >= leastShare*float64(lineEnds)
	v.breaksWords = isCommon || slices.ContainsFunc(splits, func(s split) bool { return v.words[s.head+s.tail] })
	return v
}

func (v *vocabulary) learn(text string) {
	for word := range strings.FieldsFuncSeq(text, isBoundary) {
		v.words[word] = true
	}
	parts := strings.Split(text, "-")
	for i := 1; i < len(parts); i++ {
		v.compounds[splitAt(parts[i-1], parts[i])] = true
	}
}

// keepsHyphen reports whether the hyphen between two lines belongs to the word.
func (v *vocabulary) keepsHyphen(before, hyphen, after string) bool {
	s := splitAt(before, after)
	last, _ := utf8.DecodeLastRuneInString(before)
	initial, _ := utf8.DecodeRuneInString(after)
	// No hyphenation leaves one letter, or falls before a digit or a name's capital.
	isImpossible := utf8.RuneCountInString(s.head) == 1 || utf8.RuneCountInString(s.tail) <= 1 ||
		unicode.IsLower(last) && unicode.IsUpper(initial)
	switch {
	case hyphen != "-":
		return false
	case v.compounds[s]:
		return true
	case v.words[s.head+s.tail]:
		return false
	case isImpossible || v.usesTypeset || !v.breaksWords:
		return true
	}
	// Typesetters break a compound only at its own hyphens.
	inCompound := strings.HasSuffix(strings.TrimRightFunc(before, isLetter), "-") ||
		strings.HasPrefix(strings.TrimLeftFunc(after, isLetter), "-")
	return inCompound || v.words[s.head] && v.words[s.tail]
}

// joinLines returns each paragraph as one line.
func joinLines(paragraphs [][]string) []string {
	v := newVocabulary(paragraphs)
	texts := make([]string, len(paragraphs))
	for i, lines := range paragraphs {
		var text strings.Builder
		for j, l := range lines[:len(lines)-1] {
			text.WriteString(v.leadInto(l, lines[j+1]))
		}
		text.WriteString(lines[len(lines)-1])
		texts[i] = strings.ReplaceAll(text.String(), softHyphen, "")
	}
	return texts
}

// leadInto returns a line as it stands before the next one in running text.
func (v *vocabulary) leadInto(text, next string) string {
	before, hyphen := cutHyphen(text)
	if hyphen != "" && !v.keepsHyphen(before, hyphen, next) {
		return before
	}
	last, size := utf8.DecodeLastRuneInString(text)
	initial, _ := utf8.DecodeRuneInString(next)
	// Lines also break inside "10-12", "and/or" and "this—that".
	breaksInside := strings.ContainsRune("-–—/", last) && len(text) > size && text[len(text)-size-1] != ' '
	endsAddress := last == '/' && unicode.IsUpper(initial) && strings.Contains(text[strings.LastIndexByte(text, ' ')+1:], "://")
	if breaksInside && !endsAddress || isUnspaced(last) || isUnspaced(initial) {
		return text
	}
	return text + " "
}

// isUnspaced reports whether a character is of a script that puts no spaces
// between words.
func isUnspaced(r rune) bool {
	return unicode.In(r, kanaAndWideMarks, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

var kanaAndWideMarks = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x3000, Hi: 0x30ff, Stride: 1}, // CJK punctuation, hiragana and katakana
	{Lo: 0xff00, Hi: 0xff60, Stride: 1}, // ASCII at full width
}}
