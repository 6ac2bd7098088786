package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

const band = `<div class="promo"><div><b>%s</b></div><a href="/start">Get started</a> <a href="/demo">Book a visit</a></div>`

// terms is a document with a place above its menus, and one below its last clause.
func terms(above, returns, below string) string {
	return `<!DOCTYPE html><html><body>` + above + `<nav><a href="/">Home</a> <a href="/join">Join</a></nav><main><h1>Terms</h1>` +
		ciftest.Prose + `<h2>Returns</h2><p>` + returns + `</p>` + below + `</main><footer><a href="/terms">Terms</a><p>Registered at desk 2</footer></body></html>`
}

const returns = "You may send back anything unused within thirty days of delivery, and we pay the postage for it."

func TestGrades(t *testing.T) {
	bar := func(text string) string {
		return `<div class="announcement-bar"><a href="/news">` + text + `</a></div>`
	}
	for name, c := range map[string]struct {
		before, after string
		want          cif.MinorReason // empty for major
	}{
		"a word of a clause":  {terms("", returns, ""), terms("", strings.Replace(returns, "thirty", "ten", 1), ""), ""},
		"a comma of a clause": {terms("", returns, ""), terms("", strings.Replace(returns, ",", "", 1), ""), ""},
		"a short price":       {terms("", returns, "<div>$49</div>"), terms("", returns, "<div>$59</div>"), ""},
		"a decimal point":     {ciftest.Site("<p>Depth 1.5 m"), ciftest.Site("<p>Depth 15 m"), ""},
		"a band at the end":   {terms("", returns, ""), terms("", returns, fmt.Sprintf(band, "Join our workshops")), cif.MinorOutside},
		"an announcement":     {terms(bar("Open all summer"), returns, ""), terms(bar("Closed in August"), returns, ""), cif.MinorOutside},
		"letter case":         {ciftest.Site("<h2>Opening Hours</h2>"), ciftest.Site("<h2>Opening hours</h2>"), cif.MinorCosmetic},
		"a move":              {terms("", returns+"<p>Ask at the desk for help.", ""), terms("", "Ask at the desk for help.<p>"+returns, ""), cif.MinorMoved},
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.See(c.before)
		r := w.See(c.after)
		require.True(t, r.Changed, name)
		assert.Equal(t, c.want == "", r.Importance == cif.Major, name)
		assert.Equal(t, r.Importance, r.Edits[0].Importance, name)
		assert.Equal(t, c.want, r.Edits[0].Reason, name)
	}
}

func TestOptionsOfTheGrade(t *testing.T) {
	see := func(opts cif.Options) cif.Result {
		w := ciftest.Watch(t, opts)
		w.See(terms("", returns, ""))
		return w.See(terms("", returns, fmt.Sprintf(band, "Join our workshops")))
	}
	assert.Equal(t, cif.Minor, see(cif.Options{}).Importance)
	assert.Equal(t, cif.Major, see(cif.Options{MajorFrom: 0.001}).Importance)
	assert.Equal(t, cif.Major, see(cif.Options{Selector: cif.Selector{Expr: "main"}}).Importance)
	quiet := see(cif.Options{When: []string{"major"}})
	assert.False(t, quiet.Changed)
	assert.Contains(t, ciftest.Reasons(quiet), cif.ReasonCondition)
}

func TestAStatusThatFlipsStaysMajor(t *testing.T) {
	for _, states := range [][2]string{{"All boats are running", "The ferry is held in port"}, {"", "The slip is closed for repairs."}} {
		w := ciftest.Watch(t, cif.Options{})
		for episode := range 6 {
			r := w.See(ciftest.Site(ciftest.Paragraphs(states[episode%2])))
			assert.Equal(t, episode > 0, r.Importance == cif.Major, "%q, episode %d", states, episode)
			for range 5 {
				w.See(ciftest.Site(ciftest.Paragraphs(states[episode%2])))
			}
		}
	}
}

