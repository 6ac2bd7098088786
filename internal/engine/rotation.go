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
	// returned counts the records that came, and had been there before.
	returned int
	// size is the length of its text, and first the position of its first slot.
	size, first int
	// linked counts the records that have a link, and priced those of them with a price.
	linked, priced int
	// data counts the records that have just come, and are data: see isDatum.
	data int
	// dated counts those that state a time since the last visit.
	dated int
	// holder is the key of the list that it is inside, or zero.
	holder uint32
	// isMinor says that the list is not what the page is for.
	isMinor bool
}

// looksDrawn reports whether the list behaves as if drawn by chance. One whose
// entries come back does, and one whose new entries stay is news.
func (t *turnover) looksDrawn() bool {
	if t.came == 0 || t.went == 0 {
		return false
	}
	if 2*t.returned >= t.came {
		return true
	}
	if t.newcomers > 0 && t.fleeting+t.returned == 0 {
		return false
	}
	mostReplaced := 2*t.went >= t.records
	newcomersLeft := t.fleeting > 0 && 2*t.fleeting >= t.newcomers
	return mostReplaced || newcomersLeft
}

// isBackWithOthers reports whether the list was not on the last capture, and now has
// mostly entries that it never had.
func (t *turnover) isBackWithOthers() bool { return t.records == 0 && 2*t.returned < t.came }

// surveyRotations measures the turnover of each list, and returns the lists that
// look drawn by chance.
func (c *Comparison) surveyRotations() []showing {
	turnovers := c.turnovers()
	c.lists.turnovers = turnovers
	var drawn []uint32
	drawnSize := 0
	for _, list := range slices.Sorted(maps.Keys(turnovers)) {
		t := turnovers[list]
		topic := history.Topic{List: list}
		isDrawnAgain := t.isBackWithOthers() && c.lesson(topic) != nil
		if t.looksDrawn() || isDrawnAgain || t.came+t.went > 0 && c.mutes(topic) {
			drawn, drawnSize = append(drawn, list), drawnSize+t.size
		} else if t.fleeting+t.returned > 0 {
			c.holdLesson(topic)
		}
	}
	c.pauseAbsentLists()
	c.markMinorLists(drawnSize)
	shown := make([]showing, len(drawn))
	for i, list := range drawn {
		shown[i] = showing{history.Topic{List: list}, turnovers[list].isMinor}
	}
	return shown
}

// pauseAbsentLists keeps a visit without a list from counting as one on which it kept still.
func (c *Comparison) pauseAbsentLists() {
	if !c.visit.Learns {
		return
	}
	for i := range c.next.lessons {
		l := &c.next.lessons[i]
		t := c.lists.turnovers[l.List]
		isAbsent := t == nil || t.records+t.came == 0
		if l.Motion == history.NoMotion && isAbsent {
			l.Pause(&c.visit)
		}
	}
}

// An entry is what a record's slots show of it.
type entry struct {
	size, first                     int
	isContent, isNewcomer, hasPrice bool
	isDatum, isDated                bool
	// returned says that it is back after an absence.
	returned bool
	// replaced says that it is one line, and now a wholly other one.
	replaced bool
}

// entries returns that of each record, by its number.
func (c *Comparison) entries() []entry {
	entries := make([]entry, len(c.lists.presence))
	for k := len(c.next.slots) - 1; k >= 0; k-- {
		slot, was := &c.next.slots[k], c.marks[k].was
		if slot.Record == 0 || !slot.IsContent() {
			continue
		}
		e := &entries[slot.Record]
		e.size += int(slot.Now.Size)
		e.first, e.isContent = k, true
		e.hasPrice = e.hasPrice || isPriceLine(&slot.Now)
		e.isDatum = e.isDatum || !was.Now.Present() && c.isDatum(k)
		e.isDated = e.isDated || !was.Now.Present() && history.IsFresh(&slot.Now, &c.visit)
		e.isNewcomer = was.Now.Present() && was.ChangedOn(c.visit.Number-1)
		e.returned = !was.Now.Present() && slot.Now.Present() && was.Past != nil
		if c.next.records[slot.Record-1].Loose && was.Now.Present() && slot.Now.Present() {
			e.replaced = history.Likeness(&was.Now, &slot.Now) < history.Alike && slot.Now.Values == nil
		}
	}
	for r := len(c.next.records); r > 0; r-- {
		entries[c.next.records[r-1].Parent].include(entries[r])
	}
	return entries
}

