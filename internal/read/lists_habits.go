package read

import (
	"fmt"
	"slices"

	"github.com/cif/cif/internal/page"
)

// habits are what the first records of a list show about the titles of all.
type habits struct {
	// category is the place of first words that sort the records, as a status or a
	// town does, and do not name them. Its block is nil if there is none.
	category cell
	// groupsByDay says that each record is a day, and a list of what that day has.
	groupsByDay bool
}

const (
	// surveyed is how many records of a list show its habits.
	surveyed = 12
	// leastSorted is the fewest records in which repeated words are no chance.
	leastSorted = 4
	// longestDay is the most bytes in a date with its weekday.
	longestDay = 60
)

func (h *habits) isCategory(c cell) bool {
	return h.category.block != nil && c.block.Field == h.category.block.Field && c.column == h.category.column
}

// habitsOf returns those of a record's list.
func (n *namer) habitsOf(record int) *habits {
	s := &n.samples[n.page.Records[record].List]
	if s.isSurveyed {
		return &s.habits
	}
	s.isSurveyed = true
	records := make([]int, 0, surveyed)
	for r := s.first; len(records) < min(s.size, surveyed); r = int(n.following[r]) {
		records = append(records, r)
	}
	s.habits.category = n.findCategory(records)
	s.habits.groupsByDay = n.groupByDay(records, &s.habits)
	return &s.habits
}

// findCategory returns the first words of the first record, if that place has few
// different texts while the next words tell all the records apart.
func (n *namer) findCategory(records []int) (category cell) {
	if len(records) < leastSorted {
		return cell{}
	}
	firsts, seconds := make([]string, 0, surveyed), make([]string, 0, surveyed)
	for i, record := range records {
		first, second := n.firstTwoWords(record)
		if i == 0 {
			category = first
		}
		isName := second.block != nil && !isProse(&page.Block{Text: second.text}) && !slices.Contains(seconds, second.text)
		if !isName || first.block.Field != category.block.Field || first.column != category.column {
			return cell{}
		}
		seconds = append(seconds, second.text)
		if !slices.Contains(firsts, first.text) {
			firsts = append(firsts, first.text)
		}
		if 2*len(firsts) > len(records) {
			return cell{}
		}
	}
	return category
}

func (n *namer) firstTwoWords(record int) (first, second cell) {
	for c := range leadingCells(n.blocksOf(record)) {
		switch {
		case c.block.IsAlt || !n.mayBeTitle(c, record):
		case first.block == nil:
			first = c
		default:
			return first, c
		}
	}
	return first, cell{}
}

// groupByDay reports whether, of the records that hold a list, most have only a
// day before it.
func (n *namer) groupByDay(records []int, h *habits) bool {
	holders, days := 0, 0
	for _, record := range records {
		lead := n.blocksBeforeList(record)
		if lead == nil {
			continue
		}
		holders++
		// In a row, the first line of a cell is in one block with the cells before it.
		startsList := n.extents[record].isRow && len(lead) == 1
		if (startsList || !n.hasSecondName(lead, record, h)) && n.dayOf(firstCell(lead)) != "" {
			days++
		}
	}
	return 2*days > holders
}

// hasSecondName reports whether blocks may have a title after their first cell.
func (n *namer) hasSecondName(blocks []page.Block, record int, h *habits) bool {
	first := firstCell(blocks)
	for c := range leadingCells(blocks) {
		if c.text != first && n.mayBeTitle(c, record) && !h.isCategory(c) {
			return true
		}
	}
	return false
}

// blocksBeforeList returns a record's blocks up to a list in it, or nil if none starts early.
func (n *namer) blocksBeforeList(record int) []page.Block {
	blocks, first := n.blocksOf(record), n.page.Records[record].First
	for i := range blocks {
		if n.owners[first+int32(i)] != int32(record) {
			return blocks[:i]
		}
	}
	return nil
}

// dayOfGroup returns the day of a record in a list that groups by day, or "".
func (n *namer) dayOfGroup(record int) string {
	if !n.habitsOf(record).groupsByDay {
		return ""
	}
	return n.dayOf(firstCell(n.blocksOf(record)))
}

// dayOf returns the date in a short text that has one and no time, or "".
func (n *namer) dayOf(text string) string {
	if len(text) > longestDay {
		return ""
	}
	n.terms.Language = n.page.Language
	n.terms.Split(text)
	for i := range n.terms.Terms {
		switch stamp, end := n.terms.Stamp(i); {
		case end == 0:
		case stamp.HasDate && !stamp.HasTime:
			return fmt.Sprintf("%d-%d-%d", stamp.Year, stamp.Month, stamp.Day)
		default:
			return ""
		}
	}
	return ""
}
