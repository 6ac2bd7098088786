package value

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cif/cif/internal/lexicon"
)

// A Stamp is a date, a time of day, or both, as a page wrote it.
type Stamp struct {
	HasDate, HasTime bool
	// Year is 0 if the page gives none, and below 100 if it gives two digits.
	// Dates of the Buddhist and Persian eras are given in the Gregorian calendar.
	Year, Month, Day int
	// EitherWay says that Month and Day may be the other way round.
	EitherWay bool
	// Minute counts from midnight.
	Minute     int
	HasSeconds bool
	Second     int
	// Offset is how many minutes the stated zone is ahead of UTC.
	HasZone bool
	Offset  int
}

// century is that of a year with two digits.
const century = 2000

// lastShortYear is the highest year that is written with two digits.
const lastShortYear = 99

// Time returns the instant of a stamp that has a date: in UTC if it states no
// zone, and in the given year if it states none.
func (s Stamp) Time(year int) time.Time {
	if s.Year > lastShortYear {
		year = s.Year
	} else if s.Year > 0 {
		year = century + s.Year
	}
	return time.Date(year, time.Month(s.Month), s.Day, 0, s.Minute-s.Offset, s.Second, 0, time.UTC)
}

// StampOpeners are what a stamp may start with, besides a number.
const StampOpeners = lexicon.Month | lexicon.Weekday | lexicon.HalfDayBefore

// Stamp reads a date and a time in either order, or one of them.
func (c *Cell) Stamp(i int) (s Stamp, end int) {
	if !c.hasNumber || !c.Opens(i, StampOpeners) {
		return Stamp{}, 0
	}
	end = s.readCompact(c, i)
	if end > 0 {
		return s, end
	}
	if weekday, next := c.Phrase(i, lexicon.Weekday); next > 0 {
		s, end = c.dateAndTime(c.skipPhrase(c.SkipMarks(next, commas+"."), lexicon.InDate))
		if s.HasDate || s.HasTime && c.Trusts(weekday) {
			return s, end
		}
	}
	return c.dateAndTime(i) // "mar" is a weekday and a month
}

const commas = ",،"

func (c *Cell) dateAndTime(i int) (s Stamp, end int) {
	end = s.readDottedDay(c, i)
	if end > 0 {
		return c.timeAfter(s, end)
	}
	end = s.readTime(c, i, gap{})
	if end > 0 {
		return s, max(end, s.readDate(c, c.gap(end).end))
	}
	end = s.readDate(c, i)
	if end == 0 {
		end = s.readYearless(c, i)
	}
	if end == 0 {
		return Stamp{}, 0
	}
	return c.timeAfter(s, end)
}

// timeAfter adds the time that may follow a date which stops at end.
func (c *Cell) timeAfter(s Stamp, end int) (Stamp, int) {
	if timeEnd := s.readFileTime(c, end); timeEnd > 0 {
		return s, timeEnd
	}
	between := c.gap(end)
	timeEnd := s.readTime(c, between.end, between)
	if timeEnd == 0 {
		return s, c.skipWeekday(end)
	}
	return s, s.readLateYear(c, timeEnd)
}

// readFileTime reads the time in "2026-03-02_08-07-09" or "2026-03-02-08-07-09", as the
// names of files have it.
func (s *Stamp) readFileTime(c *Cell, i int) (end int) {
	const terms = 6 // three numbers, each after a mark
	if !c.IsAmong(i, "_T-") || i+terms > len(c.Terms) {
		return 0
	}
	at, err := time.Parse("15-04-05", c.Span(i+1, i+terms))
	if err != nil {
		return 0
	}
	s.setTime(at)
	return s.readZone(c, i+terms)
}

func (s *Stamp) setTime(at time.Time) {
	s.HasTime, s.HasSeconds = true, true
	s.Minute, s.Second = at.Hour()*minutesPerHour+at.Minute(), at.Second()
}

// A gap is what stands between a date and its time.
type gap struct {
	end int
	// announces says that it has a word such as "at".
	announces bool
	zone      lexicon.Sense
}

