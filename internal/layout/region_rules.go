package layout

import "github.com/cif/cif/internal/page"

// A regionRule labels the elements that have its landmark or one of its hints,
// if their text and place bear that out.
type regionRule struct {
	name     string
	landmark landmark
	hints    hint
	holds    func(*labeller, *region) bool
	label    Type
}

// chromeHints are those that an offer outweighs.
const chromeHints = ^(hintNotice | hintDialog)

// regionRules are tried in order, and the first that holds decides.
var regionRules = [...]regionRule{
	{name: "nav element", landmark: navLandmark, holds: (*labeller).isNavigation, label: Navigation},
	{name: "header element", landmark: headerLandmark, holds: (*labeller).isSiteHeader, label: Navigation},
	{name: "footer element", landmark: footerLandmark, holds: (*labeller).isSiteFooter, label: Footer},
	{name: "advert in an aside", landmark: asideLandmark, holds: (*labeller).isMarkedAd, label: Ad},
	{name: "aside element", landmark: asideLandmark, holds: (*labeller).isSidebar, label: Sidebar},
	{name: "consent dialog", landmark: dialogLandmark, holds: (*labeller).isConsent, label: Consent},

	{name: "named consent", hints: hintConsent, holds: (*labeller).isConsent, label: Consent},
	{name: "prompt in a dialog", landmark: dialogLandmark, hints: hintDialog, holds: (*labeller).isPrompt, label: Consent},
	{name: "named advert", hints: hintAd, holds: (*labeller).isAd, label: Ad},
	{name: "offer under any name", hints: chromeHints, holds: (*labeller).statesOffer, label: Content},
	{name: "named footer", hints: hintFooter, holds: (*labeller).isNamedFooter, label: Footer},
	{name: "named menu", hints: hintNavigation, holds: (*labeller).isNamedMenu, label: Navigation},
	{name: "named header", hints: hintHeader, holds: (*labeller).isTopMenu, label: Navigation},
	{name: "named bar", hints: hintBar, holds: (*labeller).isTopBar, label: Announcement},
}

const (
	// boxBlocks is the most blocks in an advert or a box with one offer.
	boxBlocks = 20
	// adSize and barSize are more bytes than an advert and a promotional bar have.
	adSize, barSize = 1000, 400
	// storyProse is the most prose, in bytes, on a page that exists for its links.
	storyProse = 500
	// openingBlocks is how far after the headline a list or its toolbar may start.
	openingBlocks = 3
	// leastChoices is more controls than a notice has, with a cross and an "OK".
	leastChoices = 3
	// leastGoods is more prices than one product has, with the one that is struck out.
	leastGoods = 3
)

// isNavigation leaves alone a list of figures that leads nowhere, as on a dashboard.
func (l *labeller) isNavigation(r *region) bool {
	leadsNowhere := r.linked == 0 && !l.any(r.span, isControl)
	if leadsNowhere && 2*l.count(r.span, hasDigit) > int(r.blocks()) {
		return false
	}
	return !r.inMain || r.isLinkDense() || r.prose() < captionProse
}

func (l *labeller) isSiteHeader(r *region) bool {
	if !r.isOuter() || !l.isAtTop(r.span) {
		return false
	}
	return (r.linked > 0 || l.declared) && !l.statesOffer(r)
}

func (l *labeller) isSiteFooter(r *region) bool {
	switch {
	case !l.isAtBottom(r.span):
		return false
	case r.isOuter() && !l.statesOffer(r), !r.inArticle && r.isLinkDense():
		return true
	}
	return l.any(r.span, isCopyright)
}

func (l *labeller) isSidebar(r *region) bool {
	isLinkList := r.isLinkDense() && r.blocks() > 1
	if isLinkList && !l.isBuyBox(r.span) {
		return true
	}
	isBeside := r.isOuter() && (l.declared || r.linked > 0)
	return isBeside && !l.statesOffer(r) && !l.isBuyBox(r.span)
}

