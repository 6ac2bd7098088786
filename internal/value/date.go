package value

import (
	"strings"
	"time"

	"github.com/cif/cif/internal/lexicon"
)

const (
	monthsPerYear = 12
	longestMonth  = 31
	yearDigits    = 4
	paddedDigits  = 2 // of a day or a month
	// mostJoints is enough for what stands between the parts of "2nd of March".
	mostJoints = 3
)

// dateParts are the numbers of a date, in the order written.
type dateParts struct {
	numbers [3]int
	count   int
	// named is the place of a month that was given by name, or -1.
	named int
	// needsYear says that the month's name proves nothing without a year.
	needsYear bool
}

func (p *dateParts) add(number int) {
	p.numbers[p.count] = number
	p.count++
}

func (p *dateParts) isWhole() bool { return p.count == len(p.numbers) }

// readDate reads up to three parts, each a number or a month's name.
func (s *Stamp) readDate(c *Cell, i int) (end int) {
	parts := dateParts{named: -1}
	for next := parts.readFirst(c, i); next > 0; next = parts.readNext(c, end) {
		end = next
	}
	if !s.setDate(&parts, c.locale.languages) {
		return 0
	}
	return c.skipPhrase(end, lexicon.AfterDay)
}

// readYearless reads "3/2" or "2.3." before a time of day, which shows that they are dates.
func (s *Stamp) readYearless(c *Cell, i int) (end int) {
	first, second := c.Digits(i), c.Digits(i+2)
	switch c.At(i + 1).Text {
	case "/":
		end = i + 3
	case ".":
		first, second, _ = strings.Cut(first, ".")
		end = i + 2
	default:
		return 0
	}
	parts := dateParts{numbers: [3]int{smallNumber(first), smallNumber(second)}, count: 3, named: -1}
	timeFollows := strings.Contains(c.Digits(c.gap(end).end), ":")
	if !timeFollows || parts.numbers[0] > longestMonth || !s.setDate(&parts, 0) {
		return 0
	}
	return end
}

// readDottedDay reads "17.05." or "17. 5.", a day and a month with no year.
func (s *Stamp) readDottedDay(c *Cell, i int) (end int) {
	day, month, isOneNumber := strings.Cut(c.Digits(i), ".")
	end = i + 1
	if !isOneNumber && c.isDot(end) {
		month = c.Digits(end + 1)
		end += 2
	}
	if month == "" || !c.isDot(end) {
		return 0
	}
	end++
	hasYear := smallNumber(c.Digits(end)) > 0
	isPadded := len(day) == paddedDigits && len(month) == paddedDigits
	if hasYear || !c.suggestsDate(i, end, isPadded) {
		return 0
	}
	parts := dateParts{numbers: [3]int{smallNumber(day), smallNumber(month)}, count: 3, named: -1}
	if parts.numbers[0] > longestMonth || !s.setDate(&parts, 0) {
		return 0
	}
	return end
}

func (c *Cell) isDot(i int) bool { return c.At(i).Text == "." && c.At(i).Glued }

// suggestsDate tells a day and a month from the number of a clause, and from a
// decimal or a time at the end of a sentence. It asks for two of three signs.
func (c *Cell) suggestsDate(i, end int, isPadded bool) bool {
	if _, after := c.Phrase(i-1, lexicon.BeforeTime); after > 0 && c.IsWord(i-1) {
		return false
	}
	isNoDecimal := c.locale.decimalMark() == ','
	standsApart := !c.IsWord(end) && (!c.IsWord(i-1) || c.Is(i-1, lexicon.Byline))
	if standsApart {
		return isPadded || isNoDecimal
	}
	return isPadded && isNoDecimal
}

func (p *dateParts) readFirst(c *Cell, i int) (end int) {
	end = p.readMonth(c, i)
	if end > 0 {
		return end
	}
	digits := c.Digits(i)
	if strings.Count(digits, ".") == len(p.numbers)-1 { // "2.3.2026"
		for part := range strings.SplitSeq(digits, ".") {
			p.add(smallNumber(part))
		}
		return i + 1
	}
	if smallNumber(digits) <= 0 {
		return 0
	}
	p.add(smallNumber(digits))
	return i + 1
}

