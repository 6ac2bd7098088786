package value

import (
	"strconv"
	"strings"

	"github.com/cif/cif/internal/lexicon"
)

// The lengths of the units, in seconds. Pages count a month as 30 days.
const (
	Second = 1
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
	Week   = 7 * Day
	Month  = 30 * Day
	Year   = 365 * Day
)

// UnitSeconds returns the length of a unit that the lexicon names. It is 0 for
// a part of a second.
func UnitSeconds(name string) int64 {
	switch name {
	case "second":
		return Second
	case "minute":
		return Minute
	case "hour":
		return Hour
	case "day":
		return Day
	case "week":
		return Week
	case "month":
		return Month
	case "year":
		return Year
	}
	return 0
}

// A Duration is a length of time.
type Duration struct {
	// Units counts its parts: "1h 20m" has two.
	Units int
	// Seconds is its length. "An hour" and "a few hours" count as one hour.
	Seconds int64
	// Step is the length of its last unit, in seconds.
	Step int64
	// Doubtful says that it may be no time at all, as "40 m" may be metres.
	Doubtful bool
	// Languages are those that have its last unit.
	Languages lexicon.Languages
}

// mostUnits is enough for all from years to seconds.
const mostUnits = 6

// Duration reads "3 hours", "an hour", "3 Std." or "1h 20m 5s". A unit that is
// short enough to be another word counts only on a page in its language.
func (c *Cell) Duration(i int) (d Duration, end int) {
	for d.Units < mostUnits && (c.IsNumber(i) || c.Is(i, lexicon.Some)) {
		unit, unitEnd := c.unit(i + 1)
		if unitEnd == 0 {
			break
		}
		d.Units++
		d.Step, d.Languages = UnitSeconds(unit.Value), unit.Languages
		d.Seconds += int64(c.quantity(i) * float64(d.Step))
		d.Doubtful = d.Units == 1 && isMetres(c.At(i+1).Text)
		end = unitEnd
		i = c.SkipMarks(end, ",:")
	}
	return d, end
}

// unit reads a unit of time. It takes the full stop of "min." in any language.
func (c *Cell) unit(i int) (unit lexicon.Sense, end int) {
	unit, end = c.Phrase(i, lexicon.Unit)
	if end == i+2 && c.At(i+1).Text == "." {
		unit = c.At(i).first.Sense(lexicon.Unit, c.locale.languages)
	}
	if unit.Class == 0 || !c.Trusts(unit) {
		return lexicon.Sense{}, 0
	}
	return unit, end
}

func isMetres(unit string) bool { return strings.EqualFold(unit, "m") || unit == "м" }

// mostQuantity keeps a length in seconds far from overflow.
const mostQuantity = 1e9

// quantity returns the value of the number at i, or 1 for a word such as "an".
func (c *Cell) quantity(i int) float64 {
	if !c.IsNumber(i) {
		return 1
	}
	number, _ := decimal(c.Digits(i), '.')
	quantity, _ := strconv.ParseFloat(number, 64) // zero for what is no number
	return min(quantity, mostQuantity)
}
