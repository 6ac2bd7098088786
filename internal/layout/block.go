package layout

import (
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// Lengths of blocks, in bytes.
const (
	// menuItemSize is the most in a link that names a place, not a story.
	menuItemSize = 40
	// lineSize is the least in a line of prose, and more than in a price tag.
	lineSize = 60
	// copyrightSize is more than in a notice of copyright.
	copyrightSize = 400
)

func isLink(b *page.Block) bool    { return measure{}.plus(b).isLinkDense() }
func isHeading(b *page.Block) bool { return b.Heading != 0 }
func isRow(b *page.Block) bool     { return strings.Contains(b.Text, "\t") }

func isMenuItem(b *page.Block) bool {
	links := max(b.EndTarget-b.FirstTarget, 1)
	return isLink(b) && b.Linked <= menuItemSize*links && !isPriced(b)
}

// isOffer reports whether b states a price or availability outside any link.
func isOffer(b *page.Block) bool {
	if b.Linked > 0 {
		return false
	}
	return isPriced(b) || len(b.Text) <= menuItemSize && value.NamesStock(b.Text)
}

func isShortOffer(b *page.Block) bool { return len(b.Text) < lineSize && isOffer(b) }

func isAdLabel(b *page.Block) bool { return isCaption(b, lexicon.AdLabels) }

func marksAd(b *page.Block) bool { return b.Flags&page.Sponsored != 0 || isAdLabel(b) }

// isCaption reports whether b is one of the phrases, but for marks around it.
func isCaption(b *page.Block, phrases lexicon.List) bool {
	return phrases.Has(strings.Trim(b.Text, " :-–—"))
}

func speaksOfCookies(b *page.Block) bool { return lexicon.ConsentTopics.StartsWordOf(b.Text) }

func isConsentButton(b *page.Block) bool {
	isButton := b.Flags&page.Control != 0 || isLink(b)
	return isButton && lexicon.ConsentAnswers.StartsWordOf(b.Text)
}

func isCopyright(b *page.Block) bool {
	if len(b.Text) >= copyrightSize {
		return false
	}
	return lexicon.Copyrights.StartsWordOf(b.Text) || lexicon.CopyrightYears.Within(b.Text)
}

func isPriced(b *page.Block) bool { return value.HasPrice(b.Text) }
