package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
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
	// leastBoxes is the fewest like boxes of lists that make a front page, on which
	// none is beside the point.
	leastBoxes = 3
	// precedingPercent is how much of the other content comes before a trailing list.
	precedingPercent = 75
	// priceWords is the most words in a line that states a price, with its tax and its unit.
	priceWords = 8
)

// A pagePlan says where a page's lists stand among the rest of its content.
type pagePlan struct {
	// first is the position of the first list, and largest the size of the largest.
	first, largest int
	ownPrice       int   // the position of the page's own price
	before         []int // the size of the content before each slot
	// mainTurns says that the page's main list is replaced. The lists that follow
	// it are then more of the same, as the courses of a menu are.
	mainTurns bool
	// held counts the lists inside the records of each list, by its key.
	held map[uint32]int
}

// markMinorLists marks the lists that are beside the point of the page, given
// the size of all that look drawn by chance.
func (c *Comparison) markMinorLists(drawnSize int) {
	if !c.visit.Anchored || drawnSize == 0 && len(c.next.lessons) == 0 {
		return
	}
	plan := c.planPage(drawnSize)
	for list, t := range c.lists.turnovers {
		t.isMinor = c.isMinor(list, &plan, drawnSize)
	}
}

func (c *Comparison) planPage(drawnSize int) pagePlan {
	plan := pagePlan{first: len(c.next.slots), ownPrice: c.firstOwnPrice(), before: c.contentBefore()}
	plan.held = map[uint32]int{}
	groupings := groupingsOf(c.lists.turnovers)
	for list, t := range c.lists.turnovers {
		plan.held[t.holder]++
		if !groupings[list] {
			plan.first, plan.largest = min(plan.first, t.first), max(plan.largest, t.size)
		}
	}
	for list, t := range c.lists.turnovers {
		if t.first == plan.first && t.isReplaced() && !c.isMinor(list, &plan, drawnSize) {
			plan.mainTurns = true
			break
		}
	}
	return plan
}

func (c *Comparison) isMinor(list uint32, plan *pagePlan, drawnSize int) bool {
	size := max(drawnSize, c.lists.turnovers[list].size)
	return 100*size <= c.minorPercent(list, plan)*c.size
}

// minorPercent returns how much of the content may be drawn by chance, if the list is to be minor.
func (c *Comparison) minorPercent(list uint32, plan *pagePlan) int {
	t, lesson := c.lists.turnovers[list], c.lesson(memory.Topic{List: list})
	isData := 2*t.data > t.came
	isOnFrontPage := t.holder != 0 && plan.held[t.holder] >= leastBoxes
	switch {
	case plan.ownPrice < t.first && 0 < t.priced && t.priced <= mostSuggestions:
		return offersPercent
	case c.visit.Repeat || lesson != nil && lesson.Proven():
		return provenPercent
	case isData, isOnFrontPage:
		return 0
	case !plan.mainTurns && t.first > plan.first && t.size < plan.largest:
		return lesserPercent
	case c.mayBeDaily(t):
		return 0
	case 100*plan.before[t.first] >= precedingPercent*(c.size-t.size):
		return trailingPercent
	case !plan.mainTurns && 0 < t.linked && t.linked <= mostTeasers:
		return teasersPercent
	}
	return 0
}

// dailyGap is the least time between visits in which a list of the day is replaced each time.
const dailyGap = 12 * time.Hour

// mayBeDaily reports whether a list's turnover may follow the time, and not the
// requests: its new entries are dated since the last visit or, as dishes do, they
// lead nowhere and have had a night to change in.
func (c *Comparison) mayBeDaily(t *turnover) bool {
	return 2*t.dated > t.came || t.linked == 0 && c.visit.At.Sub(c.visit.Last) >= dailyGap
}

// isDatum reports whether slot k holds what no teaser does: a value of JSON or XML,
// a row of a table, or a price or a time that leads nowhere.
func (c *Comparison) isDatum(k int) bool {
	slot := &c.next.slots[k]
	if c.marks[k].block == match.None {
		return false
	}
	values := slot.Now.Get()
	hasTime := slices.ContainsFunc(values.Numerals, func(n form.Numeral) bool { return n.Measure == form.Minute })
	isUnlinked := c.next.records[slot.Record-1].Link == 0
	isUnlinkedValue := isUnlinked && (hasTime || values.Prices != 0)
	return slot.Is(memory.Keyed) || c.isRow(k) || isUnlinkedValue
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

func isPriceLine(b *memory.Block) bool { return b.Get().Prices != 0 && b.Words <= priceWords }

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
func (c *Comparison) isThePoint(slot *memory.Slot) bool {
	if slot.Record == 0 {
		return slot.Is(memory.Heading) && c.visit.HeadingsTurn
	}
	if !slot.Is(memory.Title) {
		return false
	}
	t := c.lists.turnovers[c.next.records[slot.Record-1].List]
	return t != nil && !t.isMinor && t.isReplaced()
}
