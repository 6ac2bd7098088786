package engine

import (
	"cmp"
	"strings"

	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/offer"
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
	subjects := make([]int32, len(c.next.records)+1)
	for r := int32(1); int(r) < len(subjects); r++ {
		subjects[r] = r
		if around := subjects[c.next.records[r-1].Parent]; around != 0 && c.isPartOf(r, around) {
			subjects[r] = around
		}
	}
	return subjects
}

// isPartOf reports whether a person would see a record as a part of one around it.
// So is a line of a card, a value of an element of data, and all in an entry that
// came or went.
func (c *Comparison) isPartOf(r, around int32) bool {
	inner, outer := &c.next.records[r-1], &c.next.records[around-1]
	cameOrWent := c.lists.presence[around].came(inAccepted) || c.lists.presence[around].went(inAccepted)
	return inner.Loose || outer.ID != 0 && !inner.IsEntry() || outer.IsEntry() && cameOrWent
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
		text := slot.Now.Text
		if record.Whole == Removed {
			text = slot.Accepted().Text
		}
		if text == "" {
			continue
		}
		record.Texts = append(record.Texts, text)
		if record.Title == "" && slot.Is(history.Title) && subjects[slot.Record] == slot.Record {
			record.Title = text
		}
	}
	c.markEvents(records)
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
		}
		if e.Kind == Added || e.Kind == Removed {
			record.Whole = e.Kind
		}
		e.Record = record
	}
}

// A heading is one that is in force at some place in the page.
type heading struct {
	level  int
	record int32 // the one that it is in, and ends with
	text   string
}

const (
	headingSeparator = " › "
	// longestHeading is the bytes past which a heading is a paragraph in large print.
	longestHeading = 200
)

func (c *Comparison) addHeadings() {
	var open []heading
	edits := c.Edits
	for k := 0; len(edits) > 0; k++ {
		slot := &c.next.slots[k]
		level := slot.Level()
		isHeading := level > 0 && slot.IsContent() && slot.Text() != "" && len(slot.Text()) <= longestHeading
		hasEdit := int(edits[0].slot) == k
		if !isHeading && !hasEdit {
			continue
		}
		for len(open) > 0 {
			top := open[len(open)-1]
			if c.isWithin(slot.Record, top.record) && (!isHeading || top.level < level) {
				break
			}
			open = open[:len(open)-1]
		}
		for ; len(edits) > 0 && int(edits[0].slot) == k; edits = edits[1:] {
			if !offer.IsLine(slot.Text()) { // that stands last, and is about the whole page
				edits[0].Heading = joinHeadings(open, edits[0].Record)
			}
		}
		if isHeading {
			open = append(open, heading{level, slot.Record, slot.Text()})
		}
	}
}

// deepestRecord bounds the search for the records around a block.
const deepestRecord = 16

// isWithin reports whether a record is another one, or inside it.
func (c *Comparison) isWithin(inner, outer int32) bool {
	for range deepestRecord {
		if inner == outer || outer == 0 {
			return true
		}
		if inner == 0 {
			break
		}
		inner = c.next.records[inner-1].Parent
	}
	return false
}

// joinHeadings leaves out the title of a card, which its record gives.
func joinHeadings(open []heading, record *Record) string {
	texts := make([]string, 0, len(open))
	for _, h := range open {
		if isCardTitle := record != nil && record.Link != "" && h.text == record.Title; !isCardTitle {
			texts = append(texts, h.text)
		}
	}
	return strings.Join(texts, headingSeparator)
}

func (c *Comparison) addColumns() {
	var columns [][]string // for each block of the visit
	for i := range c.Edits {
		e := &c.Edits[i]
		block := c.marks[e.slot].block
		if e.Kind != Modified || block == match.None || !strings.Contains(e.After, "\t") {
			continue
		}
		if columns == nil {
			columns = c.columnsOfBlocks()
		}
		e.Column = changedColumns(columns[block], e.Before, e.After)
	}
}

func (c *Comparison) columnsOfBlocks() [][]string {
	p := &c.doc.Page
	columns := make([][]string, len(p.Blocks))
	eachInnermost(p, func(r int, first, end int32) {
		if end-first == 1 {
			columns[first] = p.Lists[p.Records[r].List].Columns
		}
	})
	return columns
}

// changedColumns returns the headers of the cells in which two rows differ, or
// nothing if the cells cannot be told.
func changedColumns(headers []string, before, after string) string {
	old, now := strings.Split(before, "\t"), strings.Split(after, "\t")
	if len(now) > len(headers) || len(old) > len(headers) {
		return ""
	}
	cell := func(cells []string, i int) string {
		if i < len(cells) {
			return cells[i]
		}
		return ""
	}
	var changed []string
	for i, header := range headers {
		if header != "" && cell(old, i) != cell(now, i) {
			changed = append(changed, header)
		}
	}
	return strings.Join(changed, ", ")
}
