package survey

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
func (s *Survey) isStatus(k int) bool {
	slot := &s.Slots[k]
	if slot.Is(memory.Keyed) {
		return true
	}
	if s.visit.FlipsWhole {
		return false
	}
	if slot.Record == 0 {
		return s.isNotice(k)
	}
	return s.statuses[k] || s.isOnBoard(k) || s.isOneOfMany(k)
}

// isNotice reports whether slot k has come or gone, and is no part of texts that trade places.
func (s *Survey) isNotice(k int) bool {
	if s.Changes[k].Was.Now.Present() == s.Slots[k].Now.Present() {
		return false
	}
	for near := max(k-reach, 0); near < min(k+reach+1, len(s.Slots)); near++ {
		was, now := &s.Changes[near].Was.Now, &s.Slots[near].Now
		if was.Present() && now.Present() && was.Skeleton != now.Skeleton {
			return false
		}
	}
	return true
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
func (s *Survey) markStatuses(changed []int, contents []recordContent) {
	if s.visit.FlipsWhole {
		return
	}
	var still map[fieldValue]bool // made when first needed
	for _, k := range changed {
		if !s.mayBeStatus(k) {
			continue
		}
		if still == nil {
			still, s.statuses = s.stillValues(contents), map[int]bool{}
		}
		slot, m := &s.Slots[k], &s.Changes[k]
		s.statuses[k] = still[s.valueOf(k, &slot.Now, contents)] || still[s.valueOf(k, &m.Was.Now, contents)]
	}
}

// mayBeStatus reports whether slot k has other words, which are not those of a
// button or a link.
func (s *Survey) mayBeStatus(k int) bool {
	was, now := &s.Changes[k].Was.Now, &s.Slots[k].Now
	if !was.Present() || !now.Present() || was.Skeleton == now.Skeleton {
		return false
	}
	b := s.Changes[k].Block
	return b.Flags&page.Control == 0 && int(b.Linked) < len(b.Text)
}

func (s *Survey) valueOf(k int, b *memory.Block, contents []recordContent) fieldValue {
	if contents[s.Slots[k].Record].blocks == 1 {
		return fieldValue{s.fieldOf(k), anyRow}
	}
	return fieldValue{s.fieldOf(k), b.Skeleton}
}

// stillValues returns what the fields hold whose words have not changed.
func (s *Survey) stillValues(contents []recordContent) map[fieldValue]bool {
	values := map[fieldValue]bool{}
	for k := range s.Slots {
		slot := &s.Slots[k]
		if slot.Now.IsRead() && slot.Now.Skeleton == s.Changes[k].Was.Now.Skeleton && s.isLastingField(slot) {
			values[s.valueOf(k, &slot.Now, contents)] = true
		}
	}
	return values
}

// leastOnBoard is the fewest lines whose like endings are no chance.
const leastOnBoard = 4

// isOnBoard reports whether slot k is one of a list of lines that end in a few
// different words, as "North lift: open" does. Those words are a status.
func (s *Survey) isOnBoard(k int) bool {
	if !s.mayBeStatus(k) {
		return false
	}
	if s.boards == nil {
		s.boards = s.findBoards()
	}
	return s.boards[s.listOf(k)]
}

// findBoards returns the keys of such lists.
func (s *Survey) findBoards() map[uint32]bool {
	type ending struct {
		list uint32
		word string
	}
	seen, lines, endings := map[ending]bool{}, map[uint32]int{}, map[uint32]int{}
	contents := s.recordContents()
	for k := range s.Slots {
		slot := &s.Slots[k]
		if slot.Record == 0 || s.Changes[k].Block == nil || contents[slot.Record].blocks != 1 {
			continue
		}
		text := s.Changes[k].Block.Text
		e := ending{s.listOf(k), text[strings.LastIndexAny(text, " \t")+1:]}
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
func (s *Survey) isOneOfMany(k int) bool {
	slot := &s.Slots[k]
	isReworded := s.Changes[k].Was.Now.Present() && slot.Now.Present()
	if isReworded && s.Records[slot.Record-1].IsEntry() {
		return false
	}
	if s.oneOfMany == nil {
		s.oneOfMany = s.findOnesOfMany()
	}
	return s.oneOfMany[slot.Record]
}

// findOnesOfMany marks such records, and those inside them, by their numbers.
func (s *Survey) findOnesOfMany() []bool {
	records := s.Records
	isRow, changed := make([]bool, len(records)+1), make([]bool, len(records)+1)
	for k := range s.Slots {
		slot, m := &s.Slots[k], &s.Changes[k]
		isRow[slot.Record] = isRow[slot.Record] || s.IsRow(k)
		changed[slot.Record] = changed[slot.Record] || m.Was.Now.Skeleton != slot.Now.Skeleton
	}
	entries, changes := map[uint32]int{}, map[uint32]int{}
	for r := len(records); r > 0; r-- {
		record := &records[r-1]
		changed[record.Parent] = changed[record.Parent] || changed[r]
		if !s.Presence[r].Lasts() || !record.IsEntry() && !isRow[r] {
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
		isOne := count >= leastMany && fewPart*changes[record.List] <= count && s.Presence[r+1].Lasts()
		ones[r+1] = isOne || ones[record.Parent]
	}
	return ones
}
