package engine

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// addContext tells each edit its headings, its record and its column.
func (c *Comparison) addContext() {
	if !c.engine.KeepText {
		return
	}
	c.addRecords()
	c.addHeadings()
	c.addColumns()
}

// subjects returns, for each record's number, the record that its blocks are said
// to be in.
func (c *Comparison) subjects() []int32 {
	subjects, wordless, holders := make([]int32, len(c.next.records)+1), c.wordlessTitles(), c.holdersOfLabels()
	for r := int32(1); int(r) < len(subjects); r++ {
		subjects[r] = r
		record := &c.next.records[r-1]
		around := subjects[record.Parent]
		if around != 0 && c.isPartOf(r, around, wordless[r], holders[record.Key()] > 1) {
			subjects[r] = around
		}
	}
	return subjects
}

// holdersOfLabels counts the inner records with no link and no id, by their keys. One
// that many records hold, such as a row "Price", is a field of each.
func (c *Comparison) holdersOfLabels() map[uint32]int {
	holders := map[uint32]int{}
	for r := range c.next.records {
		if record := &c.next.records[r]; record.Parent != 0 && !record.Loose && !record.IsEntry() {
			holders[record.Key()]++
		}
	}
	return holders
}

// wordlessTitles marks, by their numbers, the records whose title is only a figure or a time.
func (c *Comparison) wordlessTitles() []bool {
	wordless := make([]bool, len(c.next.records)+1)
	isWordless := func(title string) bool { return title != "" && !strings.ContainsFunc(title, unicode.IsLetter) }
	for r := range c.next.records {
		wordless[r+1] = isWordless(c.next.records[r].Name)
	}
	for k := range c.next.slots {
		if slot := &c.next.slots[k]; slot.Is(memory.Title) {
			wordless[slot.Record] = isWordless(slot.Text())
		}
	}
	return wordless
}

// isPartOf reports whether a person would see a record as a part of one around it.
// So is a line of a card, a value of an element of data, a time of showing
// under a film, and all in an entry that came or went.
func (c *Comparison) isPartOf(r, around int32, isWordless, isLabel bool) bool {
	inner, outer := &c.next.records[r-1], &c.next.records[around-1]
	cameOrWent := c.lists.presence[around].came(inAccepted) || c.lists.presence[around].went(inAccepted)
	isDetail := isWordless && inner.ID == 0 || isLabel || cameOrWent
	isFieldOfOuter := outer.ID != 0 && !inner.IsEntry()
	return inner.Loose || isFieldOfOuter || outer.IsEntry() && isDetail
}

func (c *Comparison) addRecords() {
	if c.next.Feed {
		c.addItems()
		return
	}
	subjects := c.subjects()
	records := make([]*Record, len(subjects))
	for i := range c.Edits {
		e := &c.Edits[i]
		r := subjects[c.next.slots[e.slot].Record]
		if r != 0 && records[r] == nil {
			records[r] = c.newSubject(r)
		}
		e.Record = records[r]
	}
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		record := records[subjects[slot.Record]]
		if record == nil {
			continue
		}
		block := &slot.Now
		if record.Whole == Removed {
			block = slot.Accepted()
		}
		if block.Text == "" {
			continue
		}
		record.Texts = append(record.Texts, block.Text)
		subject := subjects[slot.Record]
		namesSubject := subject == slot.Record || uint32(block.Hash) == c.next.records[subject-1].Title
		if record.Title == "" && slot.Is(memory.Title) && namesSubject {
			record.Title = block.Text
		}
	}
	c.markEvents(records)
	for i := range c.Edits {
		if e := &c.Edits[i]; subjects[c.next.slots[e.slot].Record] == c.next.slots[e.slot].Record {
			c.nameReplacedLine(e)
		}
	}
}

// nameReplacedLine gives a record of its own to a line of a list that has
// replaced another, and to that other.
func (c *Comparison) nameReplacedLine(e *Edit) {
	isHalf := c.marks[e.slot].edit == Modified && e.Kind != Modified
	if isHalf && c.isLine(&c.next.slots[e.slot]) {
		text := cmp.Or(e.After, e.Before)
		e.Record = &Record{Title: text, Key: e.Record.Key, Whole: e.Kind, Texts: []string{text}, IsEvent: e.Kind == Added}
	}
}

func (c *Comparison) newSubject(r int32) *Record {
	from := &c.next.records[r-1]
	record := &Record{Title: from.Name, Link: from.Address, Key: from.Key()}
	switch p := c.lists.presence[r]; {
	case p.came(inAccepted):
		record.Whole = Added
	case p.went(inAccepted):
		record.Whole = Removed
	}
	return record
}

// markEvents marks the new records that are entries in their own right. One with
// no link and no id is only a group if it holds some that have one.
func (c *Comparison) markEvents(records []*Record) {
	isNew := func(r int32) bool { return records[r] != nil && records[r].Whole == Added }
	for r := int32(1); int(r) < len(records); r++ {
		if !isNew(r) {
			continue
		}
		record := &c.next.records[r-1]
		records[r].IsEvent = record.IsEntry() || !isNew(record.Parent)
		if record.IsEntry() && isNew(record.Parent) {
			records[record.Parent].IsEvent = false
		}
	}
}

// addItems makes each item of a feed the record of its edit.
func (c *Comparison) addItems() {
	for i := range c.Edits {
		e := &c.Edits[i]
		record := &Record{Key: e.Key, Texts: []string{cmp.Or(e.After, e.Before)}}
		if block := c.marks[e.slot].block; block != match.None {
			record.Title, record.Link = c.feed.items[block].Title, c.feed.items[block].Link
		} else {
			record.Title, record.Link = c.nameOfItem(e.Before, c.marks[e.slot].was.Item)
		}
		if e.Kind == Added || e.Kind == Removed {
			record.Whole = e.Kind
		}
		e.Record = record
	}
}

// nameOfItem finds the title and the link of an item that has gone in its text.
func (c *Comparison) nameOfItem(text string, item memory.Item) (title, link string) {
	cells := strings.Split(text, "\t")
	for _, cell := range cells {
		if uint32(page.Hash(cell)) == item.Identities[0] {
			link = cell
		}
	}
	isTime := item.Published != 0 && c.reader().Minute(cells[0]) == item.Published
	if isTime || cells[0] == link || len(cells[0]) > longestHeading {
		return "", link
	}
	return cells[0], link
}
