package health_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

// initials spell the outcomes of a series: "." is quiet and "!" an alert.
var initials = map[cif.Fault]string{
	cif.FaultBotCheck: "b", cif.FaultSignIn: "i", cif.FaultErrorPage: "e", cif.FaultEmpty: "0",
	cif.FaultScriptShell: "s", cif.FaultTruncated: "t", cif.FaultCollapsed: "c",
}

// outcomes shows the bodies in turn, and stores and loads the state after each.
func outcomes(t *testing.T, opts cif.Options, bodies []string) (spelled string) {
	t.Helper()
	det, err := cif.NewDetector(opts)
	require.NoError(t, err)
	var state cif.State
	for _, body := range bodies {
		r, next, err := det.Detect(t.Context(), state, cif.Capture{Body: []byte(body), ContentType: "text/html; charset=utf-8"})
		require.NoError(t, err)
		stored, err := next.MarshalJSON()
		require.NoError(t, err)
		require.NoError(t, state.UnmarshalJSON(stored))
		switch {
		case r.Fault != "":
			spelled += initials[r.Fault]
		case r.Changed:
			spelled += "!"
		default:
			spelled += "."
		}
	}
	return spelled
}

const (
	menu   = `<nav><a href="/">Home</a> <a href="/join">Join</a></nav>`
	footer = `<footer><a href="/terms">Terms</a></footer>`
	prose  = `<p>We are run by volunteers and sail on the reservoir from spring until the clocks go back.</p>
		<p>Visitors are welcome in the galley on race days, where soup and bread are served at noon.</p>
		<p>Members may borrow any boat in the yard once they have shown that they can right it alone.</p>`
	times = `<ul><li>Monday at nine, in the small boat<li>Friday at two, in the large one</ul>`
)

func site(headline, content string) string {
	return "<title>" + headline + " | Club</title><script src=a.js></script><body>" + menu +
		"<main><h1>" + headline + "</h1>" + content + "</main>" + footer + "</body>"
}

func lessons(list string) string { return site("Lessons", `<div id=times>`+list+"</div>"+prose) }

var good = lessons(times)

// between returns the bodies, with the good page before and after.
func between(bodies ...string) []string { return slices.Concat([]string{good}, bodies, []string{good}) }

func repeat(n int, body string) []string { return slices.Repeat([]string{body}, n) }

// numbered returns the format filled with each of the numbers.
func numbered(format string, numbers ...int) (bodies []string) {
	for _, n := range numbers {
		bodies = append(bodies, fmt.Sprintf(format, n))
	}
	return bodies
}

type series struct {
	name, want string
	bodies     []string
}

func check(t *testing.T, all []series) {
	t.Helper()
	for _, s := range all {
		assert.Equal(t, s.want, outcomes(t, cif.Options{}, s.bodies), s.name)
	}
}

func TestWallsNeverBecomeTheBaseline(t *testing.T) {
	const password = `<form><label>Käyttäjä <input name=u></label><label>Salasana <input type=PASSWORD></label></form>`
	places := []int{90, 90, 80, 80, 70, 60, 50, 40, 30, 20, 10, 5, 4, 3}
	always := func(initial string) string { return "." + strings.Repeat(initial, len(places)) + "." }
	check(t, []series{
		{"a sign-in form", always("i"), between(numbered(site("Kirjaudu", "<p>Yritys %d"+password), places...)...)},
		{"a sign-in form at first", "ii", repeat(2, site("Kirjaudu", password))},
		{"a challenge", always("b"), between(numbered("<h1>Verify you are human</h1><p>Case %d", places...)...)},
		{"a waiting room in unknown words", always("b"), between(numbered(`<meta http-equiv=refresh content=30><h1>Þú ert í biðröð</h1><p>Á undan þér: %d`, places...)...)},
		{"a waiting room within the site", ".bb.", between(numbered(site("Vous êtes dans la file d’attente", "<p>Position : %d"), 9, 4)...)},
		{"a form that asks for the name first", ".i.", between(site("Zaloguj się", "<form>Podaj swój adres e-mail, aby kontynuować <input name=u></form>"))},
		{"a waiting room at first", "bb", numbered(`<script src=q.js></script><h1>ただいま順番待ちです</h1><p>%d人`, 9, 4)},
	})
}

func TestASignInWithNoPasswordField(t *testing.T) {
	for _, wall := range []string{
		site("Log in", `<form>Email <input type=email><button>Next</button></form>`),
		site("Velkomin", `<form>Netfang <input autocomplete="username webauthn"></form>`),
	} {
		assert.Equal(t, "ii.i.", outcomes(t, cif.Options{}, []string{wall, wall, good, wall, good}), wall)
	}
}

