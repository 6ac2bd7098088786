package read

import (
	"bytes"
	"math/bits"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// An outline is the tree of the elements that hold blocks, and the links in
// them. It is all that the search for lists needs of the markup.
type outline struct {
	// boxes are in the order of their start tags. The first stands for the
	// document, so that 0 can also mean "none".
	boxes    []box
	links    []link
	linkText []byte

	path      []openBox // the open boxes, outermost first
	openLinks []int32
	// The boxes of path[:started], and the links of links[:linksStarted], have
	// had their first text or have ended.
	started, linksStarted int
	end                   int32 // the position after the last block with text
}

// A box is an element that holds the blocks from first up to end.
type box struct {
	atom               atom.Atom
	class              uint32 // see classKey
	first, end         int32
	firstLink, endLink int32
	firstChild, next   int32
	// shape is a set with a bit for each kind of box inside.
	shape uint64
	// hasHeading says that it is a heading or holds one.
	hasHeading bool
	// isHeader marks a row in a table's head, and hasData one with a td.
	isHeader, hasData bool
	// spansRows marks a row with a cell that goes on in the next.
	spansRows bool
	// hasBold marks what has bold text in a cell.
	hasBold bool
	// cells counts those of a row, as far as it can.
	cells uint8
}

func (b *box) blocks() int32 { return b.end - b.first }
func (b *box) hasLink() bool { return b.firstLink < b.endLink }

// kind is a hash of the box's name and class.
func (b *box) kind() uint32 { return mix(uint32(b.atom), b.class) }

type openBox struct {
	box, lastChild int32
	isInline       bool
	inHead         bool // a table's head has started, and not its body
}

// A link leads to another page. Its text is in the blocks from first up to end.
type link struct {
	address    string
	first, end int32
	// outline.linkText[textStart:textEnd] is its text, if that is in one block.
	textStart, textEnd int32
}

// reset empties the outline, and keeps its memory.
func (o *outline) reset() {
	clear(o.links) // they point into the source
	*o = outline{
		started: 1,
		boxes:   append(o.boxes[:0], box{}), path: append(o.path[:0], openBox{}),
		links: o.links[:0], linkText: o.linkText[:0], openLinks: o.openLinks[:0],
	}
}

// open starts a box if the element may be one, and reports whether it did.
func (o *outline) open(e *markup.Element, class string) bool {
	mayHoldBlocks := e.Block() || e.Atom == atom.A || isCustom(e)
	if !mayHoldBlocks {
		return false
	}
	parent := &o.path[len(o.path)-1]
	switch e.Atom {
	case atom.Br, atom.Hr:
		return false
	case atom.Th, atom.Td:
		row := &o.boxes[parent.box]
		row.cells++
		row.hasData = row.hasData || e.Atom == atom.Td
		return false
	case atom.Thead, atom.Tbody, atom.Tfoot: // rows are the children of their table
		parent.inHead = e.Atom == atom.Thead
		return false
	}
	o.boxes = append(page.Roomy(o.boxes), box{
		atom: e.Atom, class: classKey(class), firstLink: int32(len(o.links)),
		hasHeading: headingLevel(e.Atom) != 0, isHeader: parent.inHead,
	})
	o.path = append(o.path, openBox{box: int32(len(o.boxes) - 1), isInline: !e.Block()})
	return true
}

func (o *outline) innermost() *box { return &o.boxes[o.path[len(o.path)-1].box] }

func (o *outline) noteRowSpan() { o.innermost().spansRows = true }
func (o *outline) noteBold()    { o.innermost().hasBold = true }

// noteText takes the position of a block that has got text. A block belongs to
// the boxes in which it starts.
func (o *outline) noteText(block int32, startsBlock bool) {
	o.end = block + 1
	for ; o.linksStarted < len(o.links); o.linksStarted++ {
		o.links[o.linksStarted].first = block
	}
	if !startsBlock {
		return
	}
	for ; o.started < len(o.path); o.started++ {
		o.boxes[o.path[o.started].box].first = block
	}
}

// close ends the innermost box. It reports whether that is an inline element
// which holds other boxes, or is a card outside a paragraph.
func (o *outline) close(isCard bool) (isInlineBox bool) {
	depth := len(o.path) - 1
	open, hasBlocks := o.path[depth], o.started > depth
	o.path, o.started = o.path[:depth], min(o.started, depth)

	b := &o.boxes[open.box]
	isSelected := depth == 1
	standsAlone := isSelected || isCard && o.innermost().atom != atom.P
	isPhrase := open.isInline && b.firstChild == 0 && !standsAlone
	if !hasBlocks || isPhrase {
		o.boxes = o.boxes[:open.box]
		return false
	}
	b.end, b.endLink = o.end, int32(len(o.links))
	o.adopt(&o.path[depth-1], open.box)
	return open.isInline
}

func (o *outline) adopt(open *openBox, child int32) {
	parent, b := &o.boxes[open.box], &o.boxes[child]
	parent.shape |= b.shape | 1<<(b.kind()%64)
	parent.hasHeading = parent.hasHeading || b.hasHeading
	parent.hasBold = parent.hasBold || b.hasBold
	if open.lastChild == 0 {
		parent.firstChild = child
	} else {
		o.boxes[open.lastChild].next = child
	}
	open.lastChild = child
}

func (o *outline) openLink(address string) {
	o.openLinks = append(o.openLinks, int32(len(o.links)))
	o.links = append(o.links, link{address: address})
}

// closeLink ends the innermost link. text is nil if a block has ended in it.
func (o *outline) closeLink(text []byte) {
	last := len(o.openLinks) - 1
	i := o.openLinks[last]
	o.openLinks = o.openLinks[:last]
	hasText := int(i) < o.linksStarted
	o.linksStarted = len(o.links)
	if !hasText {
		return
	}
	l := &o.links[i]
	l.end, l.textStart = o.end, int32(len(o.linkText))
	if len(text) <= longestTitle {
		o.linkText = append(o.linkText, bytes.TrimSpace(text)...)
	}
	l.textEnd = int32(len(o.linkText))
}

// stop ends the outline. No element may be open.
func (o *outline) stop() {
	o.boxes[0].end, o.boxes[0].endLink = o.end, int32(len(o.links))
}

// move renumbers the blocks, after [page.Writer.Drop].
func (o *outline) move(moved []int32) {
	for i := range o.boxes {
		b := &o.boxes[i]
		b.first, b.end = moved[b.first], moved[b.end]
	}
	for i := range o.links {
		l := &o.links[i]
		l.first, l.end = moved[l.first], moved[l.end]
	}
}

// classKey is a hash of the first class without its digits, or zero if there is
// none. The first says what an element is; the others, and digits, often say
// which one it is or in what state.
func classKey(classes string) (key uint32) {
	for i := range len(classes) {
		c := classes[i]
		if c <= ' ' && key != 0 {
			break
		}
		if c > '9' {
			key = key*31 + uint32(c)
		}
	}
	return key
}

// mix makes one hash of two. It is never zero.
func mix(a, b uint32) uint32 {
	const spreader = 0x9e3779b97f4a7c15 // 2⁶⁴ over the golden ratio
	high, low := bits.Mul64(uint64(a)<<32|uint64(b), spreader)
	return max(uint32(high^low>>32), 1)
}

func headingLevel(a atom.Atom) int {
	switch a {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(a.String()[1] - '0')
	}
	return 0
}
