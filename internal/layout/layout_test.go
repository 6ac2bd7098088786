package layout

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/read"
)

// label runs the rules on markup, and notes which of them labels each block.
func label(t testing.TB, markup string) *labeller {
	t.Helper()
	src := &read.Source{Body: []byte(markup), ContentType: "text/html; charset=utf-8"}
	reading, err := read.Read(t.Context(), src, &read.Options{MaxBlocks: 1 << 20, MaxNesting: 1 << 10})
	if err != nil || reading.Format != read.HTML {
		t.Skip("not a page")
	}
	t.Cleanup(reading.Release)
	l := newLabeller(reading.Whole, slices.Repeat([]grade.Distance{grade.Farthest}, len(reading.Whole.Blocks))) // a model that agrees with all
	l.labelledBy = make([]string, len(l.Blocks))
	l.run()
	return l
}

// ruleOf returns the rule that labels the block with an "X" in it, or "" for content.
func ruleOf(t *testing.T, markup string) string {
	t.Helper()
	l := label(t, markup)
	i := slices.IndexFunc(l.Blocks, func(b page.Block) bool { return strings.Contains(b.Text, "X") })
	require.GreaterOrEqual(t, i, 0, markup)
	return l.labelledBy[i]
}

const (
	prose = `<p>We are run by volunteers and sail on the reservoir from spring until the clocks go back.</p>
		<p>Visitors are welcome in the galley on race days, where soup and bread are served at noon.</p>
		<p>Members may borrow any boat in the yard once they have shown that they can right it alone.</p>`
	story    = "<h1>Sailing club</h1>" + prose + prose
	declared = "<main>" + story + "</main>"
	menu     = `<nav><a href="/">Home</a> <a href="/join">Join</a></nav>`
	links    = `<ul><li><a href="/a">X</a><li><a href="/b">Two</a><li><a href="/c">Three</a></ul>`
	cards    = `<div><a href="/oar"><h3>Oar X</h3><p>£40</p></a></div><div><a href="/cleat"><h3>Cleat</h3><p>£6</p></a></div>
		<div><a href="/rope"><h3>Rope</h3><p>£9</p></a></div>`
)

var chrome = []struct{ rule, markup string }{
	{"nav element", "<nav>" + links + "</nav>" + story},
	{"header element", "<header>" + links + "</header>" + story},
	{"footer element", story + "<footer><p>X</footer>"},
	{"advert in an aside", story + "<aside><h2>Mainos</h2><p>X</aside>"},
	{"aside element", declared + "<aside><p>X</aside>"},
	{"aside element", declared + "<aside>" + cards + "</aside>"},
	{"consent dialog", story + `<div role=dialog><p>X: sitemizde çerezler kullanılır.<p><button>Kabul et</button></div>`},
	{"named consent", `<div class=cookie-bar><p class=notice>X, and some more words.<p>We use cookies.<p><a href=#>OK</a></div>` + story},
	{"prompt in a dialog", story + `<div aria-modal=true><h2>Hvar ertu?</h2><p>X<select><option>Ísland<option>Noregur<option>Írland</select></div>`},
	{"named advert", story + `<div class=ad-slot><a href="/buy">X</a></div>`},
	{"named advert", "<main>" + story + `<div class=ad><a href="/buy">X for £5</a></div></main>`},
	{"named suggestions", "<main>" + story + `<div class=sidebar>` + cards + "</div></main>"},
	{"named footer", story + `<div id=footer>` + links + "</div>"},
	{"named menu", story + `<div class=sideMenu>` + links + "</div>" + prose},
	{"named header", `<div class=masthead>` + links + "</div>" + story},
	{"named suggestions", `<h1>Sailing club</h1><div class=share>` + links + "</div>" + prose + prose},
	{"named bar", `<div class=promo><p>X is on, with boats for all. <a href="/sale">Look</a></div>` + story},
	{"prompt in a dialog", story + `<div role=dialog><h2>Club</h2><p>X á sér verslun í hverju landi, með öðru verði.<p><a href=/is>Ísland</a><p><a href=/no>Noregur</a><p><button>Loka</button></div>`},
	{"top menus", links + "<h2>Sailing club</h2>" + prose},
	{"named suggestions", story + `<div class=related>` + cards + "</div>"},
	{"named suggestions", `<main><h1>Paddle</h1><p>£30<div class=related>` + cards + "</div>" + prose + "</main>"},
	{"named suggestions", `<h1>Sailing club</h1><div class=trending>` + links + "</div>" + prose + prose},
	{"outside main", "<p>X</p>" + declared},
	{"after the footer", story + "<footer><p>a<p>b<p>c</footer><p>X"},
	{"top menus", links + story},
	{"legal footer", story + `<div><a href="/i">Impressum</a> · <a href="/d">Datenschutz</a></div><div>Bürgerportal X, Stand der Technik 7731</div>`},
	{"legal footer", story + `<ul><li><a href="/a">X</a><li><a href="/p">プライバシーポリシー</a></ul><p>東京都港区1-2-3`},
}