func TestPagesThatResembleWalls(t *testing.T) {
	const box = `<form>Password <input type=password></form>`
	check(t, []series{
		{"a form beside the content", ".!", []string{good, lessons(times + box)}},
		{"a form in the header", ".!", numbered("<header>"+menu+box+"</header><main><h1>Berths</h1><p>%d are free.</main>", 4, 3)},
		{"a clinic's waiting room", ".!", numbered(site("Waiting room", "<p>%d people are ahead of you."), 4, 3)},
		{"a board that reloads", ".!", numbered("<meta http-equiv=refresh content=30><h1>Wind</h1><p>Force %d", 4, 3)},
		{"a page that has moved", ".!", []string{good, `<meta http-equiv=refresh content="9; url=/new"><h1>We have moved</h1><p>Our lessons are now run by the school across the water.`}},
		{"a contact form", ".!", numbered(site("Contact", "<p>Call extension %d.<p>I'm not a robot"), 4, 3)},
	})
}

func TestAShortNoticeIsAPage(t *testing.T) {
	check(t, []series{
		{"from the first", "..!", numbered(site("Aufzüge", "<p>Wartungsarbeiten: Der Aufzug zu Gleis zwei steht bis zum %d. Juni still."), 14, 14, 28)},
		{"under the page's own headline", ".!", []string{good, site("Lessons", "<p>The slipway is under maintenance, so nobody can sail before the end of June.")}},
		{"a stock phrase is none", "ee", repeat(2, site("Lessons", "<p>Something went wrong. Please try again later."))},
		{"nor is an apology", "ee", repeat(2, site("Oops!", "<p>Something went wrong on our side, and our people have been told of it."))},
	})
}

func TestNoRefusalOfWhatMayBeRealIsForEver(t *testing.T) {
	outage := site("Down for maintenance", "<p>We expect to be done on %d June.")
	failure := site("Server error", "<p>Case 7")
	check(t, []series{
		{"an outage that lasts", "." + strings.Repeat("e", 12) + "!.", slices.Concat([]string{good}, repeat(14, fmt.Sprintf(outage, 3)))},
		{"an outage that is edited", ".ee!", slices.Concat([]string{good}, numbered(outage, 3, 3, 9))},
		{"a new number each time is no edit", ".eeee.", between(numbered(outage, 1, 2, 3, 4)...)},
		{"another error is no edit", ".eee.", between(append(numbered(outage, 3, 3), site("Server error", "<p>Case 7"))...)},
		{"a good capture starts the count anew", ".ee.ee.", slices.Concat(between(failure, failure), between(failure, failure)[1:])},
	})
}

func TestSloppyMarkupIsNotCutOff(t *testing.T) {
	page := func(extra, end string) string { return "<body><div><h1>Fees</h1><p>£%d" + extra + prose + end }
	whole := fmt.Sprintf(page("<p>Free for new members.", "</div></body>"), 5)
	cut, _, _ := strings.Cut(good, "<p>Members")
	check(t, []series{
		{"it ends as before", ".!!", slices.Concat([]string{whole}, numbered(page("", ""), 5, 6))},
		{"it ends with a footer", ".!", []string{whole, fmt.Sprintf(page("", footer), 5)}},
		{"it ends otherwise, and is edited", ".tt!!", slices.Concat([]string{whole}, numbered(page("", "<p>Bye"), 5, 5, 6, 7))},
		{"a comment is never closed", ".tt!!", slices.Concat([]string{whole}, numbered(page("<p>Free for new members.", "<!-- cached"), 6, 6, 6, 7))},
		{"downloads stop at different places", ".ttt.", between(cut, cut, cut[:len(cut)-30])},
	})
}

func TestAPartThatIsStillLoading(t *testing.T) {
	for _, placeholder := range []string{
		"<p>Loading…", "<p>Termine werden geladen...", `<p class="Spinner_root">Hleður`, `<div class="skeleton"></div>`,
		`<div aria-busy="true"><p>Bíddu</div>`, `<p role=status>読み込み中`,
	} {
		assert.Equal(t, ".sss.", outcomes(t, cif.Options{}, between(repeat(3, lessons(placeholder))...)), placeholder)
	}
	loading := lessons("<p>Loading…")
	check(t, []series{
		{"for good", "." + strings.Repeat("s", 12) + "!.", slices.Concat([]string{good}, repeat(14, loading))},
		{"as it always is", "..!", append(repeat(2, lessons(times+"<p>Loading…")), loading)},
		{"beside news", ".!", []string{good, lessons("<p>Loading…<p>" + strings.Repeat("All lessons are off. ", 6))}},
		{"a new spinner beside an edit", ".!", []string{good, lessons(`<div class=spinner></div><p>No lessons are given in winter.`)}},
		{"a ship that is loading", ".!", []string{good, lessons("<p>Loading")}},
	})
	assert.Equal(t, ".s.", outcomes(t, cif.Options{Selector: cif.Selector{Kind: cif.SelectCSS, Expr: "#times"}}, between(loading)), "the selected part")
	assert.Equal(t, "...", outcomes(t, cif.Options{Selector: cif.Selector{Kind: cif.SelectCSS, Expr: "h1"}}, between(loading)), "another part")
}

