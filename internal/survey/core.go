package survey

import (
	"slices"

	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/memory"
)

// A Core is what the page exists for.
type Core struct {
	// Distances are by slot. Those of chrome are the farthest.
	Distances []grade.Distance
	// InMainList marks records by their numbers.
	InMainList []bool
	// mainList is the key of that list, or zero.
	mainList uint32
	// suggestions marks, by their keys, the lists of other offers on a page that has its own.
	suggestions map[uint32]bool
	// sizes sums up each list's text, and weighted that times its distance.
	sizes, weighted map[uint32]int
}

const (
	// nearestPart is how much of the content is the page's nearest text, as a divisor.
	nearestPart = 4
	// UsualNearest is the distance of that text on a page that the model understands.
	UsualNearest = 3
	// mainListPart is the least of the core that a main list fills, as a divisor.
	mainListPart = 5
	// reach is how many blocks on each side are a block's surroundings.
	reach = 6
)

// Core finds that of the page.
func (s *Survey) Core() *Core {
	if s.core != nil {
		return s.core
	}
	o := &Core{Distances: s.distances(), suggestions: s.findSuggestions()}
	sizes, total := make([]int, len(s.Slots)), 0
	for k := range sizes {
		if o.Distances[k] <= grade.Even && !o.IsSuggestion(s, k) {
			sizes[k] = int(max(s.Slots[k].Now.Size, s.Changes[k].Was.Accepted().Size))
			total += sizes[k]
		}
	}
	o.mainList, o.InMainList = s.findMainList(sizes, total)
	s.core = o
	return o
}

// mostSuggestions is more cards than a shop suggests in a row.
const mostSuggestions = 24

// findSuggestions marks the short lists of priced links that follow the page's own price.
func (s *Survey) findSuggestions() map[uint32]bool {
	hasOwnPrice, cards := false, map[uint32]int{}
	for k := range s.Slots {
		slot := &s.Slots[k]
		switch {
		case !isPriceLine(&slot.Now) || !slot.IsContent() || slot.IsAnnouncement():
		case slot.Record == 0 || s.Records[slot.Record-1].Link == 0:
			hasOwnPrice = hasOwnPrice || s.Changes[k].Was.Now.Present()
		case hasOwnPrice:
			cards[s.listOf(k)]++
		}
	}
	lists := map[uint32]bool{}
	for list, count := range cards {
		lists[list] = count <= mostSuggestions
	}
	return lists
}

// IsSuggestion reports whether slot k is in a list of other offers, on a page that has its own.
func (o *Core) IsSuggestion(s *Survey, k int) bool {
	return s.Slots[k].Record != 0 && o.suggestions[s.listOf(k)]
}

// listDistance returns the mean distance of a list's text.
func (o *Core) listDistance(s *Survey, list uint32) grade.Distance {
	if o.sizes == nil {
		o.sizes, o.weighted = map[uint32]int{}, map[uint32]int{}
		for k := range s.Slots {
			if slot := &s.Slots[k]; slot.Record != 0 && slot.IsContent() {
				o.sizes[s.listOf(k)] += int(slot.Now.Size)
				o.weighted[s.listOf(k)] += int(slot.Now.Size) * int(o.Distances[k])
			}
		}
	}
	if o.sizes[list] == 0 {
		return grade.Farthest // it has gone
	}
	return grade.Distance(o.weighted[list] / o.sizes[list])
}

// distances returns that of each slot. Every page exists for something, so on one
// where the model finds no core, all text comes nearer.
func (s *Survey) distances() []grade.Distance {
	var sizes [grade.Farthest + 1]int
	for k := range s.Slots {
		if slot := &s.Slots[k]; slot.IsContent() {
			sizes[slot.Distance] += int(slot.Now.Size)
		}
	}
	nearest, size := grade.Distance(0), sizes[0]
	for nearestPart*size < s.Size {
		nearest++
		size += sizes[nearest]
	}
	excess := nearest - min(nearest, UsualNearest)
	distances := make([]grade.Distance, len(s.Slots))
	for k := range distances {
		slot, was := &s.Slots[k], s.Changes[k].Was
		distance := slot.Distance
		if was.Now.Present() {
			distance = min(distance, was.Distance)
		}
		distances[k] = distance - min(distance, excess)
		isShownContent := slot.IsContent() && slot.Now.Present() && !slot.Is(memory.Hidden)
		wasEdited := was.IsContent() && was.Accepted().Hash != slot.Now.Hash
		if !isShownContent && !wasEdited {
			distances[k] = grade.Farthest
		}
	}
	headline := slices.IndexFunc(s.Slots, func(s memory.Slot) bool { return s.Is(memory.Headline) && s.IsContent() })
	if headline >= 0 && s.Changes[headline].Was.Accepted().Hash == s.Slots[headline].Now.Hash {
		distances[headline] = min(distances[headline], UsualNearest) // the core starts here, however little prose follows
	}
	return distances
}

// DistanceAround returns the least distance on the side of slot k where that is greater.
func (o *Core) DistanceAround(k int) grade.Distance {
	before, after := o.Distances[max(k-reach, 0):k+1], o.Distances[k:min(k+reach+1, len(o.Distances))]
	return max(slices.Min(before), slices.Min(after))
}

// findMainList returns the first list that fills much of the core, and marks its records and
// those inside them. It gets the size that each slot has in the core, and their total.
func (s *Survey) findMainList(slotSizes []int, total int) (list uint32, inMain []bool) {
	records := s.Records
	sizes := make([]int, len(records)+1)
	for k, size := range slotSizes {
		sizes[s.Slots[k].Record] += size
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
	inMain = make([]bool, len(sizes))
	first := slices.IndexFunc(records, func(r memory.Record) bool { return mainListPart*lists[r.List] > total })
	if first < 0 {
		return 0, inMain
	}
	for r, record := range records {
		inMain[r+1] = record.List == records[first].List || inMain[record.Parent]
	}
	return records[first].List, inMain
}
