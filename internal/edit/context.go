package edit

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// subjects returns, for each record's number, the record that its blocks are said
// to be in.
func (l *List) subjects() []int32 {
	subjects, wordless, holders := make([]int32, len(l.Records)+1), l.wordlessTitles(), l.holdersOfLabels()
	for r := int32(1); int(r) < len(subjects); r++ {
		subjects[r] = r
		record := &l.Records[r-1]
		around := subjects[record.Parent]
		if around != 0 && l.isPartOf(r, around, wordless[r], holders[record.Key()] > 1) {
			subjects[r] = around
		}
	}
	return subjects
}

// holdersOfLabels counts the inner records with no link and no id, by their keys. One
// that many records hold, such as a row "Price", is a field of each.
func (l *List) holdersOfLabels() map[uint32]int {
	holders := map[uint32]int{}
	for r := range l.Records {
		if record := &l.Records[r]; record.Parent != 0 && !record.Loose && !record.IsEntry() {
			holders[record.Key()]++
		}
	}
	return holders
}

// wordlessTitles marks, by their numbers, the records whose title is only a figure or a time.
func (l *List) wordlessTitles() []bool {
	wordless := make([]bool, len(l.Records)+1)
	isWordless := func(title string) bool { return title != "" && !strings.ContainsFunc(title, unicode.IsLetter) }
	for r := range l.Records {
		wordless[r+1] = isWordless(l.Records[r].Name)
	}
	for k := range l.Slots {
		if slot := &l.Slots[k]; slot.Is(memory.Title) {
			wordless[slot.Record] = isWordless(slot.Text())
		}
	}
	return wordless
}

// isPartOf reports whether a person would see a record as a part of one around it.
// So is a line of a card, a value of an element of data, a time of showing
// under a film, and all in an entry that came or went.
func (l *List) isPartOf(r, around int32, isWordless, isLabel bool) bool {
	inner, outer := &l.Records[r-1], &l.Records[around-1]
	cameOrWent := l.Presence[around].Came(match.InAccepted) || l.Presence[around].Went(match.InAccepted)
	isDetail := isWordless && inner.ID == 0 || isLabel || cameOrWent
	isFieldOfOuter := outer.ID != 0 && !inner.IsEntry()
	return inner.Loose || isFieldOfOuter || outer.IsEntry() && isDetail
}

func (l *List) addRecords() {
	if l.IsFeed {
		l.addItems()
		return
	}
	subjects := l.subjects()
	records := make([]*Record, len(subjects))
	for i := range l.Edits {
		e := &l.Edits[i]
		r := subjects[l.Slots[e.slot].Record]
		if r != 0 && records[r] == nil {
			records[r] = l.newSubject(r)
		}
		e.Record = records[r]
	}
	for k := range l.Slots {
		slot := &l.Slots[k]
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
		namesSubject := subject == slot.Record || uint32(block.Hash) == l.Records[subject-1].Title
		if record.Title == "" && slot.Is(memory.Title) && namesSubject {
			record.Title = block.Text
		}
	}
	l.markEvents(records)
	for i := range l.Edits {
		if e := &l.Edits[i]; subjects[l.Slots[e.slot].Record] == l.Slots[e.slot].Record {
			l.nameReplacedLine(e)
		}
	}
}

// nameReplacedLine gives a record of its own to a line of a list that has
// replaced another, and to that other.
func (l *List) nameReplacedLine(e *Edit) {
	isHalf := l.kinds[e.slot] == Modified && e.Kind != Modified
	if isHalf && l.IsLine(&l.Slots[e.slot]) {
		text := cmp.Or(e.After, e.Before)
		e.Record = &Record{Title: text, Key: e.Record.Key, Whole: e.Kind, Texts: []string{text}, IsEvent: e.Kind == Added}
	}
}

func (l *List) newSubject(r int32) *Record {
	from := &l.Records[r-1]
	record := &Record{Title: from.Name, Link: from.Address, Key: from.Key()}
	switch p := l.Presence[r]; {
	case p.Came(match.InAccepted):
		record.Whole = Added
	case p.Went(match.InAccepted):
		record.Whole = Removed
	}
	return record
}

// markEvents marks the new records that are entries in their own right. One with
// no link and no id is only a group if it holds some that have one.
func (l *List) markEvents(records []*Record) {
	isNew := func(r int32) bool { return records[r] != nil && records[r].Whole == Added }
	for r := int32(1); int(r) < len(records); r++ {
		if !isNew(r) {
			continue
		}
		record := &l.Records[r-1]
		records[r].IsEvent = record.IsEntry() || !isNew(record.Parent)
		if record.IsEntry() && isNew(record.Parent) {
			records[record.Parent].IsEvent = false
		}
	}
}

// addItems makes each item of a feed the record of its edit.
func (l *List) addItems() {
	for i := range l.Edits {
		e := &l.Edits[i]
		record := &Record{Key: e.Key, Texts: []string{cmp.Or(e.After, e.Before)}}
		if item := l.ItemOf(int(e.slot)); item != nil {
			record.Title, record.Link = item.Title, item.Link
		} else {
			record.Title, record.Link = l.nameOfItem(e.Before, l.Changes[e.slot].Was.Item)
		}
		if e.Kind == Added || e.Kind == Removed {
			record.Whole = e.Kind
		}
		e.Record = record
	}
}

// nameOfItem finds the title and the link of an item that has gone in its text.
func (l *List) nameOfItem(text string, item memory.Item) (title, link string) {
	cells := strings.Split(text, "\t")
	for _, cell := range cells {
		if uint32(page.Hash(cell)) == item.Identities[0] {
			link = cell
		}
	}
	isTime := item.Published != 0 && l.reader.Minute(cells[0]) == item.Published
	if isTime || cells[0] == link || len(cells[0]) > longestHeading {
		return "", link
	}
	return cells[0], link
}
