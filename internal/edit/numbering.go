package edit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cif/cif/internal/memory"
)

// serialNumber matches what opens a clause or a row: "4. ", "4.2 ", "4) " or a cell "4".
var serialNumber = regexp.MustCompile(`^((?:\d{1,3}\.)*)(\d{1,4})[.)]?\s+`)

// leastSeries is how many numbers must count up by one to be no quantities.
const leastSeries = 3

// markRenumbered marks the blocks that kept their words and their order, and only
// have another serial number because a numbered block came or went.
func (l *List) markRenumbered() {
	if l.IsFeed || !slices.ContainsFunc(l.Edits, shiftsNumbers) {
		return
	}
	var was, is []bool // made when first needed
	for i := range l.Edits {
		e := &l.Edits[i]
		if e.Kind != Modified || e.Protected || l.isAskedFor(e) || !onlyNumberDiffers(e.Before, e.After) {
			continue
		}
		if was == nil {
			was = l.inSeries(func(s *memory.Slot) string { return s.Accepted().Text })
			is = l.inSeries(func(s *memory.Slot) string { return s.Now.Text })
		}
		e.Renumbered = was[e.slot] && is[e.slot]
	}
}

func shiftsNumbers(e Edit) bool {
	return e.Kind == Added && serialNumber.MatchString(e.After) || e.Kind == Removed && serialNumber.MatchString(e.Before)
}

func onlyNumberDiffers(before, after string) bool {
	x, y := serialNumber.FindString(before), serialNumber.FindString(after)
	return x != y && x != "" && y != "" && before[len(x):] == after[len(y):]
}

// inSeries marks the slots whose number is one of a series that counts up from 1, or is
// in such a series under one that is. Slots are in today's order, so one that has moved
// breaks the series of the old numbers.
func (l *List) inSeries(textOf func(*memory.Slot) string) []bool {
	marked := make([]bool, len(l.Slots))
	series := map[string][]int{} // the slots so far, by what stands before their last number
	holders := map[string]int{}  // the slot of each number
	parents := map[int]int{}
	for k := range l.Slots {
		parts := serialNumber.FindStringSubmatch(textOf(&l.Slots[k]))
		if parts == nil {
			continue
		}
		outer := parts[1]
		number, _ := strconv.Atoi(parts[2]) // it has four digits at most
		if number == 1 {
			series[outer] = nil
		}
		if number != len(series[outer])+1 {
			continue
		}
		series[outer] = append(series[outer], k)
		holders[outer+strconv.Itoa(number)] = k
		if parent, has := holders[strings.TrimSuffix(outer, ".")]; has {
			parents[k] = parent
		}
		if number >= leastSeries {
			for _, member := range series[outer][number-leastSeries:] {
				marked[member] = true
			}
		}
	}
	for k := range marked {
		if parent, has := parents[k]; has && marked[parent] {
			marked[k] = true
		}
	}
	return marked
}
