package layout

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/page"
)

// A landmark is the part that an element plays, by its name or its ARIA role.
type landmark uint8

const (
	noLandmark landmark = iota
	navLandmark
	headerLandmark
	footerLandmark
	asideLandmark
	dialogLandmark
)

func landmarkOf(r *page.Region) landmark {
	switch {
	case r.Atom == atom.Nav, r.Role == "navigation", r.Role == "menubar", r.Role == "search":
		return navLandmark
	case r.Atom == atom.Header, r.Role == "banner":
		return headerLandmark
	case r.Atom == atom.Footer, r.Role == "contentinfo":
		return footerLandmark
	case r.Atom == atom.Aside, r.Role == "complementary":
		return asideLandmark
	case r.Atom == atom.Dialog, r.Role == "dialog", r.Role == "alertdialog":
		return dialogLandmark
	}
	return noLandmark
}

// A region is an element that may be chrome.
type region struct {
	span
	measure
	landmark landmark
	hints    hint
	inMain   bool
	// inArticle is set inside an element that has headers and footers of its own.
	inArticle bool
}

// isOuter reports whether r belongs to the page, and not to its content.
func (r *region) isOuter() bool { return !r.inMain && !r.inArticle }

const (
	// maxBlocksRead bounds the regions whose text the rules read.
	maxBlocksRead = 400
	// mostReadings is how many times the regions that are put to the rules may add
	// up to the page, so that deep nesting cannot make them read it again and again.
	mostReadings = 32
)

// labelRegions labels the elements that are chrome by landmark or by name,
// from the outermost in.
func (l *labeller) labelRegions() {
	var article span
	var r region
	unread := mostReadings * int64(l.total.size)
	for i := range slices.Backward(l.Regions) {
		element := &l.Regions[i]
		s := span{element.First, element.End}
		if s.blocks() == 0 || l.isLabelled(s) {
			continue
		}
		r = region{span: s, measure: l.measure(s), inMain: l.declared && l.main.covers(s), inArticle: article.covers(s)}
		if !r.inArticle && ownsHeaders(element.Atom) && !l.isNearlyAll(&r) {
			article = s
		}
		if l.isThePage(&r) {
			continue
		}
		r.landmark = landmarkOf(element)
		if l.mayBeNamed(&r) {
			r.hints = hintsOf(element)
		}
		isCandidate := r.landmark != noLandmark || r.hints != 0
		if isCandidate && unread >= int64(r.size) {
			unread -= int64(r.size)
			l.labelRegion(&r)
		}
	}
}

func (l *labeller) labelRegion(r *region) {
	if l.isLeadingGrid(r) {
		l.keep(r.span)
		return
	}
	for i := range regionRules {
		rule := &regionRules[i]
		applies := r.landmark == rule.landmark && r.landmark != noLandmark || r.hints&rule.hints != 0
		if !applies || !rule.holds(l, r) {
			continue
		}
		l.rule, l.needs = rule.name, unasked
		if isGuess := r.landmark != rule.landmark || r.landmark == noLandmark; isGuess && !l.isProven(r, rule.label) {
			l.needs = confident
		}
		if rule.label == Navigation && (l.isAmidContent(r) || l.opensContent(r)) {
			l.keepCounts(r.span)
		}
		if rule.label != Content {
			l.set(l.withoutHero(r.span), rule.label)
		}
		if rule.label == Footer && !r.inArticle && r.size > l.measure(l.footer).size {
			l.footer = r.span
		}
		return
	}
	if r.hints&(hintSuggestions|hintSidebar) != 0 && l.isMinorMenu(r) {
		l.suggestions = append(l.suggestions, r.span)
	}
}

// isAmidContent reports whether r belongs to the page, and not to its site.
func (l *labeller) isAmidContent(r *region) bool {
	if l.declared {
		return r.inMain
	}
	return r.landmark == noLandmark && 0 <= l.headline && l.headline < r.first
}

// opensContent reports whether r comes right after the headline of a page that
// declares no content, where the toolbar of a list stands.
func (l *labeller) opensContent(r *region) bool {
	return !l.declared && l.followsHeadline(r)
}

func (l *labeller) followsHeadline(r *region) bool {
	return 0 <= l.headline && l.headline < r.first && r.first <= l.headline+openingBlocks
}

// keepCounts keeps the lines of a toolbar that tell how long its list is.
func (l *labeller) keepCounts(s span) {
	for i := s.first; i < min(s.end, s.first+boxBlocks); i++ {
		l.kept[i] = l.kept[i] || l.labels[i] == Content && statesCount(&l.Blocks[i])
	}
}

func (l *labeller) isLabelled(s span) bool {
	return l.labels[s.first] != Content && l.labels[s.end-1] != Content
}

func ownsHeaders(a atom.Atom) bool {
	return a == atom.Article || a == atom.Section || a == atom.Blockquote || a == atom.Figure
}

// isNearlyAll reports whether r holds all but a twentieth of the page.
func (l *labeller) isNearlyAll(r *region) bool { return r.size >= l.total.size-l.total.size/20 }

const (
	// pageProse is the most prose, in bytes, that is too little to be a page's own.
	pageProse = 200
	// captionProse is about the most prose that goes with a menu or an empty frame.
	captionProse = 100
)

// isThePage reports whether r holds the declared content or most of the prose,
// and so is the page, whatever it is called.
func (l *labeller) isThePage(r *region) bool {
	hasMostProse := 2*r.prose() > l.total.prose() && r.prose() > pageProse
	if !l.declared {
		return hasMostProse
	}
	mainIsEmpty := l.measure(l.main).prose() <= captionProse
	return r.covers(l.main) || hasMostProse && (r.inMain || mainIsEmpty)
}

// mayBeNamed reports whether r could be chrome on the word of its class or id.
func (l *labeller) mayBeNamed(r *region) bool {
	if r.holds(l.headline) || r.blocks() > maxBlocksRead {
		return false
	}
	isProse := r.linked == 0 && r.size > lineSize
	return !isProse || l.isAtTop(r.span) || l.isAtBottom(r.span)
}

// withoutHero returns s up to the page's headline, if that is in it.
func (l *labeller) withoutHero(s span) span {
	if s.holds(l.headline) {
		s.end = l.headline
	}
	return s
}

// firstRegionEnding returns the position of the first region that ends at end or later.
func (l *labeller) firstRegionEnding(end int32) int {
	i, _ := slices.BinarySearchFunc(l.Regions, end, func(r page.Region, end int32) int { return int(r.End - end) })
	return i
}

// isProven reports whether the text of r leaves no doubt of a label that its name suggests.
func (l *labeller) isProven(r *region, label Type) bool {
	return label == Consent || label == Ad && l.isMarkedAd(r) || label == Footer && l.any(r.span, isCopyright)
}
