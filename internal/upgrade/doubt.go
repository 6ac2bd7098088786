package upgrade

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/worddiff"
)

// A doubter holds what the edits of one capture share.
type doubter struct {
	*match.Page
	// hashes are those of all blocks of the capture, shown or not, once and twice over, and stored those of the last.
	hashes, stored map[uint64]bool
	// words are those of the blocks that are new or hidden, where stored text may have gone.
	words map[string]bool
	// goneChrome has the hashes of the stored blocks that were no content and have gone.
	goneChrome map[uint64]bool
	// knownLists are those that had entries before.
	knownLists map[uint32]bool
}

// Doubts reports for each edit whether a new reader may have caused it. A reader may
// find more text, and put or spell it otherwise. It does not replace a word or a figure.
func Doubts(p *match.Page, edits []edit.Edit) []bool {
	d := &doubter{Page: p, hashes: map[uint64]bool{}, stored: map[uint64]bool{}, words: map[string]bool{}, knownLists: map[uint32]bool{}}
	for _, b := range slices.Concat(p.Doc.Page.Blocks, p.Doc.Page.Hidden) {
		d.hashes[b.Hash], d.hashes[page.Hash(b.Text+" "+b.Text)] = true, true
	}
	for _, b := range p.Doc.Page.Hidden {
		d.addWords(b.Text)
	}
	d.goneChrome = map[uint64]bool{}
	for _, c := range p.Changes {
		if c.Block == nil && c.Was.Now.Present() && !c.Was.IsContent() {
			d.goneChrome[c.Was.Now.Hash] = true
		}
		d.stored[c.Was.Now.Hash] = true
		if c.Block != nil && !c.Was.Now.Present() {
			d.addWords(c.Block.Text)
		}
	}
	for r := range p.Records {
		if p.Records[r].IsEntry() && p.Presence[r+1].Lasts() {
			d.knownLists[p.Records[r].List] = true
		}
	}
	doubts := make([]bool, len(edits))
	for i := range edits {
		doubts[i] = edits[i].Kind == edit.Moved || d.doubts(edits[i].Slot())
	}
	return doubts
}

func (d *doubter) addWords(text string) {
	for _, word := range wordsOf(text) {
		d.words[word] = true
	}
}

func (d *doubter) doubts(k int) bool {
	slot, change := &d.Slots[k], &d.Changes[k]
	old := slot.Accepted()
	switch {
	case old.Hash == slot.Now.Hash: // only an address differs
		return true
	case change.Was.Now.Hash == slot.Now.Hash || change.Was.Is(memory.Respelled):
		return false // it was held before the upgrade
	case !old.Present():
		return d.stored[slot.Now.Hash] || isOnlyMarks(change.Block) || !d.isNewEntry(k)
	case !change.Was.IsContent():
		return true // nobody watched it, so it may always have been noise
	case change.Block == nil:
		return d.mayBeUnread(old)
	}
	text := change.Block.Text
	return isExtended(old, text) || old.Text != "" && d.keepsWords(old.Text, text)
}

// mayBeUnread reports whether a stored block that has gone may still be in the markup.
func (d *doubter) mayBeUnread(old *memory.Block) bool {
	isLoneMark := old.Size == 1 && old.Words == 0 && old.Values == nil
	if d.hashes[old.Hash] || isLoneMark {
		return true
	}
	return old.Text != "" && (page.IsImagePath(old.Text) || d.areElsewhere(wordsOf(old.Text)))
}

// isNewEntry reports whether slot k is in an entry that has come to a list which was read before.
func (d *doubter) isNewEntry(k int) bool {
	r := d.Slots[k].Record
	return d.IsFeed || r != 0 && d.Presence[r].Came(match.InAccepted) && d.knownLists[d.Records[r-1].List]
}

func (d *doubter) areElsewhere(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !d.words[word] })
}

var bracketed = regexp.MustCompile(` ?\[[^\]]*\]`)

func isOnlyMarks(b *page.Block) bool {
	return b != nil && strings.TrimSpace(bracketed.ReplaceAllString(b.Text, "")) == ""
}

// isExtended reports whether text is a stored block with more before it, after it or in brackets.
func isExtended(old *memory.Block, text string) bool {
	size := int(old.Size)
	for _, text := range []string{text, strings.TrimSpace(bracketed.ReplaceAllString(text, ""))} {
		rest := len(text) - size
		if rest < 0 {
			continue
		}
		starts := page.Hash(text[:size]) == old.Hash && (rest == 0 || text[size] <= ' ')
		ends := page.Hash(text[rest:]) == old.Hash && (rest == 0 || text[rest-1] <= ' ')
		if starts || ends {
			return true
		}
	}
	return false
}

// garbled matches text that was decoded in the wrong encoding.
var garbled = regexp.MustCompile(`\x{fffd}|[\x{c2}-\x{ff}][^\x00-\x7f]`)

// keepsWords reports whether a block's words are as before, but for their encoding, for
// more at either end, or for some that have gone to other blocks.
func (d *doubter) keepsWords(before, after string) bool {
	if garbled.MatchString(before) && !garbled.MatchString(after) && onlyASCII(before) == onlyASCII(after) {
		return true
	}
	old, now := wordsOf(before), wordsOf(after)
	if strings.Contains(spaced(now), spaced(old)) || d.regainsLine(before, after) {
		return true
	}
	head, tail, found := strings.Cut(spaced(old), spaced(now))
	return found && d.areElsewhere(strings.Fields(head+" "+tail))
}

// regainsLine reports whether a block has lost no word, and first differs by a line
// that was stored as chrome, as one of a PDF may have been taken for a running head.
func (d *doubter) regainsLine(before, after string) bool {
	const longestLine = 256 // bytes
	common := worddiff.CommonPrefix(before, after)
	rest := after[strings.LastIndexByte(after[:common], ' ')+1:]
	for end := range min(len(rest), longestLine) {
		endsWord := end+1 == len(rest) || rest[end+1] == ' '
		if endsWord && d.goneChrome[page.Hash(rest[:end+1])] {
			own := slices.Sorted(slices.Values(wordsOf(after)))
			return d.areElsewhere(slices.DeleteFunc(wordsOf(before), func(word string) bool {
				_, isKept := slices.BinarySearch(own, word)
				return isKept
			}))
		}
	}
	return false
}

func spaced(words []string) string { return " " + strings.Join(words, " ") + " " }

func onlyASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || r == ' ' {
			return -1
		}
		return r
	}, text)
}

// word matches a figure with its sign and separators, a run of letters, or a symbol.
var word = regexp.MustCompile(`[-−]?\pN+(?:[.,:]\pN+)*%?|[\pL\pM]+|\pS`)

func wordsOf(text string) []string { return word.FindAllString(text, -1) }
