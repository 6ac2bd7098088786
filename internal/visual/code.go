package visual

import (
	"image"
	"math/bits"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/pack"
)

// Code writes or reads the state. visits is the number of the last visit.
func (s *State) Code(c *pack.Codec, visits int32) {
	c.String(&s.PNG)
	if c.Reading() && s.PNG != "" {
		s.evidence = memory.Table{}
	}
	if c.Version() == pack.FirstVersion {
		s.readFirstVersion(c, visits)
		return
	}
	if s.PNG == "" {
		return
	}
	c.Flags(&s.lacksBoxes)
	pack.Int(c, &s.lastID)
	for _, boxes := range [...]*[]image.Rectangle{&s.boxes.Watched, &s.boxes.Ignored, &s.masks} {
		pack.Slice(c, boxes, func(r *image.Rectangle) { codeRectangle(c, r) })
	}
	pack.Slice(c, &s.areas, func(a *area) { s.codeArea(c, a, visits) })
	if c.Version() > pack.SecondVersion {
		s.evidence.Code(c, visits)
	}
	c.Require(len(s.areas) <= maxAreas)
}

func (s *State) codeArea(c *pack.Codec, a *area, visits int32) {
	codeRectangle(c, &a.Rectangle)
	pack.Int(c, &a.id)
	pack.Int(c, &a.changedAt)
	var proven bool // in format 2
	c.Flags(&a.returned, &proven, &a.unmuted)
	if c.Version() == pack.SecondVersion {
		s.evidence.ReadArea(c, visits, uint32(a.id), proven)
	}
	pack.Slice(c, &a.looks, func(l *look) {
		pack.Hash(c, &l.hash, 4)
		c.Flags(&l.accepted)
	})
}

func codeRectangle(c *pack.Codec, r *image.Rectangle) {
	size := r.Size()
	for _, n := range [...]*int{&r.Min.X, &r.Min.Y, &size.X, &size.Y} {
		pack.Int(c, n)
	}
	if c.Reading() {
		r.Max = r.Min.Add(size)
	}
}

// readFirstVersion reads areas that have a bit for each of the last eight visits,
// the latest lowest, which is set if they changed.
func (s *State) readFirstVersion(c *pack.Codec, visits int32) {
	s.lacksBoxes, s.evidence = s.PNG != "", memory.Table{}
	pack.Slice(c, &s.areas, func(a *area) {
		var changes uint8
		codeRectangle(c, &a.Rectangle)
		pack.Int(c, &changes)
		s.lastID++
		a.id = s.lastID
		a.startFrom(changes, visits, s.evidence)
	})
}

// startFrom gives an area the scores that its changes have earned. The first
// release muted one that had changed on the last two visits, or three of five,
// and such a one starts muted.
func (a *area) startFrom(changes uint8, visits int32, evidence memory.Table) {
	const pointsForChange, pointsForNewLook = 2, 4
	const lastOne, lastTwo, lastFive, most = 0b1, 0b11, 0b11111, 3
	a.changedAt = max(visits-int32(bits.TrailingZeros8(changes)), 1)
	count := bits.OnesCount8(changes)
	score := count * pointsForChange
	flips, renews := a.topic(memory.Flips), a.topic(memory.Renews)
	switch {
	case changes&lastTwo == lastTwo || bits.OnesCount8(changes&lastFive) >= most:
		a.returned = true
		evidence.StartAt(flips, memory.MuteFrom+score, visits)
		evidence.StartAt(renews, memory.MuteFrom+score, visits)
	case changes&lastOne != 0:
		evidence.StartAt(flips, score, visits)
		evidence.StartAt(renews, pointsForNewLook, visits)
	default:
		evidence.StartAt(flips, score, a.changedAt)
	}
}
