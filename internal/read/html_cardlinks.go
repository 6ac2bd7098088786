package read

import "strings"

// A link is inline, but style sheets often make a card or a row of one. Such links
// stand side by side, and would be one long block with no records in it.

// cardClasses are parts of the class names of such links.
var cardClasses = strings.Fields("item Item card Card")

// countParts tells the element around one that ends how many parts that has.
func (h *htmlSink) countParts(f *frame) {
	if h.w.Mark() != f.start {
		h.stack[len(h.stack)-2].parts += max(f.parts, 1)
	}
}

// isCard reports whether an element that ends is a link with several parts, such as
// a name and a price, or is called an item.
func (h *htmlSink) isCard(f *frame) bool {
	isInLine := f.inCell || f.inItem || f.heading != 0
	if f.ends&endsLink == 0 || isInLine {
		return false
	}
	return f.parts > 1 || containsAny(f.class, cardClasses)
}
