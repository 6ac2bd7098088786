package offer

import (
	"slices"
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
	phrases := list.Phrases()
	for token := range words.All(text) {
		rest := text[token.Start:]
		length := sharedStart(rest)
		first, _ := slices.BinarySearch(phrases, rest[:length])
		for _, phrase := range phrases[first:] {
			if !strings.HasPrefix(phrase, rest[:length]) {
				break
			}
			if startsWithPhrase(rest, phrase) {
				return true
			}
		}
	}
	return false
}

// sharedStart returns how many bytes of text any phrase at its start must have. A
// phrase that ends inside a run of Latin letters is no shorter than a stem.
func sharedStart(text string) int {
	letters := 0
	for letters < min(len(text), shortestStem) && 'a' <= text[letters] && text[letters] <= 'z' {
		letters++
	}
	_, first := utf8.DecodeRuneInString(text)
	return max(letters, first)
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
