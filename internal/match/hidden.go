package match

import (
	"slices"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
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

// placeHidden adds the slots of the hidden text. A field lists nothing, so it keeps
// them only once some may alert.
func (p *builder) placeHidden(old []memory.Slot) {
	in, blocks := p.fillHidden()
	isContent := func(s memory.Slot) bool { return s.IsContent() }
	mayAlert := slices.ContainsFunc(old, isContent) || slices.ContainsFunc(in.New, isContent)
	if !p.capture.KeepText && !mayAlert || len(old)+len(in.New) == 0 {
		return
	}
	in.Old, in.OldID = old, make([]uint64, len(old))
	for i := range old {
		in.OldID[i] = old[i].Now.Hash
	}
	pairs, shown := pairPage(in), len(p.Changes)
	p.merge(in, &pairs, blocks)
	for k := shown; k < len(p.Changes); k++ {
		p.Changes[k].at = None
	}
}

// fillHidden makes a slot for each hidden block, in the section of the block before it.
func (p *builder) fillHidden() (*input, []*page.Block) {
	hidden, sections := p.Doc.Page.Hidden, p.Doc.Sections
	in := &input{New: make([]memory.Slot, len(hidden)), NewID: make([]uint64, len(hidden)), Texts: make([]string, len(hidden))}
	blocks, section := make([]*page.Block, len(hidden)), 0
	for j := range hidden {
		b, slot := &hidden[j], &in.New[j]
		for section+1 < len(sections) && sections[section+1].First < int(b.ShownBefore) {
			section++
		}
		slot.Now, slot.Role = p.blockOf(b), memory.Hidden
		if section < len(sections) {
			slot.Section = uint32(sections[section].ID)
			if role := p.capture.Roles[section]; role&memory.Pinned != 0 {
				slot.Role |= role
			}
		}
		blocks[j], in.NewID[j], in.Texts[j] = b, b.Hash, b.Text
	}
	return in, blocks
}
