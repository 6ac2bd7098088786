package engine

import "github.com/cif/cif/internal/memory"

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
		e.isDated = e.isDated || !was.Now.Present() && memory.IsFresh(&slot.Now, &c.visit)
		e.isNewcomer = was.Now.Present() && was.ChangedOn(c.visit.Number-1)
		e.returned = !was.Now.Present() && slot.Now.Present() && was.Past != nil
		if c.next.records[slot.Record-1].Loose && was.Now.Present() && slot.Now.Present() {
			e.replaced = memory.Likeness(&was.Now, &slot.Now) < memory.Alike && slot.Now.Values == nil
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

// isReplaced reports whether most of the list's entries have just gone.
func (t *turnover) isReplaced() bool { return t.went > 1 && 2*t.went >= t.records }
