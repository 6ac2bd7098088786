// Package worddiff compares two texts word by word.
package worddiff

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/words"
)

// A Step is text that both sides have, and then text in which they differ. Any
// part may be empty.
type Step struct{ Kept, Removed, Added string }

// Compare returns the steps that lead from one text to the other.
func Compare(before, after string) []Step {
	head, tail := sharedEnds(before, after)
	a, b := split(before, head, tail), split(after, head, tail)
	var steps []Step
	keptFrom := 0
	for _, c := range changes(a, b) {
		steps = append(steps, Step{a.text(keptFrom, c.oldFirst), a.text(c.oldFirst, c.oldEnd), b.text(c.newFirst, c.newEnd)})
		keptFrom = c.oldEnd
	}
	return append(steps, Step{Kept: a.text(keptFrom, len(a.hashes))})
}

// margin is how many bytes beside a difference are still split into words. It is more
// than any figure has that is written with spaces.
const margin = 64

// sharedEnds returns the lengths of a start and an end that two texts have in common,
// and that need not be split. A space follows the one, and starts the other.
func sharedEnds(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	head = CommonPrefix(a, b)
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	start, end := a[:max(head-margin, 0)], a[len(a)-max(tail-margin, 0):]
	head, tail = max(strings.LastIndexByte(start, ' '), 0), 0
	if space := strings.IndexByte(end, ' '); space >= 0 {
		tail = len(end) - space
	}
	return head, tail
}

// CommonPrefix returns how many bytes two texts share at their start.
func CommonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// A change is a range of old pieces, and the range of new ones in its place.
type change struct{ oldFirst, oldEnd, newFirst, newEnd int }

func changes(a, b pieces) (all []change) {
	i, j := 0, 0 // the pieces after the last pair
	partners := append(align.InOrder(a.hashes, b.hashes), len(a.hashes))
	for k, partner := range partners {
		if partner == align.None {
			continue
		}
		last := len(all) - 1
		switch {
		case partner == i && k == j:
		case last >= 0 && all[last].oldEnd == i-1 && a.isSpace(i-1): // a lone space does not part two changes
			all[last].oldEnd, all[last].newEnd = partner, k
		default:
			all = append(all, change{i, partner, j, k})
		}
		i, j = partner+1, k+1
	}
	return all
}

// pieces are the words of a text, and the spaces between them.
type pieces struct {
	whole  string
	starts []int // of each piece, followed by the text's length
	hashes []uint64
}

// split leaves the first head bytes of a text in one piece, and so the last tail.
func split(text string, head, tail int) pieces {
	p := pieces{whole: text, starts: []int{0}}
	cutAt := func(at int) {
		if from := p.starts[len(p.starts)-1]; at > from {
			p.starts = append(p.starts, at)
			p.hashes = append(p.hashes, xxhash.Sum64String(text[from:at]))
		}
	}
	cutAt(head)
	for t := range words.All(text[head : len(text)-tail]) {
		cutAt(head + t.Start)
		cutAt(head + t.End)
	}
	cutAt(len(text) - tail)
	cutAt(len(text))
	return p
}

func (p pieces) text(first, end int) string { return p.whole[p.starts[first]:p.starts[end]] }

func (p pieces) isSpace(i int) bool { return p.whole[p.starts[i]] <= ' ' }
