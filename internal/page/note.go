package page

import (
	"cmp"
	"slices"
	"strings"
)

// A Note is a mark for the start or the end of a block of a finished page.
type Note struct {
	Block int32
	// Text is folded, and not empty.
	Text  string
	Leads bool // it goes before the block's words
}

// Annotate writes notes into their blocks, and sorts them by block. Those at one end of
// a block keep their order.
func (p *Page) Annotate(notes []Note) {
	if len(notes) == 0 {
		return
	}
	slices.SortStableFunc(notes, func(a, b Note) int { return cmp.Compare(a.Block, b.Block) })
	size := len(p.Text)
	for _, n := range notes {
		size += len(n.Text) + len(" ")
	}
	var text strings.Builder
	text.Grow(size)
	ends := make([]int, len(p.Blocks))
	for i := range p.Blocks {
		own := 0
		for own < len(notes) && int(notes[own].Block) <= i {
			own++
		}
		writeAnnotated(&text, p.Blocks[i].Text, notes[:own])
		notes = notes[own:]
		ends[i] = text.Len()
		text.WriteByte('\n')
	}
	p.Text = text.String()
	start := 0
	for i, end := range ends {
		p.Blocks[i].retext(p.Text[start:end])
		start = end + 1
	}
}

func writeAnnotated(to *strings.Builder, text string, notes []Note) {
	for _, n := range notes {
		if n.Leads {
			to.WriteString(n.Text)
			to.WriteByte(' ')
		}
	}
	to.WriteString(text)
	for _, n := range notes {
		if !n.Leads {
			to.WriteByte(' ')
			to.WriteString(n.Text)
		}
	}
}

// retext gives a block its text with any notes. A block that is mostly links stays so.
func (b *Block) retext(text string) {
	if added := len(text) - len(b.Text); added > 0 {
		b.Hash = Hash(text)
		if 2*int(b.Linked) > len(b.Text) {
			b.Linked += int32(added)
		}
	}
	b.Text = text
}
