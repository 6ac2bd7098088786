package noise

import (
	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
)

const (
	// keyReach is how far before its value a key starts, with a unit: "took_ms: 14".
	keyReach = 4
	// keyWords is the most words in the path of a key that times the request.
	keyWords = 6
	// pathReach is how many terms such a path may have, with its marks.
	pathReach = 3 * keyWords
	// madeReach is how far before its stamp "generated" may stand, with a server's name.
	madeReach = 6
)

// timeTaken is the number in "generated in 0.02 seconds" or "took_ms: 14".
func timeTaken(c *value.Cell, i int) int {
	if !c.IsNumber(i) {
		return 0
	}
	isCaptioned := c.IsShort() && c.Follows(i, captionReach, lexicon.Made|lexicon.Timing)
	isKeyed := c.Record && c.Words <= keyWords && c.Follows(i, keyReach, lexicon.Timing|lexicon.TimingKey)
	if !isCaptioned && !isKeyed {
		return 0
	}
	d, end := c.Duration(i)
	hasUnit := end > 0
	switch {
	case d.Step > value.Second, isKeyed && isPromise(c, i):
		return 0
	case hasUnit:
		return end
	case isKeyed && !c.IsWord(i+1):
		return i + 1
	}
	return 0
}

// isPromise reports whether the key before term i names a limit or a long unit,
// as "sla.response_time" and "response_time_hours" do. No request takes hours.
func isPromise(c *value.Cell, i int) bool {
	for j := max(i-pathReach, 0); j < i; j++ {
		unit, _ := c.Phrase(j, lexicon.Unit)
		namesLongUnit := c.Trusts(unit) && value.UnitSeconds(unit.Value) > value.Second && c.Follows(j, captionReach, lexicon.Timing|lexicon.TimingKey)
		if namesLongUnit || c.Is(j, lexicon.Allowance) && c.IsWord(j) {
			return true
		}
	}
	return false
}

// timeMade is the date and time of day in "generated on 2026-03-02 09:00".
func timeMade(c *value.Cell, i int) int {
	if !c.IsShort() || !c.Follows(i, madeReach, lexicon.Made) {
		return 0
	}
	stamp, end := c.Stamp(i)
	if !stamp.HasTime {
		return 0
	}
	return end
}

// requestID is the value in "Request ID: 8f3a-11".
func requestID(c *value.Cell, i int) int {
	caption := i - 1
	for caption > i-keyReach && c.IsAmong(caption, `:=#"`) {
		caption--
	}
	if !c.Is(caption, lexicon.Request) || !isAlphanumeric(c, i) {
		return 0
	}
	end, hasDigits := i+1, c.IsNumber(i)
	for c.At(end).Glued && (isAlphanumeric(c, end) || c.IsAmong(end, "-_+/=")) {
		hasDigits = hasDigits || c.IsNumber(end)
		end++
	}
	if !hasDigits {
		return 0
	}
	return end
}

func isAlphanumeric(c *value.Cell, i int) bool { return c.IsWord(i) || c.IsNumber(i) }
