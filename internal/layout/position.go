package layout

import "github.com/cif/cif/internal/page"

// trustsMain reports whether the declared content holds a fair share of the
// prose that no landmark claims. Some pages declare only their first screen.
func (l *labeller) trustsMain() bool {
	return l.declared && 3*l.content(l.main).size >= l.content(l.all).size
}

// labelOutsideMain labels as chrome what stands outside the declared content,
// but for a hero above it and for sections that read like more content.
func (l *labeller) labelOutsideMain() {
	above := span{0, l.main.first}
	if above.holds(l.headline) {
		above.end = l.headline
	}
	l.eachRun(above, func(s span) {
		if l.measure(s).linkDense() {
			l.set(s, Navigation)
		} else if !l.readsAsContent(s) {
			l.set(s, Announcement)
		}
	})
	l.labelTail(l.main.end)
}

// labelAfterFooter labels the dialogs and widgets that pages keep after their footer.
func (l *labeller) labelAfterFooter() {
	if l.footer.end-l.footer.first >= 3 && l.footer.end >= l.main.end {
		l.labelTail(l.footer.end)
	}
}

func (l *labeller) labelTail(from int32) {
	l.eachRun(span{from, l.all.end}, func(s span) {
		if !l.readsAsContent(s) {
			l.set(s, Footer)
		}
	})
}

// eachRun calls f for each run of content in s.
func (l *labeller) eachRun(s span, f func(span)) {
	for i := s.first; i < s.end; i++ {
		first := i
		for i < s.end && l.labels[i] == Content {
			i++
		}
		if i > first {
			f(span{first, i})
		}
	}
}

// readsAsContent reports whether s is prose under a heading, or names a price.
func (l *labeller) readsAsContent(s span) bool {
	m := l.measure(s)
	if 4*m.linked > m.size && !l.isBuyBox(s) || l.any(s, func(b *page.Block) bool { return consentTopics.in(b.Text) || isCopyright(b) }) {
		return false
	}
	return m.prose() >= 60 && l.any(s, func(b *page.Block) bool { return b.Heading != 0 }) ||
		l.any(s, func(b *page.Block) bool { return len(b.Text) < 60 && isOffer(b) })
}

// labelByHeading labels what introduces itself as an advert or as other pages.
func (l *labeller) labelByHeading() {
	var boxEnds map[int32]int32
	for i := int32(0); i < l.all.end; i++ {
		b := &l.Blocks[i]
		if l.labels[i] != Content || len(b.Text) > 40 || i == l.headline {
			continue
		}
		ad := b.Heading == 0 && adLabels.has(b.Text)
		related := i+1 < l.all.end && l.isLink(i+1) && relatedHeadings.has(b.Text)
		if !ad && !related {
			continue
		}
		end := i + 1
		for end < l.all.end && l.isLink(end) && (!ad || end < i+3) {
			end++
		}
		if !ad {
			if boxEnds == nil {
				boxEnds = l.boxEnds()
			}
			if box := (span{i + 1, boxEnds[i]}); box.end > end && l.isCards(box) {
				end = box.end
			}
		}
		if ad {
			l.set(span{i, end}, Ad)
		} else if i > l.headline && 2*l.measure(span{i, end}).size < l.measure(l.all).size {
			l.set(span{i, end}, Sidebar)
		}
		i = end - 1
	}
}

// boxEnds gives, for each block that opens an element with more in it, where
// the smallest such element ends.
func (l *labeller) boxEnds() map[int32]int32 {
	ends := map[int32]int32{}
	for i := range l.Regions {
		if r := &l.Regions[i]; ends[r.First] == 0 && r.End-r.First > 1 {
			ends[r.First] = r.End
		}
	}
	return ends
}

// isCards reports whether s is links to other pages, each with no more beside
// it than a price, a date or a button.
func (l *labeller) isCards(s span) bool {
	const perCard = 5 // blocks
	if s.end-s.first > maxBlocksRead || l.links(s) < 2 {
		return false
	}
	since := 0
	for i := s.first; i < s.end; i++ {
		b := &l.Blocks[i]
		if since++; b.Linked > 0 && b.Flags&page.Control == 0 {
			since = 0
		} else if since >= perCard || b.Heading != 0 || len(b.Text) > menuItem {
			return false
		}
	}
	return true
}

func (l *labeller) isLink(i int32) bool { return l.measure(span{i, i + 1}).linkDense() }

// menuItem is the most bytes in a link that names a place, not a story.
const menuItem = 40

// labelEdges finds the menus of a page that does not mark them up: the short
// links before its headline, and those that end it along with a copyright.
func (l *labeller) labelEdges() {
	if l.headline > 0 {
		l.eachRun(span{0, l.headline}, func(s span) {
			for ; s.first < s.end; s.first++ {
				if end := l.menuEnd(s); l.links(span{s.first, end}) >= 3 {
					l.set(span{s.first, end}, Navigation)
					s.first = end
				} else {
					s.first = max(s.first, end-1)
				}
			}
		})
	}
	last := l.all.end - 1
	for last >= 0 && l.labels[last] != Content {
		last--
	}
	first, signed := last+1, false
	for i := last; i > l.headline && i > 0; i-- {
		b := &l.Blocks[i]
		if isCopyright(b) && len(b.Text) < 300 {
			first, signed = i, true
			continue
		}
		if l.labels[i] != Content || l.isMenuItem(i) {
			first = i
		} else if len(b.Text) > menuItem || i < first-1 || isOffer(b) {
			break
		}
	}
	credit := l.declared && l.main.holds(last) && last-first < 2 // the content's own last line
	if signed && !credit {
		l.set(span{first, last + 1}, Footer)
	}
}

func (l *labeller) menuEnd(s span) int32 {
	for s.first < s.end && l.isMenuItem(s.first) {
		s.first++
	}
	return s.first
}

func (l *labeller) isMenuItem(i int32) bool {
	b := &l.Blocks[i]
	return l.isLink(i) && b.Linked <= menuItem*max(b.EndTarget-b.FirstTarget, 1) && !isPriced(b)
}

// links counts the links in s, or its blocks if those are more.
func (l *labeller) links(s span) int32 {
	if s.first == s.end {
		return 0
	}
	return max(s.end-s.first, l.Blocks[s.end-1].EndTarget-l.Blocks[s.first].FirstTarget)
}
