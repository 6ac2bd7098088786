package form

import (
	"strings"
	"time"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/value"
)

const (
	// timerWords is the most words around the figures of a marked countdown.
	timerWords = 9
	// stockWords is the most words in a cell whose word of status tells of stock.
	stockWords = 2
)

func (r *Reader) readNumeral(i int) int {
	c := &r.cell
	numeral, end := r.numeral(i)
	if end == 0 {
		return 0
	}
	isTimer := r.inTimer && c.Words <= timerWords && !r.Off.Has(reason.Countdown)
	isPlainFigure := numeral.Kind == Figure && c.IsNumber(i) && c.At(end).Text != "%"
	if isTimer && isPlainFigure {
		r.addNoise(reason.Countdown, c.At(i).Text)
		return end
	}
	r.addNumeral(numeral, c.Span(i, end))
	if c.Is(i, lexicon.Status) && c.Words <= stockWords {
		r.values.Stock = fold32(r.values.Stock, c.At(i).Text)
	}
	return end
}

const (
	// How many terms before a stamp a word may call it a deadline, or recent.
	appointedReach, announcedReach = 3, 5
	// longestParameter is the most digits in an address's query that are a figure.
	longestParameter = 8
)

// numeral reads a date or time, an identifier, a figure or a word of status.
func (r *Reader) numeral(i int) (Numeral, int) {
	c, visit := &r.cell, r.Visit
	if r.Off.Has(reason.Clock) {
		visit = time.Time{}
	}
	if stamp, end := c.Stamp(i); end > 0 {
		return stampNumeral(c, stamp, i, end, visit), end
	}
	if end := c.Identifier(i); end > 0 {
		if isSerial(c, i, end) {
			return Numeral{Kind: Figure}, end
		}
		return Numeral{Kind: ID}, end
	}
	if c.IsNumber(i) {
		return r.number(i, visit)
	}
	if c.Is(i, lexicon.Status) && c.SkipMarks(i+1, `.!"`) == len(c.Terms) {
		return Numeral{Kind: Figure}, i + 1
	}
	return Numeral{}, 0
}

// stampNumeral returns the numeral of the stamp from term i up to end.
func stampNumeral(c *value.Cell, stamp value.Stamp, i, end int, visit time.Time) Numeral {
	isDeadline := c.Follows(i, appointedReach, lexicon.Appointed) // no clock, even on its day
	isRound := !stamp.HasSeconds || stamp.Second == 0 && stamp.Minute%ScheduleStep == 0
	switch {
	case isVersion(c.Span(i, end)), isDeadline && isRound:
		return Numeral{Kind: Figure}
	case isDeadline: // a machine's, which may keep its distance from the visit
		return measureStamp(Numeral{Kind: Figure}, stamp, visit)
	}
	announced := c.Follows(i, announcedReach, lexicon.Byline|lexicon.Now|lexicon.Made)
	tracked := track(stamp, visit, announced)
	if tracked.Kind == Today && isInText(c, i, end, announced) {
		tracked = Numeral{Kind: Figure}
	}
	return measureStamp(tracked, stamp, visit)
}

// isInText reports whether the date from term i up to end stands in a title or a sentence.
// It is then no clock for being near the visit, but only once it has moved with the visits.
func isInText(c *value.Cell, i, end int, announced bool) bool {
	const weekdayWords = 1
	others := c.Words
	for ; i < end; i++ {
		if c.IsWord(i) {
			others--
		}
	}
	return !c.Record && (others > weekdayWords && !announced || others > captionWords && !c.IsLabel())
}

// The most words in a cell whose number may be a bare age, and a count.
const captionWords, countWords = 6, 12

// number reads what starts with a number that is no date and no identifier.
func (r *Reader) number(i int, visit time.Time) (Numeral, int) {
	c := &r.cell
	text := c.At(i).Text
	if epoch, ok := measureEpoch(text, visit); ok {
		return epoch, i + 1
	}
	isParameter := c.IsParameter(i) || c.At(i).Glued && c.At(i-1).Text == "?"
	if len(text) > longestParameter && isParameter || r.namesID && len(text) >= shortestID {
		return Numeral{Kind: ID}, i + 1
	}
	if c.Words > countWords {
		return Numeral{Kind: Figure}, i + 1
	}
	if next := c.At(i + 1); next.Glued && strings.EqualFold(next.Text, "k") {
		return measureThousands(text), i + 2
	}
	if c.Words > captionWords {
		return measureCount(c.Digits(i)), i + 1
	}
	duration, end := c.Duration(i)
	switch {
	case end == 0 || r.inTimer:
		return measureCount(c.Digits(i)), i + 1
	case isBareAge(c, i, end):
		return measureAge(duration, visit), end
	}
	return measureAge(duration, visit), i + 1
}

// isBareAge reports whether a duration stands as sites put an age: alone, or set
// off by marks. Its unit is then part of the numeral, so that "55m", "1h" and
// "Mar 3" are one value that changes.
func isBareAge(c *value.Cell, i, end int) bool {
	isAbbreviated := c.At(end - 1).Glued
	return !c.IsWord(end) && (isAbbreviated || !c.IsWord(i-1))
}

func (r *Reader) addNumeral(n Numeral, text string) {
	v := &r.values
	if len(v.Numerals) == MaxNumerals {
		last := &v.Numerals[MaxNumerals-1]
		*last = Numeral{Hash: fold32(last.Hash, text)}
	} else {
		n.Hash = fold32(0, text)
		v.Numerals = append(v.Numerals, n)
	}
	if n.Kind >= Today {
		v.ReadAt = r.Visit.Unix()
	}
	r.keep(numeralMark)
}
