package engine

import (
	"slices"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/upgrade"
)

// isUpgrade reports whether a visit's document is compared with what an earlier release read.
func (c *Comparison) isUpgrade(v Visit) bool {
	return v.Document != nil && c.before.Visits > 0 && c.before.Reading != page.Reading
}

// doubt counts the edits that an upgrade may have caused. They are minor, unless
// they come with a major edit that is sure, or the caller has asked for them.
func (c *Comparison) doubt() {
	if len(c.Edits) == 0 {
		return
	}
	doubts, hasSureEdit := upgrade.Doubts(c.page, c.Edits), false
	for i, isDoubted := range doubts {
		hasSureEdit = hasSureEdit || !isDoubted && c.Edits[i].Minor == grade.None
	}
	for i, isDoubted := range doubts {
		if isDoubted {
			c.Doubted++
		}
		if e := &c.Edits[i]; isDoubted && !hasSureEdit && !e.Mattered {
			e.Minor = grade.Upgrade
		}
	}
}

// IsAllInDoubt reports whether every edit is minor because an upgrade may have caused it.
func (c *Comparison) IsAllInDoubt() bool {
	return !slices.ContainsFunc(c.Edits, func(e edit.Edit) bool { return e.Minor != grade.Upgrade })
}

// Detail returns what the caller should know of the edits, or "".
func (c *Comparison) Detail() string {
	if c.Doubted == 0 {
		return ""
	}
	return "this release reads the page another way, so an upgrade may have caused part of this"
}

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
