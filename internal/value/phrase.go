package value

import (
	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/words"
)

// Starts reports whether a phrase of the classes may start anywhere in the cell.
// It is a quick test that spares most cells a search.
func (c *Cell) Starts(classes lexicon.Class) bool { return c.starts&classes != 0 }

// Opens reports whether term i is a number, or may start a phrase of the classes.
// It is a quick test that spares most terms a search.
func (c *Cell) Opens(i int, classes lexicon.Class) bool {
	t := c.At(i)
	return t.starts&classes != 0 || t.Kind == words.Number
}

// Phrase reads the longest phrase of the classes that starts at term i and ends
// with a term, in any language. It returns the sense that best fits the page.
func (c *Cell) Phrase(i int, classes lexicon.Class) (sense lexicon.Sense, end int) {
	phrase, end := c.longest(i, classes)
	if end == 0 {
		return lexicon.Sense{}, 0
	}
	return phrase.Sense(classes, c.locale.languages), end
}

// Trusts reports whether a sense holds in the page's language.
func (c *Cell) Trusts(s lexicon.Sense) bool { return s.HoldsIn(c.locale.languages) }

// SenseOf returns the sense that term i has in one of its Classes.
func (c *Cell) SenseOf(i int, classes lexicon.Class) lexicon.Sense {
	if !c.Is(i, classes) {
		return lexicon.Sense{}
	}
	return c.At(i).whole.Sense(classes, c.locale.languages)
}

// skipPhrase returns the end of the phrase of the classes at i, or else i.
func (c *Cell) skipPhrase(i int, classes lexicon.Class) int {
	_, end := c.longest(i, classes)
	return max(i, end)
}

// mostPhraseTerms is more than any phrase has, even in Thai, where each letter is a term.
const mostPhraseTerms = 48

func (c *Cell) longest(i int, classes lexicon.Class) (longest lexicon.Phrase, end int) {
	if c.At(i).starts&classes == 0 {
		return 0, 0
	}
	var phrase lexicon.Phrase
	for j := i; j < min(len(c.Terms), i+mostPhraseTerms) && phrase.Onward()&classes != 0; j++ {
		next := c.Terms[j].after(phrase)
		if next == 0 && j > i && c.Terms[j].joinsWords() {
			continue
		}
		if next == 0 {
			break
		}
		phrase = next
		if phrase.Classes()&classes != 0 {
			longest, end = phrase, j+1
		}
	}
	return longest, end
}

// after returns the phrase that is start and then the term, or zero.
func (t *Term) after(start lexicon.Phrase) lexicon.Phrase {
	switch {
	case start == 0 && t.compound:
		return t.whole
	case start == 0:
		return t.first
	case !t.compound:
		return start.Next(t.Folded)
	}
	phrase := start
	for token := range words.All(t.Text) {
		phrase = phrase.Next(fold(t.Text[token.Start:token.End], token.Kind))
		if phrase == 0 {
			break
		}
	}
	return phrase
}
