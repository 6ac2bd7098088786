package value

import (
	"strconv"
	"strings"

	"github.com/cif/cif/internal/lexicon"
)

const (
	hoursPerDay      = 24
	hoursPerHalf     = 12
	minutesPerHour   = 60
	secondsPerMinute = 60
	// clockDigits is the length of the minutes or the seconds on a clock.
	clockDigits = 2
)

// A face is the numbers of a time of day, as written.
type face struct{ hours, minutes, seconds string }

// readTime reads a time of day. before is the gap after its date, if it has one.
func (s *Stamp) readTime(c *Cell, i int, before gap) (end int) {
	half, start := c.halfDay(i, lexicon.HalfDayBefore, s.HasDate)
	f, end := c.face(start, s.HasDate, before.announces)
	hour, minute := smallNumber(f.hours), smallNumber(f.minutes)
	isHour := 0 <= hour && hour <= hoursPerDay
	if !isHour || minute < 0 || minute >= minutesPerHour {
		return 0
	}
	if half < 0 {
		half, end = c.halfDay(end, lexicon.HalfDay, s.HasDate)
	}
	if half >= 0 {
		hour = hour%hoursPerHalf + half
	}
	s.HasTime, s.Minute, s.HasSeconds = true, hour*minutesPerHour+minute, f.seconds != ""
	if second := smallNumber(f.seconds); 0 <= second && second < secondsPerMinute {
		s.Second = second
	}
	s.setZone(before.zone)
	return s.readZone(c, end)
}

// halfDay reads "pm" or the like, and returns the hour at which it starts and
// where it ends. If there is none, it returns -1 and i.
func (c *Cell) halfDay(i int, class lexicon.Class, afterDate bool) (hour, end int) {
	half, end := c.Phrase(i, class)
	if end == 0 || !afterDate && !c.Trusts(half) {
		return -1, i
	}
	return smallNumber(half.Value), end
}

// face reads "15:07:09", "15h07", "3시 7분" or, where the language or a word such
// as "kl." or "pm" tells it from a decimal, "15.07".
func (c *Cell) face(i int, afterDate, isAnnounced bool) (f face, end int) {
	digits := c.Digits(i)
	separator := ":"
	if !strings.Contains(digits, separator) {
		if !strings.Contains(digits, ".") {
			return c.faceWithUnits(i, afterDate)
		}
		if !isAnnounced && !c.locale.languages.Has(lexicon.DottedTime) && !c.isGluedHalfDay(i+1) {
			return face{}, 0
		}
		separator = "."
	}
	hours, rest, _ := strings.Cut(digits, separator)
	minutes, rest, _ := strings.Cut(rest, separator)
	isDate := separator == "." && len(rest) == yearDigits
	if len(minutes) != clockDigits || isDate {
		return face{}, 0
	}
	return face{hours, minutes, rest[:min(len(rest), clockDigits)]}, i + 1
}

func (c *Cell) isGluedHalfDay(i int) bool {
	hour, _ := c.halfDay(i, lexicon.HalfDay, false)
	return c.At(i).Glued && hour >= 0
}

func (c *Cell) faceWithUnits(i int, afterDate bool) (f face, end int) {
	hourEnd := c.clockUnit(i, "hour")
	if hourEnd == 0 {
		return face{}, 0
	}
	f = face{hours: c.Digits(i), minutes: c.Digits(hourEnd)}
	end = hourEnd + 1
	minuteEnd := c.clockUnit(hourEnd, "minute")
	secondEnd := c.clockUnit(max(minuteEnd, hourEnd), "second")
	hasFullMinutes := len(f.minutes) == clockDigits
	if isASCII(c.At(i+1).Text) && !afterDate && !c.isSpelledOutClock(i, minuteEnd, secondEnd) {
		// "8h07" is a time, but "1h 20m" and "2 h 30" are lengths of time.
		_, durationEnd := c.Duration(hourEnd)
		if !c.At(i+1).Glued || durationEnd > 0 || !hasFullMinutes {
			return face{}, 0
		}
		return f, end
	}
	switch {
	case minuteEnd > 0 && secondEnd > 0:
		f.seconds, end = c.Digits(minuteEnd), secondEnd
	case minuteEnd > 0:
		end = minuteEnd
	case !hasFullMinutes:
		return face{}, 0
	}
	return f, end
}

// isSpelledOutClock reports whether the terms from i are like "08 h 07 min 09 s",
// in a language that writes the time so.
func (c *Cell) isSpelledOutClock(i, minuteEnd, secondEnd int) bool {
	seconds, _ := c.Phrase(minuteEnd+1, lexicon.ClockUnit)
	return minuteEnd > 0 && secondEnd > 0 && len(c.Digits(i)) == clockDigits && c.Trusts(seconds)
}

// clockUnit reads a number and the word for that unit on a clock.
func (c *Cell) clockUnit(i int, unit string) (end int) {
	if !c.IsNumber(i) {
		return 0
	}
	sense, end := c.Phrase(i+1, lexicon.ClockUnit)
	if sense.Value != unit {
		return 0
	}
	return end
}

func (s *Stamp) setZone(zone lexicon.Sense) {
	if zone.Value != "" {
		s.Offset, _ = strconv.Atoi(zone.Value) // the lexicon's own numbers
		s.HasZone = true
	}
}

// mostOffset is that of the zone furthest from UTC, in minutes.
const mostOffset = 14 * minutesPerHour

// readZone reads "UTC", "GMT+1" or, after seconds, "+01:00". It returns i if
// there is none. Without seconds, "9:00-11:00" is a range.
func (s *Stamp) readZone(c *Cell, i int) (end int) {
	zone, end := c.Phrase(i, lexicon.Zone)
	s.setZone(zone)
	end = max(end, i)
	offset, isOffset := c.offset(end)
	if !isOffset || !s.HasSeconds && zone.Value != "0" {
		return end
	}
	if -mostOffset <= offset && offset <= mostOffset {
		s.HasZone, s.Offset = true, offset
	}
	return end + 2
}

// offset reads the two terms of "+1", "+0100" or "-05:30", in minutes.
func (c *Cell) offset(i int) (minutes int, ok bool) {
	sign, digits := c.At(i).Text, c.Digits(i+1)
	isSign := sign == "+" || sign == "-" || sign == "−"
	if !isSign || !c.At(i+1).Glued || digits == "" || len(digits) > len("01:00") {
		return 0, false
	}
	number := smallNumber(strings.Replace(digits, ":", "", 1))
	minutes = number * minutesPerHour
	if len(digits) > clockDigits {
		minutes = number/100*minutesPerHour + number%100
	}
	if sign != "+" {
		minutes = -minutes
	}
	return minutes, number != notSmall
}
