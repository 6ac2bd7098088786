package slot

import (
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/reason"
)

// order is what a slot knows about the order of the list that it is in.
type order struct {
	at      int32 // the last visit at which the list was reordered
	streak  uint8
	told    bool // the caller said that this order is noise
	pending bool // the slot moved, and the caller has not been told
}

// shuffledAfter is the number of reorderings running that mute an order.
const shuffledAfter = 2

func (o *order) muted() bool { return o.told || o.streak >= shuffledAfter }

// outOfOrder returns the equal blocks, of those that pass the filter, that must
// have moved for the others to stay in order.
func (m *matcher) outOfOrder(filter func(j int) bool) []int {
	counts := func(j int) bool { return m.oldOf[j] != none && m.ties[j] == equal && filter(j) }
	last, sorted := none, true
	for j := 0; j < len(m.oldOf) && sorted; j++ {
		if counts(j) {
			last, sorted = m.oldOf[j], m.oldOf[j] > last
		}
	}
	if sorted {
		return nil
	}
	positions := slices.Clone(m.oldOf)
	for j := range positions {
		if !counts(j) {
			positions[j] = none
		}
	}
	var moved []int
	for j, kept := range align.Rising(positions) {
		if !kept && positions[j] != none {
			moved = append(moved, j)
		}
	}
	return moved
}

// judgeOrder marks the blocks that moved as pending, or ignores them.
func (s *Step) judgeOrder(m *matcher) {
	anyMoved := m.outOfOrder(func(int) bool { return true })
	for j, t := range m.ties {
		if t == stray {
			anyMoved = append(anyMoved, j)
		}
	}
	if anyMoved == nil {
		return
	}
	watched := func(j int) bool { return m.next[j].isContent() && m.old[m.oldOf[j]].isContent() }
	for _, j := range anyMoved {
		switch sl := &m.next[j]; {
		case watched(j) && m.ties[j] != stray:
		case sl.isContent() || m.old[m.oldOf[j]].isContent():
			sl.order.pending = true
		default:
			s.ignore(unwatched(sl), &sl.now, &sl.now)
		}
	}
	moved := m.outOfOrder(watched)
	if s.visit.Repeat {
		s.learnOrder(m, moved)
	}
	muted := func(j int) bool { return m.next[j].order.muted() && !m.next[j].is(Pinned) }
	for _, j := range moved {
		if sl := &m.next[j]; !muted(j) {
			sl.order.pending = true
		} else if sl.order.told {
			s.ignore(reason.Feedback, &sl.now, &sl.now)
		} else {
			s.ignore(reason.Order, &sl.now, &sl.now)
		}
	}
	// A shuffled list must not serve as cover for a move among the other blocks.
	if slices.ContainsFunc(moved, muted) {
		for _, j := range m.outOfOrder(func(j int) bool { return watched(j) && !muted(j) }) {
			m.next[j].order.pending = true
		}
	}
	if !s.visit.Repeat {
		s.learnOrder(m, moved)
	}
}

// learnOrder notes a reordering in every slot of the lists that had one.
func (s *Step) learnOrder(m *matcher, moved []int) {
	if s.cfg.Off.Has(reason.Order) {
		return
	}
	for lo, hi := range m.lists(moved) {
		for j := lo; j < hi; j++ {
			switch o := &m.next[j].order; {
			case s.visit.Repeat:
				o.streak, o.at, o.pending = shuffledAfter, s.count, false
			case o.at != s.count || o.streak == 0:
				o.streak, o.at = min(o.streak+1, shuffledAfter), s.count
			}
		}
	}
}

// calm forgets reorderings that did not go on.
func (o *order) calm(visit, calmAfter int32) {
	if still := visit - o.at; still > calmAfter || still > 1 && o.streak < shuffledAfter {
		o.streak, o.at = 0, 0
	}
}

// lists yields the ranges of blocks that the moved ones crossed, each widened
// to the neighbours with the same markup around them, which stayed by chance.
func (m *matcher) lists(moved []int) func(yield func(lo, hi int) bool) {
	origin := make([]int, len(m.old)) // where each slot's block would be, had it stayed
	stay := 0
	for i, j := range m.newOf {
		if _, found := slices.BinarySearch(moved, j); j != none && !found {
			stay = j + 1
		}
		origin[i] = stay
	}
	opened := make([]int32, len(m.next)+1)
	for _, j := range moved {
		from := origin[m.oldOf[j]]
		opened[min(j, from)]++
		opened[max(j+1, from)]--
	}
	return func(yield func(lo, hi int) bool) {
		done, depth := 0, int32(0)
		paths := map[uint32]bool{}
		inList := func(j int) bool { return paths[m.blocks[j].Path] && m.next[j].isContent() }
		for j := 0; j < len(m.next); j++ {
			if depth += opened[j]; depth == 0 {
				continue
			}
			lo := j
			for j < len(m.next) && (depth > 0 || inList(j)) {
				paths[m.blocks[j].Path] = true
				j++
				depth += opened[j]
			}
			for lo > done && inList(lo-1) {
				lo--
			}
			if done = j; !yield(lo, j) {
				return
			}
			paths = map[uint32]bool{}
		}
	}
}