// include adds what a record inside the entry shows.
func (e *entry) include(inner entry) {
	if !e.isContent {
		e.first, e.isNewcomer, e.returned = inner.first, inner.isNewcomer, inner.returned
	}
	if inner.isContent {
		e.first = min(e.first, inner.first)
	}
	e.size += inner.size
	e.isContent = e.isContent || inner.isContent
	e.hasPrice = e.hasPrice || inner.hasPrice
}

// turnovers returns that of each list, by its key.
func (c *Comparison) turnovers() map[uint32]*turnover {
	if len(c.next.records) == 0 {
		return nil
	}
	turnovers := map[uint32]*turnover{}
	for r, e := range c.entries()[1:] {
		record := &c.next.records[r]
		if !e.isContent {
			continue // an advert's turnover says nothing of the list around it
		}
		if record.Parent != 0 && !c.lists.presence[record.Parent].lasts() {
			continue // it came or went with the record around it
		}
		t := turnovers[record.List]
		if t == nil {
			t = &turnover{first: e.first}
			if record.Parent != 0 {
				t.holder = c.next.records[record.Parent-1].List
			}
			turnovers[record.List] = t
		}
		t.size += e.size
		if record.Link != 0 && e.size > 0 {
			t.linked++
		}
		if record.Link != 0 && e.hasPrice {
			t.priced++
		}
		t.count(c.lists.presence[r+1], e)
	}
	return turnovers
}

func (t *turnover) count(p presence, e entry) {
	went := e.replaced || p.went(inLast)
	if p&inLast != 0 {
		t.records++
	}
	if e.returned && p.came(inLast) {
		t.returned++
	}
	if e.replaced || p.came(inLast) {
		t.came++
	}
	if e.isDatum && p.came(inLast) {
		t.data++
	}
	if e.isDated && p.came(inLast) {
		t.dated++
	}
	if went {
		t.went++
	}
	if e.isNewcomer {
		t.newcomers++
	}
	if e.isNewcomer && went {
		t.fleeting++
	}
}

// decideRotations excuses all that differs in the lists that are drawn anew.
func (c *Comparison) decideRotations() {
	keys := c.rotationKeys()
	if keys == nil {
		return
	}
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		key := keys[slot.Record]
		if key == 0 || slot.Is(history.Pinned) || !slot.IsContent() && c.marks[k].edit == 0 {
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
func (c *Comparison) rotationKeys() []uint32 {
	isRotation := func(l history.Lesson) bool { return l.Motion == history.NoMotion && l.Muted(&c.visit) }
	if !slices.ContainsFunc(c.next.lessons, isRotation) {
		return nil
	}
	keys := make([]uint32, len(c.next.records)+1)
	for r, record := range c.next.records {
		topic := history.Topic{List: record.List}
		keys[r+1] = keys[record.Parent]
		if t := c.lists.turnovers[record.List]; c.mutes(topic) && (t == nil || t.isMinor) {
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

// onlyListsTurned reports whether most of the edits are entries that came to or
// went from a list that is still there. A list under another heading has another
// key, and is still there if one as long has taken its place.
func (c *Comparison) onlyListsTurned() bool {
	type lengths struct{ accepted, now int }
	lists := map[uint32]lengths{}
	for r, record := range c.next.records {
		l := lists[record.List]
		if c.lists.presence[r+1]&inAccepted != 0 {
			l.accepted++
		}
		if c.lists.presence[r+1]&inNow != 0 {
			l.now++
		}
		lists[record.List] = l
	}
	exists := map[lengths]bool{}
	for _, l := range lists {
		exists[l] = true
	}
	inLists, all := 0, 0
	for _, e := range c.Edits {
		all += e.beforeSize + e.afterSize
		r := c.next.slots[e.slot].Record
		if r == 0 {
			continue
		}
		l := lists[c.next.records[r-1].List]
		if lasts, wasSwapped := min(l.accepted, l.now) > 0, exists[lengths{l.now, l.accepted}]; lasts || wasSwapped {
			inLists += e.beforeSize + e.afterSize
		}
	}
	return 2*inLists > all
}
