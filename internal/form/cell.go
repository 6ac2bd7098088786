package form

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/words"
)

// A term is a phrase of the lexicon, or else one token.
type term struct {
	text    string
	start   int
	folded  uint64 // hash of its first token, in lower case
	classes class
	value   string
	kind    words.Kind
	glued   bool // no space comes before it
}

// A cell is a block, or one cell of a row, as terms. Rules look at it through
// methods that accept any position, so that they need no bounds checks.
type cell struct {
	text  string
	terms []term
	words int

	record, timer bool
	classes       class // of all its terms
}

var nothing = term{kind: words.Mark}

// split fills c with the terms of text, taking the longest phrase at each place.
func (c *cell) split(text string) {
	c.text, c.terms, c.words, c.classes = text, c.terms[:0], 0, 0
	end := -1
	for t := range words.All(text) {
		s := text[t.Start:t.End]
		c.terms = append(c.terms, term{text: s, start: t.Start, folded: fold(s), kind: t.Kind, glued: t.Start == end})
		if end = t.End; t.Kind == words.Word {
			c.words++
		}
	}
	root, tokens, n := lexicon(), c.terms, 0
	for i := 0; i < len(tokens); i, n = i+1, n+1 {
		t := tokens[i]
		for j, e := i, root.next[t.folded]; e != nil; e = e.next[tokens[j].folded] {
			if e.classes != 0 {
				i, t.classes, t.value = j, e.classes, e.value
				t.text = text[t.start : tokens[j].start+len(tokens[j].text)]
			}
			if j++; j < len(tokens)-1 && tokens[j].glued && (tokens[j].text == "_" || tokens[j].text == "-") {
				j++
			}
			if j >= len(tokens) {
				break
			}
		}
		c.terms[n] = t
		c.classes |= t.classes
	}
	c.terms = c.terms[:n]
}

func (c *cell) at(i int) *term {
	if i < 0 || i >= len(c.terms) {
		return &nothing
	}
	return &c.terms[i]
}

func (c *cell) is(i int, classes class) bool { return c.at(i).classes&classes != 0 }
func (c *cell) number(i int) bool            { return c.at(i).kind == words.Number }
func (c *cell) word(i int) bool              { return c.at(i).kind == words.Word }

// skip returns the position after term i if it is in one of the classes, or else i.
func (c *cell) skip(i int, classes class) int {
	if c.is(i, classes) {
		return i + 1
	}
	return i
}

// among reports whether term i is one of the given marks, or is no term at all.
func (c *cell) among(i int, marks string) bool { return strings.Contains(marks, c.at(i).text) }

// skipMarks moves past up to three terms that are among the given marks.
func (c *cell) skipMarks(i int, marks string) int {
	for end := min(i+3, len(c.terms)); i < end && c.among(i, marks); {
		i++
	}
	return i
}

// near reports whether one of the n terms before i is in one of the classes.
func (c *cell) near(i, n int, classes class) bool {
	for j := i - n; j < i; j++ {
		if c.is(j, classes) {
			return true
		}
	}
	return false
}

func (c *cell) lowerCase(i int) bool {
	r, _ := utf8.DecodeRuneInString(c.at(i).text)
	return unicode.IsLower(r)
}

// span returns the text of terms i to end.
func (c *cell) span(i, end int) string {
	last := c.terms[end-1]
	return c.text[c.terms[i].start : last.start+len(last.text)]
}

// labelWords is the most words in a byline, a badge or a caption.
const labelWords = 24

// label reports whether the cell is not prose: short, and no full sentence.
func (c *cell) label() bool {
	last := c.at(len(c.terms) - 1)
	sentence := c.words > 4 && (last.text == "." || last.text == "。")
	return c.words <= labelWords && !sentence
}
