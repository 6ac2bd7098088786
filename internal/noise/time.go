package noise

import (
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
)

const (
	// statusWords is the most words in a sentence that is a status line.
	statusWords = 9
	// bylineReach is how many terms may lie between "posted" and its age, for a name.
	bylineReach = 4
	// captionReach is how far before its value a caption starts, with a colon or "in".
	captionReach = 2
)

// age is "3 hours ago", "vor 3 Stunden" or "3時間前".
func age(c *value.Cell, i int) int {
	_, end := c.Duration(c.Skip(c.Skip(i, lexicon.AgoBefore), lexicon.About))
	isPast := c.Is(i, lexicon.AgoBefore) || c.Is(end, lexicon.AgoAfter)
	if end == 0 || !isPast {
		return 0
	}
	// A short sentence about minutes or days is a status line; one about years is history.
	isStatus := c.Words <= statusWords && !c.Is(end-1, lexicon.LongUnit)
	if !c.IsLabel() && !isStatus && !c.Follows(i, bylineReach, lexicon.Byline) {
		return 0
	}
	return c.Skip(end, lexicon.AgoAfter)
}

// recently is "just now" or "yesterday", alone or in a byline.
func recently(c *value.Cell, i int) int {
	if !c.Is(i, lexicon.Lately) || !c.IsLabel() {
		return 0
	}
	standsAlone := !c.IsWord(i-1) && !c.IsWord(i+1) && c.At(i-1).Text != ":"
	if !standsAlone && !c.Follows(i, captionReach, lexicon.Byline) {
		return 0
	}
	return i + 1
}

// daysToSeconds counts the units of a timer that needs no caption.
const daysToSeconds = 4

// countdown is the duration in "ends in 2h 5m" or "02:05:10 left".
func countdown(c *value.Cell, i int) int {
	units, end := timerFace(c, i)
	if units == 0 {
		return 0
	}
	caption := i - 1
	if c.At(caption).Text == ":" {
		caption--
	}
	isCaptioned := c.Is(caption, lexicon.UntilBefore) || c.Is(end, lexicon.UntilAfter)
	switch {
	case units == daysToSeconds && c.Is(end-1, lexicon.Second) && c.IsLabel():
		return end
	case units > 1 && (isCaptioned || c.Is(caption, lexicon.Expires)):
		return end
	case units == 1 && isCaptioned && c.IsLabel() && !c.Is(end-1, lexicon.LongUnit):
		return end
	}
	return 0
}

// timerFace reads "2h 5m", "02:05:10" or "3 days 02:05", and counts its units.
func timerFace(c *value.Cell, i int) (units, end int) {
	if colons := colonsIn(c, i); colons > 0 {
		return colons + 1, i + 1
	}
	d, end := c.Duration(i)
	if end > 0 && colonsIn(c, end) > 0 {
		return d.Units + 2, end + 1
	}
	return d.Units, end
}

func colonsIn(c *value.Cell, i int) int {
	if !c.IsNumber(i) {
		return 0
	}
	return strings.Count(c.At(i).Text, ":")
}
