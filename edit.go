package cif

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/slot"
	"github.com/cif/cif/internal/words"
)

// An Edit is one block that differs from the accepted version. It round-trips
// through JSON, so that it can come back as feedback.
type Edit struct {
	Kind EditKind `json:"kind"`
	// Before is empty for an added block, and After for a removed one.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Section is the ID of the block's section.
	Section string `json:"section"`
	// Key names the block's place in this state, through later edits and moves.
	Key string `json:"key"`
}

// An EditKind says what happened to a block.
type EditKind string

// The kinds of edit.
const (
	EditAdded    EditKind = "added"
	EditRemoved  EditKind = "removed"
	EditModified EditKind = "modified"
	EditMoved    EditKind = "moved"
)

var editKinds = [...]EditKind{slot.Added: EditAdded, slot.Removed: EditRemoved, slot.Modified: EditModified, slot.Moved: EditMoved}

func newEdit(e slot.Edit) Edit {
	return Edit{editKinds[e.Kind], e.Before, e.After, sectionID(e.Section).String(), fmt.Sprintf("%08x", e.Key)}
}

// internal is the inverse of newEdit. An edit that cif did not make has no key.
func (e Edit) internal() slot.Edit {
	key, err := strconv.ParseUint(e.Key, 16, 32)
	kind := slices.Index(editKinds[:], e.Kind)
	if err != nil || kind < 1 {
		return slot.Edit{}
	}
	return slot.Edit{Kind: slot.Kind(kind), Before: e.Before, After: e.After, Key: uint32(key)}
}

// A Span is a stretch of an edited block.
type Span struct {
	// Kind is [EditAdded], [EditRemoved], or empty for text that stayed.
	Kind EditKind
	Text string
}

// Spans compares the block word by word. The spans that are not added join up
// to Before, and those that are not removed to After. A number such as
// "1,299.00" is one word, and so is each character of a script without spaces.
func (e Edit) Spans() []Span {
	before, a := splitWords(e.Before)
	after, b := splitWords(e.After)
	type run struct {
		kind           EditKind
		i0, i1, j0, j1 int // words of Before and After
	}
	var runs []run
	i, j := 0, 0
	partners := append(align.InOrder(a, b), len(a))
	for k, partner := range partners {
		if partner == align.None {
			continue
		}
		last := len(runs) - 1
		if differs := partner > i || k > j; differs && last > 0 && runs[last].i1-runs[last].i0 == 1 && e.Before[before[i-1]] <= ' ' {
			runs = runs[:last] // a lone space does not part two changes
			runs[last-1].i1, runs[last-1].j1 = partner, k
		} else if differs {
			runs = append(runs, run{EditModified, i, partner, j, k})
		}
		if i, j, last = partner+1, k+1, len(runs)-1; k == len(b) {
			break
		} else if last >= 0 && runs[last].kind == "" {
			runs[last].i1 = i
		} else {
			runs = append(runs, run{i0: partner, i1: i})
		}
	}
	var spans []Span
	for _, r := range runs {
		if old := e.Before[before[r.i0]:before[r.i1]]; r.kind == "" {
			spans = append(spans, Span{Text: old})
		} else {
			spans = append(spans, Span{EditRemoved, old}, Span{EditAdded, e.After[after[r.j0]:after[r.j1]]})
		}
	}
	return slices.DeleteFunc(spans, func(s Span) bool { return s.Text == "" })
}

// splitWords cuts text into words and the spaces between them. It returns
// where each starts, followed by the text's length, and their hashes.
func splitWords(text string) (starts []int, hashes []uint64) {
	starts = []int{0}
	cutAt := func(at int) {
		if from := starts[len(starts)-1]; at > from {
			starts, hashes = append(starts, at), append(hashes, xxhash.Sum64String(text[from:at]))
		}
	}
	for t := range words.All(text) {
		cutAt(t.Start)
		cutAt(t.End)
	}
	cutAt(len(text))
	return starts, hashes
}
