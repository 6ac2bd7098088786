package cif

import "strings"

// A Diff lists whole blocks as the page wrote them. No text is both added and
// removed; [Result.Edits] has each record's own.
type Diff struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	Changed []Change `json:"changed"`
	// Moved holds the blocks that only moved.
	Moved []string `json:"moved"`
	// Truncated says that the diff reached [Limits.MaxDiffBytes]. Moved blocks
	// are the first to go, and very long ones are cut to the part that differs.
	Truncated bool `json:"truncated"`
}

// A Change is a modified block.
type Change struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// BlockDiff compares two documents with no history, under the options that made
// the second. It applies the rules that need no learning: scope, forms of noise
// and the caller's patterns. It does not ask whether the documents are usable.
func BlockDiff(before, after *Document) Result {
	// The baseline is the first document, whatever options made it.
	first := *before
	first.fingerprint, first.picture = after.fingerprint, nil
	second := *after
	second.picture, second.capture = nil, new(*after.capture)
	second.capture.Repeat = false

	_, baseline := after.detector.compareText(State{}, &first).finish(adopt)
	r, _ := after.detector.compareText(baseline, &second).finish(decide)
	return r
}

// longEditShare is the part of the limit that each side of an edit may fill, as
// a divisor, once not all fits.
const longEditShare = 4

// capEdits returns the edits whose text fits in the limit, in their order, and
// reports whether any was cut or left out. Minor edits get the room that the major
// ones leave, and moves what is left then.
func capEdits(edits []Edit, limit int) (kept []Edit, truncated bool) {
	essential := 0
	for _, e := range edits {
		if e.Kind != EditMoved {
			essential += e.size()
		}
	}
	shown := func(e Edit) Edit {
		if essential > limit || e.size() > limit {
			e.Before, e.After = excerpt(e.Before, e.After, limit/longEditShare)
		}
		return e
	}
	room, fits := limit, make([]bool, len(edits))
	for turn := range lastTurn + 1 {
		for i, e := range edits {
			if e.turn() != turn {
				continue
			}
			size, isFirst := shown(e).size(), room == limit
			fits[i] = size <= room || isFirst
			truncated = truncated || !fits[i] || size != e.size()
			if fits[i] {
				room -= size
			}
		}
	}
	for i, e := range edits {
		if fits[i] {
			kept = append(kept, shown(e))
		}
	}
	return kept, truncated
}

const lastTurn = 2

// turn says when an edit gets its room in a diff, from 0 to lastTurn.
func (e Edit) turn() int {
	switch {
	case e.Kind == EditMoved:
		return lastTurn
	case e.Importance == Minor:
		return 1
	}
	return 0
}

// size is the length of the text that the edit adds to a diff.
func (e Edit) size() int {
	if e.Kind == EditMoved {
		return len(e.After)
	}
	return len(e.Before) + len(e.After)
}

// fill lists edits by kind. Text that leaves one record and comes with another is
// listed as added only, since a diff does not tell records apart.
func (d *Diff) fill(edits []Edit) {
	added := map[string]bool{}
	for _, e := range edits {
		if e.Kind == EditAdded {
			added[e.After] = true
		}
	}
	for _, e := range edits {
		if e.Kind != EditRemoved || !added[e.Before] {
			d.add(e)
		}
	}
}

func (d *Diff) add(e Edit) {
	switch e.Kind {
	case EditAdded:
		d.Added = append(d.Added, e.After)
	case EditRemoved:
		d.Removed = append(d.Removed, e.Before)
	case EditModified:
		d.Changed = append(d.Changed, Change{e.Before, e.After})
	case EditMoved:
		d.Moved = append(d.Moved, e.After)
	}
}

const (
	// leastExcerpt is the fewest bytes that still show a word or two.
	leastExcerpt = 16
	// leadInShare is the part of an excerpt that comes before the difference, as a divisor.
	leadInShare = 4
)

// excerpt cuts two texts to about size bytes each, around their first difference.
func excerpt(a, b string, size int) (string, string) {
	size = max(size, leastExcerpt)
	if len(a) <= size && len(b) <= size {
		return a, b
	}
	from := 0
	if a != b {
		from = max(commonPrefix(a, b)-size/leadInShare, 0)
	}
	cut := func(s string) string {
		part := strings.ToValidUTF8(s[from:min(from+size, len(s))], "")
		if from > 0 {
			part = "…" + part
		}
		if from+size < len(s) {
			part += "…"
		}
		return part
	}
	return cut(a), cut(b)
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
