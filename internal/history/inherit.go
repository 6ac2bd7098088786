package history

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/form"
)

// Inherit returns slots that know what their counterparts have learned on
// another page of the same site. A counterpart has held the same block, or
// stands between the same two blocks. Only learning passes: what was accepted
// there says nothing of this page.
func Inherit(slots, sibling []Slot, visit int32) []Slot {
	byState, byPlace := map[uint64]*Slot{}, map[uint64]*Slot{}
	for i := range sibling {
		s := &sibling[i]
		if h := s.Past; h != nil && (h.cyclic || h.chaos.streak > 0 || h.numerals != nil || h.told.any()) {
			byPlace[neighbours(sibling, i)], byState[s.Now.Skeleton] = s, s
			for _, state := range h.known {
				byState[state.key] = s
			}
		}
	}
	next := slices.Clone(slots)
	for i := range next {
		s := &next[i]
		if s.Past != nil || !s.IsContent() {
			continue
		}
		if from := cmp.Or(byState[s.Now.Key()], byState[s.Now.Skeleton], byPlace[neighbours(slots, i)]); from != nil {
			s.inherit(from.Past, visit)
		}
	}
	return next
}

// neighbours is a hash of the blocks on both sides of a slot.
func neighbours(slots []Slot, i int) uint64 {
	var before, after uint64
	if i > 0 {
		before = slots[i-1].Now.Key()
	}
	if i+1 < len(slots) {
		after = slots[i+1].Now.Key()
	}
	return form.Mix(before, after)
}

// inherit copies a history, as if all in it had been seen on this visit.
func (s *Slot) inherit(from *History, visit int32) {
	h := from.clone()
	s.Past, h.changedAt, h.currencies, h.chaos.at, h.chaos.tokens = h, visit, nil, visit, nil
	if h.chaos.streak > 0 || h.told.words {
		h.chaos.tokens = tokenize(s.Now.Text)
	}
	for i := range h.known {
		h.known[i].seenAt = visit
	}
	if len(h.numerals) != len(s.Now.Get().Numerals) {
		h.numerals = nil
	}
	for i := range h.numerals {
		h.numerals[i].at = visit
	}
	h.accept(&s.Now)
}
