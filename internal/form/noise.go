package form

import (
	"strconv"
	"strings"

	"github.com/cif/cif/internal/reason"
)

// A rule returns the end of the noise that starts at term i, or 0 if none does.
type rule func(c *cell, i int) (end int)

// rules are the forms that are noise whenever they appear. Each asks for
// context, since the same words in a sentence are content: "we keep logs from
// 30 days ago", "up to 500 views".
var rules = [...]struct {
	reason reason.Reason
	needs  class // the cell holds one of these
	match  rule
}{
	{reason.Clock, agoBefore | agoAfter, age},
	{reason.Clock, lately, recently},
	{reason.Countdown, untilBefore | untilAfter | expires | second, countdown},
	{reason.Counter, counter, tally},
	{reason.Counter, audience | audienceBefore, onlookers},
	{reason.GenerationTime, made | timing | timingKey, timeTaken},
	{reason.GenerationTime, made, timeMade},
	{reason.RequestID, request, requestID},
	{reason.Visitor, greeting, salutation},
	{reason.Visitor, cart, cartCount},
}

// duration reads "3 hours", "an hour" or "1h 20m 5s", and counts its units.
func duration(c *cell, i int) (end, units int) {
	for end = i; units < 6 && (c.number(i) || c.is(i, some)) && c.is(i+1, anyUnit); units++ {
		end = i + 2
		i = c.skipMarks(end, ",:")
	}
	return end, units
}

// age is "3 hours ago", "vor 3 Stunden" or "3時間前".
func age(c *cell, i int) int {
	end, units := duration(c, c.skip(c.skip(i, agoBefore), about))
	if units == 0 || !c.is(i, agoBefore) && !c.is(end, agoAfter) {
		return 0
	}
	// A short sentence about minutes or days is a status line; one about years is history.
	fleeting := c.words < 10 && !c.is(end-1, longUnit)
	if !c.label() && !fleeting && !c.near(i, 4, byline) {
		return 0
	}
	return c.skip(end, agoAfter)
}

// recently is "just now" or "yesterday", alone or in a byline.
func recently(c *cell, i int) int {
	if c.is(i, lately) && c.label() && (c.near(i, 2, byline) || !c.word(i-1) && !c.word(i+1) && c.at(i-1).text != ":") {
		return i + 1
	}
	return 0
}

// countdown is the duration in "ends in 2h 5m" or "02:05:10 left".
func countdown(c *cell, i int) int {
	end, units := duration(c, i)
	if colons := strings.Count(c.at(i).text, ":"); c.number(i) && colons > 0 {
		end, units = i+1, colons+1
	} else if units > 0 && c.number(end) && strings.Contains(c.at(end).text, ":") {
		end, units = end+1, units+2
	}
	before := i - 1
	if c.at(before).text == ":" {
		before--
	}
	switch {
	case units == 4 && c.is(end-1, second) && c.label(): // days down to seconds need no caption
		return end
	case units > 1 && (c.is(before, untilBefore|expires) || c.is(end, untilAfter)):
		return end
	case units == 1 && c.label() && !c.is(end-1, longUnit) && (c.is(before, untilBefore) || c.is(end, untilAfter)):
		return end
	}
	return 0
}

// tally is "14 comments", "1.2K views" or "Views: 14".
func tally(c *cell, i int) int {
	var end int
	switch value := c.skipMarks(i+1, `:：("`); {
	case c.number(i) && c.is(c.skip(i+1, magnitude), counter):
		end = c.skip(i+1, magnitude) + 1
	case c.is(i, counter) && c.number(value) && (value > i+1 || c.at(i).text[0] >= 0x80):
		end = c.skipMarks(c.skip(value+1, magnitude), `)"件回次회개`)
	default:
		return 0
	}
	inSentence := c.lowerCase(i-1) || c.lowerCase(end)
	if !c.label() || c.near(i, 2, allowance) || c.is(end, allowance) ||
		inSentence && c.classes&(byline|agoAfter|agoBefore) == 0 {
		return 0
	}
	return end
}

var separators = strings.NewReplacer(",", "", ".", "")

// quota returns the number in a counter if it is round, and so may be an
// allowance on a price list ("5,000 views") and no count at all.
func quota(c *cell, i, end int) uint32 {
	for ; i < end; i++ {
		n, err := strconv.ParseUint(separators.Replace(c.at(i).text), 10, 32)
		if err == nil && n > 0 && n%50 == 0 {
			return uint32(n)
		}
	}
	return 0
}

// onlookers is the number in "14 people are viewing this" or "Viewed 14 times".
func onlookers(c *cell, i int) int {
	if c.number(i) && c.words <= labelWords && (c.is(i+1, audience) || c.near(i, 2, audienceBefore)) {
		return i + 1
	}
	return 0
}

// timeTaken is the number in "generated in 0.02 seconds" or "took_ms: 14".
func timeTaken(c *cell, i int) int {
	switch {
	case !c.number(i):
	case c.is(i+1, second) && c.words <= labelWords && c.near(i, 2, made|timing):
		return i + 2
	case c.record && c.near(i, 4, timing|timingKey) && c.words <= 6:
		return c.skip(i+1, second)
	}
	return 0
}

// timeMade is the date and time of day in "generated on 2026-03-02 09:00".
func timeMade(c *cell, i int) int {
	if !c.near(i, 6, made) || c.words > labelWords {
		return 0
	}
	if s := readStamp(c, i); s.hasTime {
		return s.end
	}
	return 0
}

// requestID is the value in "Request ID: 8f3a-11".
func requestID(c *cell, i int) int {
	label := i - 1
	for label > i-4 && c.among(label, `:=#"`) {
		label--
	}
	if !c.is(label, request) || !c.word(i) && !c.number(i) {
		return 0
	}
	end, digits := i, false
	for end == i || c.at(end).glued && (c.word(end) || c.number(end) || c.among(end, "-_+/=")) {
		digits = digits || c.number(end)
		end++
	}
	if !digits {
		return 0
	}
	return end
}

// salutation is "Good morning", with the number of an anonymous visitor.
func salutation(c *cell, i int) int {
	if !c.is(i, greeting) || c.word(i-1) || c.words > labelWords {
		return 0
	}
	if who := c.skipMarks(i+1, ",!"); c.is(who, guest) && c.number(c.skipMarks(who+1, "#")) {
		return c.skipMarks(who+1, "#") + 1
	}
	return i + 1
}

// cartCount is the number in "Cart (2)" or "Basket: 2 items".
func cartCount(c *cell, i int) int {
	value := c.skipMarks(i, ":(")
	if !c.is(i-1, cart) || !c.number(value) || len(c.at(value).text) > 2 || c.words > 4 || c.is(value+1, currency) {
		return 0
	}
	end := value + 1
	if strings.HasPrefix(c.at(end).text, "item") {
		end++
	}
	return c.skipMarks(end, ")")
}
