package form

import (
	"strings"
	"unicode/utf8"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/noise"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// Most terms of a page are plain: no noise and no value starts at them. The
// reader passes over a run of those at once. FuzzRead holds that to reading
// each term in full.

// openersOf returns the classes of the words that may start something in the cell.
func openersOf(c *value.Cell) lexicon.Class {
	openers := noise.Openers(c) | lexicon.Status
	if c.HasNumber() {
		openers |= lexicon.AnyCurrency | value.StampOpeners
	}
	return openers
}

// plainEnd returns the end of the plain terms from i on that have at most a space between them.
func plainEnd(c *value.Cell, i int, openers lexicon.Class) (end int) {
	if openers == noise.AnyTerm {
		return i
	}
	for end = i; end < len(c.Terms) && !c.Opens(end, openers); end++ {
		t, next := &c.Terms[end], c.At(end+1)
		if t.Kind == words.Word && !isPlainWord(c, t, next) || t.Kind == words.Mark && !isPlainMark(c, t, next) {
			break
		}
		if !next.Glued && !isOneSpace(c.Text, t.Start+len(t.Text), next.Start) {
			return end + 1
		}
	}
	return end
}

func isOneSpace(text string, start, end int) bool { return end == start+1 && text[start] == ' ' }

// isPlainWord reports whether a word can start no identifier and no machine token.
func isPlainWord(c *value.Cell, t, next *value.Term) bool {
	if t.Text[0] >= utf8.RuneSelf {
		return true
	}
	runsOn := next.Glued && (next.Kind != words.Mark || isTokenByte(next.Text[0]) && mayBeLongRun(c, t))
	mayBeHex := len(t.Text) >= shortestHex && isHexLetter(t.Text[0]) && isHexLetter(t.Text[1])
	return !runsOn && !mayBeHex && len(t.Text) < shortestToken
}

// mayBeLongRun reports whether the text from t on has room for a random token before its next space.
func mayBeLongRun(c *value.Cell, t *value.Term) bool {
	rest := c.Text[t.Start:]
	return len(rest) >= shortestToken && !strings.Contains(rest[:shortestToken], " ")
}

// isPlainMark reports whether a mark can start no price and no machine token, and ends no key.
func isPlainMark(c *value.Cell, t, next *value.Term) bool {
	mayBeCurrency := next.Kind == words.Number && (t.Text == "$" || t.Text[0] >= utf8.RuneSelf)
	mayStartToken := isTokenByte(t.Text[0]) && mayBeLongRun(c, t)
	return !mayBeCurrency && !mayStartToken && (!c.Record || t.Text != ":")
}
