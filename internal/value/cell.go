// Package value reads what a text states: prices, availability, dates, times,
// durations and identifiers. It tells what each is worth, and leaves it to the
// caller whether that is news or noise.
//
// The readers are methods of a [Cell]. Each takes the position of a term, and
// returns with the value the position after it, or 0 if no such value starts there.
package value

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/words"
)

// A Term is a phrase of the lexicon, or else one token.
type Term struct {
	Text string
	// Start is the offset of Text in the cell.
	Start int
	// Folded is the hash of its first token, in lower case.
	Folded  uint64
	Classes lexicon.Class
	phrase  lexicon.Phrase
	// Kind is that of its first token.
	Kind words.Kind
	// Glued says that no space comes before it.
	Glued bool
}

// A Cell is a block, or one cell of a row, as terms. Its methods accept any
// position, so that rules need no bounds checks. A Cell can be used again and
// again, by one goroutine.
type Cell struct {
	// Record says that the text is keys and values of data. The caller sets it.
	Record bool
	// Language is the primary subtag of the page's language, or empty. The caller sets it.
	Language string

	Text  string
	Terms []Term
	// Words counts the tokens that are words.
	Words int
	// Classes is the union of those of all terms.
	Classes lexicon.Class
}

// Split fills c with the terms of text, taking the longest phrase at each place.
func (c *Cell) Split(text string) {
	c.tokenize(text)
	tokens := c.Terms
	c.Terms = c.Terms[:0] // terms are written over tokens that have been read
	c.Classes = 0
	for i := 0; i < len(tokens); {
		term := tokens[i]
		phrase, length := longestPhrase(tokens[i:])
		if length > 0 {
			term.phrase, term.Classes = phrase, phrase.Classes()
			term.Text = text[term.Start:tokens[i+length-1].end()]
		}
		c.Terms = append(c.Terms, term)
		c.Classes |= term.Classes
		i += max(length, 1)
	}
}

// tokenize fills c with a term for each token.
func (c *Cell) tokenize(text string) {
	c.Text, c.Terms, c.Words = text, c.Terms[:0], 0
	lastEnd := -1
	for token := range words.All(text) {
		spelling := text[token.Start:token.End]
		c.Terms = append(c.Terms, Term{
			Text:   spelling,
			Start:  token.Start,
			Folded: lexicon.Fold(spelling),
			Kind:   token.Kind,
			Glued:  token.Start == lastEnd,
		})
		lastEnd = token.End
		if token.Kind == words.Word {
			c.Words++
		}
	}
}

// longestPhrase returns the phrase that the tokens start with, and how many it
// takes. Its words may be parted by "_" or "-", as in a key.
func longestPhrase(tokens []Term) (longest lexicon.Phrase, length int) {
	var phrase lexicon.Phrase
	for i := 0; i < len(tokens) && phrase.Continues(); i++ {
		if i > 0 && i < len(tokens)-1 && tokens[i].joinsWords() {
			i++
		}
		next, known := phrase.Next(tokens[i].Folded)
		if !known {
			break
		}
		phrase = next
		if phrase.Classes() != 0 {
			longest, length = phrase, i+1
		}
	}
	return longest, length
}

func (t *Term) joinsWords() bool { return t.Glued && (t.Text == "_" || t.Text == "-") }

func (t *Term) end() int { return t.Start + len(t.Text) }

// noTerm stands at every position outside a cell.
var noTerm = Term{Kind: words.Mark}

// At returns term i. Outside the cell, that is a mark with no text.
func (c *Cell) At(i int) *Term {
	if i < 0 || i >= len(c.Terms) {
		return &noTerm
	}
	return &c.Terms[i]
}

// Is reports whether term i is in one of the classes.
func (c *Cell) Is(i int, classes lexicon.Class) bool { return c.At(i).Classes&classes != 0 }

// Has reports whether any term is in one of the classes.
func (c *Cell) Has(classes lexicon.Class) bool { return c.Classes&classes != 0 }

// IsNumber reports whether term i is a number.
func (c *Cell) IsNumber(i int) bool { return c.At(i).Kind == words.Number }

// IsWord reports whether term i starts with a word.
func (c *Cell) IsWord(i int) bool { return c.At(i).Kind == words.Word }

// IsLowerCase reports whether term i starts with a small letter.
func (c *Cell) IsLowerCase(i int) bool {
	first, _ := utf8.DecodeRuneInString(c.At(i).Text)
	return unicode.IsLower(first)
}

// IsAmong reports whether term i is one of the marks, or is outside the cell.
func (c *Cell) IsAmong(i int, marks string) bool { return strings.Contains(marks, c.At(i).Text) }

// Follows reports whether one of the n terms before i is in one of the classes.
func (c *Cell) Follows(i, n int, classes lexicon.Class) bool {
	for j := i - n; j < i; j++ {
		if c.Is(j, classes) {
			return true
		}
	}
	return false
}

// Skip returns the position after term i if that is in one of the classes, or else i.
func (c *Cell) Skip(i int, classes lexicon.Class) int {
	if c.Is(i, classes) {
		return i + 1
	}
	return i
}

// mostMarks bounds the punctuation between the parts of a value, as in `": "`.
const mostMarks = 3

// SkipMarks returns the position after the few terms from i that are among the marks.
func (c *Cell) SkipMarks(i int, marks string) int {
	limit := min(i+mostMarks, len(c.Terms))
	for i < limit && c.IsAmong(i, marks) {
		i++
	}
	return i
}

// Span returns the text of the terms from i up to end.
func (c *Cell) Span(i, end int) string { return c.Text[c.Terms[i].Start:c.Terms[end-1].end()] }

const (
	// LabelWords is the most words in a byline, a badge or a caption.
	LabelWords = 24
	// fragmentWords is the most words that end with a full stop and are no sentence.
	fragmentWords = 4
)

// IsShort reports whether the cell has no more words than a label may.
func (c *Cell) IsShort() bool { return c.Words <= LabelWords }

// IsLabel reports whether the cell is not prose: short, and no full sentence.
func (c *Cell) IsLabel() bool {
	last := c.At(len(c.Terms) - 1).Text
	isSentence := c.Words > fragmentWords && (last == "." || last == "。")
	return c.IsShort() && !isSentence
}

// valueOf returns the value that term i has in one of the classes.
func (c *Cell) valueOf(i int, classes lexicon.Class) string { return c.At(i).phrase.Value(classes) }
