package read

import (
	"bytes"

	"github.com/cif/cif/internal/page"
)

// alts writes a title once where the image beside it repeats it as alt text.
// It goes by nearness, and not by records, so that the text of a card is the
// same whether or not the card has siblings.
type alts struct {
	// The last alt text stands between these.
	altStart, altEnd page.Mark
}

// altReach is how many blocks, such as badges and a price, may part an image from its title.
const altReach = 4

func (h *htmlSink) writeAlt(alt string, f *frame) {
	if alt == "" || page.IsImagePath(alt) {
		return
	}
	h.flow(alt)
	h.altStart, h.altEnd = f.start, h.w.Mark()
	before, text := h.w.Around(f.start)
	switch {
	case len(text) == 0:
	case len(before) == 0:
		h.w.Current().IsAlt = true // until more is written
	case text[0] == ' ' && bytes.Equal(before, text[1:]):
		h.w.Replace(len(before), len(before)+len(text), "")
		h.altEnd = f.start
	}
}

// dropEarlierAlt drops alt text that the link which ends has just repeated.
func (h *htmlSink) dropEarlierAlt(f *frame) {
	before, title := h.w.Around(h.altEnd)
	if len(title) == 0 || h.altStart.Block != h.altEnd.Block || h.altStart == h.altEnd {
		return
	}
	alt := bytes.TrimLeft(before[h.altStart.Offset:], " \t")
	if !bytes.Equal(alt, title[1:]) {
		return
	}
	from, to := len(before)-len(alt), len(before)+1
	switch title[0] {
	case '\t': // the cell stays, empty
		to--
	case ' ':
	default:
		return
	}
	h.w.Replace(from, to, "")
	f.start.Offset = min(f.start.Offset, int32(from))
	h.altEnd = h.altStart
}

// repeatedAlts returns the blocks that are only alt text, and that a heading or
// a link near them repeats.
func (h *htmlSink) repeatedAlts() (repeated []int32) {
	for i := range h.w.Len() {
		if h.w.Finished(i).IsAlt && h.hasTitleNear(i) {
			repeated = append(repeated, int32(i))
		}
	}
	return repeated
}

// hasTitleNear reports whether a block's text is also that of a title.
func (h *htmlSink) hasTitleNear(block int) bool {
	text, own := h.w.Text(block), h.w.Finished(block)
	for i := max(block-altReach, 0); i < min(block+altReach+1, h.w.Len()); i++ {
		b := h.w.Finished(i)
		isTitle := !b.IsAlt && (b.Heading != 0 || b.Linked > 0)
		isWatchedAlike := (b.Flags^own.Flags)&page.Excluded == 0
		if isTitle && isWatchedAlike && bytes.Equal(h.w.Text(i), text) {
			return true
		}
	}
	return false
}
