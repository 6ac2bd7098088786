package engine

import (
	"slices"

	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/memory"
)

// A core is what the page exists for.
type core struct {
	// distances are by slot. Those of chrome are the farthest.
	distances []grade.Distance
	// inMainList marks records by their numbers.
	inMainList []bool
}

const (
	// nearestPart is how much of the content is the page's nearest text, as a divisor.
	nearestPart = 4
	// usualNearest is the distance of that text on a page that the model understands.
	usualNearest = 3
	// mainListPart is the least of the core that a main list fills, as a divisor.
	mainListPart = 5
	// reach is how many blocks on each side are a block's surroundings.
	reach = 6
)

func (c *Comparison) findCore() *core {
	o := &core{distances: c.distances()}
	sizes, total := make([]int, len(c.next.slots)), 0
	for k := range sizes {
		if slot := &c.next.slots[k]; o.distances[k] <= grade.Even {
			sizes[k] = int(max(slot.Now.Size, slot.Accepted().Size))
			total += sizes[k]
		}
	}
	o.inMainList = c.findMainList(sizes, total)
	return o
}

// distances returns that of each slot. Every page exists for something, so on one
// where the model finds no core, all text comes nearer.
func (c *Comparison) distances() []grade.Distance {
	var sizes [grade.Farthest + 1]int
	for k := range c.next.slots {
		if slot := &c.next.slots[k]; slot.IsContent() {
			sizes[slot.Distance] += int(slot.Now.Size)
		}
	}
	nearest, size := grade.Distance(0), sizes[0]
	for nearestPart*size < c.size {
		nearest++
		size += sizes[nearest]
	}
	excess := nearest - min(nearest, usualNearest)
	distances := make([]grade.Distance, len(c.next.slots))
	for k := range distances {
		slot, was := &c.next.slots[k], c.marks[k].was
		distance := slot.Distance
		if was.Now.Present() {
			distance = min(distance, was.Distance)
		}
		distances[k] = distance - min(distance, excess)
		isShownContent := slot.IsContent() && slot.Now.Present() && !slot.Is(memory.Hidden)
		if !isShownContent && c.marks[k].edit == 0 {
			distances[k] = grade.Farthest
		}
	}
	headline := slices.IndexFunc(c.next.slots, func(s memory.Slot) bool { return s.Is(memory.Headline) && s.IsContent() })
	if headline >= 0 && c.marks[headline].edit == 0 {
		distances[headline] = min(distances[headline], usualNearest) // the core starts here, however little prose follows
	}
	return distances
}

// distanceAround returns the least distance on the side of slot k where that is greater.
func (o *core) distanceAround(k int) grade.Distance {
	before, after := o.distances[max(k-reach, 0):k+1], o.distances[k:min(k+reach+1, len(o.distances))]
	return max(slices.Min(before), slices.Min(after))
}

// findMainList marks the records of the first list that fills much of the core, and those inside
// them. It gets the size that each slot has in the core, and their total.
func (c *Comparison) findMainList(slotSizes []int, total int) []bool {
	records := c.next.records
	sizes := make([]int, len(records)+1)
	for k, size := range slotSizes {
		sizes[c.next.slots[k].Record] += size
	}
	lists := map[uint32]int{}
	for r := len(records); r > 0; r-- {
		record := &records[r-1]
		lists[record.List] += sizes[r]
		isInGroup := record.Parent != 0 && record.IsEntry() && !records[record.Parent-1].IsEntry()
		if !isInGroup {
			sizes[record.Parent] += sizes[r]
		}
	}
	inMain := make([]bool, len(sizes))
	first := slices.IndexFunc(records, func(r memory.Record) bool { return mainListPart*lists[r.List] > total })
	if first < 0 {
		return inMain
	}
	for r, record := range records {
		inMain[r+1] = record.List == records[first].List || inMain[record.Parent]
	}
	return inMain
}