func TestAShellThatSaysItIsLoading(t *testing.T) {
	shell := `<script src=a.js></script><div>Termine werden geladen …</div>`
	assert.Equal(t, "s.", outcomes(t, cif.Options{}, []string{shell, good}))
}

func TestContentBesideARequestForScripts(t *testing.T) {
	const forum = `<script src=a.js></script><noscript><h1>Forum</h1><ul><li>Moorings for the winter months<li>Crew wanted for the evening series
		<li>Lost: a yellow bailer<li>Results of race %d</ul><p>Please enable JavaScript.</noscript>`
	assert.Equal(t, ".!", outcomes(t, cif.Options{}, numbered(forum, 1, 2)))

	const pool = `<script src=a.js></script><div id=app></div><noscript><h1>Town pool</h1><p>The large pool is open until %d on weekdays.</p>
		<a href=/map>Map</a> <a href=/fees>Fees</a><p>Please <a href=/help>enable JavaScript</a> to book.</noscript>`
	assert.Equal(t, ".!", outcomes(t, cif.Options{}, numbered(pool, 8, 9)))

	const request = `<script src=a.js></script><noscript><h1>Town pool</h1><p>Please <a href=/help>enable JavaScript</a> to use all that this site offers.
		<p>If that does not help, try version %d of another browser.</noscript>`
	assert.Equal(t, "ss", outcomes(t, cif.Options{}, numbered(request, 8, 9)))
}

func TestAProgressBarWithNoValueIsLoading(t *testing.T) {
	assert.Equal(t, ".s.", outcomes(t, cif.Options{}, between(lessons("<progress></progress>"))))
	assert.Equal(t, ".s.", outcomes(t, cif.Options{}, between(lessons("<div role=progressbar></div>"))))
	assert.Equal(t, ".!!", outcomes(t, cif.Options{}, between(lessons("<progress value=1></progress>"))))
}

func TestAShellWithNoscriptContentIsNotLoading(t *testing.T) {
	const shell = `<script src=a.js></script><div>Loading…</div><noscript><h1>Club</h1>` + prose + `<p>Race %d</noscript>`
	assert.Equal(t, ".!", outcomes(t, cif.Options{}, numbered(shell, 1, 2)))
}

func TestShortSignInPages(t *testing.T) {
	const form = `<form><input name=user><input type=password></form>`
	assert.Equal(t, ".i.", outcomes(t, cif.Options{}, between(site("Check", `<input autocomplete=one-time-code>`))))

	short := site("Lessons", times)
	assert.Equal(t, ".i.", outcomes(t, cif.Options{}, []string{short, site("Lessons", form), short}))
}

func TestPlaceholdersWithoutDots(t *testing.T) {
	for _, part := range []string{"<p>Please wait", "<div class=shimmer></div>"} {
		assert.Equal(t, ".s.", outcomes(t, cif.Options{}, between(lessons(part))), part)
	}
}

func TestAnEditNearTheEndOfACutOffPage(t *testing.T) {
	cut := numbered(`<body><main><h1>Lessons</h1>`+times+`<p>Fee: £%d<p>Bring a towel.`, 5, 5, 6)
	assert.Equal(t, ".tt!", outcomes(t, cif.Options{}, append([]string{good}, cut...)))
}

func TestAListThatEmpties(t *testing.T) {
	list := strings.Repeat(times, 8)
	full := site("Lessons", list)
	check(t, []series{
		{"and says so", ".!!", []string{full, site("Lessons", "<p>Nothing found."), full}},
		{"on a page with no scripts", ".!", []string{"<h1>Lessons</h1>" + list, "<h1>Lessons</h1><ul></ul>"}},
		{"or that a script has yet to fill", ".c.", []string{full, site("Lessons", "<ul></ul>"), full}},
		{"under another headline", ".c.", []string{full, site("Hups", "<p>Ekkert hér."), full}},
		{"for a failure", ".e.", []string{full, site("Lessons", "<p>Something went wrong."), full}},
	})
}

func TestAccessDeniedInsideTheSite(t *testing.T) {
	for _, headline := range []string{"Access denied", "Juurdepääs keelatud", "Åtkomst nekad", "Odmowa dostępu", "访问被拒绝"} {
		assert.Equal(t, ".eee.", outcomes(t, cif.Options{}, between(repeat(3, site(headline, ""))...)), headline)
	}
}
