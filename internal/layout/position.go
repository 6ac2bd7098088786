package layout

// labelOutsideMain labels as chrome what stands outside the declared content,
// but for a hero above it and for sections that read like more content.
func (l *labeller) labelOutsideMain() {
	if !l.trustsMain() {
		return
	}
	for run := range l.contentRuns(l.withoutHero(span{0, l.main.first})) {
		if l.measure(run).isLinkDense() {
			l.set(run, Navigation)
		} else if !l.readsAsContent(run) {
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
	for run := range l.contentRuns(span{from, l.all.end}) {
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
	return isSection || l.any(s, isShortOffer)
}

// leastMenuLinks is the fewest links that make a menu with no markup.
const leastMenuLinks = 3

// labelTopMenus labels the runs of short links before the headline.
func (l *labeller) labelTopMenus() {
	for run := range l.contentRuns(span{0, l.headline}) {
		for first := run.first; first < run.end; {
			menu := span{first, l.menuEnd(span{first, run.end})}
			if l.links(menu) >= leastMenuLinks {
				l.set(menu, Navigation)
			}
			first = menu.end + 1
		}
	}
}

// menuEnd returns the first block of s that is no item of a menu, or its end.
func (l *labeller) menuEnd(s span) int32 {
	for s.first < s.end && isMenuItem(&l.Blocks[s.first]) {
		s.first++
	}
	return s.first
}

// signatureSize is more bytes than the notice of copyright that ends a page has.
const signatureSize = 300

// labelUnmarkedFooter labels the short links that end a page along with a
// notice of copyright. One short line may stand between them, as a heading does.
func (l *labeller) labelUnmarkedFooter() {
	end := l.all.end
	for end > 0 && l.labels[end-1] != Content {
		end--
	}
	footer, isSigned := span{end, end}, false
	for i := end - 1; i > max(l.headline, 0); i-- {
		b := &l.Blocks[i]
		if len(b.Text) < signatureSize && isCopyright(b) {
			footer.first, isSigned = i, true
			continue
		}
		if l.labels[i] != Content || isMenuItem(b) {
			footer.first = i
			continue
		}
		if len(b.Text) > menuItemSize || i < footer.first-1 || isOffer(b) {
			break
		}
	}
	// A line or two at the end of the declared content are its own credit.
	isCredit := l.declared && l.main.holds(end-1) && footer.blocks() <= 2
	if isSigned && !isCredit {
		l.set(footer, Footer)
	}
}
