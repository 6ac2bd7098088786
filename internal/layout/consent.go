package layout

const (
	// questionBlocks is how far before its button a question about cookies may stand.
	questionBlocks = 4
	// consentSize is more bytes than such a question has, with all its choices.
	consentSize = 1500
)

// labelUnmarkedConsent labels a question about cookies that has neither a role
// nor a telling name. Below the headline it needs a real button, since a policy
// ends with links such as "Acceptable use". It must stand at an edge of the page.
func (l *labeller) labelUnmarkedConsent() {
	for i := range l.all.end {
		b := &l.Blocks[i]
		isButton := isControl(b) || i < l.top && l.staysOnPage(b) && isConsentButton(b)
		if !isButton || !l.isOpen(i) || l.main.holds(i) || !l.mayAnswerConsent(i) {
			continue
		}
		question, found := l.questionBefore(i)
		if found && l.isAtEdge(question) && !l.any(question, l.isOffer) {
			l.set(l.boxAround(question), Consent)
		}
	}
}

// mayAnswerConsent reports whether button i agrees or declines. Above the
// content, a button that buys nothing will do, whatever it says.
func (l *labeller) mayAnswerConsent(i int32) bool {
	b := &l.Blocks[i]
	return isConsentButton(b) || i < max(l.main.first, l.top) && !isBuyButton(b)
}

// questionBefore returns the blocks from the nearest line on cookies through the button.
func (l *labeller) questionBefore(button int32) (question span, found bool) {
	for i := button; i >= max(button-questionBlocks, 0) && l.isOpen(i); i-- {
		b := &l.Blocks[i]
		if unlinked(b) >= leastNoticeSize && speaksOfCookies(b) {
			return span{i, button + 1}, true
		}
	}
	return span{}, false
}

// isAtEdge reports whether s is above the content, or has next to no prose after it.
func (l *labeller) isAtEdge(s span) bool {
	isLast := l.measure(span{s.end, l.all.end}).prose() <= pageProse
	isAfterFooter := l.footer.blocks() > 0 && s.first >= l.footer.end
	isFirst := l.isAboveContent(s) || s.first <= 1
	return l.declared || isFirst || isLast || isAfterFooter
}

// boxAround returns the smallest element that holds s and is a small part of
// the page, or else s. It takes in a heading just before.
func (l *labeller) boxAround(s span) span {
	for i := l.firstRegionEnding(s.end); i < len(l.Regions); i++ {
		box := span{l.Regions[i].First, l.Regions[i].End}
		if box.end > s.end+boxBlocks {
			break
		}
		if !box.covers(s) {
			continue
		}
		if l.isBox(box) {
			s = box
		}
		break
	}
	before := s.first - 1
	if before >= 0 && before != l.headline && isHeading(&l.Blocks[before]) && !l.main.holds(before) {
		s.first = before
	}
	return s
}

func (l *labeller) isBox(s span) bool {
	return !s.holds(l.headline) && s.blocks() <= boxBlocks && l.measure(s).size < consentSize
}
