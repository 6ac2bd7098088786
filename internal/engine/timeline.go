package engine

import (
	"slices"

	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/reason"
)

// Many lists are sorted by a time that each record states. That tells two things:
// records with one time stand in no order of their own, and a bare duration in
// that field, such as "3d", is an age.

// A timeField is the first, second or later time in one field of a list.
type timeField struct {
	list, field uint32
	parent      int32
	nth         int
}

// A moment is the time that a slot states, in Unix minutes, as a numeral has it.
type moment struct {
	slot         int
	value, other int32
}

// timelines returns the fields by which lists are sorted, each in page order.
func timelines(slots []history.Slot, records []history.Record) [][]moment {
	positions := map[timeField]int{}
	var lines [][]moment
	for k := range slots {
		slot := &slots[k]
		if slot.Record == 0 || !slot.IsContent() {
			continue
		}
		record := &records[slot.Record-1]
		field := timeField{list: record.List, field: slot.Field, parent: record.Parent}
		for _, n := range slot.Now.Get().Numerals {
			if !n.IsTime() {
				continue
			}
			if _, known := positions[field]; !known {
				positions[field], lines = len(lines), append(lines, nil)
			}
			lines[positions[field]] = append(lines[positions[field]], moment{k, n.Value, n.OtherTime()})
			field.nth++
		}
	}
	return slices.DeleteFunc(lines, func(line []moment) bool {
		return !isSorted(line, func(m moment) int32 { return m.value }) && !isSorted(line, func(m moment) int32 { return m.other })
	})
}

const (
	// A sorted list has leastTimed records, and leastSteps between their times. Chance
	// often sorts fewer.
	leastTimed, leastSteps = 5, 2
	// stepsToStray is how many steps one way make up for one the other way, as after a pinned entry.
	stepsToStray = 6
)

func isSorted(line []moment, timeOf func(moment) int32) bool {
	later, earlier := 0, 0
	for i := 1; i < len(line); i++ {
		switch step := timeOf(line[i]) - timeOf(line[i-1]); {
		case step > 0:
			later++
		case step < 0:
			earlier++
		}
	}
	steps, strays := max(later, earlier), min(later, earlier)
	return len(line) >= leastTimed && steps >= leastSteps && steps >= stepsToStray*strays
}

// isOnTimeline reports whether slot k holds a time by which a list of linked entries
// is sorted. Plain rows may be sorted by a real duration, such as that of delivery.
func (c *Comparison) isOnTimeline(k int) bool {
	slot := &c.next.slots[k]
	if slot.Record == 0 || slot.Now.Values == nil || !c.next.records[slot.Record-1].IsEntry() {
		return false
	}
	if c.lists.timed == nil {
		c.lists.timed = make([]bool, len(c.next.slots))
		for _, line := range timelines(c.next.slots, c.next.records) {
			for _, m := range line {
				c.lists.timed[m.slot] = true
			}
		}
	}
	return c.lists.timed[k]
}

// findTies marks, by their numbers, the records that have traded places with others
// of the same time, and the records inside those.
func (o *reordering) findTies() []bool {
	tied := make([]bool, len(o.NewRecords)+1)
	byOldPlace := func(a, b moment) int { return o.pairs.OldOf[a.slot] - o.pairs.OldOf[b.slot] }
	for _, line := range timelines(o.New, o.NewRecords) {
		line = slices.DeleteFunc(line, func(m moment) bool { return !o.mayBeTied(m.slot) })
		for len(line) > 0 {
			var same []moment
			same, line = cutSameTime(line)
			traded := !slices.IsSortedFunc(same, byOldPlace)
			for _, m := range same {
				record := o.New[m.slot].Record
				tied[record] = tied[record] || traded
			}
		}
	}
	for r, record := range o.NewRecords {
		tied[r+1] = tied[r+1] || tied[record.Parent]
	}
	return tied
}

// cutSameTime cuts a line after the moments that are the same as its first.
func cutSameTime(line []moment) (same, rest []moment) {
	end := 1
	for end < len(line) && line[end].value == line[0].value {
		end++
	}
	return line[:end], line[end:]
}

// mayBeTied reports whether block j was on the last capture, in a list that has no ranks.
func (o *reordering) mayBeTied(j int) bool {
	i := o.pairs.OldOf[j]
	return i != match.None && o.Old[i].Now.Present() && !o.New[j].Is(history.Ranked)
}

func (o *reordering) isTied(slot *history.Slot) bool {
	return o.tied[slot.Record] && !slot.Order.Unmuted && !o.engine.Off.Has(reason.Order)
}
