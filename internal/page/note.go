package page

import "strings"

// A Note is a mark for the start or the end of a block of a finished page.
type Note struct {
	Block int32
	// Text is folded, and not empty.
	Text  string
	Leads bool // it goes before the block's words
}

// Annotate writes notes into their blocks. Those at one end of a block keep their order.
func (p *Page) Annotate(notes []Note) {
	if len(notes) == 0 {
		return
	}
	ofBlock := map[int32][]Note{}
	for _, n := range notes {
		ofBlock[n.Block] = append(ofBlock[n.Block], n)
	}
	var text strings.Builder
	text.Grow(len(p.Text))
	ends := make([]int, len(p.Blocks))
	for i := range p.Blocks {
		writeAnnotated(&text, p.Blocks[i].Text, ofBlock[int32(i)])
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
			to.WriteString(n.Text + " ")
		}
	}
	to.WriteString(text)
	for _, n := range notes {
		if !n.Leads {
			to.WriteString(" " + n.Text)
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
