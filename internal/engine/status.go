package engine

import (
	"strings"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// On a board, each record has a status out of a few, and changes it on its own. Copy
// under test is particular to one record, or changes in all of them at once. So a
// status that goes back and forth says less about noise than other text does.

// isStatus reports whether the block that changed in slot k is such a state. All values
// of data are, since data has no copy under test.
func (c *Comparison) isStatus(k int) bool {
	slot := &c.next.slots[k]
	if slot.Is(memory.Keyed) {
		return true
	}
	if slot.Record == 0 || c.visit.FlipsWhole {
		return false
	}
	return c.marks[k].isStatus || c.isOnBoard(k) || c.isOneOfMany(k)
}

// A fieldValue is a text that a field of a list holds.
type fieldValue struct {
	field memory.Topic
	key   uint64
}

// anyRow stands for the text of a record that is one line, with its title in it.
const anyRow = 0

// markStatuses marks those of the changed slots that go from one status to another:
// a row while other rows keep still, or a field with a text that one which keeps
// still has too.
func (c *Comparison) markStatuses(changed []int, contents []recordContent) {
	if c.visit.FlipsWhole {
		return
	}
	var still map[fieldValue]bool // made when first needed
	for _, k := range changed {
		if !c.mayBeStatus(k) {
			continue
		}
		if still == nil {
			still = c.stillValues(contents)
		}
		slot, m := &c.next.slots[k], &c.marks[k]
		m.isStatus = still[c.valueOf(k, &slot.Now, contents)] || still[c.valueOf(k, &m.was.Now, contents)]
	}
}

// mayBeStatus reports whether slot k has other words, which are not those of a
// button or a link.
func (c *Comparison) mayBeStatus(k int) bool {
	was, now := &c.marks[k].was.Now, &c.next.slots[k].Now
	if !was.Present() || !now.Present() || was.Skeleton == now.Skeleton {
		return false
	}
	b := c.blocks[c.marks[k].block]
	return b.Flags&page.Control == 0 && int(b.Linked) < len(b.Text)
}

func (c *Comparison) valueOf(k int, b *memory.Block, contents []recordContent) fieldValue {
	if contents[c.next.slots[k].Record].blocks == 1 {
		return fieldValue{c.fieldOf(k), anyRow}
	}
	return fieldValue{c.fieldOf(k), b.Skeleton}
}

// stillValues returns what the fields hold whose words have not changed.
func (c *Comparison) stillValues(contents []recordContent) map[fieldValue]bool {
	values := map[fieldValue]bool{}
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		if slot.Now.IsRead() && slot.Now.Skeleton == c.marks[k].was.Now.Skeleton && c.isLastingField(slot) {
			values[c.valueOf(k, &slot.Now, contents)] = true
		}
	}
	return values
}

// leastOnBoard is the fewest lines whose like endings are no chance.
const leastOnBoard = 4

// isOnBoard reports whether slot k is one of a list of lines that end in a few
// different words, as "North lift: open" does. Those words are a status.
func (c *Comparison) isOnBoard(k int) bool {
	if !c.mayBeStatus(k) {
		return false
	}
	if c.lists.boards == nil {
		c.lists.boards = c.findBoards()
	}
	return c.lists.boards[c.fieldOf(k).List]
}

// findBoards returns the keys of such lists.
func (c *Comparison) findBoards() map[uint32]bool {
	type ending struct {
		list uint32
		word string
	}
	seen, lines, endings := map[ending]bool{}, map[uint32]int{}, map[uint32]int{}
	blocks := c.blocksOfRecords()
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		if slot.Record == 0 || !slot.Now.Present() || blocks[slot.Record] != 1 {
			continue
		}
		text := c.blocks[c.marks[k].block].Text
		e := ending{c.fieldOf(k).List, text[strings.LastIndexAny(text, " \t")+1:]}
		lines[e.list]++
		if !seen[e] {
			seen[e] = true
			endings[e.list]++
		}
	}
	boards := map[uint32]bool{}
	for list, count := range lines {
		boards[list] = count >= leastOnBoard && 2*endings[list] <= count
	}
	return boards
}

// A list has many entries from leastMany, which is more than a shop has plans. Few of
// them change if at most a part do, as a divisor.
const leastMany, fewPart = 5, 3

// isOneOfMany reports whether slot k is in one of many rows or linked entries, most of
// which keep their words. In an entry, only a line that comes or goes counts: other
// words in its place may be copy.
func (c *Comparison) isOneOfMany(k int) bool {
	slot := &c.next.slots[k]
	isReworded := c.marks[k].was.Now.Present() && slot.Now.Present()
	if isReworded && c.next.records[slot.Record-1].IsEntry() {
		return false
	}
	if c.lists.oneOfMany == nil {
		c.lists.oneOfMany = c.findOnesOfMany()
	}
	return c.lists.oneOfMany[slot.Record]
}

// findOnesOfMany marks such records, and those inside them, by their numbers.
func (c *Comparison) findOnesOfMany() []bool {
	records := c.next.records
	isRow, changed := make([]bool, len(records)+1), make([]bool, len(records)+1)
	for k := range c.next.slots {
		slot, m := &c.next.slots[k], &c.marks[k]
		isRow[slot.Record] = isRow[slot.Record] || c.isRow(k)
		changed[slot.Record] = changed[slot.Record] || m.was.Now.Skeleton != slot.Now.Skeleton
	}
	entries, changes := map[uint32]int{}, map[uint32]int{}
	for r := len(records); r > 0; r-- {
		record := &records[r-1]
		changed[record.Parent] = changed[record.Parent] || changed[r]
		if !c.lists.presence[r].lasts() || !record.IsEntry() && !isRow[r] {
			continue
		}
		entries[record.List]++
		if changed[r] {
			changes[record.List]++
		}
	}
	ones := make([]bool, len(records)+1)
	for r, record := range records {
		count := entries[record.List]
		isOne := count >= leastMany && fewPart*changes[record.List] <= count && c.lists.presence[r+1].lasts()
		ones[r+1] = isOne || ones[record.Parent]
	}
	return ones
}
