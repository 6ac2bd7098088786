// Package align finds what two sequences of hashes have in common, in time
// that stays near linear whatever they hold.
package align

import "slices"

// None stands for an item that has no partner.
const None = -1

// InOrder returns, for each item of b, the position of its partner in a or
// None. Partners are equal and their positions rise.
//
// It trims equal ends, anchors on items that are unique on both sides, and
// leaves the gaps to Myers's algorithm under a budget. A gap that exhausts the
// budget is left unmatched, so the result is always right, if not the shortest.
func InOrder(a, b []uint64) []int {
	m := matcher{a: a, b: b, partner: make([]int, len(b)), budget: 1<<20 + 64*(len(a)+len(b))}
	for j := range m.partner {
		m.partner[j] = None
	}
	m.match(0, len(a), 0, len(b), 0)
	return m.partner
}

type matcher struct {
	a, b    []uint64
	partner []int
	budget  int // steps left to Myers
}

const (
	// smallGap is the size up to which Myers alone is quick, and finds the best.
	smallGap = 64
	// maxRounds bounds how often anchoring recurs, each round being linear.
	maxRounds = 4
)

func (m *matcher) match(i0, i1, j0, j1, round int) {
	for i0 < i1 && j0 < j1 && m.a[i0] == m.b[j0] {
		m.partner[j0] = i0
		i0, j0 = i0+1, j0+1
	}
	for i0 < i1 && j0 < j1 && m.a[i1-1] == m.b[j1-1] {
		i1, j1 = i1-1, j1-1
		m.partner[j1] = i1
	}
	if i0 == i1 || j0 == j1 {
		return
	}
	if i1-i0+j1-j0 > smallGap && round < maxRounds {
		unique := Unique(m.a[i0:i1], m.b[j0:j1])
		i, j := i0, j0
		for k, kept := range Rising(unique) {
			if kept {
				m.match(i, i0+unique[k], j, j0+k, round+1)
				m.partner[j0+k] = i0 + unique[k]
				i, j = i0+unique[k]+1, j0+k+1
			}
		}
		if j > j0 {
			m.match(i, i1, j, j1, round+1)
			return
		}
	}
	m.myers(i0, i1, j0, j1)
}

// Unique returns, for each item of b that occurs once in each sequence, its
// position in a, and None for the others.
func Unique(a, b []uint64) []int {
	const repeated = -2
	index := NewIndex(a)
	owner := make([]int32, len(a)) // 1 + position in b
	for i, h := range a {
		if first := index.Find(h); first != i {
			owner[first] = repeated
		}
	}
	partner := make([]int, len(b))
	for j, h := range b {
		partner[j] = None
		switch i := index.Find(h); {
		case i == None || owner[i] == repeated:
		case owner[i] == 0:
			owner[i], partner[j] = int32(j+1), i
		default:
			partner[owner[i]-1], owner[i] = None, repeated
		}
	}
	return partner
}

// Rising marks a longest rising subsequence of positions, passing over None.
func Rising(positions []int) []bool {
	var tails []int32 // tails[n] ends the best subsequence of length n+1
	before := make([]int32, len(positions))
	for j, p := range positions {
		if p == None {
			continue
		}
		n := len(tails)
		if n > 0 && positions[tails[n-1]] > p {
			n, _ = slices.BinarySearchFunc(tails, p, func(t int32, p int) int { return positions[t] - p })
		}
		if n == len(tails) {
			tails = append(tails, 0)
		}
		tails[n], before[j] = int32(j), None
		if n > 0 {
			before[j] = tails[n-1]
		}
	}
	kept := make([]bool, len(positions))
	if len(tails) > 0 {
		for j := tails[len(tails)-1]; j != None; j = before[j] {
			kept[j] = true
		}
	}
	return kept
}
