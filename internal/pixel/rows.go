package pixel

import (
	"bytes"
	"image"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/align"
)

// Rows says which row of one picture each row of another stands for.
type Rows struct {
	// Source holds, for each new row, the old one or align.None.
	Source []int
	// Equal marks the new rows that are known to equal their source or, if they
	// have none, to be no difference.
	Equal []bool
	// Removed lists the runs of old rows that have no new one.
	Removed []Removal
}

// A Removal is Count rows that stood before the new row At.
type Removal struct {
	At, Count int
	first     int // the first of them, in the old picture
}

// Align matches the rows of b with those of a, over the width that they share.
func Align(a, b *Picture) Rows {
	rows := Rows{Source: make([]int, b.Height), Equal: make([]bool, b.Height)}
	width := 4 * min(a.Width, b.Width)
	equal := func(i, j int) bool { return bytes.Equal(a.row(i)[:width], b.row(j)[:width]) }
	top, endA, endB := 0, a.Height, b.Height
	for ; top < min(endA, endB) && equal(top, top); top++ {
		rows.Source[top], rows.Equal[top] = top, true
	}
	for ; top < min(endA, endB) && equal(endA-1, endB-1); endA, endB = endA-1, endB-1 {
		rows.Source[endB-1], rows.Equal[endB-1] = endA-1, true
	}
	hashes := func(p *Picture, end int) []uint64 {
		h := make([]uint64, end-top)
		for y := range h {
			h[y] = xxhash.Sum64(p.row(top + y)[:width])
		}
		return h
	}
	x, y := hashes(a, endA), hashes(b, endB)
	partners := matchRows(x, y)
	if len(x) == len(y) && !worthShifting(x, y, partners) {
		for k := range y {
			rows.Source[top+k], rows.Equal[top+k] = top+k, x[k] == y[k]
		}
		return rows
	}
	i, j := top, top
	for k, partner := range partners {
		if partner != align.None {
			rows.fillGap(i, top+partner, j, top+k)
			i, j = top+partner+1, top+k+1
			rows.Source[j-1], rows.Equal[j-1] = i-1, true
		}
	}
	rows.fillGap(i, endA, j, endB)
	return rows
}

// window is a number of rows that are always aligned within a small, fixed effort.
const window = 128

// matchRows is [align.InOrder] for rows. That gives up on a long stretch which
// has many differences and no unique row, as stripes do, so such a stretch is
// aligned again, a window at a time.
func matchRows(x, y []uint64) []int {
	partners := align.InOrder(x, y)
	i, j := 0, 0 // where the gap starts
	for end := 0; end <= len(y); end++ {
		partner := len(x)
		if end < len(y) {
			partner = partners[end]
		}
		if partner == align.None {
			continue
		}
		if min(partner-i, end-j) > window {
			matchByWindows(x[:partner], y[:end], i, j, partners)
		}
		i, j = partner+1, end+1
	}
	return partners
}

// matchByWindows finds partners in x[i:] for y[j:]. It trusts the first half of
// each window, since the rows that the second half should match may lie beyond it.
func matchByWindows(x, y []uint64, i, j int, partners []int) {
	const trusted = window / 2
	for i < len(x) && j < len(y) {
		found := align.InOrder(x[i:min(i+window, len(x))], y[j:min(j+window, len(y))])
		doneX, doneY := 0, 0
		for k, partner := range found[:min(trusted, len(found))] {
			if partner != align.None && partner < trusted {
				partners[j+k] = i + partner
				doneX, doneY = partner+1, k+1
			}
		}
		unmatched := trusted - max(doneX, doneY)
		i, j = i+doneX+unmatched, j+doneY+unmatched
	}
}

// worthShifting reports whether the alignment explains clearly more than rows
// in place do. Blank rows are all alike, and invite shifts that mean nothing.
func worthShifting(x, y []uint64, partners []int) bool {
	const leastGain = 8
	gain := 0
	for k, partner := range partners {
		if k > 0 && y[k] == y[k-1] {
			continue
		}
		if partner != align.None {
			gain++
		}
		if x[k] == y[k] {
			gain--
		}
	}
	return gain >= leastGain
}

// fillGap pairs the rows between two matches from the top.
func (r *Rows) fillGap(i, endA, j, endB int) {
	for ; j < endB; i, j = i+1, j+1 {
		r.Source[j] = i
		if i >= endA {
			r.Source[j] = align.None
		}
	}
	if i < endA {
		r.Removed = append(r.Removed, Removal{At: endB, Count: endA - i, first: i})
	}
}

// Follow returns where a rectangle of the old picture is in the new one.
func (r *Rows) Follow(area image.Rectangle) image.Rectangle {
	shift := 0
	for y, source := range r.Source {
		if source != align.None {
			shift = y - source
			if source >= area.Min.Y {
				break
			}
		}
	}
	return area.Add(image.Pt(0, shift))
}

// FollowBack returns where a rectangle of the new picture was in the old one.
func (r *Rows) FollowBack(area image.Rectangle) image.Rectangle {
	shift := 0
	for y, source := range r.Source {
		if source != align.None {
			shift = source - y
			if y >= area.Min.Y {
				break
			}
		}
	}
	return area.Add(image.Pt(0, shift))
}
