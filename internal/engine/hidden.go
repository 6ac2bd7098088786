package engine

import (
	"slices"

	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// Text that the page does not show has slots too, so that the caller can ask for it.
// They follow all others, and never pair with those: text that gets hidden is an edit.

func cutHidden(slots []memory.Slot) (shown, hidden []memory.Slot) {
	at := len(slots)
	for at > 0 && slots[at-1].Is(memory.Hidden) {
		at--
	}
	return slots[:at], slots[at:]
}

// placeHidden adds the slots of the hidden text to those of the comparison. A field
// lists nothing, so it keeps them only once some may alert.
func (c *Comparison) placeHidden(old []memory.Slot) {
	in := c.fillHidden()
	isContent := func(s memory.Slot) bool { return s.IsContent() }
	mayAlert := slices.ContainsFunc(old, isContent) || slices.ContainsFunc(in.New, isContent)
	if !c.engine.KeepText && !mayAlert || len(old)+len(in.New) == 0 {
		return
	}
	in.Old, in.OldID = old, make([]uint64, len(old))
	for i := range old {
		in.OldID[i] = old[i].Now.Hash
	}
	pairs := match.Page(in)
	passOn(in, &pairs)
	slots, marks, records := c.next.slots, c.marks, c.next.records
	c.merge(in, &pairs, nil)
	for k := range c.marks {
		if m := &c.marks[k]; m.block != match.None {
			c.blocks = append(c.blocks, &c.doc.Page.Hidden[m.block])
			m.block = int32(len(c.blocks) - 1)
		}
	}
	c.next.slots, c.marks, c.next.records = append(slots, c.next.slots...), append(marks, c.marks...), records
}

// fillHidden makes a slot for each hidden block, in the section of the block before it.
func (c *Comparison) fillHidden() *match.Input {
	in := &match.Input{}
	section := 0
	for _, b := range c.doc.Page.Hidden {
		for section+1 < len(c.doc.Sections) && c.doc.Sections[section+1].First < int(b.ShownBefore) {
			section++
		}
		slot := memory.Slot{Now: memory.Block{Hash: b.Hash, Size: int32(len(b.Text))}, Place: memory.Place{Role: memory.Hidden}}
		if section < len(c.doc.Sections) {
			slot.Section = uint32(c.doc.Sections[section].ID)
			if role := c.sectionRole(section); role&memory.Pinned != 0 {
				slot.Role |= role
			}
		}
		if c.engine.KeepText {
			slot.Now.Text = b.Text
		}
		in.New, in.NewID, in.Texts = append(in.New, slot), append(in.NewID, b.Hash), append(in.Texts, b.Text)
	}
	return in
}

// dropRevealed takes out of the ignored hidden text what an edit shows coming or going.
func (c *Comparison) dropRevealed() {
	reported := map[string]bool{"": true}
	for _, e := range c.Edits {
		reported[e.Before], reported[e.After] = true, true
	}
	c.Ignored = slices.DeleteFunc(c.Ignored, func(i Ignored) bool {
		return i.Reason == reason.Hidden && reported[i.Before] && reported[i.After]
	})
}
