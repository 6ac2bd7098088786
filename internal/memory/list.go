package memory

import (
	"slices"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/reason"
)

// A Topic is what a list can learn as a whole: that one field has a motion in all
// its records or, with NoMotion, that the records themselves are drawn anew.
type Topic struct {
	List, Field uint32
	Motion      Motion
}

// Key names the topic to the caller.
func (t Topic) Key() uint32 {
	return max(uint32(form.Mix(uint64(t.List), uint64(t.Field)<<8|uint64(t.Motion))), 1)
}

// Covers reports whether the topic is about a slot of its list.
func (t Topic) Covers(s *Slot) bool {
	return t.Motion == NoMotion || t.Field == s.Field
}

// Reason returns that for which the topic is muted.
func (t Topic) Reason() reason.Reason {
	if t.Motion == NoMotion {
		return reason.Chaotic
	}
	return t.Motion.Reason()
}

// Drifts is the scale for a time or a count that moves in many records. Two
// visits show it, and a quiet night does not undo it.
var Drifts = Scale{Start: 0, Floor: 0, Changed: 4, Still: -1, Differed: 8}

func (t Topic) scale() *Scale {
	if t.Motion == TimeMoves || t.Motion == CountGrows {
		return &Drifts
	}
	return &Novelty
}

// A Lesson is the evidence on one topic.
type Lesson struct {
	Topic
	evidence Evidence
	// differedAt is the last visit on which back-to-back fetches differed.
	differedAt int32
	// unmuted says that the caller has undone the mute, so nothing is learned.
	unmuted bool
}

// Muted reports whether the topic is noise.
func (l *Lesson) Muted(v *Visit) bool { return l.evidence.Muted(l.scale(), v) }

// Unmuted reports whether the caller has undone the mute.
func (l *Lesson) Unmuted() bool { return l.unmuted }

// Proven reports whether back-to-back fetches have shown the topic.
func (l *Lesson) Proven() bool { return l.differedAt != 0 }

// Learn counts a capture that showed the topic. Unless mayMute, the score stops
// short of muting.
func (l *Lesson) Learn(mayMute bool, v *Visit) {
	if l.unmuted || v.Off.Has(l.Reason()) {
		return
	}
	l.evidence.Change(l.scale(), v)
	if v.Repeat {
		l.differedAt = v.Number
	}
	if !mayMute {
		l.evidence.Limit(MuteFrom-1, l.scale(), v)
	}
}

// Confirm counts a fetch that agrees with what this visit showed.
func (l *Lesson) Confirm(v *Visit) {
	if l.differedAt != v.Number {
		l.evidence.Confirm(l.scale(), v)
	}
}

// Unmute forgets the evidence, and keeps more from being learned.
func (l *Lesson) Unmute() { *l = Lesson{Topic: l.Topic, unmuted: true} }

// Remembered returns a copy of the lessons that still have something to say.
func Remembered(lessons []Lesson, v *Visit) []Lesson {
	return slices.DeleteFunc(slices.Clone(lessons), func(l Lesson) bool {
		return !l.unmuted && v.Number-l.evidence.at > v.Memory
	})
}

// CodeLessons writes or reads lessons. visits is the number of the last visit.
func CodeLessons(c *pack.Codec, lessons *[]Lesson, visits int32) {
	pack.Slice(c, lessons, func(l *Lesson) {
		pack.Hash(c, &l.List, 4)
		pack.Hash(c, &l.Field, fieldBytes)
		pack.Int(c, &l.Motion)
		c.Require(l.Motion < storedMotions)
		l.evidence.Code(c, visits)
		pack.Int(c, &l.differedAt)
		c.Flags(&l.unmuted)
	})
	isObsolete := func(l Lesson) bool { return l.Motion > CountGrows }
	if slices.ContainsFunc(*lessons, isObsolete) { // only when reading: a state that is written is shared
		*lessons = slices.DeleteFunc(*lessons, isObsolete)
	}
}
