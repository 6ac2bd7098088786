package memory

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// Inherit returns slots that know what their counterparts have learned on
// another page of the same site. A counterpart has held the same block, or
// stands between the same two blocks. Only learning passes: what was accepted
// there says nothing of this page.
func Inherit(slots []Slot, v *Visit, sibling []Slot, siblingVisit *Visit) []Slot {
	byState, byPlace := map[uint64]*Slot{}, map[uint64]*Slot{}
	for i := range sibling {
		s := &sibling[i]
		if h := s.Past; s.Muted(siblingVisit) != reason.None {
			byPlace[neighbours(sibling, i)], byState[s.Now.Skeleton] = s, s
			for _, state := range h.variants.known {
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
			s.inherit(from.Past, v.Number)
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
	s.Past, h.changedAt, h.currencies, h.gone = h, visit, nil, Block{}
	h.tokens = tokenize(s.Now.Text)
	h.variants.Evidence, h.variants.differedAt = h.variants.movedTo(visit), min(h.variants.differedAt, visit)
	h.words.Evidence, h.shuffle = h.words.movedTo(visit), h.shuffle.movedTo(visit)
	for i := range h.variants.known {
		h.variants.known[i].seenAt = visit
	}
	if len(h.numerals) != len(s.Now.Get().Numerals) {
		h.numerals = nil
	}
	for i := range h.numerals {
		h.numerals[i].Evidence = h.numerals[i].movedTo(visit)
	}
	h.accept(&s.Now)
}

// InheritLessons returns a sibling's lessons as if they had been learned on this
// visit. They hold for the lists that stand in the same place.
func InheritLessons(lessons []Lesson, visit int32) []Lesson {
	next := slices.Clone(lessons)
	for i := range next {
		next[i].evidence, next[i].differedAt = next[i].evidence.movedTo(visit), min(next[i].differedAt, visit)
	}
	return next
}
