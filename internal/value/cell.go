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

// A Term is a phrase of the lexicon's TermClasses, or else one token.
type Term struct {
	Text string
	// Start is the offset of Text in the cell.
	Start int
	// Folded is the hash of its first token, in lower case. All numbers have one hash.
	Folded uint64
	// Classes are those of TermClasses that hold it.
	Classes lexicon.Class
	// starts has the classes of the phrases that may start with it.
	starts lexicon.Class
	// first is the phrase of its first token, and whole that of all its tokens.
	first, whole lexicon.Phrase
	// Kind is that of its first token.
	Kind words.Kind
	// Glued says that no space comes before it.
	Glued bool
	// compound says that it has more than one token.
	compound bool
}

// A Cell is a block, or one cell of a row, as terms. Its methods accept any
// position, so that rules need no bounds checks. A Cell can be used again and
// again, by one goroutine.
type Cell struct {
	// Record says that the text is keys and values of data. The caller sets it.
	Record bool
	// Language is the tag of the page's language, such as "de" or "de-CH", or
	// empty. The caller sets it before Split.
	Language string

	Text  string
	Terms []Term
	// Words counts the tokens that are words.
	Words int
	// Classes is the union of those of all terms.
	Classes lexicon.Class

	starts    lexicon.Class // of all terms
	hasNumber bool
	locale    locale
}

// Split fills c with the terms of text, taking the longest phrase at each place.
func (c *Cell) Split(text string) {
	if c.locale.tag != c.Language {
		c.locale = newLocale(c.Language)
	}
	c.tokenize(text)
	c.Classes = 0
	if c.starts&lexicon.TermClasses != 0 {
		c.joinPhrases()
	}
}

// tokenize fills c with a term for each token.
func (c *Cell) tokenize(text string) {
	c.Text, c.Terms = text, c.Terms[:0]
	c.Words, c.starts, c.hasNumber = 0, 0, false
	lastEnd := -1
	for token := range words.All(text) {
		c.Terms = append(c.Terms, Term{})
		t := &c.Terms[len(c.Terms)-1]
		t.Text, t.Start, t.Kind = text[token.Start:token.End], token.Start, token.Kind
		t.Glued = token.Start == lastEnd
		t.Folded = fold(t.Text, t.Kind)
		t.first = lexicon.Phrase(0).Next(t.Folded)
		lastEnd = token.End
		switch token.Kind {
		case words.Word:
			c.Words++
		case words.Number:
			c.hasNumber = true
		}
	}
	for i := range c.Terms {
		if t := &c.Terms[i]; t.first != 0 {
			t.starts = classesFrom(t.first, c.At(i+1))
			c.starts |= t.starts
		}
	}
}

// classesFrom returns the classes of the phrases that may start with a token,
// given the next. Common words such as "in" start many, and few go on.
func classesFrom(first lexicon.Phrase, next *Term) lexicon.Class {
	classes, onward := first.Classes(), first.Onward()
	if onward == 0 || next.joinsWords() {
		return classes | onward
	}
	if longer := first.Next(next.Folded); longer != 0 {
		classes |= longer.Classes() | longer.Onward()
	}
	return classes
}

func fold(token string, kind words.Kind) uint64 {
	if kind == words.Number {
		return lexicon.AnyNumber
	}
	return lexicon.Fold(token)
}

// joinPhrases makes one term of the tokens of each phrase.
func (c *Cell) joinPhrases() {
	tokens, count := c.Terms, 0
	for i := 0; i < len(tokens); i++ {
		term := &tokens[count] // terms are written over tokens that have been read
		if count < i {
			*term = tokens[i]
		}
		count++
		if term.starts&lexicon.TermClasses == 0 {
			continue
		}
		phrase, length := longestPhrase(tokens[i:])
		if length == 0 {
			continue
		}
		i += length - 1
		term.Text = c.Text[term.Start:tokens[i].end()]
		term.whole, term.compound = phrase, length > 1
		term.Classes = phrase.Classes() & lexicon.TermClasses
		c.Classes |= term.Classes
	}
	c.Terms = tokens[:count]
}

// longestPhrase returns the phrase of TermClasses that the tokens start with, and
// how many it takes. Its words may be parted by "_" or "-", as in a key.
func longestPhrase(tokens []Term) (longest lexicon.Phrase, length int) {
	phrase, read := tokens[0].first, 1
	for phrase != 0 {
		if phrase.Classes()&lexicon.TermClasses != 0 {
			longest, length = phrase, read
		}
		if read == len(tokens) || phrase.Onward()&lexicon.TermClasses == 0 {
			break
		}
		if read < len(tokens)-1 && tokens[read].joinsWords() {
			read++
		}
		phrase = phrase.Next(tokens[read].Folded)
		read++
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

// HasNumber reports whether any term is a number.
func (c *Cell) HasNumber() bool { return c.hasNumber }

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
