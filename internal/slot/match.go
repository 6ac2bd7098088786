package slot

import (
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/form"
)

const none = align.None

// distinctive is the size from which a block is known again anywhere on the page.
const distinctive = 20

// A matcher pairs the blocks of a capture with the slots of the last one.
// Its passes go from the surest evidence to the weakest.
type matcher struct {
	old, next []slot
	blocks    []Block
	// Blocks with the same id are the same but for noise. An empty slot has 0.
	oldID, newID []uint64

	oldOf, newOf []int
	ties         []tie // for each block
	reflowed     map[int]bool
}

// A tie says how a block found its slot.
type tie uint8

const (
	equal   tie = iota // by its text
	edited             // by likeness, history or a place that left no choice
	stray              // by its text, but it is a datum that has left its neighbours
	guessed            // by place, among several
	reflow             // it has no slot, but its words were there in other blocks
)

func newMatcher(old, next []slot, blocks []Block, oldID, newID []uint64) *matcher {
	unpaired := slices.Repeat([]int{none}, len(old)+len(next))
	return &matcher{
		old: old, next: next, blocks: blocks, oldID: oldID, newID: newID,
		oldOf: unpaired[len(old):], newOf: unpaired[:len(old)], ties: make([]tie, len(next)),
	}
}

func (m *matcher) pair(i, j int, t tie) { m.newOf[i], m.oldOf[j], m.ties[j] = j, i, t }

func (m *matcher) freeOld(i int) bool { return m.newOf[i] == none && !m.reflowed[i] }
func (m *matcher) freeNew(j int) bool { return m.oldOf[j] == none && m.ties[j] != reflow }

func (m *matcher) matchPage(reflows bool) {
	if slices.Equal(m.oldID, m.newID) {
		for j := range m.next {
			m.pair(j, j, equal)
		}
		return
	}
	m.anchor()
	m.eachGap(func(olds, news []int) { m.inOrder(olds, news, equal, func(_ *value, id uint64) uint64 { return id }) })
	if reflows {
		m.eachGap(m.reflow)
	}
	m.matchMoved()
	m.eachGap(func(olds, news []int) { m.recall(olds, news, 0) })
	olds, news := m.free()
	m.recall(olds, news, distinctive)
	m.eachGap(m.matchAlike)
	m.eachGap(func(olds, news []int) { m.matchByPlace(olds, news, edited) })
	m.matchByID(stray)
	m.eachGap(func(olds, news []int) { m.matchByPlace(olds, news, guessed) })
}

// anchor pairs the blocks that occur once on each side, wherever they are, and
// then their equal neighbours (Heckel, 1978). A bare datum is never an anchor:
// two products that trade prices have changed, not moved.
func (m *matcher) anchor() {
	for j, i := range align.Unique(m.oldID, m.newID) {
		if i != none && !m.next[j].now.isDatum() {
			m.pair(i, j, equal)
		}
	}
	m.extend(-1, -1, 1)
	for j, i := range m.oldOf {
		if i != none {
			m.extend(i, j, 1)
		}
	}
	m.extend(len(m.old), len(m.next), -1)
	for j, i := range slices.Backward(m.oldOf) {
		if i != none {
			m.extend(i, j, -1)
		}
	}
}

// extend pairs the blocks next to a pair if they are free and equal.
func (m *matcher) extend(i, j, step int) {
	if j += step; j < 0 || j >= len(m.next) || m.oldOf[j] != none {
		return
	}
	for i += step; i >= 0 && i < len(m.old) && m.oldID[i] == 0; {
		i += step
	}
	if i >= 0 && i < len(m.old) && m.newOf[i] == none && m.oldID[i] == m.newID[j] {
		m.pair(i, j, equal)
	}
}

// eachGap calls f for each run of free blocks with the free slots that follow
// the same predecessor, and then with those before the same successor.
func (m *matcher) eachGap(f func(olds, news []int)) {
	var olds, news []int
	for start := 0; start < len(m.next); start++ {
		end := start
		for end < len(m.next) && m.oldOf[end] == none {
			end++
		}
		if end == start {
			continue
		}
		after, before := -1, len(m.old)
		if start > 0 {
			after = m.oldOf[start-1]
		}
		if end < len(m.next) {
			before = m.oldOf[end]
		}
		try := func(lo, hi int) {
			olds, news = freeIn(olds[:0], lo, hi, m.freeOld), freeIn(news[:0], start, end, m.freeNew)
			if len(olds) > 0 && len(news) > 0 {
				f(olds, news)
			}
		}
		hi := after + 1
		for hi < len(m.old) && m.newOf[hi] == none {
			hi++
		}
		if try(after+1, hi); hi != before {
			lo := before
			for lo > 0 && m.newOf[lo-1] == none {
				lo--
			}
			try(lo, before)
		}
		start = end
	}
}

