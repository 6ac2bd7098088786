// Package upgrade compares what an earlier release read of a page with today's reading
// of the next capture, where the page and the reader may both have changed.
//
// [Respell] puts the stored blocks into today's spelling where their words are the
// same. The usual steps then judge the capture, and [Doubts] says which of its edits a
// reader may have caused. Respelling rests on hashes and sizes, so it needs no stored text.
package upgrade

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

const (
	// lookAhead is how many stored blocks may have gone before one that is found again.
	lookAhead = 32
	// mostJoints is how many joints of a block are tried as boundaries of cells, in all their combinations.
	mostJoints = 10
	// effort is how many bytes may be hashed for each of the page, which keeps the time linear.
	effort = 1024
)

// A respeller finds stored blocks in a new reading.
type respeller struct {
	old       []memory.Slot
	fresh     *match.Page
	spellings []spelling
	// becomes gives the new blocks that take a stored one's place. It is empty for
	// a block whose words are in those of the one before.
	becomes map[int][]int
	taken   map[int]bool // new blocks
	budget  int
}

// Respell returns the slots of an earlier reading, with today's blocks in place of those
// that have the same words. fresh is the capture, matched with nothing.
func Respell(old []memory.Slot, reading uint8, fresh *match.Page) []memory.Slot {
	r := &respeller{old: old, fresh: fresh, becomes: map[int][]int{}, taken: map[int]bool{}, budget: effort * len(fresh.Doc.Page.Text)}
	gaps := findGaps(old, fresh.Slots)
	r.spellings = spellingsOf(fresh, reading, r.keysChanged(gaps))
	for _, g := range gaps {
		r.findRuns(g)
	}
	r.findMoved(gaps, reading)
	if reading < copiesSince {
		r.findCopies(gaps)
	}
	return r.slots()
}

// A gap is the blocks between two that both readings have, by their positions.
type gap struct{ olds, news []int }

func findGaps(old, fresh []memory.Slot) (gaps []gap) {
	olds, oldHashes := shown(old)
	news, newHashes := shown(fresh)
	i, j := 0, 0
	for at, partner := range append(align.InOrder(oldHashes, newHashes), len(olds)) {
		if partner == align.None {
			continue
		}
		if i < partner || j < at {
			gaps = append(gaps, gap{olds[i:partner], news[j:at]})
		}
		i, j = partner+1, at+1
	}
	return gaps
}

func shown(slots []memory.Slot) (positions []int, hashes []uint64) {
	for i := range slots {
		if s := &slots[i]; s.Now.Present() && !s.Is(memory.Hidden) {
			positions, hashes = append(positions, i), append(hashes, s.Now.Hash)
		}
	}
	return positions, hashes
}

// keysChanged reports whether most blocks with a key differ. A reader writes all
// keys another way, while an edit renames a few.
func (r *respeller) keysChanged(gaps []gap) bool {
	all, differing := 0, 0
	for j := range r.fresh.Slots {
		if r.hasKeys(j) {
			all++
		}
	}
	for _, g := range gaps {
		for _, j := range g.news {
			if r.hasKeys(j) {
				differing++
			}
		}
	}
	return 2*differing > all
}

func (r *respeller) hasKeys(j int) bool { return r.fresh.IsFeed || r.fresh.Slots[j].Is(memory.Keyed) }

// A stream is some new blocks in one spelling, joined. Block n is text[starts[n]:ends[n]].
type stream struct {
	text         string
	starts, ends []int
}

func (r *respeller) streams(news []int) (all []stream) {
	for _, spell := range r.spellings {
		texts := make([]string, len(news))
		for n, j := range news {
			texts[n] = spell(j)
		}
		for _, joint := range []string{" ", "\t", ""} {
			s := join(texts, joint)
			if !slices.ContainsFunc(all, func(other stream) bool { return other.text == s.text }) {
				all = append(all, s)
			}
		}
	}
	return all
}

func join(texts []string, joint string) (s stream) {
	var b strings.Builder
	for _, text := range texts {
		if joint == "" && digitsMeet(b.String(), text) {
			b.WriteByte(' ')
		}
		s.starts = append(s.starts, b.Len())
		b.WriteString(text)
		s.ends = append(s.ends, b.Len())
		if text != "" {
			b.WriteString(joint)
		}
	}
	s.text = b.String()
	return s
}

