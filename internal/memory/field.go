package memory

import "github.com/cif/cif/internal/form"

// A count grows by at most smallStep, or by a part of itself, as a divisor.
const smallStep, growthShare = 10, 4

// BehaviourOf returns what a field of a list may do that explains all that differs
// between two blocks, or zero.
func BehaviourOf(was, now *Block, v *Visit) Behaviour {
	behaviour := behaviourOf(was, now, v)
	if behaviour == 0 && v.Review {
		return behaviourOf(now, was, v.reversed())
	}
	return behaviour
}

func behaviourOf(was, now *Block, v *Visit) Behaviour {
	if !was.Present() || !now.Present() {
		return 0
	}
	x, y := was.Get(), now.Get()
	if !sameShape(was, now) || offerDiffers(x, y) {
		return 0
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
		return 0
	case changed&^inStep == 0:
		return TracksTime
	case changed&^(inStep|ids) == 0:
		return Renews
	case changed&^(inStep|counts) == 0:
		return Grows
	}
	return 0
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
