package history

import (
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// Times here are in Unix minutes, as numerals hold them.

const minutesPerDay, halfDay = 24 * 60, 12 * 60

func minutes(t time.Time) int32 {
	if t.IsZero() {
		return 0
	}
	return int32(t.Unix() / 60)
}

func abs(n int32) int32 { return max(n, -n) }

const (
	// stampLag is how many minutes a machine's stamp may be older on one visit
	// than on another: the jobs that write them run every half hour or so.
	stampLag = 45
	// roundingLag is the same for a time that is given to the hour.
	roundingLag = 60
	// ageLag is how many minutes a cache may hold a page with its ages.
	ageLag = 20
	// zoneSpread is the most minutes between two time zones' clocks.
	zoneSpread = 26 * 60
	// zoneStep divides the offsets of all time zones.
	zoneStep = 15
)

// keepsPace reports whether a time has moved as the visits have. It was old at
// the time since, and is now at the time at.
func keepsPace(old, now form.Numeral, since, at int32) bool {
	if old.Measure == form.Age {
		return agesAlike(old, now)
	}
	if since == 0 || !old.IsTime() || now.Measure == form.Age {
		return false
	}
	elapsed := at - since
	return eitherReading(old, now, func(was, is int32) bool {
		lead := abs(is - was - elapsed)
		switch {
		case is < was || is == was && now.Measure == form.Date:
			return false
		case now.Measure == form.Date:
			return lead < minutesPerDay || sameWorkdays(was-since, since, is-at, at)
		case now.Measure == form.Stamp || old.Measure == form.Stamp:
			return lead <= stampLag || nearVisit(is, at) && lead <= elapsed/2 // a rarer job is later
		case nearVisit(is, at) && (is%form.ScheduleStep != 0 || was%form.ScheduleStep != 0):
			return lead <= stampLag // a machine's stamp without its seconds
		}
		return lead <= form.Drift
	})
}

// nearVisit reports whether a time is that of the visit in some time zone.
func nearVisit(t, at int32) bool { return abs(t-at) <= zoneSpread/2+stampLag }

// roughlyKeepsPace is keepsPace for a time that is rounded, as in "As of 14:00". A
// time that a person puts off does the same, so this needs other evidence.
func roughlyKeepsPace(old, now form.Numeral, since, at int32) bool {
	if since == 0 || old.Measure != form.Minute || now.Measure != form.Minute {
		return false
	}
	elapsed, lag := at-since, int32(roundingLag)
	if elapsed < halfDay {
		lag = max(lag, elapsed/2)
	}
	return eitherReading(old, now, func(was, is int32) bool {
		return is > was && abs(is-was-elapsed) <= lag && nearVisit(is, at)
	})
}

// eitherReading reports whether a test holds of two times, with day and month
// read in the same order in both.
func eitherReading(a, b form.Numeral, test func(a, b int32) bool) bool {
	return test(a.Value, b.Value) || test(a.Other, b.Other)
}

// farthestWorkday is the most days ahead that pages count in working days.
const farthestWorkday = 45

// sameWorkdays reports whether two dates lie as many working days after their visits.
func sameWorkdays(oldLead, oldVisit, lead, visit int32) bool {
	count := func(lead, from int32) (workdays int) {
		for t := from + lead; t > from; t -= minutesPerDay {
			if day := time.Unix(int64(t)*60, 0).UTC().Weekday(); day != time.Saturday && day != time.Sunday {
				workdays++
			}
		}
		return workdays
	}
	ahead := min(oldLead, lead) > 0 && max(oldLead, lead) <= farthestWorkday*minutesPerDay
	return ahead && count(oldLead, oldVisit) == count(lead, visit)
}

// agesAlike reports whether an age has grown, or has become a date, and still
// counts from the same moment; or whether it has shrunk, and counts to the same.
func agesAlike(old, now form.Numeral) bool {
	if now.Measure == form.Age {
		growth, slip := now.Length()-old.Length(), now.Value-old.Value
		if growth < 0 {
			slip += 2 * growth // an end lies twice the length after a start
		}
		return growth != 0 && abs(slip) <= max(old.Unit(), now.Unit())+ageLag
	}
	near := func(date int32) bool { return abs(date-old.Value) <= old.Unit()+minutesPerDay+zoneSpread/2 }
	return now.IsTime() && (near(now.Value) || near(now.Other))
}

// timesInStep returns a bit for each numeral that kept pace since the last
// visit, and for each of those that need no more evidence.
func timesInStep(x, y *form.Values, v *Visit) (inStep, sure uint32) {
	if v.At.IsZero() || v.Off.Has(reason.Clock) {
		return 0, 0
	}
	var dates uint32
	todayMoved := false
	for i, now := range y.Numerals {
		old := x.Numerals[i]
		if hourGotItsDate(old, now, v) {
			inStep, sure = inStep|1<<i, sure|1<<i
			continue
		}
		if old.Hash == now.Hash || !keepsPace(old, now, minutes(v.Last), minutes(v.At)) {
			continue
		}
		inStep |= 1 << i
		switch {
		case old.Measure == form.Age && now.Measure == form.Age:
			if v.AgesGrow {
				sure |= 1 << i
			}
		case old.Measure == form.Age, stampTracksVisit(old, now, v):
			sure |= 1 << i
		case now.Measure == form.Date:
			dates |= 1 << i
			todayMoved = todayMoved || old.Kind == form.Today && now.Kind == form.Today
		}
	}
	if todayMoved { // a range that starts or ends today
		sure |= dates
	}
	return inStep, sure
}

// stampTracksVisit reports whether a machine's stamp that kept pace did so as no
// edit does by chance: to the minute, or close behind the visit.
func stampTracksVisit(old, now form.Numeral, v *Visit) bool {
	if now.Measure != form.Stamp && old.Measure != form.Stamp || old.Kind == form.Dated {
		return false
	}
	at, elapsed := minutes(v.At), minutes(v.At)-minutes(v.Last)
	return eitherReading(old, now, func(was, is int32) bool {
		lead := abs(is - was - elapsed)
		return lead <= form.Drift || lead <= stampLag && nearVisit(is, at)
	})
}

// timesKnownByPlace returns a bit for each time that its place shows to be a clock:
// an age that grew in a list which is sorted by it, or a fresh stamp beside a list.
// What such a stamp may announce is in the list.
func (c *change) timesKnownByPlace(v *Visit) (known uint32) {
	if v.At.IsZero() || v.Last.IsZero() || v.Off.Has(reason.Clock) {
		return 0
	}
	for i, now := range c.now.Get().Numerals {
		old := c.was.Numerals[i]
		areAges := old.Measure == form.Age && now.Measure == form.Age
		hasGrown := areAges && now.Length() > old.Length() && agesAlike(old, now)
		areStamps := min(old.Measure, now.Measure) >= form.Minute && max(old.Measure, now.Measure) == form.Stamp
		if c.IsOnTimeline && hasGrown || c.IsCaption && areStamps && isFresh(now, v) {
			known |= 1 << i
		}
	}
	return known
}

// isFresh reports whether a numeral is a time since the last visit, in some time zone.
func isFresh(n form.Numeral, v *Visit) bool {
	from, to := minutes(v.Last)-zoneSpread/2, minutes(v.At)+zoneSpread/2+stampLag
	if n.Measure == form.Date {
		from -= minutesPerDay
	}
	isWithin := func(t int32) bool { return from <= t && t <= to }
	return n.IsTime() && (isWithin(n.Value) || isWithin(n.OtherTime()))
}

// IsFresh reports whether a block states such a time.
func IsFresh(b *Block, v *Visit) bool {
	return slices.ContainsFunc(b.Get().Numerals, func(n form.Numeral) bool { return isFresh(n, v) })
}

// AgeGrew reports whether a block differs from its predecessor in an age that kept pace.
func AgeGrew(was, now *Block) bool {
	if !sameShape(was, now) {
		return false
	}
	for i, n := range now.Get().Numerals {
		if old := was.Numerals[i]; n.Measure == form.Age && old.Measure == form.Age && agesAlike(old, n) {
			return true
		}
	}
	return false
}

// differByZone reports whether two blocks differ only as the same times do in
// two time zones.
func differByZone(a, b *Block) bool {
	if !sameShape(a, b) {
		return false
	}
	for i, n := range b.Get().Numerals {
		old := a.Numerals[i]
		if old.Hash == n.Hash {
			continue
		}
		bothDated := old.IsTime() && n.IsTime() && old.Measure != form.Age && n.Measure != form.Age
		if !bothDated || !eitherReading(old, n, func(x, y int32) bool { return abs(x-y) <= zoneSpread && (x-y)%zoneStep == 0 }) {
			return false
		}
	}
	return true
}

// hourGotItsDate reports whether a time of day has given way to the date of that
// day, now that it is over.
func hourGotItsDate(old, now form.Numeral, v *Visit) bool {
	if old.Measure != form.Minute || now.Measure != form.Date {
		return false
	}
	isThatDay := func(day int32) bool {
		isOver := minutes(v.At)-day >= minutesPerDay-zoneSpread/2
		return isOver && abs(old.Value-day-minutesPerDay/2) <= minutesPerDay
	}
	return isThatDay(now.Value) || isThatDay(now.Other)
}

// captionWords is the most words beside a date that make it a caption.
const captionWords = 6

// dayGotItsDate reports whether a word for a recent time, such as "today" or "3
// days ago", has given way to a past date, or a date to the word for its day.
func dayGotItsDate(was, now *Block, v *Visit) bool {
	sameWords := was.Words == now.Words && was.Sketch == now.Sketch && now.Words <= captionWords
	if !sameWords || v.At.IsZero() || offerDiffers(was.Get(), now.Get()) {
		return false
	}
	if date, ok := dateForWord(was.Get(), now.Get()); ok {
		return min(date.Value, date.Other) <= minutes(v.At)
	}
	date, ok := dateForWord(now.Get(), was.Get())
	if date.Measure == form.Date && len(now.Get().Numerals) > 0 {
		return false // the time of day is new
	}
	isToday := func(day int32) bool { return abs(minutes(v.At)-day-minutesPerDay/2) <= zoneSpread }
	return ok && (isToday(date.Value) || isToday(date.Other))
}

// dateForWord returns the one date that a block has where another has a word
// for a recent time, with no numeral but that date's time of day.
func dateForWord(worded, dated *form.Values) (form.Numeral, bool) {
	swapped := worded.Noise[reason.Clock] != 0 && dated.Noise[reason.Clock] == 0
	if !swapped || len(worded.Numerals) > 1 || len(dated.Numerals) != 1 {
		return form.Numeral{}, false
	}
	date := dated.Numerals[0]
	for _, hour := range worded.Numerals {
		hourStays := date.Measure == form.Date || (date.Value-hour.Value)%minutesPerDay == 0
		if hour.Measure != form.Minute || !hourStays {
			return form.Numeral{}, false
		}
	}
	return date, date.IsTime() && date.Measure != form.Age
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
