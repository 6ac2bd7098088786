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
	pack.Slice(c, &s.areas, func(a *area) { a.code(c, visits) })
	c.Require(len(s.areas) <= maxAreas)
}

func (a *area) code(c *pack.Codec, visits int32) {
	codeRectangle(c, &a.Rectangle)
	pack.Int(c, &a.id)
	pack.Int(c, &a.changedAt)
	c.Flags(&a.returned, &a.proven, &a.unmuted)
	a.flips.Code(c, visits)
	a.novelty.Code(c, visits)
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
	s.lacksBoxes = s.PNG != ""
	pack.Slice(c, &s.areas, func(a *area) {
		var changes uint8
		codeRectangle(c, &a.Rectangle)
		pack.Int(c, &changes)
		s.lastID++
		a.id = s.lastID
		a.startFrom(changes, visits)
	})
}

// startFrom gives an area the scores that its changes have earned. The first
// release muted one that had changed on the last two visits, or three of five,
// and such a one starts muted.
func (a *area) startFrom(changes uint8, visits int32) {
	const lastOne, lastTwo, lastFive, most = 0b1, 0b11, 0b11111, 3
	a.changedAt = max(visits-int32(bits.TrailingZeros8(changes)), 1)
	count := bits.OnesCount8(changes)
	score := count * memory.Flips.Changed
	switch {
	case changes&lastTwo == lastTwo || bits.OnesCount8(changes&lastFive) >= most:
		a.returned = true
		a.flips = memory.StartingAt(memory.MuteFrom+score, visits)
		a.novelty = a.flips
	case changes&lastOne != 0:
		a.flips = memory.StartingAt(score, visits)
		a.novelty = memory.StartingAt(memory.Novelty.Start+memory.Novelty.Changed, visits)
	default:
		a.flips = memory.StartingAt(score, a.changedAt)
	}
}
