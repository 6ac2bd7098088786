package layout

import (
	"slices"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// footerStart returns where the element starts that holds block i and the
// links to legal pages, and not the headline. It is zero if there is none. The
// links before such an element are the content's.
func (l *labeller) footerStart(i int32) int32 {
	if l.headline < 0 {
		return 0
	}
	if l.outermost == nil {
		l.outermost = l.findOutermost()
	}
	box := l.outermost[i]
	if box.blocks() > boxBlocks || !l.any(box, isLegalLink) || !l.followsPage(box) {
		return 0
	}
	return box.first
}

// findOutermost returns for each block the outermost element around it that starts
// after the headline, or an empty span.
func (l *labeller) findOutermost() []span {
	outermost := make([]span, l.all.end)
	taken := l.all.end // later elements have all that an earlier one holds from here on
	for _, r := range slices.Backward(l.Regions) {
		if r.First <= l.headline {
			continue
		}
		for i := r.First; i < min(r.End, taken); i++ {
			outermost[i] = span{r.First, r.End}
		}
		taken = min(taken, r.First)
	}
	return outermost
}

// followsPage reports whether s comes right after an element that starts with
// the headline, or holds it.
func (l *labeller) followsPage(s span) bool {
	for _, r := range l.Regions[l.firstRegionEnding(s.first):] {
		if r.End > s.first {
			break
		}
		if r.First <= l.headline {
			return true
		}
	}
	return false
}

// smallPrintLines is the most lines that follow a footer's legal links.
const smallPrintLines = 5

// labelLegalFooter labels the links to a site's legal pages, and the small print
// after them, on a page that has shown no other footer.
func (l *labeller) labelLegalFooter() {
	if l.footer.blocks() > 0 {
		return
	}
	end := l.contentEnd()
	for i := end - 1; i >= end-1-smallPrintLines && i > max(l.headline, 0); i-- {
		b := &l.Blocks[i]
		if l.main.holds(i) || !l.isSmallPrint(b) {
			return
		}
		if !isLegalLink(b) {
			continue
		}
		menu := l.menuAround(i)
		if l.links(menu) > 1 && l.isLessThanHalf(span{menu.first, end}) {
			l.set(span{menu.first, end}, Footer)
		}
		return
	}
}

// isSmallPrint reports whether b may be a line of a footer. The date of the last
// edit is news, wherever it stands.
func (l *labeller) isSmallPrint(b *page.Block) bool {
	return len(b.Text) <= smallPrintSize && !isHeading(b) && !l.isOffer(b) && !value.IsByline(b.Text, l.Language)
}

// menuAround returns the run of menu items that block i is in.
func (l *labeller) menuAround(i int32) span {
	menu := span{i, l.menuEnd(span{i + 1, l.all.end})}
	isSibling := func(b *page.Block) bool { return b.Path == l.Blocks[i].Path && l.isPlainMenuItem(b) }
	first := max(l.headline+1, l.footerStart(i))
	for menu.first > first && isSibling(&l.Blocks[menu.first-1]) {
		menu.first--
	}
	return menu
}
