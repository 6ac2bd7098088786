package grade

import (
	"iter"

	"github.com/cif/cif/internal/page"
)

// A Vocabulary says what the words of class names and ids suggest, from -100 for
// a word of chrome to 100 for one of content.
type Vocabulary map[string]int8

const (
	// Words shorter than shortestWord are mostly parts of hashes, and those
	// past longestWord are too rare to learn.
	shortestWord, longestWord = 3, 16
	// longestName bounds how much of a class is read. The rest is mostly style.
	longestName = 96
)

// WordsOf yields the words of an element's class and id in lower case, as "main"
// and "nav" for "mainNav". Each is valid until the next.
func WordsOf(r *page.Region) iter.Seq[[]byte] { return wordsIn(r.ID, r.Class) }

func wordsIn(names ...string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var buffer [longestWord]byte
		for _, name := range names {
			name = name[:min(len(name), longestName)]
			for start := 0; start < len(name); {
				end := wordEnd(name, start)
				if length := end - start; shortestWord <= length && length <= longestWord {
					word := append(buffer[:0], name[start:end]...)
					for i := range word {
						word[i] |= lowerCase
					}
					if !yield(word) {
						return
					}
				}
				start = max(end, start+1)
			}
		}
	}
}

// lowerCase is the bit that is set in a small letter of ASCII.
const lowerCase = 0x20

// wordEnd returns where the letters from start on end, or a capital follows a small one.
func wordEnd(name string, start int) int {
	for i := start; i < len(name); i++ {
		small := name[i] | lowerCase
		isLetter := 'a' <= small && small <= 'z'
		startsHump := i > start && name[i] != small && name[i-1]&lowerCase != 0
		if !isLetter || startsHump {
			return i
		}
	}
	return len(name)
}

// A leaning is the strongest words of some names, for chrome and for content.
type leaning struct{ lowest, highest int8 }

func (v Vocabulary) leaningOf(name string) (l leaning) {
	for word := range wordsIn(name) {
		weight := v[string(word)]
		l = l.with(leaning{weight, weight})
	}
	return l
}

func (l leaning) with(other leaning) leaning {
	return leaning{min(l.lowest, other.lowest), max(l.highest, other.highest)}
}
