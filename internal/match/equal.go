package match

import (
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// The directions in which a neighbour lies.
const backward, forward = -1, 1

// pairUnique pairs the blocks that occur once on each side, wherever they are,
// and then their equal neighbours (Heckel, 1978). A bare datum goes only as a
// neighbour: two products that trade prices have changed, not moved.
func (m *matcher) pairUnique() {
	for j, i := range align.Unique(m.OldID, m.NewID) {
		if i != None && !m.New[j].Now.IsDatum() {
			m.pair(i, j, Equal)
		}
	}
	m.pairNeighbours(-1, -1, forward)
	for j, i := range m.OldOf {
		if i != None {
			m.pairNeighbours(i, j, forward)
		}
	}
	m.pairNeighbours(len(m.Old), len(m.New), backward)
	for j, i := range slices.Backward(m.OldOf) {
		if i != None {
			m.pairNeighbours(i, j, backward)
		}
	}
}

// pairNeighbours pairs the blocks next to a pair if they are unpaired and equal.
func (m *matcher) pairNeighbours(i, j, direction int) {
	j += direction
	if j < 0 || j >= len(m.New) || m.OldOf[j] != None {
		return
	}
	for i += direction; i >= 0 && i < len(m.Old); i += direction {
		if m.OldID[i] == 0 {
			continue // an empty slot parts no neighbours
		}
		if m.NewOf[i] == None && m.OldID[i] == m.NewID[j] {
			m.pair(i, j, Equal)
		}
		return
	}
}

// pairEqual pairs the equal blocks of a gap, in order.
func (m *matcher) pairEqual(g gap) {
	m.pairInOrder(g, Equal, func(i int) uint64 { return m.OldID[i] }, func(j int) uint64 { return m.NewID[j] })
}

// pairInOrder pairs what agrees in a hash other than zero, keeping the order.
func (m *matcher) pairInOrder(g gap, t Tie, oldHash, newHash func(int) uint64) {
	a, b := make([]uint64, len(g.olds)), make([]uint64, len(g.news))
	for k, i := range g.olds {
		a[k] = oldHash(i)
	}
	for k, j := range g.news {
		b[k] = newHash(j)
	}
	for k, at := range align.InOrder(a, b) {
		if at != None && b[k] != 0 {
			m.pair(g.olds[at], g.news[k], t)
		}
	}
}

// pairMoved pairs equal blocks anywhere; a datum only along with a neighbour.
func (m *matcher) pairMoved() {
	for _, side := range [...]int{backward, forward} {
		id := func(slots []*memory.Slot, ids []uint64, at int) uint64 {
			neighbour := at + side
			if slots[at].Now.IsDatum() && neighbour >= 0 && neighbour < len(ids) {
				return form.Mix(ids[at], ids[neighbour])
			}
			return ids[at]
		}
		oldID := func(i int) uint64 { return id(m.Old, m.OldID, i) }
		newID := func(j int) uint64 { return id(m.New, m.NewID, j) }
		m.pairAnywhere(Equal, oldID, newID)
	}
}

// pairByID pairs equal blocks anywhere.
func (m *matcher) pairByID(t Tie) {
	m.pairAnywhere(t, func(i int) uint64 { return m.OldID[i] }, func(j int) uint64 { return m.NewID[j] })
}

// pairAnywhere pairs blocks and filled slots that agree in a hash other than zero.
func (m *matcher) pairAnywhere(t Tie, oldHash, newHash func(int) uint64) {
	g := m.unpaired()
	if len(g.olds) == 0 || len(g.news) == 0 {
		return
	}
	waiting := map[uint64][]int{}
	for _, i := range g.olds {
		if hash := oldHash(i); hash != 0 && m.OldID[i] != 0 {
			waiting[hash] = append(waiting[hash], i)
		}
	}
	for _, j := range g.news {
		if hash := newHash(j); len(waiting[hash]) > 0 {
			m.pair(waiting[hash][0], j, t)
			waiting[hash] = waiting[hash][1:]
		}
	}
}
