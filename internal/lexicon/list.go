package lexicon

import (
	_ "embed"
	"strings"
	"sync"
	"unicode/utf8"
)

// listTable has a line for each List: its phrases, parted by tabs.
//
//go:embed compiled/lists.txt
var listTable string

// A List is a set of phrases that are matched as text, not as tokens, so a
// phrase may be the stem of a word.
type List uint8

// The lists.
const (
	// Words in a class name or an id.

	NavigationNames List = iota
	HeaderNames
	FooterNames
	SidebarNames
	AdNames
	ConsentNames
	BarNames

	// The text of chrome.

	AdLabels
	RelatedHeadings
	ConsentTopics
	ConsentAnswers
	Copyrights
	CopyrightYears
	CartItems

	// Headings that name a section of the content.

	PricingHeadings
	EnterpriseHeadings
	TestimonialsHeadings
	FeaturesHeadings
	ActionHeadings

	// The text of pages that stand in for others.

	BotChecks
	Failures
	BareErrors // errors only as the whole content
	ErrorKeys
	NeedsScript
	Placeholders // a shell only as the whole content

	// Words of keys in data.

	PriceKeys    // "price", "cost"
	AmountKeys   // a price only under one of PriceKeys: "value", "min"
	NotPriceKeys // what else a price has: "id", "date"

	// The text of a buy box. A phrase of more than four letters is also a stem.

	BuyActions     // "add to cart"
	EnquiryActions // "contact the seller"
	PriceLabels    // "our price"
	FormerPrices   // "was", "list price"
	Savings        // "you save"
	Fees           // "shipping"
	Instalments    // a "month"
	NetPrices      // "ex VAT"

	// languageTags is made from the names of the files, in the order of their bits.
	languageTags

	numLists
)

// listNames are the names in the files of words.
var listNames = [numLists]string{
	NavigationNames: "navigation-name", HeaderNames: "header-name", FooterNames: "footer-name",
	SidebarNames: "sidebar-name", AdNames: "ad-name", ConsentNames: "consent-name", BarNames: "bar-name",

	AdLabels: "ad-label", RelatedHeadings: "related-heading", ConsentTopics: "consent-topic",
	ConsentAnswers: "consent-answer", Copyrights: "copyright", CopyrightYears: "copyright-year", CartItems: "cart-item",

	PricingHeadings: "pricing-heading", EnterpriseHeadings: "enterprise-heading",
	TestimonialsHeadings: "testimonials-heading", FeaturesHeadings: "features-heading", ActionHeadings: "action-heading",

	BotChecks: "bot-check", Failures: "failure", BareErrors: "bare-error", ErrorKeys: "error-key",
	NeedsScript: "needs-script", Placeholders: "placeholder",

	PriceKeys: "price-key", AmountKeys: "amount-key", NotPriceKeys: "not-price-key",

	BuyActions: "buy-action", EnquiryActions: "enquiry-action", PriceLabels: "price-label", FormerPrices: "former-price",
	Savings: "saving", Fees: "fee", Instalments: "instalment", NetPrices: "net-price",
}

var lists = sync.OnceValue(func() (all [][]string) {
	for line := range strings.Lines(listTable) {
		all = append(all, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return all
})

// Phrases returns the phrases of all languages, in lower case. The caller must
// not change them.
func (l List) Phrases() []string { return lists()[l] }

// Has reports whether text is one of the phrases, in any letter case.
func (l List) Has(text string) bool {
	for _, phrase := range l.Phrases() {
		if len(phrase) == len(text) && strings.EqualFold(phrase, text) {
			return true
		}
	}
	return false
}

// Starts reports whether text, which is in lower case, starts with a phrase.
func (l List) Starts(text string) bool {
	for _, phrase := range l.Phrases() {
		if strings.HasPrefix(text, phrase) {
			return true
		}
	}
	return false
}

// Within reports whether text, which is in lower case, holds a phrase anywhere.
func (l List) Within(text string) bool {
	for _, phrase := range l.Phrases() {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// StartsWordOf reports whether a word of text starts with a phrase, in any
// letter case.
func (l List) StartsWordOf(text string) bool {
	phrases := l.Phrases()
	for i := range len(text) {
		c := text[i]
		midWord := i > 0 && isLetter(text[i-1]) && isLetter(c)
		if midWord || c == ' ' || !utf8.RuneStart(c) {
			continue
		}
		for _, phrase := range phrases {
			mayMatch := c|caseBit == phrase[0] || c >= utf8.RuneSelf
			if mayMatch && hasPrefixFold(text[i:], phrase) {
				return true
			}
		}
	}
	return false
}

// caseBit is set in an ASCII letter of lower case.
const caseBit = 0x20

func isLetter(c byte) bool { return 'a' <= c|caseBit && c|caseBit <= 'z' }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
