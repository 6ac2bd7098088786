// Package form reads a block's text for what can be known from its form alone:
// which words are noise, which are prices, dates and figures, and how much it
// resembles another block. The result holds hashes and no text.
package form

import (
	"math/bits"
	"slices"
	"time"

	"github.com/cif/cif/internal/reason"
)

// A Reading takes a block apart into a skeleton of words and the values that
// stand in it. Noise is in neither.
type Reading struct {
	// Skeleton is the hash of the text without noise, and with a placeholder
	// for each numeral and price. For plain prose it is the block's own hash.
	Skeleton uint64
	// Sketch is a MinHash of the words, for Likeness.
	Sketch uint32
	// Words counts the words, up to 255.
	Words uint8
	// Blank is set if the block is nothing but noise.
	Blank bool
	// Values is nil for plain prose.
	*Values
}

// Values are what stands in a skeleton. They are not changed once read.
type Values struct {
	Numerals []Numeral
	// Prices and Currency are hashes of the amounts and of their currencies,
	// and Stock of the statements of availability. Each is zero for none.
	Prices, Currency, Stock uint32
	// Quota is a hash of the round numbers among the counters.
	Quota uint32
	// Noise holds a digest of the noise of each form, to name the one that moved.
	Noise [reason.LastForm + 1]uint8
	// ReadAt is the time of the visit, in Unix seconds, if a numeral tracks it.
	ReadAt int64
	// Ticking says that the block's clock has been seen to move with the visits.
	Ticking bool
	// Anchor is that of the block's first age or countdown.
	Anchor Anchor
}

// A Numeral is a figure, a date, an identifier or a word of status.
type Numeral struct {
	Hash    uint32
	Kind    NumeralKind
	Measure Measure
	// Offset is how far a Clock is ahead of UTC, in minutes.
	Offset int16
	// Value is what the numeral is worth in its measure. Other is the same, but for
	// a date whose day and month may be the other way round, and for an age.
	Value, Other int32
}

// A NumeralKind tells how a numeral may be treated.
type NumeralKind uint8

// The kinds of numeral.
const (
	Figure NumeralKind = iota // news whenever it changes
	ID                        // letters and digits, of no meaning as a number
	Dated                     // the date of the visit, where a fixed one stood
	Today                     // the date of the visit
	Clock                     // the time of the visit
)

// MaxNumerals bounds a block's numerals. Those past it count as one.
const MaxNumerals = 24

var noValues Values

// Get returns the values, or empty ones.
func (r *Reading) Get() *Values {
	if r.Values == nil {
		return &noValues
	}
	return r.Values
}

// Follows reports whether n is m, or shows the time of its visit as m did.
func (n Numeral) Follows(m Numeral) bool {
	return n.Hash == m.Hash ||
		n.Kind == m.Kind && n.Kind >= Today && max(n.Offset-m.Offset, m.Offset-n.Offset) <= Drift+1
}

// Tick returns v as the successor of a block from which it differs by form alone.
// A clock that has moved so stays a clock, even if a cache then repeats it.
func (v *Values) Tick(old *Values) *Values {
	if v == nil || len(old.Numerals) != len(v.Numerals) {
		return v
	}
	next := *v
	if v.Anchor.continues(old.Anchor) {
		next.Anchor.Since = old.Anchor.Since
	}
	for i, n := range v.Numerals {
		next.Ticking = next.Ticking || n.Kind == Clock && (old.Ticking || n.Hash != old.Numerals[i].Hash)
	}
	if next.Ticking == v.Ticking && next.Anchor == v.Anchor {
		return v
	}
	return new(next)
}

// Doubt returns v without trust in the dates that are the visit's where old had
// a fixed one. Such a date is the day of an edit, until it moves with the next
// visit too. It returns v itself if there are none.
func (v *Values) Doubt(old *Values) *Values {
	return v.demote(Dated, func(i int, n Numeral) bool {
		return n.Kind == Today && len(old.Numerals) == len(v.Numerals) && old.Numerals[i].Kind == Figure
	})
}

func (v *Values) demote(to NumeralKind, which func(int, Numeral) bool) *Values {
	if v == nil || v.ReadAt == 0 {
		return v
	}
	result := v
	for i, n := range v.Numerals {
		if which(i, n) {
			if result == v {
				result = new(*v)
				result.Numerals = slices.Clone(v.Numerals)
			}
			result.Numerals[i].Kind, result.Numerals[i].Offset = to, 0
		}
	}
	return result
}

const (
	// longestDay is a day with room for a change of the clocks and a late visit.
	longestDay = 26 * time.Hour
	// longestStillClock is how long a cache may keep a page's clock from moving.
	longestStillClock = 15 * time.Minute
)

// Stale returns v with the numerals that, still unchanged at the given time,
// have shown that they track nothing. It returns v itself if there are none.
func (v *Values) Stale(at time.Time) *Values {
	return v.demote(Figure, func(_ int, n Numeral) bool {
		age := at.Sub(v.Time())
		if n.Kind == Today || n.Kind == Dated {
			return age > longestDay
		}
		return n.Kind == Clock && !v.Ticking && age > longestStillClock
	})
}

// Key is a hash of all that is not noise. It leaves out the numerals for which
// skip, if not nil, reports true.
func (r *Reading) Key(skip func(i int, n Numeral) bool) uint64 {
	key := r.Skeleton
	if r.Values == nil {
		return key
	}
	for i, n := range r.Numerals {
		if skip == nil || !skip(i, n) {
			key = Mix(key, uint64(n.Hash))
		}
	}
	if r.Prices != 0 {
		key = Mix(key, uint64(r.Prices)<<32|uint64(r.Currency))
	}
	return key
}

// Mix combines two hashes into one that is not zero.
func Mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return max(hi^lo, 1)
}

// SketchLanes is the number of four-bit minima in a sketch.
const SketchLanes = 8

// Likeness estimates how many of every SketchLanes words two blocks share.
func Likeness(a, b *Reading) int {
	if a.Skeleton == b.Skeleton {
		return SketchLanes
	}
	if a.Words == 0 || b.Words == 0 {
		return 0
	}
	x := a.Sketch ^ b.Sketch
	return SketchLanes - bits.OnesCount32((x|x>>1|x>>2|x>>3)&0x11111111)
}

// Time returns ReadAt as a time, which is zero if no numeral tracks one.
func (v *Values) Time() time.Time {
	if v.ReadAt == 0 {
		return time.Time{}
	}
	return time.Unix(v.ReadAt, 0)
}
