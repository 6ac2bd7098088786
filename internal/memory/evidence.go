package memory

import "github.com/cif/cif/internal/pack"

// Noise is drawn anew for each request, and news follows the time. So each way
// in which a thing may vary has a score of evidence that it varies by request,
// and the thing is muted only while that score is high.

// MuteFrom is the score from which a thing is muted.
const MuteFrom = 8

// A Scale says what each observation adds to a score.
type Scale struct {
	// Start is the score of a thing that has not changed yet, and Floor the least.
	Start, Floor int
	// Changed and Still are for a visit on which it changed, or kept still.
	Changed, Still int
	// Differed is for back-to-back fetches that differ, and Agreed for each that
	// confirms a change.
	Differed, Agreed int
}

var (
	// Flips is the scale for going back and forth between known states. A, B, A
	// on a new page mutes, while episodes a few visits apart never do. One pair
	// of fetches that differ mutes at once, and two that agree undo that.
	Flips = Scale{Start: 4, Floor: 0, Changed: 2, Still: -1, Differed: 12, Agreed: -6}

	// Novelty is the scale for being new on every request. Three visits running
	// mute. A new value that then holds is strong evidence against, and it takes
	// eight to make up for that. One pair of fetches that differ is not enough,
	// since an edit may have come between them.
	Novelty = Scale{Start: 2, Floor: -8, Changed: 2, Still: -8, Differed: 4, Agreed: -8}
)

// Evidence is a running score. The zero Evidence is that of a thing which has
// not changed. Still visits are counted when the score is next asked for, so a
// slot that keeps still costs nothing.
type Evidence struct {
	score int16
	at    int32 // the last visit that it has counted, or zero
}

// Score returns the score when the visit begins, or after its last fetch so far.
func (e Evidence) Score(s *Scale, v *Visit) int {
	if e.at == 0 {
		return s.unchanged(v.Number)
	}
	still := int(min(max(v.Number-e.at-1, 0), longestStill))
	return max(int(e.score)+still*s.Still, min(s.Floor, int(e.score)))
}

// longestStill is more still visits than any score survives.
const longestStill = 1 << 16

// unchanged is the score of a thing that has kept still since the first visit.
// That speaks against variants, which would have shown. It says nothing on
// novelty, which starts when a site adds it.
func (s *Scale) unchanged(visit int32) int {
	if s.Floor < 0 {
		return s.Start
	}
	still := int(min(max(visit-2, 0), longestStill))
	return max(s.Start+still*s.Still, s.Floor)
}

// Muted reports whether the score is high enough for silence.
func (e Evidence) Muted(s *Scale, v *Visit) bool { return e.at != 0 && e.Score(s, v) >= MuteFrom }

// Add adds points on a visit that then does not count as still.
func (e *Evidence) Add(points int, s *Scale, v *Visit) {
	e.score = int16(min(max(e.Score(s, v)+points, s.Floor), v.MostEvidence))
	e.at = v.Number
}

// Change counts a change: once for each visit, and for each fetch that differs
// from the one just before.
func (e *Evidence) Change(s *Scale, v *Visit) {
	switch {
	case v.Repeat: // what the visits showed before does not outweigh this
		e.Add(s.Differed+max(-e.Score(s, v), 0), s, v)
	case e.at != v.Number:
		e.Add(s.Changed, s, v)
	}
}

// Confirm counts a fetch that agrees on a change of this visit.
func (e *Evidence) Confirm(s *Scale, v *Visit) {
	if e.at == v.Number {
		e.Add(s.Agreed, s, v)
	}
}

// Limit lowers the score to most.
func (e *Evidence) Limit(most int, s *Scale, v *Visit) {
	if excess := e.Score(s, v) - most; excess > 0 {
		e.Add(-excess, s, v)
	}
}

// Stronger returns the evidence with the higher score, or e if they are level.
func (e Evidence) Stronger(other Evidence, s *Scale, v *Visit) Evidence {
	if other.at != 0 && (e.at == 0 || other.Score(s, v) > e.Score(s, v)) {
		return other
	}
	return e
}

// Seen reports whether the thing has ever changed.
func (e Evidence) Seen() bool { return e.at != 0 }

// StartingAt returns evidence with a given score as of a visit.
func StartingAt(score int, visit int32) Evidence { return Evidence{int16(score), max(visit, 1)} }

// movedTo returns the evidence as if it had last been added to on a visit.
func (e Evidence) movedTo(visit int32) Evidence {
	if e.at != 0 {
		e.at = visit
	}
	return e
}

// Code writes or reads the evidence. visits is the number of the last visit.
func (e *Evidence) Code(c *pack.Codec, visits int32) {
	var age int32 // zero for none
	if e.at != 0 {
		age = visits - e.at + 1
	}
	pack.Int(c, &age)
	if age == 0 {
		return
	}
	aboveFloor := e.score - int16(Novelty.Floor)
	pack.Int(c, &aboveFloor)
	if c.Reading() {
		e.at, e.score = visits-age+1, aboveFloor+int16(Novelty.Floor)
	}
}
