package layout

// labelOutsideMain labels as chrome what stands outside the declared content,
// but for a hero above it and for sections that read like more content.
func (l *labeller) labelOutsideMain() {
	if !l.trustsMain() {
		return
	}
	for run := range l.openRuns(l.withoutHero(span{0, l.main.first})) {
		if l.measure(run).isLinkDense() {
			l.set(run, Navigation)
		} else if !l.readsAsContent(run) && !l.isPlainNotice(run) {
			l.set(run, Announcement)
		}
	}
	l.labelTail(l.main.end)
}

// trustsMain reports whether the declared content holds a third of the text
// that no landmark claims. Some pages declare only their first screen.
func (l *labeller) trustsMain() bool {
	return l.declared && 3*l.measureContent(l.main).size >= l.measureContent(l.all).size
}

// leastFooterBlocks tells the footer of a page from that of a box.
const leastFooterBlocks = 3

// labelAfterFooter labels the dialogs and widgets that pages keep after their footer.
func (l *labeller) labelAfterFooter() {
	if l.footer.blocks() >= leastFooterBlocks && l.footer.end >= l.main.end {
		l.labelTail(l.footer.end)
	}
}

func (l *labeller) labelTail(from int32) {
	for run := range l.openRuns(span{from, l.all.end}) {
		if !l.readsAsContent(run) {
			l.set(run, Footer)
		}
	}
}

// readsAsContent reports whether s is prose under a heading, or names a price.
func (l *labeller) readsAsContent(s span) bool {
	m := l.measure(s)
	hasManyLinks := 4*m.linked > m.size
	if hasManyLinks && !l.isBuyBox(s) {
		return false
	}
	if l.any(s, speaksOfCookies) || l.any(s, isCopyright) {
		return false
	}
	isSection := m.prose() >= lineSize && l.any(s, isHeading)
	return isSection || l.any(s, l.isShortOffer) || s.blocks() <= buyBoxBlocks && l.any(s, l.isPriceTag)
}

// leastMenuLinks is the fewest links that make a menu with no markup.
const leastMenuLinks = 3

// labelTopMenus labels the runs of short links before the headline. A shop may
// put its headline under its goods, so they end at the first offer in the content.
func (l *labeller) labelTopMenus() {
	for run := range l.openRuns(span{0, l.topEnd()}) {
		for first := run.first; first < run.end; {
			menu := span{first, l.menuEnd(span{first, run.end})}
			if l.links(menu) >= leastMenuLinks {
				if l.main.covers(menu) {
					l.keepCounts(menu)
				}
				l.set(menu, Navigation)
			}
			first = menu.end + 1
		}
	}
}

// cardBlocks is the most blocks in a card: its link, a price, a date, a button.
const cardBlocks = 5

func (l *labeller) topEnd() int32 {
	for i := l.main.first; i < min(l.top, l.main.end); i++ {
		if l.isOpen(i) && l.isOffer(&l.Blocks[i]) {
			return max(i-cardBlocks, l.main.first)
		}
	}
	return l.top
}

// menuEnd returns the first block of s that is no item of a menu, or its end.
func (l *labeller) menuEnd(s span) int32 {
	for s.first < s.end && l.isMenuItem(&l.Blocks[s.first]) {
		s.first++
	}
	return s.first
}

// contentEnd returns the position after the last block that is still content.
func (l *labeller) contentEnd() int32 {
	end := l.all.end
	for end > 0 && l.labels[end-1] != Content {
		end--
	}
	return end
}
