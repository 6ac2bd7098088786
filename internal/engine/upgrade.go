package engine

import (
	"slices"

	"github.com/cif/cif/internal/memory"
)

// An upgrade can change two things, and neither may raise an alert or hide an edit.
//
// New rules read the same text another way. The stored blocks are then read
// anew, before they are compared with anything.
//
// A new edition turns the same bytes into other blocks. The capture is then
// judged as the old edition reads it, and the new reading is adopted afterwards.

// oldSlots returns the slots of the last visit, as today's rules read them.
func (c *Comparison) oldSlots() []memory.Slot {
	k, e := c.before, c.engine
	if k.rules == e.rules {
		return k.slots
	}
	if !e.KeepText && c.doc == nil {
		return k.slots // there is no text to read yet
	}
	c.next.rules = e.rules
	text, reader := c.textSource(), e.reader(c.visit.At, c.language())
	old := slices.Clone(k.slots)
	for i := range old {
		old[i].Reread(reader, text, k.Sections.LastTime())
	}
	return old
}

// language returns that of the capture, or else of the last one.
func (c *Comparison) language() string {
	if c.doc != nil {
		return c.doc.Page.Language
	}
	return c.before.language
}

// textSource returns a function that gives the text of a stored block. A field
// stores none, but the capture has that of all blocks which have not changed.
func (c *Comparison) textSource() func(*memory.Block) string {
	if c.engine.KeepText {
		return func(b *memory.Block) string { return b.Text }
	}
	texts := map[uint64]string{}
	for _, s := range c.doc.Sections {
		for _, b := range s.Blocks {
			texts[b.Hash] = b.Text
		}
	}
	return func(b *memory.Block) string { return texts[b.Hash] }
}

// adoptSuccessor returns knowledge whose slots hold the capture as the current
// edition reads it. All that differs is due to the edition, since the bytes are
// the same. The sections that are observed become the successor's too.
func (c *Comparison) adoptSuccessor(k *Knowledge) *Knowledge {
	a := &Comparison{engine: c.engine, before: k, doc: c.successor, next: *k, visit: c.visit}
	a.visit.Learns, a.visit.Repeat = false, false
	a.matchSections()
	a.place(k.slots)
	for i := range a.next.slots {
		a.next.slots[i].Adopt(&a.marks[i].was.Now, &a.visit)
	}
	c.sections = a.sections
	return a.commit(Defer)
}
