package engine

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/reason"
)

// A turnover is what became of a list's records since the last capture.
type turnover struct {
	records, came, went int
	// newcomers counts the records that came on the visit before, and fleeting
	// those of them that have gone again.
	newcomers, fleeting int
	// size is the length of its text, and first the position of its first slot.
	size, first int
	// isMinor says that the list is not what the page is for.
	isMinor bool
}

// looksDrawn reports whether the list behaves as if drawn by chance. One whose
// new entries stay is news.
func (t *turnover) looksDrawn() bool {
	mostReplaced := 2*t.went >= t.records
	newcomersLeft := t.fleeting > 0 && 2*t.fleeting >= t.newcomers
	return t.came > 0 && t.went > 0 && (mostReplaced || newcomersLeft)
}

// surveyRotations measures the turnover of each list, and returns the lists that
// look drawn by chance.
func (c *Comparison) surveyRotations() (map[uint32]*turnover, []showing) {
	turnovers := c.turnovers()
	var drawn []uint32
	drawnSize := 0
	for _, list := range slices.Sorted(maps.Keys(turnovers)) {
		t := turnovers[list]
		if t.looksDrawn() || t.came+t.went > 0 && c.mutes(history.Topic{List: list}) {
			drawn, drawnSize = append(drawn, list), drawnSize+t.size
		}
	}
	for i := range c.next.lessons {
		l := &c.next.lessons[i]
		if t := turnovers[l.List]; l.Motion == history.NoMotion && c.visit.Learns && (t == nil || t.records+t.came == 0) {
			l.Pause(&c.visit)
		}
	}
	ownPrice := c.firstOwnPrice()
	for list, t := range turnovers {
		l := c.lesson(history.Topic{List: list})
		proven := c.visit.Repeat || l != nil && l.Proven()
		t.isMinor = c.isMinor(t, max(drawnSize, t.size), proven || ownPrice < t.first)
	}
	shown := make([]showing, len(drawn))
	for i, list := range drawn {
		shown[i] = showing{history.Topic{List: list}, turnovers[list].isMinor}
	}
	return turnovers, shown
}

func (c *Comparison) turnovers() map[uint32]*turnover {
	if len(c.next.records) == 0 {
		return nil
	}
	sizes, firsts := make([]int, len(c.presence)), make([]int, len(c.presence))
	isNewcomer, replaced := make([]bool, len(c.presence)), make([]bool, len(c.presence))
	for k := len(c.next.slots) - 1; k >= 0; k-- {
		slot, was := &c.next.slots[k], c.marks[k].was
		r := slot.Record
		if r == 0 || !slot.IsContent() {
			continue
		}
		sizes[r], firsts[r] = sizes[r]+int(slot.Now.Size), k
		isNewcomer[r] = was.Now.Present() && was.ChangedOn(c.visit.Number-1)
		bothPresent := was.Now.Present() && slot.Now.Present()
		replaced[r] = c.next.records[r-1].Loose && bothPresent && history.Likeness(&was.Now, &slot.Now) < history.Alike && !slot.Now.IsDatum()
	}
	for r := len(c.next.records); r > 0; r-- {
		sizes[c.next.records[r-1].Parent] += sizes[r]
	}
	turnovers := map[uint32]*turnover{}
	for r := 1; r < len(c.presence); r++ {
		record, p := &c.next.records[r-1], c.presence[r]
		if record.Parent != 0 && c.presence[record.Parent]&(inLast|inNow) != inLast|inNow {
			continue // it came or went with the record around it
		}
		t := turnovers[record.List]
		if t == nil {
			t = &turnover{first: firsts[r]}
			turnovers[record.List] = t
		}
		t.size += sizes[r]
		t.count(p, replaced[r], isNewcomer[r])
	}
	return turnovers
}

func (t *turnover) count(p presence, replaced, isNewcomer bool) {
	went := replaced || p.went(inLast)
	if p&inLast != 0 {
		t.records++
	}
	if replaced || p.came(inLast) {
		t.came++
	}
	if went {
		t.went++
	}
	if isNewcomer {
		t.newcomers++
	}
	if isNewcomer && went {
		t.fleeting++
	}
}

// priceWords is the most words in a line that states a price, with its tax and its unit.
const priceWords = 8

