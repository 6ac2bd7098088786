package memory

import "slices"

// A slot flips if it goes back and forth between known states.

// A state is a block that the slot has held or, with key 0, its being empty.
type state struct {
	key    uint64
	seenAt int32
	// unreported says that the caller has not been shown it, and so it is news
	// whatever the score.
	unreported bool
}

// maxStates bounds the states that one slot remembers.
const maxStates = 12

func (h *History) find(key uint64) int {
	return slices.IndexFunc(h.known, func(s state) bool { return s.key == key })
}

// knows reports whether a state has been seen lately, and is no news.
func (h *History) knows(key uint64, v *Visit) bool {
	i := h.find(key)
	return i >= 0 && !h.known[i].unreported && v.Number-h.known[i].seenAt <= v.Memory
}

// see notes that the slot held a state on a visit, and reports whether it is new.
func (h *History) see(key uint64, visit int32, unreported bool) (isNew bool) {
	i := h.find(key)
	if i >= 0 {
		unreported = h.known[i].unreported
		h.known = slices.Delete(h.known, i, i+1)
	}
	h.known = slices.Delete(h.known, 0, max(len(h.known)+1-maxStates, 0))
	if len(h.known) == cap(h.known) { // append would double it
		h.known = append(make([]state, 0, len(h.known)+1), h.known...)
	}
	h.known = append(h.known, state{key, visit, unreported})
	return i < 0
}

// markReported notes that a state is no news any more.
func (h *History) markReported(key uint64) {
	if i := h.find(key); i >= 0 {
		h.known[i].unreported = false
	}
}

// move records a change of state, and reports whether the new one is novel. isNews
// says whether a novel state must be reported before it can be muted.
func (h *History) move(was, now uint64, isNews bool, v *Visit) (novel bool) {
	h.see(was, v.Number, false)
	return h.see(now, v.Number, isNews)
}

// Known yields the keys of the blocks that the slot has held.
func (h *History) Known(yield func(key uint64) bool) {
	for _, s := range h.known {
		if !yield(s.key) {
			return
		}
	}
}

// statusChanged is what a visit with another status counts. It starts from nothing,
// and so is muted only after eight flips running, or by repeats that differ.
const statusChanged = 1

func (d *Difference) learnFlip(novel bool) {
	h, v, topic := d.Slot.Past, d.visit, d.Slot.topic(Flips)
	h.returned = h.returned || !novel || v.Repeat
	if d.IsStatus {
		v.startFromNothing(topic)
		v.observe(topic, statusChanged)
	} else {
		v.Observe(topic)
	}
}

// IsKnownVariant reports whether the slot is known to flip, and is at a state that the caller has seen.
func (d *Difference) IsKnownVariant() bool {
	s, v := d.Slot, d.visit
	from, _ := d.from()
	return s.Cyclic(v) && s.Past.knows(s.KeyOf(&s.Now, v), v) && s.mayBeVariantOf(from, s.Proven(v), v)
}

// mayBeVariantOf reports whether the slot's block and another are of a kind that a site
// may serve by chance. Prices and availability never are, and figures only if back-to-back
// fetches have proven it.
func (s *Slot) mayBeVariantOf(other *Block, proven bool, v *Visit) bool {
	switch {
	case v.FlipsWhole:
		return true
	case offerDiffers(other.Get(), s.Now.Get()):
		return false
	case proven:
		return true
	}
	return v.Anchored && !s.differsInFigures(other, v)
}

// differsInFigures reports whether the slot's block says what another does, with other figures.
func (s *Slot) differsInFigures(other *Block, v *Visit) bool {
	sameWords := Likeness(other, &s.Now) > Alike || max(other.Words, s.Now.Words) <= datumWords
	return sameWords && s.hasOtherFigures(other, v) && !differByZone(other, &s.Now)
}

// Cyclic reports whether the slot is muted as going between known states.
func (s *Slot) Cyclic(v *Visit) bool {
	return s.Past != nil && s.Past.returned && v.Muted(s.topic(Flips))
}

// Proven reports whether back-to-back fetches have shown that the slot flips.
func (s *Slot) Proven(v *Visit) bool { return s.Past != nil && v.Proven(s.topic(Flips)) }

// longCyclic is what four more flips add to a score that mutes. As a rule that makes six
// running on a new page, and eight on an old one.
const longCyclic = 8

// LongCyclic reports whether the slot has gone back and forth for longer than
// news does, or has been seen to vary by request.
func (s *Slot) LongCyclic(v *Visit) bool {
	return s.Cyclic(v) && (s.Proven(v) || v.score(s.topic(Flips)) >= v.muteFrom()+longCyclic)
}

// Unreported reports whether the slot holds text that the caller has never been shown.
func (s *Slot) Unreported(v *Visit) bool {
	if s.Past == nil || !s.Now.Present() {
		return false
	}
	i := s.Past.find(s.KeyOf(&s.Now, v))
	return i < 0 || s.Past.known[i].unreported
}

// Recurs reports whether the slot has held a block before, or has been emptied
// before if there is none.
func (s *Slot) Recurs(b *Block, v *Visit) bool {
	if s.Past == nil {
		return false
	}
	if !b.Present() {
		return s.Past.returned
	}
	return s.Past.find(s.KeyOf(b, v)) >= 0
}

// JoinPool makes slots one scope. They draw their blocks from one pool, so a block
// that one has held is known to all, and so is being empty. was holds their last blocks.
func JoinPool(slots []*Slot, was []*Block, v *Visit) {
	var strongest Topic
	reported := map[uint64]bool{0: true}
	for _, s := range slots {
		if s.Past == nil {
			continue
		}
		if own := s.topic(Flips); strongest.Place == 0 || v.Seen(own) && (!v.Seen(strongest) || v.score(own) > v.score(strongest)) {
			strongest = own
		}
		for key := range s.Past.Known {
			reported[key] = reported[key] || s.Past.knows(key, v)
		}
	}
	for i, s := range slots {
		h := s.ownHistory(was[i], v)
		if h.unmuted {
			continue
		}
		h.pool, h.returned = strongest.Place, true
		if key := s.Now.Key(); reported[key] && !h.knows(key, v) {
			h.see(key, v.Number, false)
			h.markReported(key)
		}
	}
}
