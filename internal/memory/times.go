package memory

import (
	"slices"
	"time"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// Times here are in Unix minutes, as numerals hold them.

const minutesPerDay = 24 * 60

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
			return lead < minutesPerDay
		case areStamps(old, now):
			return lead <= stampLag || nearVisit(is, at) && lead <= elapsed/2 // a rarer job is later
		case nearVisit(is, at) && (is%form.ScheduleStep != 0 || was%form.ScheduleStep != 0):
			return lead <= stampLag // a machine's stamp without its seconds
		}
		return lead <= form.Drift
	})
}

// areStamps reports whether two times are a machine's. One in sixty has no seconds to show it.
func areStamps(a, b form.Numeral) bool {
	return a.IsTime() && b.IsTime() && (a.Measure == form.Stamp || b.Measure == form.Stamp)
}

// nearVisit reports whether a time is that of the visit in some time zone.
func nearVisit(t, at int32) bool { return abs(t-at) <= zoneSpread/2+stampLag }

// eitherReading reports whether a test holds of two times, with day and month
// read in the same order in both.
func eitherReading(a, b form.Numeral, test func(a, b int32) bool) bool {
	return test(a.Value, b.Value) || test(a.Other, b.Other)
}

// agesAlike reports whether an age has grown, or has become a date, and still
// counts from the same moment; or whether it has shrunk, and counts to the same.
func agesAlike(old, now form.Numeral) bool {
	if now.Measure == form.Age {
		growth, slip := now.Length()-old.Length(), now.Value-old.Value
		if growth < 0 {
			slip += 2 * growth // an end lies twice the length after a start
		}
		return growth != 0 && abs(slip) <= max(old.Unit(), now.Unit())+form.AgeLag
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
	if !areStamps(old, now) || old.Kind == form.Dated {
		return false
	}
	at, elapsed := minutes(v.At), minutes(v.At)-minutes(v.Last)
	return eitherReading(old, now, func(was, is int32) bool {
		lead := abs(is - was - elapsed)
		return lead <= form.Drift || lead <= stampLag && nearVisit(is, at)
	})
}

// GrownAge returns the length of an age that kept pace, if a block differs from its
// predecessor in one.
func GrownAge(was, now *Block) (length int32, found bool) {
	if !sameShape(was, now) {
		return 0, false
	}
	for i, n := range now.Get().Numerals {
		if old := was.Numerals[i]; n.Measure == form.Age && old.Measure == form.Age && agesAlike(old, n) {
			return n.Length(), true
		}
	}
	return 0, false
}

// IsFresh reports whether a block states a time since the last visit, in some time zone.
func IsFresh(b *Block, v *Visit) bool {
	return slices.ContainsFunc(b.Get().Numerals, func(n form.Numeral) bool {
		from, to := minutes(v.Last)-zoneSpread/2, minutes(v.At)+zoneSpread/2+stampLag
		if n.Measure == form.Date {
			from -= minutesPerDay
		}
		isWithin := func(t int32) bool { return from <= t && t <= to }
		return n.IsTime() && (isWithin(n.Value) || isWithin(n.OtherTime()))
	})
}
