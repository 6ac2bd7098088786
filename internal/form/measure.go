package form

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cif/cif/internal/value"
)

// A Measure says what a numeral's Value is. States store its number.
type Measure uint8

// The measures. Times are in Unix minutes.
const (
	Unmeasured Measure = iota
	Count              // a whole number in a short block
	Date               // a day
	Minute             // a time as people set them, with no seconds
	Stamp              // a time as machines write them, to the second
	Age                // a duration; Value is the moment that it counts from
)

// IsTime reports whether the numeral's Value is a time.
func (n Numeral) IsTime() bool { return n.Measure >= Date }

// OtherTime returns a time's Value with day and month the other way round, if they may be.
func (n Numeral) OtherTime() int32 {
	if n.Measure == Age {
		return n.Value
	}
	return n.Other
}

// ageUnits are the units in which pages give ages, in minutes.
var ageUnits = [...]int32{1, 60, minutesPerDay, 7 * minutesPerDay, 30 * minutesPerDay, 365 * minutesPerDay, 0, 0}

// An age's Other holds its length, and below that the position of its unit.
const unitBits = 3

// Length returns that of an age, in minutes.
func (n Numeral) Length() int32 { return n.Other >> unitBits }

// Unit returns the minutes by which an age steps.
func (n Numeral) Unit() int32 { return ageUnits[n.Other&(1<<unitBits-1)] }

// DependsOnVisit reports whether the same text has other values on another visit.
func (v *Values) DependsOnVisit() bool {
	return v != nil && slices.ContainsFunc(v.Numerals, func(n Numeral) bool { return n.Measure == Age || n.Kind >= Today })
}

func unixMinutes(t time.Time) int32 { return int32(t.Unix() / 60) }

// longestAge keeps an age's length within its bits.
const longestAge = 100 * value.Year

// measureAge returns a duration as an age at the time of the visit.
func measureAge(d value.Duration, visit time.Time) Numeral {
	if visit.IsZero() || d.Seconds < 0 || d.Seconds > longestAge {
		return Numeral{}
	}
	length := int32(d.Seconds / value.Minute)
	unit := max(slices.Index(ageUnits[:], int32(max(d.Step/value.Minute, 1))), 0)
	return Numeral{Measure: Age, Value: unixMinutes(visit) - length, Other: length<<unitBits | int32(unit)}
}

// Years outside this range are part numbers or typing errors.
const firstYear, lastYear = 1970, 2200

const monthsPerYear = 12

// measureStamp gives a numeral the time of a stamp. What the stamp leaves out
// is taken from the visit.
func measureStamp(n Numeral, s value.Stamp, visit time.Time) Numeral {
	if visit.IsZero() {
		return n
	}
	at := nearestTime(s, visit)
	if at.Year() < firstYear || at.Year() > lastYear {
		return n
	}
	n.Value, n.Other = unixMinutes(at), unixMinutes(at)
	if s.EitherWay && s.Day <= monthsPerYear {
		s.Day, s.Month = s.Month, s.Day
		n.Other = unixMinutes(nearestTime(s, visit))
	}
	switch {
	case !s.HasTime:
		n.Measure = Date
	case s.Second != 0:
		n.Measure = Stamp
	default:
		n.Measure = Minute
	}
	return n
}

// nearestTime returns the time closest to the visit that a stamp may mean.
func nearestTime(s value.Stamp, visit time.Time) time.Time {
	const day, halfYear = 24 * time.Hour, 183 * 24 * time.Hour
	if !s.HasDate {
		sinceMidnight := time.Duration(s.Minute) * time.Minute
		return visit.Add(-sinceMidnight).Round(day).Add(sinceMidnight)
	}
	year := visit.UTC().Year()
	at := s.Time(year)
	switch lead := at.Sub(visit); {
	case lead > halfYear:
		return s.Time(year - 1)
	case lead < -halfYear:
		return s.Time(year + 1)
	}
	return at
}

// epochReach is how far from the visit a long number is taken for a Unix time.
const epochReach = 400 * 24 * time.Hour

// measureEpoch reads a number as Unix seconds or milliseconds near the visit.
func measureEpoch(number string, visit time.Time) (n Numeral, ok bool) {
	at, ok := value.Epoch(number)
	distance := visit.Sub(at).Abs()
	if !ok || visit.IsZero() || distance > epochReach {
		return Numeral{}, false
	}
	n = Numeral{Measure: Stamp, Value: unixMinutes(at), Other: unixMinutes(at)}
	if at.Second() == 0 && at.Nanosecond() == 0 {
		n.Measure = Minute
	}
	if distance <= Drift*time.Minute {
		n.Kind = Clock
	}
	return n, true
}

// measureCount reads a whole number, whose thousands may be grouped.
func measureCount(digits string) Numeral {
	const group = 3
	var plain []byte
	for i := range len(digits) {
		switch {
		case isDigitAt(digits, i):
			plain = append(plain, digits[i])
		case (len(digits)-i)%(group+1) != 0:
			return Numeral{}
		}
	}
	count, err := strconv.ParseInt(string(plain), 10, 32)
	if err != nil {
		return Numeral{}
	}
	return Numeral{Measure: Count, Value: int32(count), Other: int32(count)}
}

// measureThousands reads the number of "1.2K" as a count.
func measureThousands(number string) Numeral {
	const thousand = 1000
	thousands, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	if err != nil || thousands >= thousand {
		return Numeral{}
	}
	count := int32(math.Round(thousands * thousand))
	return Numeral{Measure: Count, Value: count, Other: count}
}

// Minute returns the time that a text states, in Unix minutes, or zero.
func (r *Reader) Minute(text string) uint32 {
	c := &r.cell
	c.Split(text)
	for i := range c.Terms {
		if stamp, end := c.Stamp(i); end > 0 && stamp.HasDate && stamp.Year != 0 {
			return uint32(max(unixMinutes(stamp.Time(0)), 0))
		}
	}
	return 0
}