func TestANameAloneSilencesNothingInTheMainPart(t *testing.T) {
	page := func(last string) string {
		return ciftest.Site(`<ul class="menu"><li><a href="/a">Leek soup with bread</a><li><a href="/b">Fish pie and peas</a><li><a href="/c">` + last + `</a></ul>`)
	}
	w := ciftest.Watch(t, cif.Options{})
	w.See(page("Barley risotto"))
	assert.True(t, w.See(page("Bean stew")).Changed)
}

func TestAnyEntryCanBeSaidToMatter(t *testing.T) {
	for name, c := range map[string]struct {
		opts cif.Options
		page func(n int) string
	}{
		"chrome": {page: func(n int) string {
			return strings.Replace(terms("", returns, ""), "desk 2", fmt.Sprintf("desk %d", 2+n), 1)
		}},
		"hidden text": {page: func(n int) string { return ciftest.Site(fmt.Sprintf("<p hidden>$%d a year</p>", 400+n)) }},
		"a clock":     {page: func(n int) string { return ciftest.Site(fmt.Sprintf("<p>Updated %d minutes ago", 3+n)) }},
		"an address":  {page: func(n int) string { return ciftest.Site(fmt.Sprintf(`<p><a href="/race/%d">Results</a>`, n)) }},
		"a minor edit": {page: func(n int) string {
			return terms("", returns, fmt.Sprintf(band, "Join "+[]string{"us", "the club", "a crew", "the race"}[n]))
		}},
		"chrome that went": {page: func(n int) string {
			return strings.Replace(terms("", returns, ""), "</footer>", []string{"<p>Closed on Mondays", ""}[n%2]+"</footer>", 1)
		}},
		"an ignore selector": {cif.Options{IgnoreSelectors: []string{".tide"}}, func(n int) string { return ciftest.Site(fmt.Sprintf(`<p class="tide">Tide %d m`, n)) }},
		"a threshold":        {cif.Options{Sensitivity: 0.9}, func(n int) string { return ciftest.Site(fmt.Sprintf("<p>Berth %d is free", n)) }},
	} {
		w := ciftest.Watch(t, c.opts)
		w.See(c.page(0))
		r := w.See(c.page(1))
		require.NotEqual(t, cif.Major, r.Importance, name)
		var key string
		if r.Changed {
			key = r.Edits[0].Key
		} else {
			key = r.Ignored[0].Key
		}
		w.See(c.page(1)) // feedback may come later

		var err error
		w.State, err = w.Det.Unmute(w.State, key)
		require.NoError(t, err, name)
		assert.Equal(t, name == "a threshold", w.See(c.page(1)).Changed, "%s: only an edit that waits alerts at once", name)
		for n := 2; n < 4; n++ {
			assert.Equal(t, cif.Major, w.See(c.page(n)).Importance, "%s, change %d", name, n)
		}
		muted := w.State.Muted()
		require.Len(t, muted, 1, name)
		assert.Equal(t, cif.Mute{Key: key, Reason: cif.ReasonMattered, Text: muted[0].Text, Section: muted[0].Section}, muted[0], name)
	}
}

func TestNeverMuteHearsAHiddenPrice(t *testing.T) {
	page := func(yearly string) string {
		return ciftest.Site("<h2>Plans</h2><p>$49 a month<p hidden>" + yearly + "</p>")
	}
	w := ciftest.Watch(t, cif.Options{})
	w.See(page("$490 a year"))
	var err error
	w.State, err = w.Det.NeverMute(w.State, "pricing:nth-of-type(1)")
	require.NoError(t, err)
	assert.False(t, w.See(page("$490 a year")).Changed)
	r := w.See(page("$590 a year"))
	assert.Equal(t, cif.Major, r.Importance)
	assert.Equal(t, []cif.Change{{Before: "$490 a year", After: "$590 a year"}}, r.Diff.Changed)
}