func TestEachRuleFindsItsChrome(t *testing.T) {
	tested := map[string]bool{"notices": true, "regions": true} // these label nothing in their own name
	for _, c := range chrome {
		assert.Equal(t, c.rule, ruleOf(t, c.markup), c.markup)
		tested[c.rule] = true
	}
	for _, pass := range passes {
		assert.True(t, tested[pass.name], "no case for %q", pass.name)
	}
	for _, rule := range regionRules {
		assert.True(t, tested[rule.name] || rule.label == Content, "no case for %q", rule.name)
	}
}

func TestContentThatLooksLikeChrome(t *testing.T) {
	const shut = "X: the yard is shut until Monday."
	options := strings.Repeat("<p>A colour", boxBlocks)
	for why, markup := range map[string]string{
		"a grid that is called a menu":       "<main><h1>Boats</h1><div class=menu>" + strings.Repeat("<a href=/b><h3>Boat X</h3></a><p>Mon", 3) + "</div></main>",
		"a short alert in a span":            `<nav><span role=alert>X shut today</span>` + menu + "</nav>" + declared,
		"an alert above main":                menu + `<div role=alert>` + shut + "</div>" + declared,
		"an alert in the header":             `<header>` + menu + `<p aria-live=assertive>` + shut + "</header>" + declared,
		"an alert that is a link":            `<div class="banner" role=alert><a href="/n">` + shut + "</a></div>" + declared,
		"a notice by its class":              menu + `<section class="site-warning"><p>` + shut + "</section>" + declared,
		"a notice in a dialog":               declared + `<div role=dialog><h2>Storm</h2><p>` + shut + prose + "<button>OK</button></div>",
		"a long text with links in a dialog": declared + `<div role=dialog><h2>Terms of hire</h2><p>` + shut + strings.Repeat(prose, 4) + links + "<button>OK</button></div>",
		"a buy box in a dialog":              declared + `<div role=dialog><h2>Language course</h2><p>X £40<p><button>Add to cart</button></div>`,
		"a grid that leads":                  menu + `<main><h1>Gear</h1><p>All we sell.<div class="grid related">` + cards + "</div>" + prose + prose + "</main>",
		"stories that lead":                  menu + `<h2>Nachrichten</h2><div class="trending">` + links + "</div><footer>" + menu + menu + "</footer>",
		"one popular card of many":           story + `<div>` + strings.Replace(cards, "<div>", `<div class=popular>`, 1) + "</div>",
		"a count in a toolbar":               `<main><h1>Boats</h1><div class=list-header>74 X boats <a href="?a">Newest first</a> <a href="?b">Cheapest first</a></div>` + prose + "</main>",
		"figures in a nav with no link":      `<h1>Cases</h1>` + prose + `<nav><p>North 14<p>South X 9<p>West 3</nav>` + prose,
		"a count in a nav":                   `<main><h1>Bateaux</h1><nav><p>74 résultats X</p><a href="?a">Récents</a> <a href="?b">Prix</a></nav>` + prose + "</main>",
		"a count with no main":               `<h1>Boote</h1><div class=filter-menu><p>74 Treffer X</p><a href="?a">Neueste zuerst</a> <a href="?b">Günstigste</a></div>` + prose,
		"a directory under its heading":      "<main>" + story + `<div class=pictureNav><h2>Browse by class</h2>` + links + "</div>" + prose + "</main>",
		"a grid beside a sidebar":            `<main><h1>Gear</h1><div class="grid sidebar-left">` + cards + "</div>" + prose + prose + "</main>",
		"classifieds":                        `<main><h1>For sale</h1><div class=ads>` + strings.ReplaceAll(cards, "<div>", `<div class=ad-item>`) + "</div>" + prose + "</main>",
		"a count above the headline":         `<main><p>74 X boats <a href="?a">Newest first</a> <a href="?b">Cheapest</a> <a href="?c">Map</a>` + story + "</main>",
		"cards called a menu":                "<main>" + story + `<div class=navCards><a href="/a">X` + prose + `</a><a href="/b">` + prose + "</a></div>" + prose + prose + "</main>",
		"goods above the headline":           `<main><p><a href="/a"><img src=a.jpg></a><a href="/a">Oar X</a> <a href="/a#r">Reviews</a><p>£40` + story + "</main>",
		"a hash that holds a word":           story + `<div id="cf-9ad2f0">` + links + "</div>",
		"a post's tag":                       story + `<div class="post tag-advertising has-sidebar">` + links + "</div>",
		"a price beside its button":          declared + `<aside><span>X 1 290 Kč</span> <button>Vložit do nákupního košíku</button></aside>`,
		"a price beside a link":              declared + `<aside>X 49,90 zł <a href="/koszyk">Dodaj do koszyka teraz</a></aside>`,
		"a sign that is a letter":            declared + `<aside><p>X<p>R 199<p><button>Koop</button></aside>`,
		"a buy box with many lines":          declared + `<aside><p>X<p>4 990 ₸` + options + `<p><button>Купить</button></aside>`,
		"a download's version":               story + `<p>Version 4.2.1 X<p><a href="/get">Download</a><p>© 2026 The club`,
		"the date of the last edit":          story + `<p><a href="/p">Privacy</a> <a href="/t">Terms of use</a><p>X last updated 3 March 2026`,
	} {
		assert.Empty(t, ruleOf(t, markup), why)
	}
}