func digitsMeet(a, b string) bool {
	return a != "" && b != "" && isDigit(a[len(a)-1]) && isDigit(b[0])
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// findRuns finds, in order, the runs of stored blocks whose words are those of a run of new ones.
func (r *respeller) findRuns(g gap) {
	streams, olds := r.streams(g.news), g.olds
	for n := 0; n < len(g.news) && len(olds) > 0; n++ {
		if skipped, used, last := r.findRun(streams, n, olds); used > 0 {
			r.replace(olds[skipped:skipped+used], g.news[n:last+1])
			olds, n = olds[skipped+used:], last
		}
	}
}

// findRun returns the first run of olds that has the words of the new blocks from n to last.
func (r *respeller) findRun(streams []stream, n int, olds []int) (skipped, used, last int) {
	for skipped = range min(len(olds), lookAhead) {
		for s := range streams {
			if used, last = r.cut(&streams[s], n, olds[skipped:]); used > 0 {
				return skipped, used, last
			}
		}
	}
	return 0, 0, 0
}

// cut cuts a stream from block n on at the stored sizes, for as long as that gives
// the stored hashes, until both readings end a block at once.
func (r *respeller) cut(s *stream, n int, olds []int) (used, last int) {
	at := s.starts[n]
	for count, i := range olds {
		old := &r.old[i].Now
		end := at + int(old.Size)
		if end > len(s.text) || r.budget < 0 {
			break
		}
		r.budget -= int(old.Size)
		if !r.isSpelledBy(old, s, at, end) || digitsMeet(s.text[:end], s.text[end:]) {
			break
		}
		if last, isEnd := slices.BinarySearch(s.ends, end); isEnd {
			return count + 1, last
		}
		at = len(s.text) - len(strings.TrimLeft(s.text[end:], " \t"))
	}
	return 0, 0
}

// isSpelledBy reports whether a part of a stream is a stored block, in which any of the joints
// between new blocks may be the boundary of a cell. Without stored text each way is tried.
func (r *respeller) isSpelledBy(old *memory.Block, s *stream, at, end int) bool {
	if page.Hash(s.text[at:end]) == old.Hash {
		return true
	}
	first, _ := slices.BinarySearch(s.ends, at+1)
	last, isEnd := slices.BinarySearch(s.ends, end)
	joints := s.ends[first:last]
	if !isEnd || len(joints) == 0 || s.text[joints[0]] != ' ' {
		return false
	}
	if old.Text != "" {
		return strings.ReplaceAll(old.Text, "\t", " ") == strings.ReplaceAll(s.text[at:end], "\t", " ")
	}
	text := []byte(s.text[at:end])
	for way := 1; way < 1<<min(len(joints), mostJoints) && r.budget > 0; way++ {
		joint := &text[joints[bits.TrailingZeros(uint(way))]-at] // a Gray code changes one at a time
		if *joint != ' ' && *joint != '\t' {
			return false
		}
		*joint ^= ' ' ^ '\t'
		r.budget -= len(text)
		if page.Hash(string(text)) == old.Hash {
			return true
		}
	}
	return false
}

// findMoved finds the blocks that are spelled another way and stand elsewhere.
func (r *respeller) findMoved(gaps []gap, reading uint8) {
	left := map[uint64][]int{}
	for _, g := range gaps {
		for _, i := range g.olds {
			if _, found := r.becomes[i]; !found {
				left[r.old[i].Now.Hash] = append(left[r.old[i].Now.Hash], i)
			}
		}
	}
	for _, g := range gaps {
		for _, j := range g.news {
			var texts []string
			for _, spell := range r.spellings {
				texts = append(texts, spell(j))
			}
			if reading < copiesSince {
				texts = append(texts, withRepeats(texts[0])...)
			}
			for _, text := range texts {
				hash := page.Hash(text)
				if olds := left[hash]; len(olds) > 0 && !r.taken[j] {
					r.replace(olds[:1], []int{j})
					left[hash] = olds[1:]
				}
			}
		}
	}
}

// findCopies finds the titles that were read twice in a row, and are now read once.
func (r *respeller) findCopies(gaps []gap) {
	const reach = 6 // a card's labels may stand between the two
	titles := map[uint64]bool{}
	for j := range r.fresh.Slots {
		if s := &r.fresh.Slots[j]; s.Is(memory.Title | memory.Heading) {
			titles[s.Now.Hash] = true
		}
	}
	for _, g := range gaps {
		for _, i := range g.olds {
			own := &r.old[i]
			for at := max(i-reach, 0); at < min(i+reach+1, len(r.old)); at++ {
				other := &r.old[at]
				stays := at < g.olds[0] || at > g.olds[len(g.olds)-1]
				isTitle := titles[own.Now.Hash] || match.IsDistinctive(&own.Now) || isName(&own.Now)
				if _, found := r.becomes[i]; !found && stays && isTitle && own.Now.Hash == other.Now.Hash && !own.Differs() {
					r.becomes[i] = nil
				}
			}
		}
	}
}

// isName reports whether a block is several words, and states no figure, price or availability.
func isName(b *memory.Block) bool { return b.Words > 1 && b.Values == nil }

// replace notes that some stored blocks are some new ones. An edit that has yet to
// be reported needs one block to stay with.
func (r *respeller) replace(olds, news []int) {
	isHeld := func(i int) bool { return r.old[i].Differs() }
	if len(olds)+len(news) > 2 && slices.ContainsFunc(olds, isHeld) {
		return
	}
	for _, i := range olds {
		r.becomes[i] = nil
	}
	r.becomes[olds[0]] = news
	for _, j := range news {
		r.taken[j] = true
	}
}

func (r *respeller) slots() []memory.Slot {
	slots := make([]memory.Slot, 0, len(r.old))
	for i := range r.old {
		news, isReplaced := r.becomes[i]
		if !isReplaced {
			slots = append(slots, r.old[i])
		} else if len(news) == 0 && len(slots) > 0 { // joined with the slot before, which takes its wishes
			slots[len(slots)-1].KeepWishes(r.old[i].Place)
		}
		for n, j := range news {
			slots = append(slots, r.old[i].Respell(&r.fresh.Slots[j], n == 0))
		}
	}
	return slots
}
