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
	step, end := composedAge(c, i)
	if wholeStep, wholeEnd := wholeAge(c, i); wholeEnd > end {
		step, end = wholeStep, wholeEnd
	}
	if end == 0 {
		return 0
	}
	if c.Follows(i, bylineReach, lexicon.Byline) {
		return end
	}
	// A short sentence about minutes or days is a status line; one about years is history.
	isStatus := c.Words <= statusWords && step < value.Month
	if !c.IsLabel() && !isStatus || runsOn(c, end) {
		return 0
	}
	return end
}

// A Span is how far ahead of the visit a moment lies, and the step in which
// that is told, in seconds. The zero Span is none.
type Span struct{ Lead, Step int64 }

// spanOfAge reads the age from term i up to end.
func spanOfAge(c *value.Cell, i, end int) Span {
	if d, found := c.Duration(c.Skip(c.Skip(i, lexicon.AgoBefore), lexicon.About)); found > 0 {
		return Span{Lead: -d.Seconds, Step: d.Step}
	}
	if step, found := wholeAge(c, i); found > 0 {
		return Span{Lead: -step, Step: step}
	}
	if recently(c, i) == end {
		return Span{Step: value.Day}
	}
	return Span{}
}

// runsOn reports whether text with no spaces goes on at term i. "3日前まで" is
// "until 3 days before", and no age.
func runsOn(c *value.Cell, i int) bool {
	return c.IsWord(i) && c.At(i).Glued && !c.Has(lexicon.Byline)
}

// composedAge reads a duration and a word of the same language that puts it in
// the past. step is the length of its last unit.
func composedAge(c *value.Cell, i int) (step int64, end int) {
	first := c.Skip(c.Skip(i, lexicon.AgoBefore), lexicon.About)
	d, end := c.Duration(first)
	if end == 0 {
		d, end = openDuration(c, first)
	}
	if end == 0 {
		return 0, 0
	}
	end = skipStop(c, end, lexicon.AgoAfter)
	past := c.SenseOf(i, lexicon.AgoBefore).Languages | c.SenseOf(end, lexicon.AgoAfter).Languages
	if past&d.Languages == 0 {
		return 0, 0
	}
	return d.Step, c.Skip(end, lexicon.AgoAfter)
}

// openDuration reads "30+ days".
func openDuration(c *value.Cell, i int) (d value.Duration, end int) {
	if !c.IsNumber(i) || c.At(i+1).Text != "+" {
		return d, 0
	}
	unit, end := c.Phrase(i+2, lexicon.Unit)
	return value.Duration{Step: value.UnitSeconds(unit.Value), Languages: unit.Languages}, end
}

// skipStop moves past the full stop of "mins." at i, if a word of the class follows.
func skipStop(c *value.Cell, i int, class lexicon.Class) int {
	if c.At(i).Text == "." && c.At(i).Glued && c.Is(i+1, class) && c.IsLowerCase(i+1) {
		return i + 1
	}
	return i
}

// wholeAge reads an age that the lexicon has as one phrase.
func wholeAge(c *value.Cell, i int) (step int64, end int) {
	sense, end := c.Phrase(i, lexicon.Age)
	if sense.Value == "" || !c.Trusts(sense) || sense.Local && !isSignedAge(c, i, end) {
		return 0, 0
	}
	return value.UnitSeconds(sense.Value), end
}

// isSignedAge tells "-5 min", as some languages write an age, from the end of
// "10-15 min" and from a phrase of a sentence.
func isSignedAge(c *value.Cell, i, end int) bool {
	endsRange := c.IsNumber(i-1) || c.At(i).Glued && c.IsWord(i-1)
	return c.At(i+1).Glued && !endsRange && !c.IsLowerCase(end)
}

// recently is "just now" or "yesterday", alone or in a byline.
func recently(c *value.Cell, i int) int {
	sense, end := c.Phrase(i, lexicon.Lately|lexicon.Age)
	if end == 0 || sense.Value != "" || !c.IsLabel() {
		return 0
	}
	var byline lexicon.Languages
	for j := i - captionReach; j < i; j++ {
		byline |= c.SenseOf(j, lexicon.Byline).Languages
	}
	inByline := byline != 0 && (c.Trusts(sense) || byline&sense.Languages != 0)
	standsAlone := c.Trusts(sense) && !c.IsWord(i-1) && !c.IsWord(end) && c.At(i-1).Text != ":"
	if !inByline && !standsAlone {
		return 0
	}
	return end
}

// countdown is the duration in "ends in 2h 5m" or "02:05:10 left".
func countdown(c *value.Cell, i int) int {
	d, end := timerFace(c, i)
	if end == 0 {
		return 0
	}
	caption := i - 1
	if c.At(caption).Text == ":" {
		caption--
	}
	before := c.SenseOf(caption, lexicon.UntilBefore|lexicon.Expires)
	after := c.SenseOf(skipStop(c, end, lexicon.UntilAfter), lexicon.UntilAfter)
	if (before.Languages|after.Languages)&d.Languages == 0 {
		return 0
	}
	if d.Units > 1 {
		return end
	}
	// One unit may be a fixed term, "expires in 24 hours", or goods, "40 m left".
	isTerm := d.Step >= value.Month || before.Class == lexicon.Expires && after.Class == 0
	speaksOfTime := before.Class == lexicon.UntilBefore && before.Value == ""
	if !c.IsLabel() || isTerm || d.Doubtful && !speaksOfTime {
		return 0
	}
	return end
}

// daysToSeconds counts the units of a timer that needs no caption.
const daysToSeconds = 4

// timer is "2d 05h 10m 33s".
func timer(c *value.Cell, i int) int {
	d, end := c.Duration(i)
	if d.Units != daysToSeconds || d.Step > value.Second || !c.IsLabel() {
		return 0
	}
	return end
}

// timerFace reads "2h 5m", "02:05:10" or "3 days 02:05". Only the count of its
// units, and what tells of the last, are exact.
func timerFace(c *value.Cell, i int) (d value.Duration, end int) {
	if colons := colonsIn(c, i); colons > 0 {
		return value.Duration{Units: colons + 1, Languages: lexicon.AllLanguages}, i + 1
	}
	d, end = c.Duration(i)
	if end > 0 && colonsIn(c, end) > 0 {
		d.Units += 2
		end++
	}
	return d, end
}

func colonsIn(c *value.Cell, i int) int {
	if !c.IsNumber(i) {
		return 0
	}
	return strings.Count(c.At(i).Text, ":")
}