func freeIn(list []int, lo, hi int, free func(int) bool) []int {
	for i := lo; i < hi; i++ {
		if free(i) {
			list = slices.Grow(list, hi-i)
			list = append(list, i)
		}
	}
	return list
}

// free returns all that is unpaired.
func (m *matcher) free() (olds, news []int) {
	return freeIn(nil, 0, len(m.old), m.freeOld), freeIn(nil, 0, len(m.next), m.freeNew)
}

// inOrder pairs what agrees in a hash, keeping the order.
func (m *matcher) inOrder(olds, news []int, t tie, hash func(v *value, id uint64) uint64) {
	a, b := make([]uint64, len(olds)), make([]uint64, len(news))
	for k, i := range olds {
		a[k] = hash(&m.old[i].now, m.oldID[i])
	}
	for k, j := range news {
		b[k] = hash(&m.next[j].now, m.newID[j])
	}
	for k, at := range align.InOrder(a, b) {
		if at != none && b[k] != 0 {
			m.pair(olds[at], news[k], t)
		}
	}
}

// matchMoved pairs equal blocks anywhere; a datum only along with a neighbour.
func (m *matcher) matchMoved() {
	for _, side := range [...]int{-1, 1} {
		id := func(slots []slot, ids []uint64, at int) uint64 {
			if n := at + side; slots[at].now.isDatum() && n >= 0 && n < len(ids) {
				return form.Mix(ids[at], ids[n])
			}
			return ids[at]
		}
		m.matchAnywhere(equal, func(i int) uint64 { return id(m.old, m.oldID, i) }, func(j int) uint64 { return id(m.next, m.newID, j) })
	}
}

func (m *matcher) matchByID(t tie) {
	m.matchAnywhere(t, func(i int) uint64 { return m.oldID[i] }, func(j int) uint64 { return m.newID[j] })
}

// matchAnywhere pairs free blocks and filled slots that agree in a hash.
func (m *matcher) matchAnywhere(t tie, oldHash, newHash func(int) uint64) {
	olds, news := m.free()
	if len(olds) == 0 || len(news) == 0 {
		return
	}
	waiting := map[uint64][]int{}
	for _, i := range olds {
		if hash := oldHash(i); hash != 0 && m.oldID[i] != 0 {
			waiting[hash] = append(waiting[hash], i)
		}
	}
	for _, j := range news {
		if hash := newHash(j); len(waiting[hash]) > 0 {
			m.pair(waiting[hash][0], j, t)
			waiting[hash] = waiting[hash][1:]
		}
	}
}

// recall pairs blocks of at least the given size with slots that held them before.
func (m *matcher) recall(olds, news []int, size int32) {
	var holders map[uint64][]int
	for _, i := range olds {
		if h := m.old[i].past; h != nil {
			if holders == nil {
				holders = map[uint64][]int{}
			}
			for _, s := range h.known {
				holders[s.key] = append(holders[s.key], i)
			}
		}
	}
	if holders == nil {
		return
	}
	for _, j := range news {
		v := &m.next[j].now
		if size > 0 && (v.size < size || v.isDatum()) || !m.next[j].is(Watched) {
			continue
		}
		for key := v.key(); len(holders[key]) > 0 && m.freeNew(j); holders[key] = holders[key][1:] {
			if i := holders[key][0]; m.freeOld(i) {
				m.pair(i, j, edited)
			}
		}
	}
}

// matchFeed pairs items by their text, and then by either identity.
func (m *matcher) matchFeed() {
	m.matchByID(equal)
	for k := range len(Block{}.Item) {
		m.matchAnywhere(edited,
			func(i int) uint64 { return uint64(m.old[i].item[k]) }, func(j int) uint64 { return uint64(m.next[j].item[k]) })
	}
}
