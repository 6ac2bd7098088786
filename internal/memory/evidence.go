package memory

import (
	"cmp"
	"maps"
)

// Noise is drawn anew for each request, and news follows the time. So each topic has
// a score of evidence that it varies by request, and is muted only while that is high.

// MuteFrom is the usual score from which a topic is muted. The scales in topic.go are
// set against it, and each says how many visits it takes to get there.
const MuteFrom = 8

// LeastMuteFrom is the lowest that a caller may choose: novelty has it after one change.
const LeastMuteFrom = 4

// Scoring holds the caller's choices on evidence. The zero Scoring is the usual one.
type Scoring struct {
	// MuteFrom takes the place of the constant.
	MuteFrom int
}

func (s Scoring) muteFrom() int { return cmp.Or(s.MuteFrom, MuteFrom) }

// A Table holds the evidence on each topic of a page. A [Visit] reads and writes it.
type Table map[Topic]Evidence

// Evidence is a running score. The zero Evidence is that of a thing which has not
// changed. Still visits are counted when the score is next asked for, so they cost nothing.
type Evidence struct {
	score int16
	// wish overrules the score.
	wish wish
	// at is the last visit that it has counted, and differedAt the last on which
	// back-to-back fetches differed. Either may be zero.
	at, differedAt int32
	// pacedAt is when a time last kept pace with the visits, in Unix minutes.
	pacedAt int32
}

// A wish is the caller's word on a topic.
type wish uint8

const (
	noWish wish = iota
	isNoise
	matters
)

// longestStill is more still visits than any score survives.
const longestStill = 1 << 16

// scoreOn returns the score when a visit begins, or after its last fetch so far.
func (e Evidence) scoreOn(visit int32, s *scale) int {
	if e.at == 0 {
		return s.unchanged(visit)
	}
	still := int(min(max(visit-e.at-1, 0), longestStill))
	return max(int(e.score)+still*s.still, min(s.floor, int(e.score)))
}

// unchanged is the score of a thing that has kept still since the first visit.
// That speaks against variants, which would have shown. It says nothing on
// novelty, which starts when a site adds it.
func (s *scale) unchanged(visit int32) int {
	if s.floor < 0 {
		return s.start
	}
	still := int(min(max(visit-2, 0), longestStill))
	return max(s.start+still*s.still, s.floor)
}

func (v *Visit) score(t Topic) int { return v.Evidence[t].scoreOn(v.Number, t.scale()) }

// Seen reports whether anything is known of a topic.
func (v *Visit) Seen(t Topic) bool { return v.Evidence[t] != Evidence{} }

// Muted reports whether the evidence on a topic is enough for silence.
func (v *Visit) Muted(t Topic) bool {
	e := v.Evidence[t]
	return e.at != 0 && e.scoreOn(v.Number, t.scale()) >= v.muteFrom()
}

// Proven reports whether back-to-back fetches have differed since the score last ran out.
func (v *Visit) Proven(t Topic) bool { return v.Evidence[t].differedAt != 0 && v.score(t) > 0 }

// IsNoise and Matters report what the caller has said of a topic.
func (v *Visit) IsNoise(t Topic) bool { return v.Evidence[t].wish == isNoise }

// Matters reports whether the caller wants to hear of a topic. See [Visit.IsNoise].
func (v *Visit) Matters(t Topic) bool { return v.Evidence[t].wish == matters }

// Add adds points on a visit, which then does not count as still.
func (v *Visit) Add(t Topic, points int) {
	e, s := v.Evidence[t], t.scale()
	if e.wish != noWish || v.Off.Has(t.Reason()) {
		return
	}
	if !v.Proven(t) {
		e.differedAt = 0
	}
	e.score = int16(min(max(e.scoreOn(v.Number, s)+points, s.floor), v.muteFrom()+v.Surplus))
	e.at = v.Number
	v.Evidence[t] = e
}

// Observe counts a capture on which a thing behaved as the topic says.
func (v *Visit) Observe(t Topic) { v.observe(t, t.scale().changed) }

// observe counts so many points once for each visit, and each fetch that differs
// from the one just before.
func (v *Visit) observe(t Topic, points int) {
	switch {
	case v.Repeat: // what the visits showed before does not outweigh this
		v.Add(t, t.scale().differed+max(-v.score(t), 0))
		v.update(t, func(e *Evidence) { e.differedAt = v.Number })
	case v.Evidence[t].at != v.Number:
		v.Add(t, points)
	}
}

// update changes evidence that has been counted on this visit.
func (v *Visit) update(t Topic, change func(*Evidence)) {
	if e := v.Evidence[t]; e.at == v.Number {
		change(&e)
		v.Evidence[t] = e
	}
}

// Limit lowers a score to most.
func (v *Visit) Limit(t Topic, most int) {
	if excess := v.score(t) - most; excess > 0 {
		v.Add(t, -excess)
	}
}

// KeepUnmuted lowers a score to just below that which mutes.
func (v *Visit) KeepUnmuted(t Topic) { v.Limit(t, v.muteFrom()-1) }

// startFromNothing gives a topic no benefit of the doubt, as it has none yet.
func (v *Visit) startFromNothing(t Topic) {
	if !v.Seen(t) {
		v.Evidence[t] = Evidence{at: max(v.Number-1, 1)}
	}
}

// provenAgreed is what a fetch that agrees counts against variants that repeats
// have proven. Those agree by chance half of the time.
const provenAgreed = -2

// Confirm counts a repeat against all that changed on this visit, and has since kept still.
func (v *Visit) Confirm() {
	differed := map[uint32]bool{}
	for t, e := range v.Evidence {
		if e.differedAt == v.Number && t.Scope != OfField {
			differed[t.Place] = true
		}
	}
	for t, e := range v.Evidence {
		switch {
		case e.at != v.Number || e.differedAt == v.Number || differed[t.Place] && t.Scope != OfField:
		case t.Behaviour == Flips && v.Proven(t):
			v.Add(t, provenAgreed)
		case t.Behaviour == Renews && t.Scope == OfSlot && !v.Proven(t):
			v.Limit(t, t.scale().floor) // new words that hold are news, however often they came
		default:
			v.Add(t, t.scale().agreed)
		}
	}
}

// Remembered returns the table without what has nothing more to say on a visit. It
// returns t itself if that is nothing.
func (t Table) Remembered(v *Visit) Table {
	isSpent := func(topic Topic, e Evidence) bool {
		s := topic.scale()
		saysNothing := s.floor == 0 && e.at < v.Number-1 && e.scoreOn(v.Number, s) == 0 && s.unchanged(v.Number) == 0
		return e.wish == noWish && (v.Number-e.at > v.Memory || saysNothing)
	}
	for topic, e := range t {
		if isSpent(topic, e) {
			t = t.Clone()
			maps.DeleteFunc(t, isSpent)
			break
		}
	}
	return t
}

// Clone returns a table that may be written to.
func (t Table) Clone() Table {
	clone := make(Table, len(t))
	maps.Copy(clone, t)
	return clone
}

// StartAt gives a topic a score as of a visit.
func (t Table) StartAt(topic Topic, score int, visit int32) {
	t[topic] = Evidence{score: int16(score), at: max(visit, 1)}
}
