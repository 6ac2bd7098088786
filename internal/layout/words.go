package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cif/cif/internal/page"
)

// A hint is what a word in a class name or an id suggests.
type hint uint8

const (
	hintNavigation hint = 1 << iota
	hintHeader
	hintFooter
	hintSidebar
	hintAd
	hintConsent
	hintBar
)

var hintWords = func() map[string]hint {
	all := map[string]hint{}
	for h, list := range map[hint]string{
		hintNavigation: "nav navbar navi navigation subnav topnav sidenav mainnav menu megamenu submenu breadcrumb breadcrumbs toc pagination pager",
		hintHeader:     "header masthead topbar",
		hintFooter:     "footer colophon",
		hintSidebar:    "sidebar aside related recommended recommendations trending popular share sharing social",
		hintAd:         "ad ads advert adverts advertisement advertising adslot sponsor sponsored",
		hintConsent:    "cookie cookies consent gdpr cmp alert banner",
		hintBar:        "announcement announcements banner promo promobar topbar ribbon",
	} {
		for word := range strings.FieldsSeq(list) {
			all[word] |= h
		}
	}
	return all
}()

// hintLengths has, for each first letter, a bit for the length of each hint. It
// spares most words a look-up.
var hintLengths = func() (lengths [26]uint32) {
	for word := range hintWords {
		lengths[word[0]-'a'] |= 1 << len(word)
	}
	return lengths
}()

var (
	adLabels = list("advertisement, advertisements, ad, sponsored, sponsored content, sponsored links, anzeige, werbung, " +
		"publicité, publicidad, publicidade, pubblicità, advertentie, reklama, реклама, 広告, 广告")
	relatedHeadings = list("related, related articles, related posts, related stories, related content, related links, " +
		"related news, related topics, related products, recommended articles, recommended for you, you may also like, " +
		"you might also like, more like this, read next, most read, most popular, popular posts, trending, trending now, " +
		"recently viewed articles, recently viewed, articles in this section, " +
		"customers also bought, customers also viewed, similar products, similar items, " +
		"ähnliche artikel, verwandte beiträge, verwandte artikel, mehr zum thema, meistgelesen, das könnte sie auch interessieren, " +
		"articles associés, articles connexes, articles similaires, articles liés, à lire aussi, sur le même sujet, les plus lus, " +
		"artículos relacionados, te puede interesar, lo más leído, artigos relacionados, leia também, articoli correlati, " +
		"gerelateerde artikelen, похожие статьи, читайте также, 関連記事, 相关文章, 相关推荐")
	consentTopics  = list("cookie, クッキー, куки, 쿠키")
	consentAnswers = list("accept, agree, allow, got it, ok, reject, decline, deny, understand, akzeptier, zustimm, ablehn, " +
		"verstanden, refuser, aceptar, aceitar, accett, akkoord, принять, 同意")
	copyrights = list("©, all rights reserved, alle rechte vorbehalten, tous droits réservés")

	// typeWords name a section by its heading. The first match wins.
	typeWords = []struct {
		Type
		phrases
	}{
		{Pricing, list("pricing, price, plans, preis, tarif, precio, preço, prezz, 料金, 价格")},
		{Enterprise, list("enterprise")},
		{Testimonials, list("testimonial, customers, reviews, people say, kundenstimmen, témoignages, opiniones, お客様の声")},
		{Features, list("features, what you get, how it works, capabilities, funktionen, fonctionnalités, características, 機能, 功能")},
		{CTA, list("get started, sign up, start free, free trial, try it, book a demo, ready to, jetzt starten, commencer")},
	}
)

// phrases are in lower case.
type phrases []string

func list(s string) phrases { return strings.Split(s, ", ") }

// has reports whether text is one of the phrases.
func (p phrases) has(text string) bool {
	text = strings.Trim(text, " :-–—")
	return slices.ContainsFunc(p, func(phrase string) bool { return len(phrase) == len(text) && strings.EqualFold(phrase, text) })
}

// in reports whether a word of text starts with one of the phrases.
func (p phrases) in(text string) bool {
	for i := range len(text) {
		if c := text[i]; i > 0 && isLetter(text[i-1]) && isLetter(c) || c == ' ' || c&0xc0 == 0x80 {
			continue
		}
		for _, phrase := range p {
			if (text[i]|0x20 == phrase[0] || text[i] >= 0x80) && len(text)-i >= len(phrase) && strings.EqualFold(text[i:i+len(phrase)], phrase) {
				return true
			}
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

// hintsIn reads the words of a name such as "site-footer" or "mainNav".
func hintsIn(name string) (hints hint) {
	var word [16]byte
	for i := 0; i < len(name); {
		n := 0
		for ; i < len(name) && isLetter(name[i]) && (n == 0 || name[i] >= 'a' || name[i-1] < 'a'); i, n = i+1, n+1 {
			word[n%len(word)] = name[i] | 0x20
		}
		if n == 0 {
			i++
		} else if n > 1 && n <= len(word) && hintLengths[word[0]-'a']>>n&1 != 0 {
			hints |= hintWords[string(word[:n])]
		}
	}
	return hints
}

func isCopyright(b *page.Block) bool {
	return len(b.Text) < 400 && (copyrights.in(b.Text) || strings.Contains(b.Text, "opyright 19") || strings.Contains(b.Text, "opyright 20"))
}

// isPriced reports whether a currency sign stands next to a digit.
func isPriced(b *page.Block) bool {
	text := b.Text
	for i := range len(text) {
		if !isDigit(text[i]) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text[:i], " "))
		after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[i+1:], " "))
		if isCurrency(before) || isCurrency(after) {
			return true
		}
	}
	return false
}

func isCurrency(r rune) bool { return r == '$' || r == '円' || r > 0x7f && unicode.Is(unicode.Sc, r) }
