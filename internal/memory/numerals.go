package memory

import (
	"slices"

	"github.com/cif/cif/internal/form"
)

// One numeral of a block may be noise: an identifier that is new on every visit, a
// figure that is new on every request, or a time that moves with the visits.

func (s *Slot) token(i int, b Behaviour) Topic {
	return Topic{Scope: OfToken, Behaviour: b, Place: s.ID, Part: uint32(i)}
}

// numeralsThat has a bit for each numeral of a block that is muted for a behaviour in this slot.
func (s *Slot) numeralsThat(b Behaviour, of *Block, v *Visit) (mask uint32) {
	if s.Past == nil {
		return 0
	}
	for i := range of.Get().Numerals {
		if v.Muted(s.token(i, b)) {
			mask |= 1 << i
		}
	}
	return mask
}

func (s *Slot) mutedNumerals(of *Block, v *Visit) uint32 {
	if s.Past == nil {
		return 0
	}
	return s.numeralsThat(Renews, of, v) | s.numeralsThat(TracksTime, of, v) | s.Past.told.numerals
}

// OnlyTracksTime reports whether all that differs are times which are known to move with the visits.
func (d *Difference) OnlyTracksTime() bool {
	s := d.Slot
	return s.Past != nil && d.differsOnlyIn(s.numeralsThat(TracksTime, &s.Now, d.visit)|s.Past.told.numerals)
}

// OnlyRenewsNumerals reports whether all that differs are numerals which are muted for any reason.
func (d *Difference) OnlyRenewsNumerals() bool {
	return d.differsOnlyIn(d.Slot.mutedNumerals(&d.Slot.Now, d.visit) &^ d.leapingCounts())
}

// A count leaps if it grows or shrinks by leapFactor, and by leastLeap at least.
// Two random figures of a range are that far apart once in twenty times.
const leapFactor, leastLeap = 20, 1000

// leapingCounts has a bit for each count that is of another size than on the last capture.
func (d *Difference) leapingCounts() (mask uint32) {
	if !sameShape(d.Was, &d.Slot.Now) || d.Slot.Past == nil || d.visit.Repeat {
		return 0
	}
	for i, n := range d.Slot.Now.Get().Numerals {
		old := d.Was.Numerals[i]
		low, high := min(old.Value, n.Value), max(old.Value, n.Value)
		if old.Measure == form.Count && n.Measure == form.Count && high/leapFactor >= low && high-low >= leastLeap {
			mask |= 1 << i
		}
	}
	return mask &^ d.Slot.Past.told.numerals
}

func (d *Difference) differsOnlyIn(numerals uint32) bool {
	from, _ := d.from()
	if !d.keepsOffer() || !sameShape(from, &d.Slot.Now) {
		return false
	}
	changed := changedNumerals(from.Get(), d.Slot.Now.Get())
	return changed != 0 && changed&^numerals == 0
}

// stayedPoints is what a muted numeral loses if it stays while others of its
// block change. Small numbers often come up twice by chance.
const stayedPoints = -2

func (d *Difference) learnNumerals(keepsOffer bool) {
	s, h, v := d.Slot, d.Slot.Past, d.visit
	was, now := d.Was.Get().Numerals, s.Now.Get().Numerals
	if len(was) != len(now) {
		d.shiftNumerals()
		return
	}
	isAnotherBlock := Likeness(d.Was, &s.Now) < Alike && s.mutedNumerals(&s.Now, v) == 0
	if !keepsOffer || isAnotherBlock {
		return
	}
	novel := h.find(s.KeyOf(&s.Now, v)) < 0
	for i := range now {
		topic := s.token(i, Renews)
		if was[i].Follows(now[i]) {
			if v.Muted(topic) {
				v.Add(topic, stayedPoints)
			}
			continue
		}
		if was[i].Kind == form.ID || now[i].Kind == form.ID {
			h.ids |= 1 << i
		}
		// A figure that changes between visits is news, however often. It gains
		// evidence only from a new value on a repeat.
		isID := h.ids>>i&1 != 0
		if !isID {
			v.startFromNothing(topic)
		}
		if v.Muted(topic) || novel && (isID || v.Repeat) {
			v.Observe(topic)
		} else {
			v.Add(topic, 0)
		}
	}
}

// shiftNumerals keeps the muted identifiers when an edit adds or drops numerals. It
// goes by the kinds from the end, since the noisy ones never stay the same.
func (d *Difference) shiftNumerals() {
	s, h, v := d.Slot, d.Slot.Past, d.visit
	var kept []Evidence
	for i := range d.Was.Get().Numerals {
		if topic := s.token(i, Renews); h.ids>>i&1 != 0 && v.Muted(topic) {
			kept = append(kept, v.Evidence[topic])
		}
		delete(v.Evidence, s.token(i, Renews))
		delete(v.Evidence, s.token(i, TracksTime))
	}
	h.ids, h.told.numerals = 0, 0
	for i, n := range slices.Backward(s.Now.Get().Numerals) {
		if last := len(kept) - 1; last >= 0 && n.Kind == form.ID {
			v.Evidence[s.token(i, Renews)], kept = kept[last], kept[:last]
			h.ids |= 1 << i
		}
	}
}

// learnTimes counts the times of a block that kept pace with the visits.
func (d *Difference) learnTimes() {
	s, v := d.Slot, d.visit
	was, now := d.Was.Get().Numerals, s.Now.Get().Numerals
	for i := range now {
		if was[i].Hash == now[i].Hash || !now[i].IsTime() {
			continue
		}
		// The day of an edit keeps pace with the edit before, and a date that is put
		// off by a day with the last visit. Only a time that tracks does both.
		topic := s.token(i, TracksTime)
		keepsPaceSince := func(since int32) bool { return keepsPace(was[i], now[i], since, minutes(v.At)) }
		inPace := keepsPaceSince(minutes(v.Last)) && (v.score(topic) == 0 || keepsPaceSince(v.Evidence[topic].pacedAt))
		isSecondStepOfDay := now[i].Measure == form.Date && minutes(v.At)-v.Evidence[topic].pacedAt < minutesPerDay/2
		switch {
		case d.sureTimes>>i&1 != 0:
			v.Add(topic, v.muteFrom())
		case inPace && !isSecondStepOfDay:
			v.Add(topic, pacing.changed)
		default:
			delete(v.Evidence, topic)
		}
		v.update(topic, func(e *Evidence) { e.pacedAt = minutes(v.At) })
	}
}

// hasOtherFigures reports whether the slot's block and another differ in figures that are not muted.
func (s *Slot) hasOtherFigures(other *Block, v *Visit) bool {
	x, y, muted := other.Get(), s.Now.Get(), s.mutedNumerals(&s.Now, v)
	return other.Present() && s.Now.Present() && figures(x, muted) != figures(y, muted) || x.Quota != y.Quota
}

// figures is a hash of the numerals that mean something as numbers or dates.
func figures(v *form.Values, muted uint32) (hash uint64) {
	for i, n := range v.Numerals {
		if (n.Kind == form.Figure || n.Kind == form.Dated) && muted>>i&1 == 0 {
			hash = form.Mix(hash, uint64(n.Hash))
		}
	}
	return hash
}
