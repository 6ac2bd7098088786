package layout

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/page"
)

// A region is an element that may be chrome.
type region struct {
	*page.Region
	span
	measure
	inMain bool
	// inArticle is set inside an element that has headers and footers of its own.
	inArticle bool
}

// maxBlocksRead bounds the regions whose text the rules read, so that deep
// nesting cannot make them read the page again and again.
const maxBlocksRead = 400

// labelRegions labels the elements that are chrome by landmark or by name,
// from the outermost in.
func (l *labeller) labelRegions() {
	total := l.measure(l.all)
	article := span{}
	for i := range slices.Backward(l.Regions) {
		r := region{Region: &l.Regions[i]}
		if r.span = (span{r.First, r.End}); r.first == r.end || l.labels[r.first] != Content && l.labels[r.end-1] != Content {
			continue
		}
		r.measure, r.inMain, r.inArticle = l.measure(r.span), l.declared && l.main.covers(r.span), article.covers(r.span)
		// An element with most of the prose is the page, whatever it is called.
		most := 2*r.prose() > total.prose() && r.prose() > 200
		if ownsHeaders(r.Atom) && !r.inArticle && r.size < total.size-total.size/20 {
			article = r.span
		}
		if l.declared && r.covers(l.main) || most && (!l.declared || r.inMain || l.measure(l.main).prose() <= 100) {
			continue
		}
		t := l.byLandmark(&r)
		if t == Content && !r.holds(l.headline) && r.end-r.first <= maxBlocksRead {
			t = l.byName(&r)
		}
		if t != Content {
			l.set(l.withoutHero(r.span), t)
		}
		if t == Footer && r.size > l.measure(l.footer).size && !r.inArticle {
			l.footer = r.span
		}
	}
}

func ownsHeaders(a atom.Atom) bool {
	return a == atom.Article || a == atom.Section || a == atom.Blockquote || a == atom.Figure
}

// withoutHero returns s up to the page's headline, if that is in it.
func (l *labeller) withoutHero(s span) span {
	if s.holds(l.headline) {
		s.end = l.headline
	}
	return s
}

func (l *labeller) byLandmark(r *region) Type {
	outer := !r.inMain && !r.inArticle
	switch {
	case r.Atom == atom.Nav || r.Role == "navigation" || r.Role == "menubar" || r.Role == "search":
		if !r.inMain || r.linkDense() || r.prose() < 100 {
			return Navigation
		}
	case r.Atom == atom.Header || r.Role == "banner":
		if outer && l.atTop(r.span) && (r.linked > 0 || l.declared) && !l.offers(r) {
			return Navigation
		}
	case r.Atom == atom.Footer || r.Role == "contentinfo":
		if l.atBottom(r.span) && (outer && !l.offers(r) || l.any(r.span, isCopyright) || !r.inArticle && r.linkDense()) {
			return Footer
		}
	case r.Atom == atom.Aside || r.Role == "complementary":
		if l.isAd(r) {
			return Ad
		}
		if r.linkDense() && r.end-r.first > 1 && !l.isBuyBox(r.span) || outer && !l.offers(r) && (l.declared || r.linked > 0) {
			return Sidebar
		}
	case r.Atom == atom.Dialog || r.Role == "dialog" || r.Role == "alertdialog":
		if l.isConsent(r) {
			return Consent
		}
	}
	return Content
}

// byName takes a class or id as a hint, which the text must bear out.
func (l *labeller) byName(r *region) Type {
	top, bottom := l.atTop(r.span), l.atBottom(r.span)
	// One link is no menu: it may be a heading that links to itself.
	menu := r.linkDense() && l.links(r.span) > 1
	if !top && !bottom && r.linked == 0 && r.size > 60 {
		return Content
	}
	hints := hintsIn(r.Class) | hintsIn(r.ID)
	switch {
	case hints == 0:
	case hints&hintConsent != 0 && l.isConsent(r):
		return Consent
	case hints&hintAd != 0 && (r.linkDense() || l.isAd(r)) && r.size < 1000:
		return Ad
	case l.offers(r):
	case hints&hintFooter != 0 && bottom && (menu && !r.inArticle || l.any(r.span, isCopyright)):
		return Footer
	case hints&hintNavigation != 0 && menu && l.isMinor(r) && !l.any(r.span, isPriced), hints&hintHeader != 0 && menu && top:
		return Navigation
	case hints&hintSidebar != 0 && menu && l.isMinor(r):
		return Sidebar
	case hints&hintBar != 0 && top && !r.inMain && r.size < 400 && r.linked > 0 && r.end <= l.headline:
		return Announcement
	}
	return Content
}

// isMinor reports whether the page has more to say than the links in r.
func (l *labeller) isMinor(r *region) bool {
	total := l.measure(l.all)
	return 2*r.size < total.size || total.prose()-r.prose() > 500
}

// atTop and atBottom report whether little of the page's prose, or none of
// its declared content, comes before or after s.
func (l *labeller) atTop(s span) bool {
	return l.declared && s.end <= l.main.first || s.first <= l.headline || l.slight(span{0, s.first})
}

func (l *labeller) atBottom(s span) bool {
	return l.declared && s.first >= l.main.end || s.first > l.headline && l.slight(span{s.end, l.all.end})
}

func (l *labeller) slight(s span) bool {
	return 4*l.measure(s).prose() <= l.measure(l.all).prose()
}

// offers reports whether r states a price or availability outside its links,
// like a buy box.
func (l *labeller) offers(r *region) bool {
	return r.end-r.first <= 20 && l.any(r.span, isOffer)
}

// isBuyBox reports whether s is an offer and the means to take it, which may
// well be the longer part. A list of other offers has more links.
func (l *labeller) isBuyBox(s span) bool {
	return s.end-s.first <= 8 && l.Blocks[s.end-1].EndTarget-l.Blocks[s.first].FirstTarget <= 1 && l.any(s, isOffer)
}

func isOffer(b *page.Block) bool {
	return b.Linked == 0 && (isPriced(b) || len(b.Text) <= menuItem && form.NamesStock(b.Text))
}

func (l *labeller) isAd(r *region) bool {
	return r.end-r.first <= 20 && l.any(r.span, func(b *page.Block) bool { return b.Flags&page.Sponsored != 0 || adLabels.has(b.Text) })
}

// isConsent reports whether r speaks of cookies and has a button to agree.
// A table of cookies in the declared content is a policy, buttons or not.
func (l *labeller) isConsent(r *region) bool {
	return r.end-r.first <= maxBlocksRead &&
		(!r.inMain || !l.any(r.span, func(b *page.Block) bool { return strings.Contains(b.Text, "\t") })) &&
		l.any(r.span, func(b *page.Block) bool {
			return (b.Flags&page.Control != 0 || 2*int(b.Linked) >= len(b.Text)) && consentAnswers.in(b.Text)
		}) &&
		l.any(r.span, func(b *page.Block) bool { return consentTopics.in(b.Text) })
}
