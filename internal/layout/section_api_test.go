package layout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestSectionize(t *testing.T) {
	c := ciftest.Capture(`<nav><a href="/">Home</a></nav><main><h1>Boats for all</h1><p>Sail with us.</p>
		<h2>Features</h2><p>Dry lockers.</p><h2>Plans</h2><p>$12 a month</p><h2>For schools</h2><p>$99 a term</p>
		<h2>Enterprise</h2><p>Ask us.</p><h2>What our customers say</h2><p>Splendid.</p>` + ciftest.Prose + `
		<h2>Get started</h2><p>Come along.</p></main><footer>© The club</footer>`)
	c.Time = ciftest.Start
	sections := cif.Sectionize(ciftest.Normalize(t, c, cif.Options{}))
	var ids []string
	for _, s := range sections {
		ids = append(ids, s.ID)
		assert.Equal(t, ciftest.Start, s.Time)
		assert.Regexp(t, "^[0-9a-f]{64}$", s.Hash)
	}
	assert.Equal(t, []string{
		"navigation:nth-of-type(1)", "hero:nth-of-type(1)", "features:nth-of-type(1)", "pricing:nth-of-type(1)",
		"pricing:nth-of-type(2)", "enterprise:nth-of-type(1)", "testimonials:nth-of-type(1)", "content:nth-of-type(1)",
		"cta:nth-of-type(1)", "footer:nth-of-type(1)",
	}, ids)
	assert.Equal(t, "For schools", sections[4].Heading)
	assert.Equal(t, []string{"For schools", "$99 a term"}, ciftest.Texts(sections[4].Blocks()))
}

func TestLabels(t *testing.T) {
	const links = `<ul><li><a href="/a">X</a><li><a href="/b">Two</a><li><a href="/c">Three</a></ul>`
	const body = "<h1>Title</h1>" + ciftest.Prose
	for _, c := range []struct {
		why, html string
		want      cif.SectionType // of the block "X"
	}{
		{"a landmark", "<nav>" + links + "</nav>" + body, cif.SectionNavigation},
		{"a name that links bear out", body + `<div class="sideMenu">` + links + "</div>" + ciftest.Prose, cif.SectionNavigation},
		{"links before the headline", links + body, cif.SectionNavigation},
		{"a bar above the declared content", "<p>X</p><main>" + body + "</main>", cif.SectionAnnouncement},
		{"an aside beside it", "<main>" + body + "</main><aside><p>X</aside>", cif.SectionSidebar},
		{"a labelled advert", body + "<aside><h2>Advertisement</h2><p>X</aside>", cif.SectionAd},
		{"a cookie notice with a button", body + `<div id=cookie-bar><p>We use cookies.<p>X</p><button>Accept</button></div>`, cif.SectionConsent},

		{"content after such links", body + `<section><h2>Related products</h2><p><a href="/a">Oar</a><p><a href="/b">Cleat</a><h2>Returns</h2><p>X</section>`, cif.SectionContent},
		{"a name alone", body + `<div class="footer menu sidebar cookie ad"><p>X</div>` + ciftest.Prose, cif.SectionContent},
		{"a list of links in the text", body + links + ciftest.Prose, cif.SectionContent},
		{"a heading that links to itself", body + `<h2 id="how-we-share"><a href="#x">X</a></h2>` + ciftest.Prose, cif.SectionContent},
		{"a note in the text", "<main>" + body + "<aside><p>X</aside></main>", cif.SectionContent},
		{"an article's own footer", "<nav>" + links[30:] + "</nav><article>" + body + "<footer>X</footer></article><p>More, and then some more.", cif.SectionContent},
		{"a menu that was never closed", `<nav><a href="/">Home</a>` + body + "<p>X", cif.SectionContent},
		{"a hero in the header", `<header><a href="/">Home</a><h1>Title</h1><p>X</header><main>` + ciftest.Prose + "</main>", cif.SectionHero},
		{"a buy box outside the declared content", "<main>" + body + "</main><aside><h2>X</h2><p>£40</aside>", cif.SectionPricing},
		{"availability outside it", "<main>" + body + "</main><aside><p>X<p>Sold out</aside>", cif.SectionContent},
		{"a policy's table of cookies", "<main>" + body + `<div id=cookies><p>X<table><td>A cookie<td>2 years</table><button>Accept</button></div></main>`, cif.SectionContent},
		{"a price before the last links", body + `<p><a href="/a">X</a><p>£40<p><a href="/buy">Buy</a><p>© 2026 The club`, cif.SectionPricing},
		{"a buy box that is mostly its button", "<main>" + body + "</main><aside><p>X<p>£40<p><button>Add to the basket</button></aside>", cif.SectionPricing},
		{"a restaurant's menu", body + `<div class=menu><h2><a href="/a">X</a></h2><p><a href="/b">Soup £4</a></div>`, cif.SectionPricing},
		{"a page that is all links", "<nav>" + links + "</nav>", cif.SectionContent},
	} {
		var got cif.SectionType
		for _, s := range cif.Sectionize(ciftest.Normalize(t, ciftest.Capture(c.html), cif.Options{})) {
			for _, b := range s.Blocks() {
				if b.Text == "X" {
					got = s.Type
				}
			}
		}
		assert.Equal(t, c.want, got, c.why)
	}
}

func TestScope(t *testing.T) {
	page := func(item string) string {
		return `<nav><a href="/">` + item + "</a></nav><h1>Title</h1>" + ciftest.Prose
	}
	before := ciftest.Normalize(t, ciftest.Capture(page("Home")), cif.Options{})
	r := cif.BlockDiff(before, ciftest.Normalize(t, ciftest.Capture(page("Start")), cif.Options{}))
	assert.False(t, r.Changed)
	want := cif.Ignored{Reason: cif.ReasonChrome, Before: "Home", After: "Start", Section: "navigation:nth-of-type(1)", Key: r.Ignored[0].Key}
	assert.Equal(t, []cif.Ignored{want}, r.Ignored)
	assert.True(t, cif.BlockDiff(before, ciftest.Normalize(t, ciftest.Capture(page("Start")), cif.Options{Scope: cif.ScopePage})).Changed)
}

func TestANewLabelIsNoEdit(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See("<h1>Title</h1>" + ciftest.Prose + "<div><p>Write to us</p></div>")
	assert.False(t, w.See("<h1>Title</h1>"+ciftest.Prose+"<footer><p>Write to us</p></footer>").Changed)
	assert.False(t, w.See("<h1>Title</h1>"+ciftest.Prose+"<div><p>Write to us</p></div>").Changed)
}
