package engine

import (
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
)

// A Kind is a kind of edit. The zero Kind is none.
type Kind uint8

// The kinds of edit.
const (
	Added Kind = 1 + iota
	Removed
	Modified
	Moved
)

func kindOf(before, after *memory.Block) Kind {
	switch {
	case !before.Present():
		return Added
	case !after.Present():
		return Removed
	}
	return Modified
}

// An Edit is one block that differs from the accepted version.
type Edit struct {
	Kind          Kind
	Before, After string
	Section       document.SectionID
	// Key names the slot, wherever it moves.
	Key uint32
	// Heading holds the headings above the block, and Column the headers of the
	// cells that changed.
	Heading, Column string
	// Record is the one that the block is in, or nil. Its edits share it.
	Record *Record
	// Item is set for a feed's new item.
	Item *document.Item
	// Protected marks an edit of a price or of availability.
	Protected bool
	// Novel marks an edit whose new text the caller has never been shown.
	Novel bool
	// Minor says why the edit is minor, and is empty if it is major. Signs are what
	// was weighed, and Certain says that they did not count.
	Minor   grade.Reason
	Signs   grade.Signs
	Certain bool
	// Mattered says that the caller has asked for the edits of this place.
	Mattered bool

	beforeSize, afterSize int
	rewritten             bool   // a modified block that kept few of its words
	structural            bool   // the first block of a section that came, went or moved
	hash                  uint64 // of an added or removed block, and of its record
	slot                  int32
}

// A Record is an entry of a list that has edits.
type Record struct {
	Title, Link string
	// Key names the record for as long as it is on the page.
	Key uint32
	// Whole is Added or Removed if the record came or went, and else zero.
	Whole Kind
	// Texts are those of all its blocks: as they are now or, if it went, as they were.
	Texts []string
	// IsEvent says that it is a new entry, and no part of one.
	IsEvent bool
}

func (c *Comparison) listEdits() {
	count := 0
	for k := range c.marks {
		if c.marks[k].edit != 0 {
			count++
		}
	}
	c.Edits = make([]Edit, 0, count)
	endOfOtherEntry := 0
	for k := range c.marks {
		m, slot := &c.marks[k], &c.next.slots[k]
		if m.edit == 0 {
			continue
		}
		c.name(k)
		before, after := slot.Accepted(), &slot.Now
		if m.edit == Moved {
			before = after
		}
		if m.edit == Modified && c.opensOtherEntry(k) {
			endOfOtherEntry = c.endOfLoneEntry(k)
		}
		if m.edit == Modified && (k < endOfOtherEntry || c.isReplacement(k) || c.isOtherOffer(k)) {
			c.Edits = append(c.Edits, c.newEdit(k, Removed, before, &memory.Block{}), c.newEdit(k, Added, &memory.Block{}, after))
			continue
		}
		edit := c.newEdit(k, m.edit, before, after)
		if m.edit == Modified && before.Hash == after.Hash {
			edit.After += c.addressesOf(k)
		}
		edit.rewritten = m.edit == Modified && memory.Likeness(before, after) < memory.Alike
		c.Edits = append(c.Edits, edit)
	}
	if count > 0 {
		c.addContext()
		c.Edits = c.oneMoveToRecord(joinMoves(c.Edits))
	}
}

// name gives slot k an ID if it has none.
func (c *Comparison) name(k int) {
	if slot := &c.next.slots[k]; slot.ID == 0 {
		slot.ID = newID(slot, c.visit.Number, k)
	}
}

func newID(slot *memory.Slot, visit int32, position int) uint32 {
	text := slot.Now.Hash ^ slot.Accepted().Hash<<1
	occasion := uint64(visit)<<32 | uint64(position)
	return max(uint32(form.Mix(text, occasion)), 1)
}

func (c *Comparison) newEdit(k int, kind Kind, before, after *memory.Block) Edit {
	slot, x, y := &c.next.slots[k], before.Get(), after.Get()
	otherCurrency := kind == Modified && x.Currency != y.Currency
	e := Edit{
		Kind: kind, Before: before.Text, After: after.Text, Section: document.SectionID(slot.Section), Key: slot.ID,
		Protected:  x.Prices != y.Prices && !otherCurrency || x.Stock != y.Stock,
		beforeSize: int(before.Size), afterSize: int(after.Size), hash: before.Hash | after.Hash,
		structural: slot.Is(memory.Opens) && c.takesSection(k),
		Novel:      kind != Moved && slot.Unreported(&c.visit), slot: int32(k), Mattered: c.matters(k) || kind == Moved && slot.Order.IsWished(),
	}
	isParagraph := !slot.Is(memory.Keyed) && (isProse(before) || isProse(after))
	if home := c.homeOf(slot, isParagraph); home != 0 {
		e.hash = form.Mix(e.hash, c.identityInPage(home))
	}
	if block := c.marks[k].block; c.next.Feed && kind == Added && block >= 0 {
		e.Item = c.feed.items[block]
	}
	return e
}

// homeOf returns the record that a block cannot move out of, or 0. A paragraph may
// move from one clause to another. A field does not leave its record, and a dish
// that goes to another day is off one menu and on another.
func (c *Comparison) homeOf(slot *memory.Slot, isProse bool) int32 {
	if slot.Record == 0 {
		return 0
	}
	switch record := &c.next.records[slot.Record-1]; {
	case record.Loose:
		return record.Parent
	case isProse && !record.IsEntry():
		return 0
	}
	return slot.Record
}

// identityInPage is a hash of a record's identity. Unless that is a link, which is the
// same wherever it stands, it holds those of the records that it came or went with.
func (c *Comparison) identityInPage(r int32) uint64 {
	record := &c.next.records[r-1]
	hash := uint64(record.Identity())
	for record.Link == 0 && record.Parent != 0 {
		p := c.lists.presence[record.Parent]
		record = &c.next.records[record.Parent-1]
		if p.came(inAccepted) || p.went(inAccepted) {
			hash = form.Mix(hash, uint64(record.Identity()))
		}
	}
	return hash
}

func isProse(b *memory.Block) bool { return match.IsDistinctive(b) && b.Get().Prices == 0 }

// takesSection reports whether the edit at k takes its section along.
func (c *Comparison) takesSection(k int) bool {
	kind, slots := c.marks[k].edit, c.next.slots
	if kind == Modified || kind == Moved {
		return kind == Moved && slots[k].Is(memory.Heading)
	}
	for k++; k < len(slots) && !slots[k].Is(memory.Opens); k++ {
		if c.marks[k].edit != kind && slots[k].Now.Present() && slots[k].IsContent() {
			return kind == Removed && c.marks[k].edit == Added
		}
	}
	return true
}
