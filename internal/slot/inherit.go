package slot

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/form"
)

// Inherit returns a model whose slots know what their counterparts have learned
// on another page of the same site. A counterpart has held the same block, or
// stands between the same two blocks. Only learning passes: what was accepted
// there says nothing of this page.
func (m *Model) Inherit(sibling *Model) *Model {
	byState, byPlace := map[uint64]*slot{}, map[uint64]*slot{}
	for i := range sibling.slots {
		s := &sibling.slots[i]
		if h := s.past; h != nil && (h.cyclic || h.chaos.streak > 0 || h.numerals != nil || h.told.any()) {
			byPlace[sibling.neighbours(i)], byState[s.now.Skeleton] = s, s
			for _, state := range h.known {
				byState[state.key] = s
			}
		}
	}
	next := *m
	next.slots = slices.Clone(m.slots)
	for i := range next.slots {
		s := &next.slots[i]
		if s.past != nil || !s.isContent() {
			continue
		}
		if from := cmp.Or(byState[s.now.key()], byState[s.now.Skeleton], byPlace[m.neighbours(i)]); from != nil {
			s.inherit(from.past, m.visits)
		}
	}
	return &next
}

// neighbours is a hash of the blocks on both sides of a slot.
func (m *Model) neighbours(i int) uint64 {
	var sides [2]uint64
	for k, at := range [2]int{i - 1, i + 1} {
		if at >= 0 && at < len(m.slots) {
			sides[k] = m.slots[at].now.key()
		}
	}
	return form.Mix(sides[0], sides[1])
}

// inherit copies a history, as if all in it had been seen on this visit.
func (s *slot) inherit(from *history, visit int32) {
	h := from.clone()
	s.past, h.changedAt, h.currencies, h.chaos.at, h.chaos.tokens = h, visit, nil, visit, nil
	if h.chaos.streak > 0 || h.told.words {
		h.chaos.tokens = tokenize(s.now.text)
	}
	for i := range h.known {
		h.known[i].seenAt = visit
	}
	if len(h.numerals) != len(s.now.Get().Numerals) {
		h.numerals = nil
	}
	for i := range h.numerals {
		h.numerals[i].at = visit
	}
	h.accept(&s.now)
}
