package memory

import "slices"

// variants learns that a slot goes back and forth between known states.
type variants struct {
	Evidence
	known []state // the most recently seen last
	// returned says that the slot has come back to a known state.
	returned bool
	// differedAt is the last visit on which back-to-back fetches differed, or
	// zero if the score has run out since.
	differedAt int32
}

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

func (r *variants) find(key uint64) int {
	return slices.IndexFunc(r.known, func(s state) bool { return s.key == key })
}

// muted reports whether a return to a known state is noise.
func (r *variants) muted(v *Visit) bool { return r.returned && r.Muted(&Flips, v) }

// proven reports whether back-to-back fetches have shown that the slot varies.
func (r *variants) proven(v *Visit) bool { return r.differedAt != 0 && r.Score(&Flips, v) > 0 }

// provenAgreed is what a fetch that agrees counts against variants that repeats
// have proven. Those agree by chance half of the time.
const provenAgreed = -2

// confirm counts a fetch that agrees on a change of this visit.
func (r *variants) confirm(v *Visit) {
	scale := Flips
	if r.proven(v) {
		scale.Agreed = provenAgreed
	}
	r.Confirm(&scale, v)
}

// knows reports whether a state has been seen lately, and is no news.
func (r *variants) knows(key uint64, v *Visit) bool {
	i := r.find(key)
	return i >= 0 && !r.known[i].unreported && v.Number-r.known[i].seenAt <= v.Memory
}

// see notes that the slot held a state on a visit, and reports whether it is new.
func (r *variants) see(key uint64, visit int32, unreported bool) (isNew bool) {
	i := r.find(key)
	if i >= 0 {
		unreported = r.known[i].unreported
		r.known = slices.Delete(r.known, i, i+1)
	}
	oldest := max(len(r.known)+1-maxStates, 0)
	r.known = append(r.known[oldest:], state{key, visit, unreported})
	return i < 0
}

// markReported notes that a state is no news any more.
func (r *variants) markReported(key uint64) {
	if i := r.find(key); i >= 0 {
		r.known[i].unreported = false
	}
}

// move records a change of state, and reports whether the new one is novel. isNews
// says whether a novel state must be reported before it can be muted.
func (r *variants) move(was, now uint64, isNews bool, v *Visit) (novel bool) {
	r.see(was, v.Number, false)
	return r.see(now, v.Number, isNews)
}

// statusChanged is what a visit with another status counts. It starts from nothing,
// and so is muted only after eight flips running, or by repeats that differ.
const statusChanged = 1

// learn counts a change of state as evidence.
func (r *variants) learn(novel, isStatus bool, v *Visit) {
	if !r.proven(v) {
		r.differedAt = 0
	}
	if v.Repeat {
		r.differedAt = v.Number
	}
	r.returned = r.returned || !novel || v.Repeat
	scale := Flips
	if isStatus {
		scale.Start, scale.Changed = 0, statusChanged
	}
	r.Change(&scale, v)
}

// Known yields the keys of the blocks that the slot has held.
func (h *History) Known(yield func(key uint64) bool) {
	for _, s := range h.variants.known {
		if !yield(s.key) {
			return
		}
	}
}

// JoinPool makes slots share what they have learned. They draw their blocks from
// one pool, so a block that one has held is known to all, and so is being empty.
func JoinPool(slots []*Slot, was []*Block, v *Visit) {
	var best variants
	reported := map[uint64]bool{0: true}
	for _, s := range slots {
		if s.Past == nil {
			continue
		}
		own := &s.Past.variants
		best.Evidence = best.Stronger(own.Evidence, &Flips, v)
		best.differedAt = max(best.differedAt, own.differedAt)
		for _, known := range own.known {
			reported[known.key] = reported[known.key] || own.knows(known.key, v)
		}
	}
	for i, s := range slots {
		h := s.ownHistory(was[i], v)
		if h.unmuted {
			continue
		}
		own := &h.variants
		own.Evidence, own.differedAt, own.returned = best.Evidence, best.differedAt, true
		if key := s.Now.Key(); reported[key] && !own.knows(key, v) {
			own.see(key, v.Number, false)
			own.markReported(key)
		}
	}
}
