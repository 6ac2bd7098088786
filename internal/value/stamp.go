package value

import (
	"strconv"
	"strings"
	"time"

	"github.com/cif/cif/internal/lexicon"
)

// A Stamp is a date, a time of day, or both, as a page wrote it.
type Stamp struct {
	HasDate, HasTime bool
	// Year is 0 if the page gives none, and below 100 if it gives two digits.
	Year, Month, Day int
	// EitherWay says that Month and Day may be the other way round.
	EitherWay bool
	// Minute counts from midnight.
	Minute     int
	HasSeconds bool
}

// Stamp reads a date and a time in either order, or one of them.
func (c *Cell) Stamp(i int) (s Stamp, end int) {
	if !c.IsNumber(i) && !c.Is(i, lexicon.Month|lexicon.Weekday) {
		return Stamp{}, 0
	}
	if c.Is(i, lexicon.Weekday) {
		i = c.SkipMarks(i+1, ",.")
	}
	if end = s.readDate(c, i); end > 0 {
		end = c.Skip(end, lexicon.Weekday)
		end = max(end, s.readTime(c, c.skipToOtherHalf(end)))
	} else if end = s.readTime(c, i); end > 0 {
		end = max(end, s.readDate(c, c.skipToOtherHalf(end)))
	}
	return s, end
}

// skipToOtherHalf moves past what stands between a date and its time.
func (c *Cell) skipToOtherHalf(i int) int {
	i = c.Skip(i, lexicon.Weekday)
	i = c.SkipMarks(i, ",")
	return c.Skip(i, lexicon.BeforeTime)
}

const (
	monthsPerYear = 12
	longestMonth  = 31
	yearDigits    = 4
)

// dateParts are the numbers of a date, in the order written.
type dateParts struct {
	numbers [3]int
	count   int
	// named is the place of a month that was given by name, or -1.
	named int
	// marked says that a sign marks the month, as in "3月2日".
	marked bool
}

func (p *dateParts) add(number int) {
	p.numbers[p.count] = number
	p.count++
}

// readDate reads up to three parts, each a number or a month's name.
func (s *Stamp) readDate(c *Cell, i int) (end int) {
	parts := dateParts{named: -1}
	end = i
	for parts.count < len(parts.numbers) && parts.read(c, i, end) {
		end = i + 1
		parts.marked = parts.marked || c.At(end).Text == "月" || c.At(end).Text == "월"
		i = c.SkipMarks(c.Skip(c.Skip(end, lexicon.InDate), lexicon.InDate), ",")
	}
	if !s.setDate(&parts) {
		return 0
	}
	return c.Skip(end, lexicon.AfterDay)
}

// read takes term i as the next part of a date whose parts so far stop at end.
func (p *dateParts) read(c *Cell, i, end int) bool {
	text := c.At(i).Text
	switch {
	case p.count == 0 && c.IsNumber(i) && strings.Count(text, ".") == 2:
		for part := range strings.SplitSeq(text, ".") {
			p.add(smallNumber(part))
		}
	case c.Is(i, lexicon.Month) && p.named < 0 && p.count < 2:
		p.named = p.count
		p.add(smallNumber(c.valueOf(i, lexicon.Month)))
	case smallNumber(text) > 0 && p.takesNumber(c, i, end):
		p.add(smallNumber(text))
	default:
		return false
	}
	return true
}

func (p *dateParts) takesNumber(c *Cell, i, end int) bool {
	switch {
	case p.count == 0:
		return true
	case p.named < 0:
		return c.Is(end, lexicon.InDate)
	default:
		return p.count == 1 || p.numbers[0] > longestMonth || len(c.At(i).Text) == yearDigits
	}
}

// setDate works out which part is which. It takes two parts for a date only if
// one is a month by name or by mark.
func (s *Stamp) setDate(p *dateParts) bool {
	isWhole := p.count == len(p.numbers)
	monthIsKnown := p.named >= 0 || p.marked
	if p.count < 2 || !isWhole && !monthIsKnown {
		return false
	}
	first, second, third := p.numbers[0], p.numbers[1], p.numbers[2]
	year, month, day, eitherWay := third, second, first, false
	switch {
	case isWhole && first > longestMonth:
		year, day = first, third
	case p.named == 0 || p.marked:
		month, day = first, second
	default:
		eitherWay = p.named < 0
	}
	lower, higher := min(month, day), max(month, day)
	if lower < 1 || lower > monthsPerYear || higher > longestMonth || year < 0 {
		return false
	}
	s.HasDate, s.Year, s.Month, s.Day, s.EitherWay = true, year, month, day, eitherWay
	return true
}

const (
	hoursPerDay    = 24
	hoursPerHalf   = 12
	minutesPerHour = 60
)

func (s *Stamp) readTime(c *Cell, i int) (end int) {
	hours, rest, _ := strings.Cut(c.At(i).Text, ":")
	minutes, _, hasSeconds := strings.Cut(rest, ":")
	end = i + 1
	if rest == "" && c.At(end).Glued && c.Is(end, lexicon.AfterHour) { // "8h07", "8時07分"
		minutes = c.At(end + 1).Text
		end = c.Skip(end+2, lexicon.AfterMinute)
	}
	hour, minute := smallNumber(hours), smallNumber(minutes)
	isHour := 0 <= hour && hour <= hoursPerDay
	isMinute := len(minutes) == 2 && 0 <= minute && minute < minutesPerHour
	if !isHour || !isMinute {
		return 0
	}
	if c.Is(end, lexicon.HalfDay) {
		hour = hour%hoursPerHalf + smallNumber(c.valueOf(end, lexicon.HalfDay))
		end++
	}
	end = c.Skip(end, lexicon.Zone)
	if hasSeconds && c.isOffset(end) {
		end += 2
	}
	s.HasTime, s.Minute, s.HasSeconds = true, hour*minutesPerHour+minute, hasSeconds
	return end
}

// isOffset reports whether the two terms from i are like "+01:00".
func (c *Cell) isOffset(i int) bool {
	sign, digits := c.At(i), c.At(i+1)
	isSign := sign.Text == "+" || sign.Text == "-"
	return isSign && digits.Glued && c.IsNumber(i+1) && len(digits.Text) <= len("01:00")
}

// The lengths of a Unix time of our days.
const epochSecondDigits, epochMillisecondDigits = 10, 13

// Epoch reads a number as Unix seconds or milliseconds, if it has their length.
func Epoch(number string) (at time.Time, ok bool) {
	whole, _, _ := strings.Cut(number, ".")
	if len(whole) != epochSecondDigits && len(whole) != epochMillisecondDigits {
		return time.Time{}, false
	}
	seconds, err := strconv.ParseInt(whole[:epochSecondDigits], 10, 64)
	return time.Unix(seconds, 0).UTC(), err == nil
}
