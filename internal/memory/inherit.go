package memory

import (
	"cmp"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// Inherit returns knowledge that starts with what another page of the same site has
// learned. A slot learns from one there that has held the same block, or that stands
// between the same two blocks. What was accepted there says nothing of this page.
func (k *Knowledge) Inherit(sibling *Knowledge) *Knowledge {
	byState, byPlace := map[uint64]*Slot{}, map[uint64]*Slot{}
	for i := range sibling.Slots {
		if s := &sibling.Slots[i]; s.Muted(sibling.nextVisit()) != reason.None {
			byPlace[neighbours(sibling.Slots, i)], byState[s.Now.Skeleton] = s, s
			for key := range s.Past.Known {
				byState[key] = s
			}
		}
	}
	next := k.clone()
	for i := range next.Slots {
		s := &next.Slots[i]
		from := cmp.Or(byState[s.Now.Key()], byState[s.Now.Skeleton], byPlace[neighbours(k.Slots, i)])
		if from == nil || s.Past != nil || !s.IsContent() {
			continue
		}
		s.Name(k.Visits, i)
		s.inherit(from.Past, k.Visits)
		for topic := range from.ownTopics() {
			own := topic
			own.Place = s.ID
			next.inherit(own, sibling.Evidence[topic])
		}
	}
	for topic, e := range sibling.Evidence { // lists that stand in the same place have one key
		if topic.Scope == OfField || topic == ListTopic(topic.Place) {
			next.inherit(topic, e)
		}
	}
	return next
}

// inherit takes over evidence as if it had been gathered on the last visit.
func (k *Knowledge) inherit(t Topic, e Evidence) {
	if _, known := k.Evidence[t]; !known && e.at != 0 {
		e.at, e.differedAt = k.Visits, min(e.differedAt, k.Visits)
		k.Evidence[t] = e
	}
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
	s.Past, h.changedAt, h.currencies, h.gone, h.pool = h, visit, nil, Block{}, 0
	h.tokens = tokenize(s.Now.Text)
	for i := range h.known {
		h.known[i].seenAt = visit
	}
	h.accept(&s.Now)
}
