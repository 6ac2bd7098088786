package engine

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/history"
)

// A list that is replaced on every visit may be a row of suggestions, or today's
// menu. Only its place and its size tell whether the page is for it.

// The most of a page's content, in percent, that such lists may fill and be beside its point.
const (
	// offersPercent is for a few priced links that follow the page's own price.
	offersPercent = 80
	// provenPercent is for a list that differs between repeats.
	provenPercent = 50
	// lesserPercent is for a list that is neither the page's first nor its largest.
	lesserPercent = 33
	// trailingPercent is for one of those two, if it comes after the page's text.
	trailingPercent = 25
	// teasersPercent is for a few links, wherever they stand.
	teasersPercent = 12
)

const (
	// mostSuggestions is more cards than a shop suggests in a row.
	mostSuggestions = 24
	// mostTeasers is how many a box of teasers holds.
	mostTeasers = 4
	// precedingPercent is how much of the other content comes before a trailing list.
	precedingPercent = 75
	// priceWords is the most words in a line that states a price, with its tax and its unit.
	priceWords = 8
)

// markMinorLists marks the lists that are beside the point of the page, given
// the size of all that look drawn by chance.
func (c *Comparison) markMinorLists(turnovers map[uint32]*turnover, drawnSize int) {
	if !c.visit.Anchored || drawnSize == 0 && len(c.next.lessons) == 0 {
		return
	}
	first, largest, groupings := len(c.next.slots), 0, groupingsOf(turnovers)
	for list, t := range turnovers {
		if !groupings[list] {
			first, largest = min(first, t.first), max(largest, t.size)
		}
	}
	ownPrice, before := c.firstOwnPrice(), c.contentBefore()
	// mainTurns says that the page's main list is replaced. The lists that follow
	// it are then more of the same, as the courses of a menu are.
	mainTurns := false
	mark := func(list uint32, t *turnover) {
		lesson, most := c.lesson(history.Topic{List: list}), 0
		switch {
		case ownPrice < t.first && 0 < t.priced && t.priced <= mostSuggestions:
			most = offersPercent
		case c.visit.Repeat || lesson != nil && lesson.Proven():
			most = provenPercent
		case !mainTurns && t.first > first && t.size < largest:
			most = lesserPercent
		case 100*before[t.first] >= precedingPercent*(c.size-t.size):
			most = trailingPercent
		case !mainTurns && 0 < t.linked && t.linked <= mostTeasers:
			most = teasersPercent
		}
		t.isMinor = 100*max(drawnSize, t.size) <= most*c.size
	}
	for list, t := range turnovers {
		mark(list, t)
	}
	for _, t := range turnovers {
		mainTurns = mainTurns || t.first == first && !t.isMinor && t.isReplaced()
	}
	if mainTurns {
		for list, t := range turnovers {
			mark(list, t)
		}
	}
}

// mostSections is how many parts a page has. A longer list is one of entries.
const mostSections = 6

// groupingsOf returns the keys of the lists that are only the sections of a page,
// around a list that has turned over. That list is no lesser for being inside them.
func groupingsOf(turnovers map[uint32]*turnover) map[uint32]bool {
	groupings := map[uint32]bool{}
	for _, key := range slices.Sorted(maps.Keys(turnovers)) { // each walk ends where an earlier one passed
		inner := turnovers[key]
		if inner.came+inner.went == 0 {
			continue
		}
		for list := inner.holder; turnovers[list] != nil && !groupings[list]; list = turnovers[list].holder {
			if outer := turnovers[list]; outer.records > mostSections && 2*inner.size < outer.size {
				break
			}
			groupings[list] = true
		}
	}
	return groupings
}

// isReplaced reports whether most of the list's entries have just gone.
func (t *turnover) isReplaced() bool { return t.went > 1 && 2*t.went >= t.records }

func isPriceLine(b *history.Block) bool { return b.Get().Prices != 0 && b.Words <= priceWords }

// firstOwnPrice returns the position of the first price that is in no card and
// was there before: the price of what the page is about.
func (c *Comparison) firstOwnPrice() int {
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		standsAlone := slot.Record == 0 || c.next.records[slot.Record-1].Link == 0
		if isPriceLine(&slot.Now) && standsAlone && slot.IsContent() && c.marks[k].was.Now.Present() {
			return k
		}
	}
	return len(c.next.slots)
}

// contentBefore returns the size of the content before each slot.
func (c *Comparison) contentBefore() []int {
	before, size := make([]int, len(c.next.slots)), 0
	for k := range c.next.slots {
		before[k] = size
		if slot := &c.next.slots[k]; slot.IsContent() {
			size += int(slot.Now.Size)
		}
	}
	return before
}

// isThePoint reports whether a slot names an entry of a list that the page is for,
// most of whose entries have just been replaced. A run of headings is such a list.
func (c *Comparison) isThePoint(slot *history.Slot) bool {
	if slot.Record == 0 {
		return slot.Is(history.Heading) && c.visit.HeadingsTurn
	}
	if !slot.Is(history.Title) {
		return false
	}
	t := c.turnoverOf[c.next.records[slot.Record-1].List]
	return t != nil && !t.isMinor && t.isReplaced()
}
