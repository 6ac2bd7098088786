package layout

import (
	"slices"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
)

const (
	// adLinks is the most blocks of links that go with an advert's label.
	adLinks = 2
	// cardBlocks is the most blocks in a card: its link, a price, a date, a button.
	cardBlocks = 5
)

// labelByHeading labels what introduces itself as an advert or as other pages.
func (l *labeller) labelByHeading() {
	var boxEnds map[int32]int32 // made when first needed
	for i := int32(0); i < l.all.end; i++ {
		b := &l.Blocks[i]
		if l.labels[i] != Content || len(b.Text) > lineSize || i == l.headline {
			continue
		}
		switch {
		case !isHeading(b) && isAdLabel(b):
			advert := l.advertAround(i)
			l.needs = unasked
			l.set(advert, Ad)
			l.needs = confident
			i = advert.end - 1
		case l.headsSuggestions(i):
			if boxEnds == nil {
				boxEnds = l.boxEnds()
			}
			i = l.labelSuggestions(i, boxEnds[i]) - 1
		}
	}
}

// advertAround returns what an advert's label belongs to: the card that holds it
// or, if there is none, the links after it. Those of the next card are not its own.
func (l *labeller) advertAround(label int32) span {
	next, _ := slices.BinarySearchFunc(l.Records, label+1, func(r page.Record, first int32) int { return int(r.First - first) })
	if next > 0 {
		card := span{l.Records[next-1].First, l.Records[next-1].End}
		if card.holds(label) && card.blocks() <= cardBlocks && l.Records[next-1].Link != "" {
			return card
		}
	}
	return span{label, l.linksEnd(span{label + 1, min(label+1+adLinks, l.all.end)})}
}

func (l *labeller) headsSuggestions(i int32) bool {
	linkFollows := i+1 < l.all.end && l.Blocks[i+1].Linked > 0
	return linkFollows && isCaption(&l.Blocks[i], lexicon.RelatedHeadings)
}

// labelSuggestions labels a heading and the links or cards under it, and
// returns where they end. boxEnd is the end of the element that the heading opens.
func (l *labeller) labelSuggestions(heading, boxEnd int32) (end int32) {
	end = l.linksEnd(span{heading + 1, l.all.end})
	for end < l.all.end && l.isLinkWithTag(&l.Blocks[end]) {
		end++
	}
	if boxEnd > end && l.isCards(span{heading + 1, boxEnd}) {
		end = boxEnd
	}
	list := span{heading, end}
	if list.blocks() == 1 || heading <= l.headline || !l.isLessThanHalf(list) {
		return end
	}
	followsHeadline := 0 <= l.headline && heading <= l.headline+openingBlocks
	if !followsHeadline || !l.leads(list, captionProse) {
		l.set(list, Sidebar)
	}
	return end
}

// isLinkWithTag reports whether b is a link with no more beside it than a price or its stock.
func (l *labeller) isLinkWithTag(b *page.Block) bool {
	return b.Linked > 0 && !isControl(b) && unlinked(b) <= menuItemSize && l.tellsOfGoods(b)
}

// linksEnd returns the first block of s that is no link, or its end.
func (l *labeller) linksEnd(s span) int32 {
	for s.first < s.end && isLink(&l.Blocks[s.first]) {
		s.first++
	}
	return s.first
}

// boxEnds gives, for each block that opens an element with more in it, where
// the smallest such element ends.
func (l *labeller) boxEnds() map[int32]int32 {
	ends := map[int32]int32{}
	for i := range l.Regions {
		r := &l.Regions[i]
		if ends[r.First] == 0 && r.End-r.First > 1 {
			ends[r.First] = r.End
		}
	}
	return ends
}

// isCards reports whether s is links to other pages, each with no more beside
// it than a price, a date or a button.
func (l *labeller) isCards(s span) bool {
	if s.blocks() > maxBlocksRead || l.links(s) <= 1 {
		return false
	}
	sinceLink := 0
	for i := s.first; i < s.end; i++ {
		b := &l.Blocks[i]
		if b.Linked > 0 && b.Flags&page.Control == 0 {
			sinceLink = 0
			continue
		}
		sinceLink++
		if sinceLink >= cardBlocks || isHeading(b) || len(b.Text) > menuItemSize {
			return false
		}
	}
	return true
}
