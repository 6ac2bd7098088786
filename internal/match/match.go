// Package match turns the last capture's slots and a new document into a list of changes.
//
// It pairs records first, then the blocks inside each pair, then the blocks that are in
// no record. Its passes go from the surest evidence to the weakest, in linear time.
package match

import (
	"slices"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
)

// A Capture is a document, and how to read it.
type Capture struct {
	Doc *document.Document
	// Roles holds what the caller's scope and feedback make of each section.
	Roles []memory.Role
	// Reader reads the document's text, and LastReader that of the last capture.
	Reader, LastReader *form.Reader
	// KeepText gives the slots their text, and IsBaseline says that there is no last capture.
	KeepText, IsBaseline bool
	// IsUpgrade says that an earlier release read the last capture.
	IsUpgrade bool
}

// A Page is a capture's blocks in the slots that they have taken.
type Page struct {
	// Doc is nil if the capture is the last one over again.
	Doc    *document.Document
	IsFeed bool
	// Slots are in page order, each followed by those that followed it and are now
	// empty. Changes has an entry for each.
	Slots   []memory.Slot
	Changes []Change
	// Records are those that the slots are in, and Presence is by their numbers.
	Records  []memory.Record
	Presence []Presence

	// pairs are those of the shown blocks, and slotOf gives each of those its slot.
	pairs  pairing
	slotOf []int32
	items  []*document.Item // for each block of a feed
}

// A Change is what became of one slot. Most change nothing.
type Change struct {
	// Was is the slot on the last visit.
	Was *memory.Slot
	// Block is the document's. It is nil for an empty slot, and if there is no document.
	Block *page.Block
	// From is the position of Was, and at that of Block among the shown. Either may be None.
	From, at int32
	Tie      Tie
}

// noSlot is what a new slot was. Nothing writes to it.
var noSlot memory.Slot

// Again returns the page of a capture that is the last one over again.
func Again(old []memory.Slot, k *memory.Knowledge) *Page {
	p := &Page{IsFeed: k.Feed, Slots: slices.Clone(old), Changes: make([]Change, len(old)), Records: k.Records}
	for i := range old {
		p.Changes[i] = Change{Was: &old[i], From: int32(i), at: None}
	}
	p.findPresence()
	return p
}

// A builder makes the Page of a capture.
type builder struct {
	*Page
	capture Capture
	blocks  []*page.Block // the shown ones
}

// Compare puts a capture's blocks in the old slots, or in new ones. It leaves those as they are.
func Compare(old []memory.Slot, oldRecords []memory.Record, c Capture) *Page {
	p := &builder{Page: &Page{Doc: c.Doc, IsFeed: c.Doc.Feed}, capture: c}
	old, hidden := cutHidden(old)
	in := p.fill()
	in.Old, in.OldRecords, in.Reflows = old, oldRecords, !c.Reader.Off.Has(reason.Reflow)
	p.markProse(in.New, in.Texts)
	p.read(in)
	switch {
	case p.IsFeed:
		p.pairs = pairFeed(in)
	case c.IsUpgrade && findsOtherRecords(in):
		p.pairs = pairWithoutRecords(in)
		p.readUnpairedProse(in, &p.pairs)
	default:
		p.pairs = pairPage(in)
		if c.IsUpgrade {
			p.pairs.pairRelabelled(in)
		}
		p.readUnpairedProse(in, &p.pairs)
	}
	p.Records = in.NewRecords
	p.merge(in, &p.pairs, p.blocks)
	p.slotOf = make([]int32, len(p.blocks))
	for k := range p.Changes {
		if at := p.Changes[k].at; at != None {
			p.slotOf[at] = int32(k)
		}
	}
	p.placeHidden(hidden)
	p.readWished()
	p.findPresence()
	return p.Page
}

// merge adds the slots of some blocks to the page, each with what its partner had learned.
func (p *builder) merge(in *input, pairs *pairing, blocks []*page.Block) {
	count := len(in.New)
	for i := range in.Old {
		if pairs.Emptied(i) {
			count++
		}
	}
	var recordNumbers []int32
	if count > len(in.New) {
		recordNumbers = p.carryRecords(in, pairs)
	} else if p.Slots == nil {
		p.Slots = in.New[:0] // each stays where it is
	}
	p.Slots, p.Changes = slices.Grow(p.Slots, count), slices.Grow(p.Changes, count)
	addEmptyAfter := func(i int) {
		for i++; i < len(in.Old) && pairs.NewOf[i] == None; i++ {
			if was := &in.Old[i]; pairs.Emptied(i) {
				empty := memory.Slot{Place: was.Place, Past: was.Past, ID: was.ID, Record: recordNumbers[was.Record], Field: was.Field, Distance: was.Distance}
				empty.Role &^= memory.Respelled
				p.Slots, p.Changes = append(p.Slots, empty), append(p.Changes, Change{Was: was, From: int32(i), at: None})
			}
		}
	}
	addEmptyAfter(-1)
	for j, i := range pairs.OldOf {
		change := Change{Was: &noSlot, Block: blocks[j], From: int32(i), at: int32(j), Tie: pairs.Ties[j]}
		switch {
		case i != None:
			change.Was = &in.Old[i]
			passOn(change.Was, &in.New[j])
		case change.Tie == Reflow || p.capture.IsBaseline:
			change.Was = &in.New[j]
		}
		p.Slots, p.Changes = append(p.Slots, in.New[j]), append(p.Changes, change)
		if i != None {
			addEmptyAfter(i)
		}
	}
}

// passOn gives a block's slot what its partner had learned.
func passOn(was, slot *memory.Slot) {
	slot.Past, slot.ID, slot.Run, slot.MoveIsHeld = was.Past, was.ID, was.Run, was.MoveIsHeld
	slot.KeepWishes(was.Place)
	if was.Now.Hash == slot.Now.Hash && was.Now.IsRead() {
		slot.Now.Reading = was.Now.Reading // its own, and not that of a twin
	}
}

// readWished reads the blocks that are content though their labels say otherwise.
func (p *builder) readWished() {
	for k := range p.Slots {
		slot := &p.Slots[k]
		if slot.Is(memory.Mattered|memory.Hidden) && slot.IsContent() && slot.Now.Present() && !slot.Now.IsRead() {
			slot.Now.Reading = p.capture.Reader.Read(p.Changes[k].Block.Text, slot.Flags())
		}
	}
}

// IsOutOfScope reports whether slot k is not watched, or is a rotating link that
// has only been given another address, or none.
func (p *Page) IsOutOfScope(k int) bool {
	was, now := p.Changes[k].Was, &p.Slots[k]
	if was.IsContent() || now.IsContent() {
		return false
	}
	staysWatched := was.Is(memory.Watched) && now.Is(memory.Watched)
	return !staysWatched || was.Now.Target != now.Now.Target
}

// IsRow reports whether slot k holds several cells of a table.
func (p *Page) IsRow(k int) bool {
	b := p.Changes[k].Block
	return b != nil && b.IsRow()
}

// IsLine reports whether a slot is all of its record, which has no link and no id.
func (p *Page) IsLine(slot *memory.Slot) bool {
	return slot.Record != 0 && p.Records[slot.Record-1].Loose
}

// ItemOf returns the item of a feed that slot k holds, or nil.
func (p *Page) ItemOf(k int) *document.Item {
	if at := p.Changes[k].at; at != None && p.IsFeed {
		return p.items[at]
	}
	return nil
}