// mostGapParts is enough for "d., pirmadienis" and "2026, a les".
const mostGapParts = 5

func (c *Cell) gap(i int) gap {
	g := gap{end: i}
	for range mostGapParts {
		sense, end := c.Phrase(g.end, lexicon.Weekday|lexicon.BeforeTime|lexicon.InDate|lexicon.Zone)
		switch {
		case end == 0:
			end = c.SkipMarks(g.end, commas)
		case sense.Class == lexicon.BeforeTime:
			g.announces = c.IsWord(g.end)
		case sense.Class == lexicon.Zone:
			g.zone = sense
		}
		g.end = end
	}
	return g
}

// skipWeekday moves past a weekday that belongs to the date before i. After a
// mark it starts the next date, except in languages that write the year first.
func (c *Cell) skipWeekday(i int) int {
	if weekday, end := c.Phrase(i, lexicon.Weekday); end > 0 && c.Trusts(weekday) {
		return end
	}
	weekday, end := c.Phrase(c.SkipMarks(c.skipPhrase(i, lexicon.InDate), commas), lexicon.Weekday)
	if end > 0 && c.Trusts(weekday) && weekday.Languages.Has(lexicon.YearFirst) {
		return end
	}
	return i
}

// readLateYear reads the year in "Mon Mar 2 08:07:00 UTC 2026".
func (s *Stamp) readLateYear(c *Cell, i int) (end int) {
	year := smallNumber(c.Digits(i))
	if s.Year != 0 || !s.HasSeconds || !isRecentYear(year) {
		return i
	}
	s.Year = year
	return i + 1
}

// isRecentYear tells a year from other runs of four digits.
func isRecentYear(year int) bool {
	const first, last = 1970, 2099
	return first <= year && year <= last
}

const dateLayout, minuteLayout, timeLayout = "20060102", "1504", "150405"

// readCompact reads "20260302", "202603020807", "20260302080700" and "20260302T080700Z".
func (s *Stamp) readCompact(c *Cell, i int) (end int) {
	digits := c.Digits(i)
	timeDigits := len(digits) - len(dateLayout)
	if timeDigits != 0 && timeDigits != len(minuteLayout) && timeDigits != len(timeLayout) {
		return 0
	}
	end = i + 1
	if timeDigits == 0 && c.At(end).Glued && c.IsAmong(end, "T-_") && isCompactTime(c.Digits(end+1)) {
		digits += c.Digits(end + 1)
		end += 2
	}
	hasTime := len(digits) > len(dateLayout)
	layout := (dateLayout + timeLayout)[:len(digits)]
	at, err := time.Parse(layout, digits)
	if err != nil || !isRecentYear(at.Year()) {
		return 0
	}
	read := Stamp{HasDate: true, Year: at.Year(), Month: int(at.Month()), Day: at.Day()}
	if hasTime {
		read.setTime(at)
		read.HasSeconds = timeDigits != len(minuteLayout)
		end = read.readZone(c, end)
	}
	if c.Identifier(i) > end {
		return 0
	}
	*s = read
	return end
}

// isCompactTime tells "080709" from the serial number in "20260302-994511".
func isCompactTime(digits string) bool {
	_, err := time.Parse(timeLayout, digits)
	return err == nil
}

// epochSecondDigits is the length of a Unix time of our days.
const epochSecondDigits = 10

// epochDigits are its lengths in seconds, milliseconds, microseconds and nanoseconds.
var epochDigits = []int{epochSecondDigits, 13, 16, 19}

// Epoch reads a number as a Unix time, if it has the length of one.
func Epoch(number string) (at time.Time, ok bool) {
	whole, _, _ := strings.Cut(number, ".")
	if !slices.Contains(epochDigits, len(whole)) || !isDigits(whole) {
		return time.Time{}, false
	}
	seconds, err := strconv.ParseInt(whole[:epochSecondDigits], 10, 64)
	return time.Unix(seconds, 0).UTC(), err == nil
}
