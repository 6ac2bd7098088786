package lexicon

import (
	_ "embed"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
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
	SuggestionNames
	NoticeNames
	DialogNames
	LoaderNames
	ModifierNames // starts of a class that does not say what an element is: "has-"

	// The text of chrome.

	AdLabels
	ConsentTopics
	ConsentAnswers
	Copyrights
	CopyrightYears
	CartItems
	LegalLinks // "privacy"

	// Headings that name a section of the content.

	PricingHeadings
	EnterpriseHeadings
	TestimonialsHeadings
	FeaturesHeadings
	ActionHeadings

	// The text of pages that stand in for others.

	BotChecks
	Queues
	SignIns // a headline: "log in"
	Failures
	Outages    // what a real notice says too: "down for maintenance"
	Apologies  // headlines with no subject: "oops"
	BareErrors // errors only as the whole content
	NeedsScript
	Placeholders // a shell only as the whole content

	// Words of keys in data.

	PriceKeys    // "price", "cost"
	AmountKeys   // a price only under one of PriceKeys: "value", "min"
	NotPriceKeys // what else a price has: "id", "date"

	// The text of a buy box. A phrase of more than four letters is also a stem.

	BuyActions     // "add to cart"
	CartNames      // "basket", anywhere in the caption of a button
	EnquiryActions // "contact the seller"
	PriceLabels    // "our price"
	FormerPrices   // "was", "list price"
	Savings        // "you save"
	Fees           // "shipping"
	Instalments    // a "month"
	NetPrices      // "ex VAT"
	Pieces         // after a slash: "each"
	Branches       // where else goods may be in stock: "store"

	// The text in the place of a list.

	EmptyLists // "there are no"

	// languageTags is made from the names of the files, in the order of their bits.
	languageTags

	numLists
)

// listNames are the names in the files of words.
var listNames = [numLists]string{
	NavigationNames: "navigation-name", HeaderNames: "header-name", FooterNames: "footer-name",
	SidebarNames: "sidebar-name", AdNames: "ad-name", ConsentNames: "consent-name", BarNames: "bar-name",
	SuggestionNames: "suggestion-name", NoticeNames: "notice-name", DialogNames: "dialog-name",
	LoaderNames: "loader-name", ModifierNames: "modifier-name",

	AdLabels: "ad-label", ConsentTopics: "consent-topic",
	ConsentAnswers: "consent-answer", Copyrights: "copyright", CopyrightYears: "copyright-year", CartItems: "cart-item",
	LegalLinks: "legal-link",

	PricingHeadings: "pricing-heading", EnterpriseHeadings: "enterprise-heading",
	TestimonialsHeadings: "testimonials-heading", FeaturesHeadings: "features-heading", ActionHeadings: "action-heading",

	BotChecks: "bot-check", Failures: "failure", BareErrors: "bare-error",
	NeedsScript: "needs-script", Placeholders: "placeholder", Queues: "queue",
	SignIns: "sign-in",
	Outages: "outage", Apologies: "apology",

	PriceKeys: "price-key", AmountKeys: "amount-key", NotPriceKeys: "not-price-key",

	BuyActions: "buy-action", EnquiryActions: "enquiry-action", PriceLabels: "price-label", FormerPrices: "former-price",
	Savings: "saving", Fees: "fee", Instalments: "instalment", NetPrices: "net-price", CartNames: "cart-name",
	Pieces: "piece", Branches: "branch",

	EmptyLists: "empty-list",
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

// An initials table holds the phrases of a list by the low byte of their first
// character, so that a look-up tries few of them, however many languages there are.
type initials [256][]string

// initialsOf has the table of each list that has been used.
var initialsOf [numLists]atomic.Pointer[initials]

func (l List) initials() *initials {
	if table := initialsOf[l].Load(); table != nil {
		return table
	}
	table := new(initials)
	for _, phrase := range l.Phrases() {
		first, _ := utf8.DecodeRuneInString(phrase)
		table[uint8(first)] = append(table[uint8(first)], phrase)
	}
	initialsOf[l].Store(table)
	return table
}

// candidates returns the phrases that may start with a character, in either case.
func (table *initials) candidates(first rune) []string { return table[uint8(unicode.ToLower(first))] }

// Candidates returns a few phrases, among them all that text may start with. The
// text is in lower case, and the caller must not change them.
func (l List) Candidates(text string) []string {
	first, _ := utf8.DecodeRuneInString(text)
	return l.initials()[uint8(first)]
}

// Has reports whether text is one of the phrases, in any letter case.
func (l List) Has(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	for _, phrase := range l.initials().candidates(first) {
		if len(phrase) == len(text) && strings.EqualFold(phrase, text) {
			return true
		}
	}
	return false
}

// Starts reports whether text starts with a phrase, in any letter case.
func (l List) Starts(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	for _, phrase := range l.initials().candidates(first) {
		if hasPrefixFold(text, phrase) {
			return true
		}
	}
	return false
}

// Within reports whether text, which is in lower case, holds a phrase anywhere.
func (l List) Within(text string) bool { return l.Find(text) != "" }

// Find returns the first phrase within text, which is in lower case, or "".
func (l List) Find(text string) string {
	table := l.initials()
	for i, r := range text {
		for _, phrase := range table[uint8(r)] {
			if strings.HasPrefix(text[i:], phrase) {
				return phrase
			}
		}
	}
	return ""
}

// StartsWordOf reports whether a word of text starts with a phrase, in any
// letter case. In a script that has no letter case, a word may start anywhere.
func (l List) StartsWordOf(text string) bool {
	table, inWord := l.initials(), false
	for i, r := range text {
		follows := inWord
		inWord = hasCase(r)
		if follows && inWord {
			continue
		}
		for _, phrase := range table.candidates(r) {
			if hasPrefixFold(text[i:], phrase) {
				return true
			}
		}
	}
	return false
}

// caseBit is set in an ASCII letter of lower case.
const caseBit = 0x20

func hasCase(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|caseBit && r|caseBit <= 'z'
	}
	return unicode.IsLower(r) || unicode.IsUpper(r)
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