// isConsent reports whether r speaks of cookies and has a button to agree.
// A table of cookies in the declared content is a policy, buttons or not.
func (l *labeller) isConsent(r *region) bool {
	if r.blocks() > maxBlocksRead || r.inMain && l.any(r.span, (*page.Block).IsRow) {
		return false
	}
	return l.any(r.span, isConsentButton) && l.any(r.span, speaksOfCookies)
}

// isPrompt reports whether a dialog asks the visitor for a choice or an address.
// One that only tells, with a button to close it, is a notice and so is content.
func (l *labeller) isPrompt(r *region) bool {
	if r.linked == 0 || r.blocks() > maxBlocksRead || l.any(r.span, isBuyButton) {
		return false
	}
	offersChoices := l.count(r.span, isControl)+l.count(r.span, l.isPlainMenuItem) >= leastChoices || r.isLinkDense()
	tellsLittle := r.prose() < noticeSize
	return r.isOuter() && offersChoices && tellsLittle && !l.any(r.span, l.isOffer)
}

func (l *labeller) isMarkedAd(r *region) bool {
	return r.blocks() <= boxBlocks && l.any(r.span, marksAd)
}

// isAd needs a label on goods, since a site of classifieds calls its own "ads".
func (l *labeller) isAd(r *region) bool {
	return r.size < adSize && (l.isMarkedAd(r) || r.isLinkDense() && !l.isGoods(r))
}

// statesOffer reports whether r states a price or availability, like a buy box.
func (l *labeller) statesOffer(r *region) bool {
	return r.blocks() <= boxBlocks && l.any(r.span, l.isOffer)
}

func (l *labeller) isNamedFooter(r *region) bool {
	if !l.isAtBottom(r.span) {
		return false
	}
	return l.isMenu(r) && !r.inArticle || l.any(r.span, isCopyright)
}

// isMenu reports whether r is mostly links. One link is no menu: it may be a
// heading that links to itself.
func (l *labeller) isMenu(r *region) bool { return r.isLinkDense() && l.links(r.span) > 1 }

func (l *labeller) isTopMenu(r *region) bool {
	return l.isMenu(r) && l.isAtTop(r.span) && !l.isCardsAmidContent(r)
}

// isCardsAmidContent reports whether the links of r say more than a menu's do.
func (l *labeller) isCardsAmidContent(r *region) bool {
	return l.isAmidContent(r) && (r.size > lineSize*l.links(r.span) || l.any(r.span, l.isPriced))
}

// isMinorMenu reports whether r is a menu on a page that has more to say.
func (l *labeller) isMinorMenu(r *region) bool {
	otherProse := l.total.prose() - r.prose()
	return l.isMenu(r) && (l.isLessThanHalf(r.span) || otherProse > storyProse)
}

// isGoods reports whether r is one of a list of priced things amid the content, or several.
func (l *labeller) isGoods(r *region) bool {
	if !l.isAmidContent(r) {
		return false
	}
	prices := l.count(r.span, l.isPriced)
	return prices >= leastGoods || prices > 0 && l.isCard(r.span)
}

func (l *labeller) isNamedMenu(r *region) bool {
	if !l.isMinorMenu(r) || l.isDirectory(r) {
		return false
	}
	return !l.any(r.span, l.isPriced) && !l.isCardsAmidContent(r)
}

// isDirectory reports whether r is a section of the declared content, with a
// heading of its own, that lists other pages: "Browse by genre".
func (l *labeller) isDirectory(r *region) bool {
	first := &l.Blocks[r.first]
	isUnderHeadline := r.inMain && 0 <= l.headline && l.headline < r.first
	hasHeading := isHeading(first) && first.Linked == 0
	return isUnderHeadline && hasHeading && !l.any(r.span, l.staysOnPage)
}

func (l *labeller) isTopBar(r *region) bool {
	isAboveContent := !r.inMain && r.end <= l.headline
	return isAboveContent && r.size < barSize && r.linked > 0
}
