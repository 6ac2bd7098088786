package value

import "github.com/cif/cif/internal/lexicon"

// A Duration is a length of time.
type Duration struct {
	// Units counts its parts: "1h 20m" has two.
	Units int
}

// mostUnits is enough for all from years to seconds.
const mostUnits = 6

// Duration reads "3 hours", "an hour" or "1h 20m 5s".
func (c *Cell) Duration(i int) (d Duration, end int) {
	for d.Units < mostUnits && c.isQuantity(i) && c.Is(i+1, lexicon.AnyUnit) {
		d.Units++
		end = i + 2
		i = c.SkipMarks(end, ",:")
	}
	return d, end
}

func (c *Cell) isQuantity(i int) bool { return c.IsNumber(i) || c.Is(i, lexicon.Some) }
