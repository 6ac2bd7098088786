package form

import (
	"time"

	"github.com/cif/cif/internal/value"
)

const (
	minutesPerDay = 24 * 60
	// Time zones reach from 12 hours behind UTC to 14 ahead.
	mostBehind, mostAhead = -12 * 60, 14 * 60
	// Drift is how many minutes a page's clock may be off from the caller's.
	Drift = 3
	// ScheduleStep divides the minutes of the times that people set.
	ScheduleStep = 5
	// timetableStep divides the minutes that timetables use.
	timetableStep = 15
)

// track tells whether a stamp shows the time of the visit. announced says
// that its context calls it the time of something recent.
func track(s value.Stamp, visit time.Time, announced bool) Numeral {
	if visit.IsZero() {
		return Numeral{Kind: Figure}
	}
	visit = visit.UTC()
	lead := s.Minute - (visit.Hour()*60 + visit.Minute())
	if s.HasDate {
		days, isNear := daysFrom(s, visit)
		lead += days * minutesPerDay
		isTodaySomewhere := !s.HasTime && lead+minutesPerDay > mostBehind
		isPast := lead < mostBehind-Drift
		switch {
		case !isNear || lead > mostAhead+Drift:
			return Numeral{Kind: Figure}
		case isTodaySomewhere, announced && !isPast:
			return Numeral{Kind: Today}
		case !s.HasTime || isPast:
			return Numeral{Kind: Figure}
		}
	}
	lead = (lead + 2*minutesPerDay + Drift) % minutesPerDay
	// Timetables are full of "19:00", and checks often run on the hour.
	isRound := !s.HasSeconds && s.Minute%timetableStep == 0
	isScheduled := isRound && !announced && lead > 2*Drift
	if !isZoneOffset(lead) || isScheduled {
		return Numeral{Kind: Figure}
	}
	return Numeral{Kind: Clock, Offset: int16(lead)}
}

// isZoneOffset reports whether a lead, to which Drift has been added, is that
// of some time zone. Zones are set on the hour, the half hour, or a quarter to.
func isZoneOffset(lead int) bool {
	pastQuarterTo := lead%60 - 45
	return lead%30 <= 2*Drift || 0 <= pastQuarterTo && pastQuarterTo <= 2*Drift
}

// daysFrom reports whether the date is the visit's, or a day before or after.
func daysFrom(s value.Stamp, visit time.Time) (days int, isNear bool) {
	for days := -1; days <= 1; days++ {
		year, month, day := visit.AddDate(0, 0, days).Date()
		sameYear := s.Year == 0 || s.Year == year || s.Year == year%100
		asRead := s.Month == int(month) && s.Day == day
		swapped := s.EitherWay && s.Day == int(month) && s.Month == day
		if sameYear && (asRead || swapped) {
			return days, true
		}
	}
	return 0, false
}
