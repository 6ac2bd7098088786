package match_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestAnEditNamesItsRecordAndHeading(t *testing.T) {
	page := func(price string) string {
		return "<h2>Camping</h2>" + ciftest.List(ciftest.Card("Canvas tent", "price=$59"), ciftest.Card("Trail stove", "price="+price), ciftest.Card("Dry bag", "price=$39"))
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(page("$59"))
	edits := w.SeeSite(page("$39")).Edits
	require.Len(t, edits, 1)
	assert.Equal(t, &cif.Record{Title: "Trail stove", Link: "https://shop.example/Trail-stove"}, edits[0].Record)
	assert.Equal(t, "Notice board › Camping", edits[0].Heading)
}

func TestAnEditInATableNamesItsColumn(t *testing.T) {
	table := func(depth string) string {
		return "<table><tr><th>Berth<th>Length<th>Depth<tr><td>North<td>9 m<td>2 m<tr><td>South<td>12 m<td>" + depth + "</table>"
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(table("3 m"))
	edits := w.SeeSite(table("4 m")).Edits
	require.Len(t, edits, 1)
	assert.Equal(t, "South", edits[0].Record.Title)
	assert.Equal(t, "Depth", edits[0].Column)
}

func TestARecordThatReplacesAnotherIsNoEditOfIt(t *testing.T) {
	flat := func(link, rent string) string {
		return `<li><h3><a href="/` + link + `">Two rooms with a balcony</a></h3><p>` + rent + "</p></li>"
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(ciftest.List(ciftest.Card("Attic", "rent=€500"), flat("a", "€700"), ciftest.Card("Cottage", "rent=€900")))
	r := w.SeeSite(ciftest.List(ciftest.Card("Attic", "rent=€500"), flat("b", "€750"), ciftest.Card("Cottage", "rent=€900")))
	assert.Empty(t, r.Diff.Changed)
	assert.Equal(t, []string{"Two rooms with a balcony", "€750"}, r.Diff.Added)
	assert.Equal(t, []string{"€700"}, r.Diff.Removed, "no text is both added and removed")
	assert.Equal(t, cif.BlockCounts{Added: 2, Removed: 2}, r.Blocks)
	assert.Equal(t, []cif.Item{{Title: "Two rooms with a balcony", Link: "https://shop.example/b", Price: "750", Currency: "EUR"}}, r.Events)
}

func TestARecordThatReturnsAlertsWithAllItsText(t *testing.T) {
	lasting := ciftest.Shelf(func(int) []string { return []string{"place=Harbour", "kind=Second hand"} })
	with := ciftest.List(append([]string{ciftest.Card("Spare mast", "place=Yard", "kind=Second hand")}, lasting...)...)
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(ciftest.List(lasting...))
	for range 3 {
		assert.Equal(t, []string{"Spare mast", "Yard", "Second hand"}, w.SeeSite(with).Diff.Added)
		r := w.SeeSite(ciftest.List(lasting...))
		assert.Equal(t, []string{"Spare mast", "Yard", "Second hand"}, r.Diff.Removed)
		assert.Equal(t, "Spare mast", r.Edits[1].Record.Title)
		w.SeeSite(ciftest.List(lasting...))
	}
}

func TestARecordIsNamedByWordsOfItsOwn(t *testing.T) {
	rows := func(row, first string) (all []string) {
		for i, name := range ciftest.Goods {
			all = append(all, fmt.Sprintf(row, 10+i, name, map[bool]string{true: first, false: "open"}[i == 0]))
		}
		return all
	}
	for name, page := range map[string]func(state string) string{
		"below a count": func(state string) string {
			return ciftest.Site(ciftest.List(rows("<li><p>%d reviews<p>%s<p>%s", state)...))
		},
		"in an array": func(state string) string { return "[" + strings.Join(rows(`[%d,%q,%q]`, state), ",") + "]" },
		"after a sentence": func(state string) string {
			return "[" + strings.Join(rows(`{"a":"It has been made in our own workshop for %d years now.","b":%q,"c":%q}`, state), ",") + "]"
		},
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.Take(cif.Capture{Body: []byte(page("open"))})
		edits := w.Take(cif.Capture{Body: []byte(page("shut"))}).Edits
		require.Len(t, edits, 1, name)
		assert.Equal(t, &cif.Record{Title: ciftest.Goods[0]}, edits[0].Record, name)
	}
}

func TestARowWithAnotherNumberAndNameIsNew(t *testing.T) {
	table := func(row string) string {
		return "<table><tr><td>7<td>Ash<td>open to all on weekdays<tr>" + row + "<td>open to all on weekdays<tr><td>9<td>Elm<td>closed</table>"
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(table("<td>8<td>Birch"))
	assert.Empty(t, w.SeeSite(table("<td>12<td>Cedar")).Diff.Changed)
}

func TestAnItemThatLeavesAFeedEarlyWasWithdrawn(t *testing.T) {
	feed := func(days ...int) cif.Capture {
		body := "<rss><channel><title>Notices</title>"
		for _, day := range days {
			body += fmt.Sprintf("<item><title>Notice %d</title><link>https://club.example/%[1]d</link><pubDate>%s</pubDate></item>",
				day, time.Date(2026, time.January, day, 9, 0, 0, 0, time.UTC).Format(time.RFC1123Z))
		}
		return cif.Capture{Body: []byte(body + "</channel></rss>"), ContentType: "application/rss+xml"}
	}
	for name, c := range map[string]struct {
		before, after []int
		removed       int
	}{
		"the oldest":                 {[]int{4, 3, 2, 1}, []int{4, 3, 2}, 0},
		"the oldest, from the start": {[]int{1, 2, 3, 4}, []int{2, 3, 4}, 0},
		"one in the middle":          {[]int{4, 3, 2, 1}, []int{4, 2, 1}, 1},
		"the newest":                 {[]int{4, 3, 2, 1}, []int{3, 2, 1}, 1},
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.Take(feed(c.before...))
		r := w.Take(feed(c.after...))
		require.Equal(t, cif.BlockCounts{Removed: c.removed}, r.Blocks, name)
		if name == "the newest" {
			assert.Equal(t, &cif.Record{Title: "Notice 4", Link: "https://club.example/4"}, r.Edits[0].Record)
		}
	}
}

func TestAPureShuffleOfShortRowsModifiesNone(t *testing.T) {
	rows := make([]string, 5000)
	for i := range rows {
		rows[i] = fmt.Sprintf("<tr><td>%d<td>%d", i, i%7)
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite("<table>" + strings.Join(rows, "") + "</table>")
	ciftest.NewGenerator(1).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	counts := w.SeeSite("<table>" + strings.Join(rows, "") + "</table>").Blocks
	assert.Equal(t, cif.BlockCounts{Moved: counts.Moved}, counts)
	assert.Positive(t, counts.Moved)
}

func TestWhatHappensUnderTheMarkOfAnAdvertIsNotLost(t *testing.T) {
	advert := func(name, price string) string {
		return strings.Replace(ciftest.Card(name, price, "label=Advertisement"), "<li", "<li class=ad", 1)
	}
	plain, marked := ciftest.Card("Spare mast", "price=$80"), advert("Spare mast", "price=$80")
	for name, c := range map[string]struct {
		entries []string
		want    cif.BlockCounts // on the last visit; the others are quiet
	}{
		"it arrives":             {[]string{"", marked, marked, plain}, cif.BlockCounts{Added: 2}},
		"it gets another price":  {[]string{plain, marked, advert("Spare mast", "price=$60"), ciftest.Card("Spare mast", "price=$60")}, cif.BlockCounts{Modified: 1}},
		"it leaves":              {[]string{plain, marked, marked, ""}, cif.BlockCounts{Removed: 2}},
		"it was there at first":  {[]string{marked, marked, plain}, cif.BlockCounts{}},
		"it is only ever marked": {[]string{marked, "", marked, advert("Oars", "price=$9"), ""}, cif.BlockCounts{}},
	} {
		w := ciftest.Watch(t, cif.Options{})
		var r cif.Result
		for _, entry := range c.entries {
			require.False(t, r.Changed, name)
			r = w.SeeSite(ciftest.List(slices.Insert(ciftest.Shelf(func(int) []string { return []string{"price=$20"} }), 2, entry)...))
		}
		assert.Equal(t, c.want, r.Blocks, name)
		assert.Len(t, r.Events, min(c.want.Added, 1), name)
	}
}

// editLines returns a line for each edit, with its kind and the title of its record.
func editLines(r cif.Result) (lines []string) {
	for _, e := range r.Edits {
		title := ""
		if e.Record != nil {
			title = e.Record.Title
		}
		lines = append(lines, fmt.Sprintf("%s in %s: %s|%s", e.Kind, title, e.Before, e.After))
	}
	return lines
}

func TestADiffSaysWhatHappened(t *testing.T) {
	const soup, stew, pie = "Leek soup with a roll of rye $4", "Barley stew with smoked beans $6", "Plum pie under warm custard $3"
	const fish, ham = "Baked fish with chips and green salad $7", "Smoked ham with chips and red salad $8"
	day := func(date string, dishes ...string) string {
		return "<div class=day><div class=date>" + date + "</div><ul><li>" + strings.Join(dishes, "<li>") + "</ul></div>"
	}
	week := func(days ...string) string { return ciftest.Site("<div>" + strings.Join(days, "") + "</div>") }
	played := func(rows ...string) string {
		table := "<table>"
		for _, row := range rows {
			cells := strings.Split(row, ",")
			table += fmt.Sprintf(`<tr><td>%s<td><a href="/%s">%[2]s</a><td>%s`, cells[0], cells[1], cells[2])
		}
		return ciftest.Site(table + "</table>")
	}
	board := func(first string) string {
		var cards []string
		for i, state := range []string{first, "Nuka", "Zivo", "Zivo", "Zivo", "Nuka"} {
			cards = append(cards, "<li><p class=state>"+state+"<p class=name>"+ciftest.Goods[i])
		}
		return ciftest.Site(ciftest.List(cards...))
	}
	film := func(time string) string {
		return ciftest.Site(ciftest.List(`<li><h3><a href="/a">North wind</a></h3><ul><li><a href="/14">14:00</a><li><a href="/b">`+time+"</a></ul>", ciftest.Card("Low tide")))
	}
	teaser := func(price string) string {
		return ciftest.Site(`<h2>News</h2><a href="/lead"><h3>The mast is down</h3><p>It fell in the night.</p></a>` + ciftest.List(`<li><a href="/a">Oars</a><p>`+price, `<li><a href="/b">Sails</a><p>$9`))
	}
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"a dish goes to another day": {
			week(day("02.03.2026", soup, stew), day("03.03.2026", pie)), week(day("02.03.2026", soup), day("03.03.2026", pie, stew)),
			[]string{"removed in 02.03.2026: " + stew + "|", "added in 03.03.2026: |" + stew},
		},
		"a dish replaces another": {
			ciftest.Site(ciftest.List("<li>"+soup, "<li>"+pie)), ciftest.Site(ciftest.List("<li>"+stew, "<li>"+pie)),
			[]string{"removed in " + soup + ": " + soup + "|", "added in " + stew + ": |" + stew},
		},
		"a dish with some of the same words replaces another": {
			ciftest.Site(ciftest.List("<li>"+fish, "<li>"+pie)), ciftest.Site(ciftest.List("<li>"+ham, "<li>"+pie)),
			[]string{"removed in " + fish + ": " + fish + "|", "added in " + ham + ": |" + ham},
		},
		"a row shares only its link": {
			played("9,Ash,Low tide", "8,Elm,Fog"), strings.Replace(played("11,Oak,North wind", "8,Elm,Fog"), "/Oak", "/Ash", 1),
			[]string{"removed in Ash: 9\tAsh\tLow tide|", "added in Oak: |11\tOak\tNorth wind"},
		},
		"a line moves and gets another price": {
			ciftest.Site(ciftest.List("<li>"+soup, "<li>"+pie, "<li>"+stew)), ciftest.Site(ciftest.List("<li>"+pie, "<li>"+stew, "<li>"+soup+".50")),
			[]string{"modified in " + soup + ".50: " + soup + "|" + soup + ".50"},
		},
		"a status stands before the name": {board("Zivo"), board("Nuka"), []string{"modified in Trail stove: Zivo|Nuka"}},
		"a time under a film":             {film("18:00"), film("19:30"), []string{"modified in North wind: 18:00 [link]|19:30 [link]"}},
		"a day can be picked": {
			ciftest.Site(ciftest.List("<li><p>Wed<p><button disabled>18</button>", "<li><p>Thu<p><button>19</button>")),
			ciftest.Site(ciftest.List("<li><p>Wed<p><button>18</button>", "<li><p>Thu<p><button>19</button>")),
			[]string{"modified in Wed: 18 [disabled]|18"},
		},
		"an empty list goes": {`{"a":1,"jobs":[]}`, `{"a":1,"posts":[2]}`, []string{"removed in : jobs: []|", "added in 2: |posts[]: 2"}},
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.Take(cif.Capture{Body: []byte(c.before)})
		assert.ElementsMatch(t, c.want, editLines(w.Take(cif.Capture{Body: []byte(c.after)})), name)
	}

	w := ciftest.Watch(t, cif.Options{})
	w.See(played("9:10,Ash,Dawn", "9:05,Elm,Rain", "9:00,Ash,Fog", "8:55,Oak,Wind", "8:50,Fir,Snow"))
	r := w.See(played("15:20,Yew,Dusk", "15:15,Box,Hail", "15:10,Elm,Thaw", "15:05,Bay,Mist", "15:00,Fig,Heat"))
	assert.Equal(t, cif.BlockCounts{Added: 5, Removed: 5}, r.Blocks, "a name recurs in a log")

	w = ciftest.Watch(t, cif.Options{})
	w.See(teaser("$5"))
	assert.Equal(t, "Notice board › News", w.See(teaser("$6")).Edits[0].Heading, "a teaser heads no other entry")
}

func TestADayThatPassesTakesItsOwnDishes(t *testing.T) {
	dishes := []string{"Leek soup with a roll of rye $4", "Barley stew with smoked beans $6", "Plum pie under warm custard $3", "Baked roots with sour cream $5"}
	week := func(first int) string {
		rows := "<table>"
		for day := first; day < first+2; day++ {
			rows += fmt.Sprintf("<tr><td>%02d.02.2026<td><ul><li>Dish of day %[1]d<li>%s<li>%s</ul>", day, dishes[day%2*2], dishes[day%2*2+1])
		}
		return rows + "</table>"
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(week(2))
	r := w.SeeSite(week(3))
	require.NotEmpty(t, r.Edits)
	for _, e := range r.Edits {
		assert.Contains(t, []string{"removed 02.02.2026", "added 04.02.2026"}, fmt.Sprint(e.Kind, " ", e.Record.Title))
	}
}

func TestALineOfALongCellIsAnEditOfItsOwn(t *testing.T) {
	var streets []string
	for i := range 30 {
		streets = append(streets, fmt.Sprintf("%s road, houses %d to %d", ciftest.Goods[i%len(ciftest.Goods)], i, 2*i))
	}
	table := func(streets []string) string {
		return "<table><tr><td>North<td>" + strings.Join(streets, "<br>") + "<td>No water<tr><td>South<td>Quay<td>No power</table>"
	}
	for _, gone := range []int{12, 29} {
		w := ciftest.Watch(t, cif.Options{})
		w.SeeSite(table(streets))
		r := w.SeeSite(table(slices.Delete(slices.Clone(streets), gone, gone+1)))
		assert.Equal(t, cif.BlockCounts{Removed: 1}, r.Blocks)
		assert.Equal(t, streets[gone:gone+1], r.Diff.Removed)
	}
}

func TestAListThatTurnsOverWithItsHeadingIsNoRedesign(t *testing.T) {
	g, w := ciftest.NewGenerator(1), ciftest.Watch(t, cif.Options{})
	page := func(heading string) string {
		cards := make([]string, 12)
		for i := range cards {
			cards[i] = ciftest.Card(g.Word()+" "+g.Word(), "about="+g.Sentence())
		}
		return "<h2>" + heading + "</h2>" + ciftest.List(cards...)
	}
	w.SeeSite(page("On Monday"))
	assert.NotEqual(t, cif.TypeRedesign, w.SeeSite(page("On Tuesday")).Type)
}

func TestAnItemIsWithdrawnFromAFeedWhoseTimesTellNothing(t *testing.T) {
	feed := func(ids ...int) cif.Capture {
		body := "<rss><channel><title>Notices</title>"
		for _, id := range ids {
			body += fmt.Sprintf("<item><title>Notice %d</title><pubDate>Mon, 05 Jan 2026 09:00:00 +0000</pubDate></item>", id)
		}
		return cif.Capture{Body: []byte(body + "</channel></rss>"), ContentType: "application/rss+xml"}
	}
	w := ciftest.Watch(t, cif.Options{})
	w.Take(feed(4, 3, 2, 1))
	assert.Equal(t, cif.BlockCounts{Added: 1}, w.Take(feed(5, 4, 3, 2)).Blocks, "pushed out")
	assert.Equal(t, cif.BlockCounts{Removed: 1}, w.Take(feed(5, 4, 2)).Blocks, "from the middle")
	assert.Equal(t, cif.BlockCounts{Removed: 1}, w.Take(feed(5, 4)).Blocks, "with nothing to push it out")
}

func TestEntriesAreKnownInOtherMarkup(t *testing.T) {
	for name, entry := range map[string]string{
		"paragraphs":     `<p><a href="/%[1]d">%[2]s</a><br>%[3]s</p>`,
		"lists of terms": `<dl><dt>2026-01-05<dd><a href="/%[1]d">%[2]s</a><dd>%[3]s</dl>`,
		"lists as rows":  `<ul class=row><li><a href="/%[1]d">%[2]s</a><li>Blue<li>%[3]s</ul>`,
		"labelled cards": `<article><h3><a href="/%[1]d">%[2]s</a></h3><dl><dt>Price<dd>%[3]s<dt>Shade<dd>Blue</dl></article>`,
		"a shared link":  `<div class=card><p><a href="/topic/%[4]d">All that is new in aisle %[4]d</a><p><a href="/%[1]d">%[2]s</a><p>%[3]s</div>`,
	} {
		page := func(price string) string {
			return "<div>" + ciftest.Each(0, 8, "", func(i int, name string) string {
				return fmt.Sprintf(entry, i, name, map[bool]string{true: price, false: "$9"}[i == 2], i%2)
			}) + "</div>"
		}
		w := ciftest.Watch(t, cif.Options{})
		w.SeeSite(page("$9"))
		edits := w.SeeSite(page("$7")).Edits
		require.Len(t, edits, 1, name)
		assert.Equal(t, &cif.Record{Title: "Wool blanket", Link: "https://shop.example/2"}, edits[0].Record, name)
	}
}

func TestADiffHoldsOnlyWhatCameOrWent(t *testing.T) {
	numbered := func(format, joiner string, names ...string) string {
		return ciftest.Each(0, len(names), joiner, func(i int, _ string) string { return fmt.Sprintf(format, i+1, names[i]) })
	}
	table := func(names ...string) string {
		return ciftest.Site("<table>" + numbered("<tr><td>%d<td>%s", "", names...) + "</table>")
	}
	flat := func(id int, rent string) string {
		return ciftest.Site(fmt.Sprintf(`<div><h3><a href="/%d">%s</a></h3><p>%s</p></div>`, id, ciftest.Goods[id], rent))
	}
	alert := func(id int) string {
		return fmt.Sprintf(`[{"id":"a%d","lines":[{"id":"A"}],"text":[{"en":%q}]}]`, id, ciftest.Goods[id])
	}
	boxes := func(first int) string {
		links := func(i int, name string) string { return ciftest.Card(name) }
		return ciftest.Site("<div class=box><h2>Tents</h2>" + ciftest.List(ciftest.Each(first, 5, "", links)) + "</div><div class=box><h2>Boats</h2>" + ciftest.List(ciftest.Each(5, 8, "", links)) + "</div>")
	}
	days := func(headings ...string) string {
		return ciftest.Site("<h2>" + headings[0] + "</h2>" + ciftest.List(ciftest.Card("Oars"), ciftest.Card("Sails")) + "<h2>" + headings[1] + "</h2>" + ciftest.List(ciftest.Card("Ropes"), ciftest.Card("Flags")))
	}
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"a ranking": {
			table("Ash", "Elm", "Oak"), table("Elm", "Ash", "Oak"),
			[]string{"modified in Elm: 2\tElm|1\tElm", "modified in Ash: 1\tAsh|2\tAsh"},
		},
		"a listing of one": {
			flat(0, "$700"), flat(1, "$750"),
			[]string{"removed in : Trail stove|", "added in : |Canvas tent", "removed in : $700|", "added in : |$750"},
		},
		"a part that two elements share": {alert(0), alert(1), []string{
			`removed in Trail stove: [].id: "a0"|`, `removed in Trail stove: [].lines[].id: "A"|`, `removed in Trail stove: [].text[].en: "Trail stove"|`,
			`added in Canvas tent: |[].id: "a1"`, `added in Canvas tent: |[].lines[].id: "A"`, `added in Canvas tent: |[].text[].en: "Canvas tent"`,
		}},
		"a box whose first link leaves": {boxes(0), boxes(1), []string{"removed in Trail stove: Trail stove|"}},
		"lists under the next heading":  {days("Today", "Yesterday"), days("Yesterday", ciftest.Start.AddDate(0, 0, -2).Format("2006-01-02")), nil},
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.Take(cif.Capture{Body: []byte(c.before)})
		assert.ElementsMatch(t, c.want, editLines(w.Take(cif.Capture{Body: []byte(c.after)})), name)
	}
}

func TestAReleaseOnTopIsOneNewEntry(t *testing.T) {
	const questions = "<section><h2>Questions</h2><p>Write to our office.</p></section>"
	release := func(version, note string) string {
		return "<h2>Version " + version + "</h2><ul><li>" + note + "<li>Fewer crashes</ul>"
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(release("5.2", "Export to a file") + release("5.1", "Dark theme") + questions)
	r := w.SeeSite(release("5.3", "Passkeys") + release("5.2", "Export to a file") + questions)
	assert.Empty(t, r.Diff.Changed)
	assert.Equal(t, cif.BlockCounts{Added: 3, Removed: 3}, r.Blocks)
	require.Len(t, r.Events, 1)
	assert.Equal(t, "Version 5.3", r.Events[0].Title)
}

func TestARowKeepsTheHeadingOfItsGroup(t *testing.T) {
	table := func(fee string) string {
		return "<table><tr><td colspan=2>Adults<tr><td>Day<td>$9<tr><td colspan=2>Children<tr><td>Week<td>$20<tr><td>Day<td>" + fee + "</table>"
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(table("$4"))
	edits := w.SeeSite(table("$5")).Edits
	require.Len(t, edits, 1)
	assert.Equal(t, "Notice board › Children", edits[0].Heading)
}

func TestARecordThatTakesTheLinkOfOneThatLeftIsNotNew(t *testing.T) {
	row := func(link, name string) string { return `<tr><td><a href="/` + link + `">` + name + "</a><td>$500" }
	table := func(rows string) string {
		return "<table>" + row("a", "Alder phone") + rows + row("z", "Yew phone") + "</table>"
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(table(row("p", "Pine phone in green") + row("p-2", "Pine phone")))
	w.SeeSite(table(row("p-2", "Pine phone")))
	assert.Empty(t, w.SeeSite(table(row("p", "Pine phone"))).Events)
}

func TestAnAmountInARowsDescriptionIsNotItsPrice(t *testing.T) {
	table := func(voucher string) string {
		return "<table><tr><td>Alder phone<td>$300<tr><td><a href=/p>Pine phone</a> in green, with a case, a charger and a voucher worth " + voucher + "<td>$500</table>"
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(table("$10"))
	edits := w.SeeSite(table("$20")).Edits
	require.Len(t, edits, 1)
	assert.Nil(t, edits[0].Price)
}