func FuzzLabel(f *testing.F) {
	for _, c := range chrome {
		f.Add(c.markup)
	}
	f.Fuzz(func(t *testing.T, markup string) {
		l := label(t, markup)
		end := 0
		for _, s := range Sections(l.Blocks, l.labels) {
			require.Equal(t, end, s.First)
			require.Greater(t, s.End, s.First)
			end = s.End
		}
		require.Len(t, l.Blocks, end)
	})
}

func TestNoticesAndAnswersAreNoPrompts(t *testing.T) {
	for _, markup := range []string{
		menu + "<div><p>The X yard is shut until Friday.</div>" + declared,
		story + `<p>© Club<div><h3>When do we open?</h3><p>X opens at 9 on every day of the week, and stays open until dusk.</p><button>Close</button></div>`,
		links + "<h2>Notes</h2>",
	} {
		assert.Empty(t, ruleOf(t, markup), markup)
	}
}

func TestAnUnmarkedFooterLeavesTheContentsLastLines(t *testing.T) {
	const footer = `<div class=q8><a href=/p>Privacy</a> <a href=/t>Terms</a><div>© Club</div></div>`
	assert.Empty(t, ruleOf(t, "<div class=z9>"+story+links+"</div>"+footer))
	assert.Empty(t, ruleOf(t, story+"<button>Add to cart X</button>"+footer))
}

func TestACountUnderTheHeadlineIsContent(t *testing.T) {
	assert.Empty(t, ruleOf(t, `<h1>Boats</h1><nav><b>74 X boats</b> <a href="?p=2">2</a> <a href="?p=3">3</a></nav>`+prose))
}
