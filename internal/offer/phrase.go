package offer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/words"
)

// shortestStem is the fewest letters in a phrase that may start a longer word.
// Shorter ones would turn "was" into "washer".
const shortestStem = 5

// mentions reports whether text holds one of the phrases of a list.
func mentions(text string, list lexicon.List) bool {
	if text == "" { // as the label of most prices is
		return false
	}
	text = strings.ToLower(text)
	for token := range words.All(text) {
		rest := text[token.Start:]
		for _, phrase := range list.Candidates(rest) {
			last := len(phrase) - 1
			if last < len(rest) && rest[last] == phrase[last] && startsWithPhrase(rest, phrase) {
				return true
			}
		}
	}
	return false
}

func startsWithPhrase(text, phrase string) bool {
	rest, found := strings.CutPrefix(text, phrase)
	if !found {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest)
	endsWord := !unicode.In(next, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew)
	return endsWord || utf8.RuneCountInString(phrase) >= shortestStem
}

// SaysNothingIsListed reports whether a text is like "There are no vacancies".
func SaysNothingIsListed(text string) bool {
	return len(text) <= longestLine && mentions(text, lexicon.EmptyLists)
}

// A wordSet holds the words and numbers of a name, each by its [lexicon.Fold].
type wordSet map[uint64]bool

func wordsOf(name string) wordSet {
	set := wordSet{}
	name = name[:min(len(name), longestRun)]
	for token := range words.All(name) {
		if token.Kind != words.Mark {
			set[lexicon.Fold(name[token.Start:token.End])] = true
		}
	}
	return set
}

// overlap returns the share of the words of text that are in the set, and the
// share of the set that they cover.
func (set wordSet) overlap(text string) (ofText, ofSet float64) {
	text = text[:min(len(text), longestRun)]
	var all, shared float64
	for token := range words.All(text) {
		if token.Kind == words.Mark {
			continue
		}
		all++
		if set[lexicon.Fold(text[token.Start:token.End])] {
			shared++
		}
	}
	if shared == 0 {
		return 0, 0
	}
	return shared / all, min(shared/float64(len(set)), 1)
}
