package form

import (
	"strconv"
	"strings"
	"time"
)

// A stamp is a date, a time of day, or both, as a page wrote it.
type stamp struct {
	end              int // the term after it, or 0 if there is none
	hasDate, hasTime bool
	year, month, day int  // year may be 0
	eitherWay        bool // month and day may be the other way round
	minute           int  // since midnight
	exact            bool // it has seconds
}

func readStamp(c *cell, i int) stamp {
	var s stamp
	if c.is(i, weekday) {
		i = c.skipMarks(i+1, ",.")
	}
	between := func() int { return c.skip(c.skipMarks(c.skip(s.end, weekday), ","), beforeTime) }
	if s.readDate(c, i) {
		s.end = c.skip(s.end, weekday)
		s.readTime(c, between())
	} else if s.readTime(c, i) {
		s.readDate(c, between())
	}
	return s
}

// atoi reads up to four digits, and gives -1 for anything else.
func atoi(s string) (n int) {
	for i := range len(s) {
		if n = n*10 + int(s[i]-'0'); !isDigit(s[i]) || i >= 4 {
			return -1
		}
	}
	if s == "" {
		return -1
	}
	return n
}

// readDate reads up to three parts, each a number or a month's name, and works
// out which is which.
func (s *stamp) readDate(c *cell, i int) bool {
	var parts [3]int
	n, named, end, marked := 0, -1, i, false
	for ; n < 3; i = c.skipMarks(c.skip(c.skip(end, inDate), inDate), ",") {
		t := c.at(i)
		switch {
		case n == 0 && c.number(i) && strings.Count(t.text, ".") == 2:
			for part := range strings.SplitSeq(t.text, ".") {
				parts[n], n = atoi(part), n+1
			}
		case c.is(i, month) && named < 0 && n < 2:
			parts[n], named, n = atoi(t.value), n, n+1
		case c.number(i) && atoi(t.text) > 0 && continuesDate(c, i, end, n, named, parts[0]):
			parts[n], n = atoi(t.text), n+1
		default:
			return s.setDate(parts[:n], named, marked, c.skip(end, afterDay))
		}
		end = i + 1
		marked = marked || c.at(end).text == "月" || c.at(end).text == "월"
	}
	return s.setDate(parts[:], named, marked, c.skip(end, afterDay))
}

// continuesDate reports whether the number at i can be part n of a date whose
// parts so far stop at end.
func continuesDate(c *cell, i, end, n, named, first int) bool {
	switch {
	case n == 0:
		return true
	case named < 0:
		return c.is(end, inDate)
	default:
		return n == 1 || first > 31 || len(c.at(i).text) == 4
	}
}

// setDate takes two parts for a date only if one is a month by name or by mark.
func (s *stamp) setDate(p []int, named int, marked bool, end int) bool {
	var year, mon, day int
	switch {
	case len(p) < 2 || len(p) == 2 && named < 0 && !marked:
		return false
	case len(p) == 3 && p[0] > 31:
		year, mon, day = p[0], p[1], p[2]
	case named == 0 || marked:
		mon, day = p[0], p[1]
	default:
		day, mon = p[0], p[1]
		s.eitherWay = named < 0
	}
	if len(p) == 3 && year == 0 {
		year = p[2]
	}
	if min(mon, day) < 1 || min(mon, day) > 12 || max(mon, day) > 31 || year < 0 {
		return false
	}
	s.hasDate, s.end, s.year, s.month, s.day = true, end, year, mon, day
	return true
}

func (s *stamp) readTime(c *cell, i int) bool {
	hours, rest, _ := strings.Cut(c.at(i).text, ":")
	minutes, _, exact := strings.Cut(rest, ":")
	if rest == "" && c.at(i+1).glued && c.is(i+1, afterHour) { // "8h07", "8時07分"
		minutes, i = c.at(i+2).text, c.skip(i+3, afterMinute)-1
	}
	h, m := atoi(hours), atoi(minutes)
	if h < 0 || h > 24 || len(minutes) != 2 || m < 0 || m > 59 {
		return false
	}
	if i++; c.is(i, halfDay) {
		h = h%12 + atoi(c.at(i).value)
		i++
	}
	i = c.skip(i, zone)
	if sign := c.at(i).text; exact && (sign == "+" || sign == "-") && c.at(i+1).glued && c.number(i+1) && len(c.at(i+1).text) <= 5 {
		i += 2
	}
	s.hasTime, s.end, s.minute, s.exact = true, i, h*60+m, exact
	return true
}

const (
	minutesPerDay = 24 * 60
	// Time zones reach from 12 hours behind UTC to 14 ahead.
	mostBehind, mostAhead = -12 * 60, 14 * 60
	// Drift is how many minutes a page's clock may be off from the caller's.
	Drift = 3
)

// track tells whether the stamp shows the time of the visit. announced says
// that its context calls it the time of something recent.
func (s *stamp) track(visit time.Time, announced bool) (kind NumeralKind, offset int16) {
	if visit.IsZero() {
		return Figure, 0
	}
	visit = visit.UTC()
	lead := s.minute - (visit.Hour()*60 + visit.Minute())
	if s.hasDate {
		days, ok := s.daysFrom(visit)
		lead += days * minutesPerDay
		switch {
		case !ok || lead > mostAhead+Drift:
			return Figure, 0
		case !s.hasTime && lead+minutesPerDay > mostBehind, announced && lead >= mostBehind-Drift:
			return Today, 0
		case !s.hasTime || lead < mostBehind-Drift:
			return Figure, 0
		}
	}
	lead = (lead + 2*minutesPerDay + Drift) % minutesPerDay
	inSomeZone := lead%30 <= 2*Drift || lead%60 >= 45 && lead%60 <= 45+2*Drift
	// Timetables are full of "19:00", and checks often run on the hour.
	scheduled := !s.exact && !announced && s.minute%15 == 0 && lead > 2*Drift
	if !inSomeZone || scheduled {
		return Figure, 0
	}
	return Clock, int16(lead)
}

// daysFrom reports whether the date is the visit's, or a day before or after.
func (s *stamp) daysFrom(visit time.Time) (int, bool) {
	for days := -1; days <= 1; days++ {
		year, mon, day := visit.AddDate(0, 0, days).Date()
		if (s.year == 0 || s.year == year || s.year == year%100) &&
			(s.month == int(mon) && s.day == day || s.eitherWay && s.day == int(mon) && s.month == day) {
			return days, true
		}
	}
	return 0, false
}

// isEpoch reports whether a number is the time of the visit in Unix seconds or
// milliseconds.
func isEpoch(number string, visit time.Time) bool {
	whole, _, _ := strings.Cut(number, ".")
	if len(whole) != 10 && len(whole) != 13 || visit.IsZero() {
		return false
	}
	seconds, err := strconv.ParseInt(whole[:10], 10, 64)
	return err == nil && visit.Sub(time.Unix(seconds, 0)).Abs() <= Drift*time.Minute
}
