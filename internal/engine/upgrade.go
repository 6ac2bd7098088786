package engine

import (
	"slices"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/memory"
)

// oldSlots returns the slots of the last visit, as today's rules read them. doc may be nil.
func (c *Comparison) oldSlots(doc *document.Document) []memory.Slot {
	k, e := c.before, c.engine
	if k.Rules == e.rules {
		return k.Slots
	}
	if !e.KeepText && doc == nil {
		return k.Slots // there is no text to read yet
	}
	c.next.Rules = e.rules
	text, reader := e.textSource(doc), c.reader()
	old := slices.Clone(k.Slots)
	for i := range old {
		old[i].Reread(reader, text, k.Sections.LastTime())
	}
	return old
}

// textSource returns a function that gives the text of a stored block. A field
// stores none, but the capture has that of all blocks which have not changed.
func (e *Engine) textSource(doc *document.Document) func(*memory.Block) string {
	if e.KeepText {
		return func(b *memory.Block) string { return b.Text }
	}
	texts := map[uint64]string{}
	for _, s := range doc.Sections {
		for _, b := range s.Blocks {
			texts[b.Hash] = b.Text
		}
	}
	return func(b *memory.Block) string { return texts[b.Hash] }
}
