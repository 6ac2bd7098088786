package noise

import (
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
	inSentence := c.IsLowerCase(i-1) || c.IsLowerCase(end)
	inByline := c.Has(lexicon.Byline | lexicon.AgoAfter | lexicon.AgoBefore)
	if isAllowance || inSentence && !inByline {
		return 0
	}
	return end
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
	return i + 1
}

// quotaStep divides the numbers that price lists use.
const quotaStep = 50

var separators = strings.NewReplacer(",", "", ".", "")

// quota returns the first round number among the terms from i up to end, or 0.
func quota(c *value.Cell, i, end int) uint32 {
	for ; i < end; i++ {
		if !c.IsNumber(i) {
			continue
		}
		n, err := strconv.ParseUint(separators.Replace(c.At(i).Text), 10, 32)
		if err == nil && n > 0 && n%quotaStep == 0 {
			return uint32(n)
		}
	}
	return 0
}
