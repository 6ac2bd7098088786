package memory

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// A numeral learns that one numeral of a block is noise: an identifier that is
// new on every visit, a figure that is new on every request, or a time that
// moves with the visits.
type numeral struct {
	Evidence // of novelty
	// id says that it has held an identifier.
	id bool
	// steps counts its changes running that kept pace with the visits, and
	// steppedAt is the time of the last, in Unix minutes.
	steps     uint8
	steppedAt int32
}

// trackingSteps is how many such changes show that a time tracks the visit. One
// alone may be a date that was put off by a day.
const trackingSteps = 2

// numerals are by position in the block.
type numerals []numeral

// masks returns a bit for each numeral that is muted as novel, and for each that
// tracks the visit.
func (all numerals) masks(v *Visit) (novel, tracking uint32) {
	for i := range all {
		if all[i].Muted(&Novelty, v) {
			novel |= 1 << i
		}
		if all[i].steps >= trackingSteps {
			tracking |= 1 << i
		}
	}
	return novel, tracking
}

// stayedPoints is what a muted numeral loses if it stays while others of its
// block change. Small numbers often come up twice by chance.
const stayedPoints = -2

// learn records what the numerals of a block did. novel says that the block is
// in a state that it has not had before.
func (all *numerals) learn(c *change, novel bool, v *Visit) {
	was, now := c.was.Get().Numerals, c.now.Get().Numerals
	for i := range now {
		if was[i].Follows(now[i]) {
			if i < len(*all) && (*all)[i].Muted(&Novelty, v) {
				(*all)[i].Add(stayedPoints, &Novelty, v)
			}
			continue
		}
		n := all.at(i, len(now))
		n.id = n.id || was[i].Kind == form.ID || now[i].Kind == form.ID
		switch muted := n.Muted(&Novelty, v); {
		case muted, novel && n.id:
			n.Change(&Novelty, v)
		case novel && v.Repeat:
			n.countFigure(v)
		default:
			n.holdFigure(v)
		}
	}
}

// A figure that changes between visits is news, however often. It starts with
// no evidence, and gains some only from a new value on a repeat.
func (n *numeral) countFigure(v *Visit) {
	n.holdFigure(v)
	n.Change(&Novelty, v)
}

func (n *numeral) holdFigure(v *Visit) {
	if !n.Seen() && !n.id {
		n.Evidence = StartingAt(0, v.Number)
	}
	n.Add(0, &Novelty, v)
}

// learnTimes records which times of a block kept pace with the visits.
func (all *numerals) learnTimes(c *change, v *Visit) {
	was, now := c.was.Get().Numerals, c.now.Get().Numerals
	for i := range now {
		if was[i].Hash == now[i].Hash || !now[i].IsTime() {
			continue
		}
		n := all.at(i, len(now))
		// The day of an edit keeps pace with the edit before, and a date that is put
		// off by a day with the last visit. Only a time that tracks does both.
		keepsPaceSince := func(since int32) bool { return keepsPace(was[i], now[i], since, minutes(v.At)) }
		inPace := keepsPaceSince(minutes(v.Last))
		if n.steps > 0 {
			inPace = inPace && keepsPaceSince(n.steppedAt)
		}
		switch {
		case c.sureTimes>>i&1 != 0:
			n.steps = trackingSteps
		case inPace:
			n.steps = min(n.steps+1, trackingSteps)
		default:
			n.steps = 0
		}
		n.steppedAt = minutes(v.At)
	}
}

// at returns the history of numeral i of so many.
func (all *numerals) at(i, count int) *numeral {
	if len(*all) != count {
		*all = make(numerals, count)
	}
	return &(*all)[i]
}

// shifted keeps the muted identifiers when an edit adds or drops numerals. It
// goes by the kinds from the end, since the noisy ones never stay the same.
func (all numerals) shifted(was, now []form.Numeral, v *Visit) (next numerals) {
	if len(all) != len(was) {
		return nil
	}
	j := len(now) - 1
	for i := len(all) - 1; i >= 0; i-- {
		if !all[i].id || !all[i].Muted(&Novelty, v) {
			continue
		}
		for j >= 0 && now[j].Kind != form.ID {
			j--
		}
		if j < 0 {
			break
		}
		*next.at(j, len(now)) = all[i]
		j--
	}
	return next
}

// explain returns the reason why the numerals that differ are all noise, or None.
func (all numerals) explain(x, y *form.Values, told uint32, v *Visit) reason.Reason {
	changed := changedNumerals(x, y)
	novel, tracking := all.masks(v)
	switch {
	case changed == 0:
		return reason.None
	case changed&^(tracking|told) == 0:
		return reason.Clock
	case changed&^(novel|tracking|told) == 0:
		return reason.Chaotic
	}
	return reason.None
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
