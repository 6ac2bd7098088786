package layout

import (
	"slices"

	"github.com/cif/cif/internal/page"
)

const (
	// introSize is the most bytes between a headline and the list that it introduces.
	introSize = 300
	// cardTargets is the most addresses in one card: its page twice, and two pictures.
	cardTargets = 4
)

// labelNamedSuggestions labels the lists whose names say "related" or "popular".
// Themes give such names to any grid, so the list that leads the page is content.
func (l *labeller) labelNamedSuggestions() {
	leadEnd := int32(-1) // of the lists that lead the page
	mayLead := true
	slices.SortStableFunc(l.suggestions, func(a, b span) int { return int(a.first - b.first) })
	for _, s := range l.suggestions {
		if s.end <= leadEnd || l.isCard(s) {
			continue
		}
		if mayLead && s.first > l.headline && s.first >= l.main.first {
			mayLead = false
			if l.leads(s, introSize) {
				leadEnd = s.end
				continue
			}
		}
		l.set(s, Sidebar)
	}
}

// isLeadingGrid reports whether r is cards with linked headings that follow the
// headline. Themes call those "menu", "sidebar" or "ads" too.
func (l *labeller) isLeadingGrid(r *region) bool {
	const leastCards = 3
	isPlain := r.landmark == noLandmark || r.landmark == asideLandmark
	isOutsideMain := l.declared && !r.inMain
	if !isPlain || isOutsideMain || !l.followsHeadline(r) || r.blocks() > maxBlocksRead {
		return false
	}
	isTitle := func(b *page.Block) bool { return isHeading(b) && isLink(b) && !l.staysOnPage(b) }
	return l.count(r.span, isTitle) >= leastCards && !l.any(r.span, marksAd) && l.leads(r.span, introSize)
}

// leads reports whether the page has at most so many bytes of content before
// the list s, and no story or offer of its own that the list could go with.
func (l *labeller) leads(s span, mostBefore int32) bool {
	intro := span{max(l.headline, l.main.first), s.first}
	rest := span{s.end, l.all.end}
	if l.declared {
		rest.end = max(l.main.end, s.end)
	}
	isOutsideMain := l.declared && !l.main.covers(s)
	if isOutsideMain || l.measureContent(intro).size > mostBefore {
		return false
	}
	for run := range l.openRuns(intro) {
		if l.any(run, l.isShortOffer) {
			return false
		}
	}
	const mostProseAfter = 3 // times the list's size
	return l.any(s, l.isPriced) || l.measureContent(rest).prose() <= mostProseAfter*l.measure(s).size
}

// isCard reports whether s is one entry of a list, as a "popular" product is.
func (l *labeller) isCard(s span) bool {
	if s.blocks() > buyBoxBlocks || l.targets(s) > cardTargets {
		return false
	}
	i, _ := slices.BinarySearchFunc(l.Records, s.first, func(r page.Record, first int32) int { return int(r.First - first) })
	for ; i < len(l.Records) && l.Records[i].First == s.first; i++ {
		if l.Records[i].End == s.end && l.Records[i].Link != "" {
			return true
		}
	}
	return false
}