// firstOwnPrice returns the position of the first price that is in no record and
// was there before: the price of what the page is about.
func (c *Comparison) firstOwnPrice() int {
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		isPrice := slot.Now.Get().Prices != 0 && slot.Now.Words <= priceWords
		standsAlone := slot.Record == 0 || c.next.records[slot.Record-1].Loose
		if isPrice && standsAlone && slot.IsContent() && c.marks[k].was.Now.Present() {
			return k
		}
	}
	return len(c.next.slots)
}

// The most of a page's content, in percent, that lists may fill and be beside its point.
const (
	minorPercent = 33
	// vouchedPercent holds if repeats differ, or the lists follow the page's own price.
	vouchedPercent = 80
	// leadingPercent holds for a list with no heading but the page's own.
	leadingPercent = 10
)

// isMinor reports whether a list is beside the point of its page, when those that
// are drawn anew fill so much of it.
func (c *Comparison) isMinor(t *turnover, drawnSize int, vouched bool) bool {
	most := minorPercent
	switch {
	case vouched:
		most = vouchedPercent
	case t.first < c.firstSubheading():
		most = leadingPercent
	}
	return c.visit.Anchored && 100*drawnSize <= most*c.size
}

// firstSubheading returns the position of the first heading of the content that
// is neither the page's own nor a record's.
func (c *Comparison) firstSubheading() int {
	if c.subheading == 0 {
		c.subheading = 1 + len(c.next.slots)
		for k := range c.next.slots {
			if slot := &c.next.slots[k]; slot.Level() > 1 && slot.IsContent() && !slot.Is(history.Title) {
				c.subheading = 1 + k
				break
			}
		}
	}
	return c.subheading - 1
}

// decideRotations excuses all that differs in the lists that are drawn anew.
func (c *Comparison) decideRotations(turnovers map[uint32]*turnover) {
	keys := c.rotationKeys(turnovers)
	if keys == nil {
		return
	}
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		key := keys[slot.Record]
		if key == 0 || slot.Is(history.Pinned) || !slot.IsContent() {
			continue
		}
		if k > 0 && keys[c.next.slots[k-1].Record] == 0 && c.isLabel(k-1, keys) {
			c.excuseInRotation(k-1, key)
		}
		c.excuseInRotation(k, key)
	}
}

// rotationKeys returns the key of the mute that covers each record, by its number.
// It returns nil if no list is muted.
func (c *Comparison) rotationKeys(turnovers map[uint32]*turnover) []uint32 {
	isRotation := func(l history.Lesson) bool { return l.Motion == history.NoMotion && l.Muted(&c.visit) }
	if !slices.ContainsFunc(c.next.lessons, isRotation) {
		return nil
	}
	keys := make([]uint32, len(c.next.records)+1)
	for r, record := range c.next.records {
		topic := history.Topic{List: record.List}
		keys[r+1] = keys[record.Parent]
		if t := turnovers[record.List]; c.mutes(topic) && (t == nil || t.isMinor) {
			keys[r+1] = topic.Key()
		}
	}
	return keys
}

func (c *Comparison) excuseInRotation(k int, key uint32) {
	slot, m := &c.next.slots[k], &c.marks[k]
	m.inRotation = true
	if m.edit == Moved || m.was.Now.Hash != slot.Now.Hash {
		m.ignored, m.muteKey = reason.Chaotic, key
	}
	m.edit, slot.Order.Pending = 0, false
}

// labelWords is the most words in the label of a list.
const labelWords = 3

// isLabel reports whether slot k holds a few plain words, such as "See more", that
// are there just when the muted list after them is.
func (c *Comparison) isLabel(k int, keys []uint32) bool {
	slot, edit := &c.next.slots[k], c.marks[k].edit
	if edit != Added && edit != Removed || slot.Is(history.Pinned) {
		return false
	}
	listIsThere := false
	for next := k + 1; next < len(c.next.slots) && keys[c.next.slots[next].Record] != 0; next++ {
		listIsThere = listIsThere || c.next.slots[next].Now.Present()
	}
	words := slot.Accepted()
	if edit == Added {
		words = &slot.Now
	}
	return words.Values == nil && words.Words <= labelWords && listIsThere == slot.Now.Present()
}
