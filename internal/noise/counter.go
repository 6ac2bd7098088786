package noise

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/value"
)

// tally is "14 comments", "1.2K views" or "Views: 14".
func tally(c *value.Cell, i int) int {
	end := max(countThenName(c, i), nameThenCount(c, i))
	if end == 0 || !c.IsLabel() {
		return 0
	}
	isAllowance := c.Follows(i, captionReach, lexicon.Allowance) || c.Is(end, lexicon.Allowance)
	inSentence := c.IsLowerCase(i-1) || c.IsLowerCase(end) && !c.Is(end, lexicon.Lately)
	inByline := c.Has(lexicon.Byline | lexicon.AgoAfter | lexicon.AgoBefore)
	if isAllowance || hasRate(c, i, end) || inSentence && !inByline {
		return 0
	}
	return end
}

// rateReach is how many terms may part a count from what it is for. Some
// languages have a term for each letter.
const rateReach = 6

// hasRate reports whether a word such as "per" or "each" is in one phrase with the
// count from i up to end, as in "Per post: 12 comments".
func hasRate(c *value.Cell, i, end int) bool {
	if !c.Has(lexicon.Allowance) {
		return false
	}
	for j := i - rateReach; j < end+rateReach; j++ {
		isRate := c.SenseOf(j, lexicon.Allowance).Value == "rate"
		if isRate && !hasMark(c, min(j, end), max(j, i), bylineMarks) {
			return true
		}
	}
	return false
}

// bylineMarks part the items of a byline, and clauseMarks its clauses too.
const (
	bylineMarks = ".|·•–—"
	clauseMarks = ",.;|·•"
)

// hasMark reports whether one of the marks is among the terms from i up to end.
func hasMark(c *value.Cell, i, end int, marks string) bool {
	for ; i < end; i++ {
		if c.IsAmong(i, marks) {
			return true
		}
	}
	return false
}

func countThenName(c *value.Cell, i int) int {
	name := c.Skip(i+1, lexicon.Magnitude)
	if !c.IsNumber(i) || !c.Is(name, lexicon.Counter) {
		return 0
	}
	return name + 1
}

func nameThenCount(c *value.Cell, i int) int {
	if !c.Is(i, lexicon.Counter) {
		return 0
	}
	count := c.SkipMarks(i+1, `:：("`)
	// A Latin name needs a mark before its count: "View 3" is a command.
	isCaption := count > i+1 || c.At(i).Text[0] >= utf8.RuneSelf
	if !c.IsNumber(count) || !isCaption {
		return 0
	}
	return c.SkipMarks(c.Skip(count+1, lexicon.Magnitude), `)"件回次회개`)
}

// audience is the number in "14 people are viewing this" or "Viewed 14 times".
func audience(c *value.Cell, i int) int {
	if !c.IsNumber(i) || !c.IsShort() {
		return 0
	}
	if !c.Is(i+1, lexicon.Audience) && !c.Follows(i, captionReach, lexicon.AudienceBefore) {
		return 0
	}
	if _, stampEnd := c.Stamp(i); stampEnd > 0 || isLimit(c, i) { // "Viewed 3 March"
		return 0
	}
	if isAllowanceWord(c, i+2) { // "3 users online at once"
		return 0
	}
	return i + 1
}

// isLimit reports whether the number at i is a bound, as in "up to 10 users online".
func isLimit(c *value.Cell, i int) bool { return isAllowanceWord(c, i-1) }

func isAllowanceWord(c *value.Cell, i int) bool { return c.Is(i, lexicon.Allowance) && c.IsWord(i) }

// verbReach is how many terms may part people from what they do. Some
// languages put the object between them, and some have a term for each letter.
const verbReach = 8

// crowd is the number and the noun in "9 shoppers are looking at this", in any
// order of words.
func crowd(c *value.Cell, i int) int {
	if !c.IsNumber(i) || !c.IsShort() || isLimit(c, i) {
		return 0
	}
	people, end := c.Phrase(c.SkipMarks(c.Skip(i+1, lexicon.Magnitude), "+"), lexicon.People)
	if end == 0 {
		return 0
	}
	for j := i - verbReach; j < end+verbReach; j++ {
		verb, _ := c.Phrase(j, lexicon.Attending)
		// A mark parts them in "Sleeps 4 people, reading lamp".
		if verb.Languages&people.Languages != 0 && !hasMark(c, min(j, end), max(j, i), clauseMarks) {
			return end
		}
	}
	return 0
}

// popularity is "12 sold" or "seen 80 times".
func popularity(c *value.Cell, i int) int {
	_, end := c.Phrase(i, lexicon.Popularity)
	if end == 0 || !c.IsShort() {
		return 0
	}
	// "Lot 12 sold" names a thing, and "12 sold / 20" tells how many are left.
	isName := c.IsNumber(i) && c.IsWord(i-1) && !c.At(i).Glued && !c.Is(i-1, lexicon.About|lexicon.Lately)
	isShare := c.At(i-1).Text == "/" || c.IsNumber(end+1) && !c.IsAmong(end, ".·•|,")
	if isName || isShare {
		return 0
	}
	return end
}

// quotaStep divides the large numbers that price lists use. A count that goes from
// one round number to another is more likely the allowance of a plan than a tally.
const quotaStep = 50

// smallQuotas are the other numbers that they use.
var smallQuotas = []uint64{5, 10, 15, 20, 25, 30, 40, 75}

var separators = strings.NewReplacer(",", "", ".", "")

// quota returns the first round number among the terms from i up to end, or 0.
// A small one counts only in a cell of its own, as the line of a plan is.
func quota(c *value.Cell, i, end int) uint32 {
	isWholeCell := c.SkipMarks(0, "✓✔•·-") >= i && end == len(c.Terms)
	for ; i < end; i++ {
		n, err := strconv.ParseUint(separators.Replace(c.Digits(i)), 10, 32)
		isRound := n%quotaStep == 0 || isWholeCell && slices.Contains(smallQuotas, n)
		if err == nil && n > 0 && isRound {
			return uint32(n)
		}
	}
	return 0
}
