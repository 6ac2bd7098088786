package memory

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// A Motion is a way in which one field may move in all records of a list.
type Motion uint8

// The motions. States store their numbers.
const (
	NoMotion   Motion = iota
	TimeMoves         // a time keeps pace with the visits
	IDRenews          // an identifier is replaced
	CountGrows        // a count goes up a little
	// storedMotions bounds the numbers in a state. Earlier releases had four more.
	storedMotions = CountGrows + 5
)

// Reason returns that for which the motion is ignored.
func (m Motion) Reason() reason.Reason {
	switch m {
	case TimeMoves:
		return reason.Clock
	case IDRenews:
		return reason.Chaotic
	case CountGrows:
		return reason.Counter
	}
	return reason.None
}

// A count grows by at most smallStep, or by a part of itself, as a divisor.
const smallStep, growthShare = 10, 4

// MotionOf returns the motion that explains all that differs between two blocks.
func MotionOf(was, now *Block, v *Visit) Motion {
	motion := motionOf(was, now, v)
	if motion == NoMotion && v.Review {
		return motionOf(now, was, v.reversed())
	}
	return motion
}

func motionOf(was, now *Block, v *Visit) Motion {
	if !was.Present() || !now.Present() {
		return NoMotion
	}
	x, y := was.Get(), now.Get()
	if !sameShape(was, now) || offerDiffers(x, y) {
		return NoMotion
	}
	changed := changedNumerals(x, y)
	inStep, _ := timesInStep(x, y, v)
	var ids, counts uint32
	for i, n := range y.Numerals {
		old := x.Numerals[i]
		if n.Kind == form.ID || old.Kind == form.ID {
			ids |= 1 << i
		}
		if grewALittle(old, n) && y.Stock == 0 {
			counts |= 1 << i
		}
	}
	switch {
	case changed == 0:
		return NoMotion
	case changed&^inStep == 0:
		return TimeMoves
	case changed&^(inStep|ids) == 0:
		return IDRenews
	case changed&^(inStep|counts) == 0:
		return CountGrows
	}
	return NoMotion
}

// CountFell reports whether a block has a lower count than before, as one of seats
// or goods may, and one of reviews does not.
func CountFell(was, now *Block) bool {
	if !sameShape(was, now) {
		return false
	}
	for i, n := range now.Get().Numerals {
		if old := was.Numerals[i]; n.Measure == form.Count && old.Measure == form.Count && n.Value < old.Value {
			return true
		}
	}
	return false
}

func grewALittle(old, now form.Numeral) bool {
	growth := now.Value - old.Value
	areCounts := old.Measure == form.Count && now.Measure == form.Count
	return areCounts && 0 < growth && growth <= max(smallStep, old.Value/growthShare)
}
