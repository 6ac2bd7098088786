package history

import (
	"math"
	"math/bits"
	"slices"
	"time"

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
	BadgeFlips        // a word or two come, go or take turns
	// SeatTurns is of no field: one place in the list has another record each time.
	SeatTurns
	CountTicks // a bare number counts the days, minutes or seconds
	KeyRenews  // the record's own id, or an address, is replaced
	motions
)

// Reason returns that for which the motion is ignored.
func (m Motion) Reason() reason.Reason {
	return [motions]reason.Reason{
		TimeMoves: reason.Clock, CountTicks: reason.Clock,
		IDRenews: reason.Chaotic, KeyRenews: reason.Chaotic, SeatTurns: reason.Chaotic,
		CountGrows: reason.Counter,
		BadgeFlips: reason.Cyclic,
	}[m]
}

const (
	// badgeWords is the most words in a badge such as "Online right now". Where
	// each character counts as a word, one has at most badgeBytes.
	badgeWords, badgeBytes = 3, 24
	// unitWords is the most words that name what a count is of.
	unitWords = 2
	// A count grows by at most smallStep, or by a part of itself, as a divisor.
	smallStep, growthShare = 10, 4
)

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
		if isBadge(was) || isBadge(now) {
			return BadgeFlips
		}
		return NoMotion
	}
	if isBadge(was) && isBadge(now) {
		return BadgeFlips
	}
	x, y := was.Get(), now.Get()
	if !sameShape(was, now) && !onlyInflected(was, now) || offerDiffers(x, y) {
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

// longestEnding is the most bytes by which two forms of a noun differ in length.
const longestEnding = 4

// onlyInflected reports whether two blocks may be counts of one thing, whose name
// takes another ending with another number, as in "1 review" and "2 reviews".
func onlyInflected(was, now *Block) bool {
	isCount := func(b *Block) bool {
		numerals := b.Get().Numerals
		return len(numerals) == 1 && numerals[0].Measure == form.Count && 0 < b.Words && b.Words <= unitWords
	}
	return isCount(was) && isCount(now) && was.Words == now.Words && abs(was.Size-now.Size) <= longestEnding
}

func isBadge(b *Block) bool {
	values := b.Get()
	hasValue := len(values.Numerals) > 0 || values.Prices|values.Stock|values.Quota != 0
	isShort := b.Words <= badgeWords || b.Size <= badgeBytes
	return b.Present() && !hasValue && b.Words > 0 && isShort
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

// OnlyCountsRose reports whether two blocks differ only in counts that are higher, by however much.
func OnlyCountsRose(was, now *Block) bool {
	if !sameShape(was, now) || offerDiffers(was.Get(), now.Get()) || now.Get().Stock != 0 {
		return false
	}
	for i, n := range now.Get().Numerals {
		old := was.Numerals[i]
		rose := old.Measure == form.Count && n.Measure == form.Count && n.Value > old.Value
		if !rose && !n.Follows(old) {
			return false
		}
	}
	return true
}

// OnlyFirstFigureDiffers reports whether two blocks are the same but for that and for noise.
func OnlyFirstFigureDiffers(was, now *Block) bool {
	x, y := was.Get(), now.Get()
	return sameShape(was, now) && !offerDiffers(x, y) && x.Quota == y.Quota && changedNumerals(x, y) == 1
}

func grewALittle(old, now form.Numeral) bool {
	growth := now.Value - old.Value
	areCounts := old.Measure == form.Count && now.Measure == form.Count
	return areCounts && 0 < growth && growth <= max(smallStep, old.Value/growthShare)
}

// RoughlyInStep reports whether two blocks differ only in times that lie near the
// visit and moved about as it did. Such a time may be one that a person set, unless
// its list is known to be stamped.
func RoughlyInStep(was, now *Block, v *Visit) bool {
	if !sameShape(was, now) || offerDiffers(was.Get(), now.Get()) {
		return false
	}
	for i, n := range now.Get().Numerals {
		old := was.Numerals[i]
		if old.Hash != n.Hash && !roughlyKeepsPace(old, n, minutes(v.Last), minutes(v.At)) {
			return false
		}
	}
	return true
}

// tickUnits are those in which data counts the time since something. Hours are left
// out, since many a real figure goes up by one between hourly visits.
var tickUnits = [...]time.Duration{time.Second, time.Minute, 24 * time.Hour}

// tickLag is how stale such a count may be, as a divisor of the time between visits.
const tickLag = 10

// CountsTime reports whether two blocks differ only in a whole number that has gone
// up or down by the time since the last visit, in some unit.
func CountsTime(was, now *Block, v *Visit) bool {
	x, y := was.Get(), now.Get()
	if !sameShape(was, now) || offerDiffers(x, y) || y.Stock != 0 || v.Last.IsZero() {
		return false
	}
	changed := changedNumerals(x, y)
	if bits.OnesCount32(changed) != 1 {
		return false
	}
	i := bits.TrailingZeros32(changed)
	old, n, elapsed := x.Numerals[i], y.Numerals[i], v.At.Sub(v.Last).Seconds()
	isInStep := func(unit time.Duration) bool {
		counted := float64(abs(n.Value-old.Value)) * unit.Seconds()
		return 2*elapsed >= unit.Seconds() && math.Abs(counted-elapsed) < max(unit.Seconds(), elapsed/tickLag)
	}
	areCounts := old.Measure == form.Count && n.Measure == form.Count
	return areCounts && n.Value != old.Value && slices.ContainsFunc(tickUnits[:], isInStep)
}
