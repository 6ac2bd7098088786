package offer

import (
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/page"
)

// A mark is a set of things that the markup says about an element.
type mark uint32

const (
	hidden      mark = 1 << iota
	maybeHidden      // by a class, which a style sheet may undo on wide screens
	struck           // crossed out
	raised           // set as cents
	large            // in big type
	heading          // h2 and below
	headline         // h1
	link             // to another page
	control          // a button
	submits          // its form
	disabled
	choice   // one of several variants
	chrome   // around the content, or over it
	masthead // a header, of the page or of a part of it
	others   // a list of other products
	priced
	current // the price that holds now
	regular // the usual price, which holds unless there is a current one
	former  // a price that does not hold
	extra   // an amount that is not the price
	named
	stocked
	cart
	adding
	purchase
	contact
	examined // for all other marks
)

func (m mark) has(any mark) bool { return m&any != 0 }

// traitMarks pairs the traits of a node with the marks that they give.
var traitMarks = [...]struct {
	trait page.Traits
	mark  mark
}{
	{page.Hidden, hidden}, {page.Struck, struck}, {page.Raised, raised}, {page.Link, link},
	{page.Clickable, control}, {page.Submits, submits}, {page.Disabled, disabled},
}

// marksOfNode returns the marks that a node has by its name, role and traits.
// The header or footer of an article or a section is a part of it, and no chrome.
func marksOfNode(n *page.Node, role string, inSection bool) (marks mark) {
	switch n.Atom {
	case atom.Big:
		marks = large
	case atom.H1:
		marks = headline
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		marks = heading
	case atom.Header:
		marks = masthead
	case atom.Nav, atom.Footer, atom.Dialog:
		marks = chrome
	case atom.Option:
		marks = choice
	}
	switch role {
	case "dialog", "navigation", "contentinfo", "tooltip":
		marks |= chrome
	}
	if inSection && (n.Atom == atom.Header || n.Atom == atom.Footer) {
		marks = 0
	}
	for _, pair := range traitMarks {
		if n.Traits&pair.trait != 0 {
			marks |= pair.mark
		}
	}
	return marks
}

// ownMarks returns all marks of the element itself. Reading the names takes
// time, so it is done only for elements that matter.
func (e *element) ownMarks() mark {
	if e.Atom == atom.Body || e.Atom == atom.Html { // their classes describe the whole page
		return 0
	}
	if e.allMarks == 0 {
		e.allMarks = examined | e.marks | marksOfNames(e.Class) | marksOfNames(e.ID) | marksOfNames(e.Name)
	}
	return e.allMarks
}

// nameMarks has the words that authors commonly use in classes and ids.
var nameMarks = sync.OnceValue(func() map[string]mark {
	all := map[string]mark{}
	for marks, names := range map[mark]string{
		struck:  "strike striked strikethrough strikeout stroke struck through linethrough crossed crossout slashed barre tachado",
		raised:  "cents cent decimal decimals fraction sup superscript penny",
		large:   "big large xl xxl huge",
		heading: "h2",
		chrome: "nav navbar navigation menu megamenu footer breadcrumb breadcrumbs minicart minibasket topbar " +
			"modal popup drawer tooltip newsletter cookie announcement filter filters facet",
		others: "related recommended recommendation recommendations recommend reco recos similar upsell upsells crosssell cross " +
			"carousel slider swiper slick owl accessories accessory recently viewed suggestions suggested also bundle " +
			"bestsellers alternatives addon addons sponsored tile teaser",
		choice:   "swatch swatches size sizes variant variants option options",
		disabled: "disabled",
		current:  "current final now sale special new actual our selling discounted reduced promo offer main selected",
		regular:  "regular normal base standard list retail",
		former:   "old was original previous prev before compare rrp msrp mrp uvp former initial",
		extra: "shipping delivery save saving savings installment installments instalment monthly month finance financing " +
			"credit unit per excl excluding net netto warranty points loyalty coupon",
		priced:   "price prices pricing prc preis prix precio preco prezzo prijs pris cena fiyat hinta money",
		named:    "title name",
		stocked:  "stock availability instock outofstock soldout sold inventory",
		cart:     "cart basket bag",
		adding:   "add",
		contact:  "contact reply enquire enquiry inquire inquiry seller",
		purchase: "buy addtocart addtobasket addtobag addcart tocart atc buynow",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] |= marks
		}
	}
	return all
})

// marksOfNames reads a list of names, such as "price price--old".
func marksOfNames(names string) (marks mark) {
	for name := range strings.FieldsSeq(clip(names)) {
		switch {
		case name == "hidden", name == "hide", name == "d-none", name == "is-hidden":
			marks |= maybeHidden
		case !strings.ContainsAny(name, ":["): // those hold only in some states, as "disabled:opacity-50" does
			marks |= marksOfName(name)
		}
	}
	return marks
}

// marksOfName reads the words of one name, such as "price--old" or "addToCart".
func marksOfName(name string) (marks mark) {
	known := nameMarks()
	word := make([]byte, 0, longestPrice)
	for i := 0; i < len(name); i++ {
		if !isLetter(name[i]) {
			continue
		}
		word = append(word[:0], name[i]|caseBit)
		for i+1 < len(name) && continuesWord(name[i], name[i+1]) {
			i++
			word = append(word, name[i]|caseBit)
		}
		marks |= known[string(word)]
		if rest, found := strings.CutSuffix(string(word), "price"); found { // "oldprice"
			marks |= priced | known[rest]
		}
	}
	if marks.has(cart) && marks.has(adding) {
		marks |= purchase
	}
	return marks
}

// caseBit is set in an ASCII letter of lower case.
const caseBit = 0x20

func isLetter(c byte) bool { return 'a' <= c|caseBit && c|caseBit <= 'z' }

// continuesWord reports whether next is a letter, and no capital after a small one.
func continuesWord(last, next byte) bool {
	return isLetter(next) && (next&caseBit != 0 || last&caseBit == 0)
}
