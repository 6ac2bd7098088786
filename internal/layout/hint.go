package layout

import (
	"strings"
	"sync"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
)

// A hint is what a word in a class name or an id suggests.
type hint uint16

const (
	hintNavigation hint = 1 << iota
	hintHeader
	hintFooter
	hintSidebar
	hintAd
	hintConsent
	hintBar
	hintSuggestions
	hintNotice
	hintDialog
)

const (
	// longestHint is the most letters in a word that hints.
	longestHint = 16
	// longestClass bounds how much of a class is read before such a word.
	longestClass = 64
)

// A hintIndex holds the words that hint.
type hintIndex struct {
	words map[string]hint
	// lengths has, for each first letter, a bit for the length of each word. It
	// spares most words a look-up.
	lengths [26]uint32
}

var hints = sync.OnceValue(func() *hintIndex {
	index := &hintIndex{words: map[string]hint{}}
	for h, names := range map[hint]lexicon.List{
		hintNavigation:  lexicon.NavigationNames,
		hintHeader:      lexicon.HeaderNames,
		hintFooter:      lexicon.FooterNames,
		hintSidebar:     lexicon.SidebarNames,
		hintAd:          lexicon.AdNames,
		hintConsent:     lexicon.ConsentNames,
		hintBar:         lexicon.BarNames,
		hintSuggestions: lexicon.SuggestionNames,
		hintNotice:      lexicon.NoticeNames,
		hintDialog:      lexicon.DialogNames,
	} {
		for _, word := range names.Phrases() {
			index.words[word] |= h
			index.lengths[word[0]-'a'] |= 1 << len(word)
		}
	}
	return index
})

// hintsOf returns what an element's class and id suggest.
func hintsOf(element *page.Region) hint {
	index := hints()
	return index.in(element.Class) | index.in(element.ID)
}

// in reads the words of a name such as "site-footer" or "mainNav".
func (index *hintIndex) in(name string) (found hint) {
	for i := 0; i < len(name); {
		if !isLetter(name[i]) {
			i++
			continue
		}
		end := i + 1
		for end < len(name) && isLetter(name[end]) && !startsHump(name, end) {
			end++
		}
		if h := index.of(name[i:end]); h != 0 && namesElement(name, i, end) {
			found |= h
		}
		i = end
	}
	return found
}

// namesElement reports whether the word name[start:end] says what an element is.
// It does not in a hash such as "9ad2f", in "has-sidebar", or in a value of
// style such as "top-[var(--nav)]".
func namesElement(name string, start, end int) bool {
	const hexWord = len("ad")
	inHash := isDigitAt(name, start-1) || end-start == hexWord && isDigitAt(name, end)
	before := name[max(start-longestClass, 0):start]
	class := before[strings.LastIndexAny(before, " \t\n")+1:]
	return !inHash && !strings.ContainsAny(class, "[(") && !lexicon.ModifierNames.Starts(class)
}

func isDigitAt(s string, i int) bool { return 0 <= i && i < len(s) && '0' <= s[i] && s[i] <= '9' }

// of looks up a word of ASCII letters.
func (index *hintIndex) of(word string) hint {
	if len(word) > longestHint || index.lengths[word[0]|caseBit-'a']>>len(word)&1 == 0 {
		return 0
	}
	var lower [longestHint]byte
	for i := range len(word) {
		lower[i] = word[i] | caseBit
	}
	return index.words[string(lower[:len(word)])]
}

// caseBit is set in an ASCII letter of lower case.
const caseBit = 0x20

func isLetter(c byte) bool { return 'a' <= c|caseBit && c|caseBit <= 'z' }

// startsHump reports whether letter i is a capital after a small letter.
func startsHump(name string, i int) bool { return name[i]&caseBit == 0 && name[i-1]&caseBit != 0 }