// readNext reads the part after the joints that start at i.
func (p *dateParts) readNext(c *Cell, i int) (end int) {
	if p.isWhole() {
		return 0
	}
	first := i
	for range mostJoints + 1 {
		end = p.readMonth(c, i)
		if end > 0 {
			return end
		}
		if number := smallNumber(c.Digits(i)); number > 0 && p.takesNumber(c, first, i) {
			p.add(number)
			return i + 1
		}
		next := c.skipPhrase(i, lexicon.InDate)
		if next == i {
			next = c.SkipMarks(i, commas)
		}
		if next == i {
			break
		}
		i = next
	}
	return 0
}

// takesNumber reports whether the number at i goes on with the date, after the
// joints that start at first.
func (p *dateParts) takesNumber(c *Cell, first, i int) bool {
	if p.named < 0 {
		return first < i && c.IsAmong(first, "-/.")
	}
	isHyphenated := i == first+1 && c.At(first).Text == "-" && c.At(first-1).Glued && c.At(i).Glued // "02-Mar-26"
	return p.count == 1 || isHyphenated || p.numbers[0] > longestMonth || len(c.Digits(i)) == yearDigits
}

func (p *dateParts) readMonth(c *Cell, i int) (end int) {
	isYearsPlace := p.count == len(p.numbers)-1 && p.numbers[0] <= longestMonth
	if p.named >= 0 || isYearsPlace {
		return 0
	}
	month, end := c.Phrase(i, lexicon.Month)
	if end == 0 {
		return 0
	}
	number, isPersian := strings.CutPrefix(month.Value, "p")
	if number == "" { // "3月", "tháng 3"
		number = c.Digits(i) + c.Digits(end-1)
	}
	p.named, p.needsYear = p.count, isPersian || !c.Trusts(month)
	p.add(smallNumber(number))
	return end
}

// setDate works out which part is which. It takes two parts for a date only if
// one is a month by name.
func (s *Stamp) setDate(p *dateParts, language lexicon.Languages) bool {
	lacksOnePart := p.count == len(p.numbers)-1
	isDayAndMonth := lacksOnePart && p.named >= 0 && !p.needsYear
	if !p.isWhole() && !isDayAndMonth {
		return false
	}
	first, second, third := p.numbers[0], p.numbers[1], p.numbers[2]
	year, month, day, eitherWay := third, second, first, false
	switch {
	case p.named == len(p.numbers)-1:
		year, month, day = first, third, second
	case p.isWhole() && first > longestMonth, p.named < 0 && third <= longestMonth && language.Has(lexicon.YearFirst):
		year, day = first, third
	case p.named == 0:
		month, day = first, second
	default:
		eitherWay = p.named < 0
	}
	lower, higher := min(month, day), max(month, day)
	isMonth := month <= monthsPerYear || eitherWay && lower <= monthsPerYear
	if lower < 1 || !isMonth || higher > longestMonth || year < 0 {
		return false
	}
	if month > monthsPerYear {
		month, day = day, month
	}
	s.HasDate, s.Year, s.Month, s.Day, s.EitherWay = true, year, month, day, eitherWay
	s.toGregorian(language)
	return true
}

// buddhistLead is how many years the Buddhist era is ahead.
const buddhistLead = 543

// toGregorian converts a date of another era. The year itself tells the Buddhist
// era, unless it has two digits; a Persian year could be one of our history.
func (s *Stamp) toGregorian(language lexicon.Languages) {
	const firstShortBuddhistYear = century + buddhistLead - 2500
	switch {
	case isRecentYear(s.Year - buddhistLead):
		s.Year -= buddhistLead
	case firstShortBuddhistYear < s.Year && s.Year <= lastShortYear && language.Has(lexicon.BuddhistEra):
		s.Year -= firstShortBuddhistYear
	case isRecentYear(s.Year+persianLag) && (language == 0 || language.Has(lexicon.PersianEra)):
		year, month, day := fromPersian(s.Year, s.Month, s.Day).Date()
		s.Year, s.Month, s.Day, s.EitherWay = year, int(month), day, false
	}
}

// persianLag is about how many years the Persian era is behind.
const persianLag = 621

// fromPersian converts by the rule of eight leap years in 33, which agrees with
// the official calendar for all recent years. Six months have 31 days, then five 30.
func fromPersian(year, month, day int) time.Time {
	const longMonths = 6
	daysBeforeYear := 365*(year-1) + (8*year+21)/33
	daysBeforeMonth := 30*(month-1) + min(month-1, longMonths)
	const epochYear, epochMonth, epochDay = 622, time.March, 20 // the eve of day 1, by this rule
	return time.Date(epochYear, epochMonth, epochDay+daysBeforeYear+daysBeforeMonth+day, 0, 0, 0, 0, time.UTC)
}
