package layout

import (
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
	"github.com/cif/cif/internal/words"
)

// Lengths of blocks, in bytes.
const (
	// menuItemSize is the most in a link that names a place, not a story.
	menuItemSize = 40
	// lineSize is the least in a line of prose, and more than in a price tag.
	lineSize = 60
	// smallPrintSize is the most in a line of a footer: an address, a version.
	smallPrintSize = 150
	// copyrightSize is more than in a notice of copyright.
	copyrightSize = 400
)

func isLink(b *page.Block) bool    { return measure{}.plus(b).isLinkDense() }
func isHeading(b *page.Block) bool { return b.Heading != 0 }
func isControl(b *page.Block) bool { return b.Flags&page.Control != 0 }

func hasDigit(b *page.Block) bool { return words.HasNumber(b.Text) }

// addresses counts the links and images of b.
func addresses(b *page.Block) int32 { return b.EndTarget - b.FirstTarget }

// unlinked is the length of what b has outside its links and controls.
func unlinked(b *page.Block) int32 { return int32(len(b.Text)) - b.Linked }

// staysOnPage reports whether b links to a place on its own page.
func (l *labeller) staysOnPage(b *page.Block) bool {
	return addresses(b) > 0 && strings.HasPrefix(l.Targets[b.FirstTarget], "#")
}

func (l *labeller) isMenuItem(b *page.Block) bool {
	return isLink(b) && b.Linked <= menuItemSize*max(addresses(b), 1) && !l.isPriced(b)
}

func (l *labeller) isPlainMenuItem(b *page.Block) bool { return !isControl(b) && l.isMenuItem(b) }

func (l *labeller) isPriced(b *page.Block) bool { return value.HasPrice(b.Text, l.Language) }

// isOffer reports whether b states a price or availability, and is no link to
// another page. It may hold the button that takes the offer.
func (l *labeller) isOffer(b *page.Block) bool {
	if b.Linked == 0 {
		isTag := len(b.Text) <= menuItemSize
		return l.isPriced(b) || isTag && (value.NamesStock(b.Text) || value.MayBePrice(b.Text))
	}
	return isControl(b) && addresses(b) == 0 && l.isPriceBesideLink(b)
}

// isPriceBesideLink reports whether b has a price, and room for it outside its links.
func (l *labeller) isPriceBesideLink(b *page.Block) bool { return unlinked(b) > 1 && l.isPriced(b) }

// isPriceTag reports whether b is a price and little else, beside one link.
func (l *labeller) isPriceTag(b *page.Block) bool {
	return unlinked(b) < leastNoticeSize && addresses(b) == 1 && l.isPriceBesideLink(b)
}

func (l *labeller) isShortOffer(b *page.Block) bool { return unlinked(b) < lineSize && l.isOffer(b) }

func (l *labeller) tellsOfGoods(b *page.Block) bool { return l.isPriced(b) || value.NamesStock(b.Text) }

func isBuyButton(b *page.Block) bool {
	return isControl(b) && len(b.Text) < lineSize && lexicon.BuyActions.StartsWordOf(b.Text)
}

// countSize is the least text in a count, as in "7 ads" or "74件".
const countSize = 5

// statesCount reports whether b has words and a figure outside its links, as the
// bar above a list has in "74 results".
func statesCount(b *page.Block) bool { return unlinked(b) >= countSize && hasDigit(b) }

func isAdLabel(b *page.Block) bool { return isCaption(b, lexicon.AdLabels) }

func marksAd(b *page.Block) bool { return b.Flags&page.Sponsored != 0 || isAdLabel(b) }

// isCaption reports whether b is one of the phrases, but for marks around it.
func isCaption(b *page.Block, phrases lexicon.List) bool {
	return phrases.Has(strings.TrimFunc(b.Text, framesCaption))
}

func framesCaption(r rune) bool { return strings.ContainsRune(" :-–—", r) }

func speaksOfCookies(b *page.Block) bool { return lexicon.ConsentTopics.StartsWordOf(b.Text) }

func isConsentButton(b *page.Block) bool {
	return (isControl(b) || isLink(b)) && lexicon.ConsentAnswers.StartsWordOf(b.Text)
}

func isCopyright(b *page.Block) bool {
	if len(b.Text) >= copyrightSize {
		return false
	}
	return lexicon.Copyrights.StartsWordOf(b.Text) || lexicon.CopyrightYears.Within(b.Text)
}

func isLegalLink(b *page.Block) bool { return isLink(b) && lexicon.LegalLinks.StartsWordOf(b.Text) }
