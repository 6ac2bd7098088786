package cif_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

// card returns an entry of a listing, with a link made of its title.
func card(title string, lines ...string) string {
	html := fmt.Sprintf(`<li><h3><a href="/%s">%s</a></h3>`, strings.ReplaceAll(title, " ", "-"), title)
	for _, line := range lines {
		class, text, _ := strings.Cut(line, "=")
		html += fmt.Sprintf(`<p class="%s">%s</p>`, class, text)
	}
	return html + "</li>"
}

func list(cards ...string) string { return "<ul>" + strings.Join(cards, "") + "</ul>" }

var goods = strings.Split("Trail stove,Canvas tent,Wool blanket,Brass lantern,Folding stool,Water filter,Oak paddle,Dry bag", ",")

// shelf returns a card for each of the goods.
func shelf(lines func(i int) []string) (cards []string) {
	for i, name := range goods {
		cards = append(cards, card(name, lines(i)...))
	}
	return cards
}

func (w *watcher) seeSite(content string) cif.Result {
	c := capture(site(content))
	c.URL = "https://shop.example/all"
	return w.take(c)
}

func TestAnEditNamesItsRecordAndHeading(t *testing.T) {
	page := func(price string) string {
		return "<h2>Camping</h2>" + list(card("Canvas tent", "price=$59"), card("Trail stove", "price="+price), card("Dry bag", "price=$39"))
	}
	w := watch(t, cif.Options{})
	w.seeSite(page("$59"))
	edits := w.seeSite(page("$39")).Edits
	require.Len(t, edits, 1)
	assert.Equal(t, &cif.Record{Title: "Trail stove", Link: "https://shop.example/Trail-stove"}, edits[0].Record)
	assert.Equal(t, "Notice board › Camping", edits[0].Heading)
}

func TestAnEditInATableNamesItsColumn(t *testing.T) {
	table := func(depth string) string {
		return "<table><tr><th>Berth<th>Length<th>Depth<tr><td>North<td>9 m<td>2 m<tr><td>South<td>12 m<td>" + depth + "</table>"
	}
	w := watch(t, cif.Options{})
	w.seeSite(table("3 m"))
	edits := w.seeSite(table("4 m")).Edits
	require.Len(t, edits, 1)
	assert.Equal(t, "South", edits[0].Record.Title)
	assert.Equal(t, "Depth", edits[0].Column)
}

func TestARecordThatReplacesAnotherIsNoEditOfIt(t *testing.T) {
	flat := func(link, rent string) string {
		return `<li><h3><a href="/` + link + `">Two rooms with a balcony</a></h3><p>` + rent + "</p></li>"
	}
	w := watch(t, cif.Options{})
	w.seeSite(list(card("Attic", "rent=€500"), flat("a", "€700"), card("Cottage", "rent=€900")))
	r := w.seeSite(list(card("Attic", "rent=€500"), flat("b", "€750"), card("Cottage", "rent=€900")))
	assert.Empty(t, r.Diff.Changed)
	assert.Equal(t, []string{"Two rooms with a balcony", "€750"}, r.Diff.Added)
	assert.Equal(t, []string{"€700"}, r.Diff.Removed, "no text is both added and removed")
	assert.Equal(t, cif.BlockCounts{Added: 2, Removed: 2}, r.Blocks)
	assert.Equal(t, []cif.Item{{Title: "Two rooms with a balcony", Link: "https://shop.example/b"}}, r.Events)
}

func TestARecordThatReturnsAlertsWithAllItsText(t *testing.T) {
	lasting := shelf(func(int) []string { return []string{"place=Harbour", "kind=Second hand"} })
	with := list(append([]string{card("Spare mast", "place=Yard", "kind=Second hand")}, lasting...)...)
	w := watch(t, cif.Options{})
	w.seeSite(list(lasting...))
	for range 3 {
		assert.Equal(t, []string{"Spare mast", "Yard", "Second hand"}, w.seeSite(with).Diff.Added)
		r := w.seeSite(list(lasting...))
		assert.Equal(t, []string{"Spare mast", "Yard", "Second hand"}, r.Diff.Removed)
		assert.Equal(t, "Spare mast", r.Edits[1].Record.Title)
		w.seeSite(list(lasting...))
	}
}

func TestAShuffleHidesNothing(t *testing.T) {
	g, w := newGenerator(1), watch(t, cif.Options{})
	shuffled := func(cards []string) string {
		cards = slices.Clone(cards)
		g.Shuffle(len(cards), func(i, j int) { cards[i], cards[j] = cards[j], cards[i] })
		return list(cards...)
	}
	left := shelf(func(i int) []string { return []string{"state=" + []string{"Zivo bela", "Nuka"}[i%2]} })
	right := []string{card("Anchor", "state=Nuka"), card("Bilge pump", "state=Nuka"), card("Compass", "state=Nuka"), card("Fender", "state=Nuka")}
	see := func() cif.Result {
		return w.seeSite("<h2>Ashore</h2>" + shuffled(left) + "<h2>Afloat</h2>" + shuffled(right))
	}
	for range 12 {
		see()
	}
	require.False(t, see().Changed)

	left[0], left[1] = card(goods[0], "state=Nuka"), card(goods[1], "state=Zivo bela")
	assert.Equal(t, cif.BlockCounts{Modified: 2}, see().Blocks, "two records trade a field")
	left = append(left, card("Spare mast", "state=Nuka"))
	assert.Equal(t, cif.BlockCounts{Added: 2}, see().Blocks, "a new record")
	assert.False(t, see().Changed, "which does not alert again as moved")
	left, right = left[1:], append(right, left[0])
	r := see()
	assert.Equal(t, []string{goods[0]}, r.Diff.Moved, "a record goes to the other list")
	assert.Empty(t, r.Events)
}

func TestAListLearnsAFieldOnce(t *testing.T) {
	age := func(minutes int) string {
		switch {
		case minutes < 60:
			return fmt.Sprintf("%dm", minutes)
		case minutes < 24*60:
			return fmt.Sprintf("%dh", minutes/60)
		}
		return "Mar 1"
	}
	for name, c := range map[string]struct {
		line func(visit, i int) string
		want string
	}{
		"counts that grow": {func(visit, i int) string { return fmt.Sprintf("n=(%d)", 40*i+visit*(1+i%3)) }, ".!......"},
		"counts that fall": {func(visit, i int) string { return fmt.Sprintf("n=(%d)", 90+i-visit) }, ".!!!!!!!"},
		"ages":             {func(visit, i int) string { return "age=" + age(5+i*i*28+60*visit) }, "........"},
		"time left":        {func(visit, i int) string { return fmt.Sprintf("left=%dh %dm", 20+i-visit, 7*i) }, "........"},
		"stamps with no seconds": {func(visit, i int) string {
			return "at=" + start.Add(time.Duration(60*visit-4-(visit*11+i)%19)*time.Minute).Format("02.01.2006 15:04")
		}, ".!......"},
		"ids":              {func(visit, i int) string { return fmt.Sprintf("ref=k%xz", 7919*(visit+1)*(i+3)) }, ".!!....."},
		"stamps":           {func(visit, i int) string { return fmt.Sprint("at=", start.Unix()+int64(3600*visit-601-i)) }, "........"},
		"badges that flip": {func(visit, i int) string { return "state=" + []string{"Zivo", "Nuka", "Belo"}[(visit+i)%3] }, ".!!....."},
		"badges that stay": {func(visit, i int) string { return map[bool]string{true: "state=Zivo"}[i < visit] }, ".!!!!!!!"},
		"labels that roam": {func(visit, i int) string { return map[bool]string{true: "label=Nuka"}[(visit+i)%4 == 0] }, ".!!....."},
		"counts whose noun is inflected": {func(visit, i int) string {
			return fmt.Sprintf("n=%d %s", 40*i+visit, []string{"zivo", "zivami"}[(visit+i)%2])
		}, ".!......"},
		"counts in a sentence": {func(visit, i int) string {
			return fmt.Sprintf("n=Zivo nuka belo tamu rika %d sona velu", 40*i+visit)
		}, ".!......"},
		"stamps that are now and then round": {func(visit, i int) string {
			lag := 3 + i%2
			if visit > 2 {
				lag = 10 + 10*(visit%2)
			}
			return "at=" + start.Truncate(time.Hour).Add(time.Duration(60*visit-lag)*time.Minute).Format("02.01.2006 15:04")
		}, ".!......"},
		"long labels that roam": {func(visit, i int) string { return map[bool]string{true: "label=オンライン中"}[(visit+i)%4 == 0] }, ".!!....."},
		"labels that roam in a line": {func(visit, i int) string {
			return "place=Harbour road, second floor" + map[bool]string{true: " · Nuka"}[(visit+i)%4 == 0]
		}, ".!!....."},
		"labels that stay in a line": {func(visit, i int) string {
			return "place=Harbour road, second floor" + map[bool]string{true: " · Nuka"}[i < visit]
		}, ".!!!!!!!"},
		"prices that creep": {func(visit, i int) string { return fmt.Sprintf("price=$%d", 40*i+visit+1) }, ".!!!!!!!"},
	} {
		w, heard := watch(t, cif.Options{}), ""
		for visit := range len(c.want) {
			r := w.seeSite(list(shelf(func(i int) []string { return []string{"about=Made to last", "seller=Harbour stores", c.line(visit, i)} })...))
			heard += map[bool]string{false: ".", true: "!"}[r.Changed]
		}
		assert.Equal(t, c.want, heard, name)
	}
}

func TestAListThatThePageIsForIsNeverMuted(t *testing.T) {
	g := newGenerator(1)
	entries := func(count int, entry func() string) (all []string) {
		for range count {
			all = append(all, entry())
		}
		return all
	}
	for name, page := range map[string]func() string{
		"cards": func() string {
			return list(entries(8, func() string { return card(g.word(), "about="+g.sentence()) })...)
		},
		"headings above much prose": func() string {
			return strings.Join(entries(4, func() string { return "<h3>" + g.word() + " " + g.word() + "</h3>" }), "") + paragraphs(g.content[:20]...)
		},
		"a menu above much prose": func() string {
			dishes := entries(4, func() string { return "<li>" + g.word() + " " + g.word() })
			return "<p>Lunch is $9</p><h2>Today</h2>" + list(dishes...) + paragraphs(g.content[:20]...)
		},
	} {
		w := watch(t, cif.Options{})
		w.seeSite(page())
		for visit := range 12 {
			r := w.seeSite(page())
			assert.GreaterOrEqual(t, len(r.Edits), 4, "%s, visit %d", name, visit)
			assert.NotEqual(t, cif.TypeRedesign, r.Type, name)
		}
	}
}

// tenVisits shows a watcher the content of each visit, and returns a mark for each
// that is "!" if it alerted.
func tenVisits(t *testing.T, content func(visit int) string) string {
	w, heard := watch(t, cif.Options{}), ""
	for visit := range 10 {
		heard += map[bool]string{false: ".", true: "!"}[w.seeSite(content(visit)).Changed]
	}
	return heard
}

func TestNewsInASmallListIsHeard(t *testing.T) {
	g := newGenerator(1)
	prose := "<h2>About</h2>" + paragraphs(g.content[:20]...)
	notices := make([]string, 100)
	for i := range notices {
		notices[i] = card(g.word() + " " + g.word())
	}
	for name, content := range map[string]func(visit int) string{
		"half of it rolls over": func(visit int) string { return list(notices[2*visit:][:4]...) + prose },
		"it is in sections": func(visit int) string {
			day := notices[9*visit:]
			return "<section><h2>North</h2>" + list(day[:5]...) + "</section><section><h2>South</h2>" + list(day[5:9]...) + "</section>" + prose
		},
		"each entry is only a state": func(visit int) string {
			return list(shelf(func(i int) []string {
				return []string{"state=" + []string{"Zivo", "Nuka", "Belo", "Tamu", "Rika", "Sona", "Velu", "Doma", "Kiru", "Pela"}[(visit+i)/2]}
			})...)
		},
	} {
		assert.Equal(t, ".!!!!!!!!!", tenVisits(t, content), name)
	}
}

func TestAShuffleIsLearnedThoughEveryRowChanges(t *testing.T) {
	g := newGenerator(1)
	heard := tenVisits(t, func(visit int) string {
		const growingVisits = 6
		rows := "<table>"
		for _, i := range g.Perm(len(goods)) {
			rows += fmt.Sprintf(`<tr><td><a href="/%d">%s</a><td>(%d)`, i, goods[i], 40*i+min(visit, growingVisits))
		}
		return rows + "</table>"
	})
	assert.Equal(t, ".!........", heard)
}

func TestCardsInAnotherLanguageAreAVariant(t *testing.T) {
	g, w := newGenerator(1), watch(t, cif.Options{})
	var versions []string
	for _, language := range []string{"en", "pl"} {
		html := `<html lang="` + language + `"><h1>` + g.word() + "</h1><ul>"
		for range 5 {
			html += "<li><h3>" + g.word() + "</h3><p>" + g.sentence()
		}
		versions = append(versions, html)
	}
	for visit := range 8 {
		assert.Equal(t, visit == 1 || visit == 2, w.see(versions[visit%2]).Changed, "visit %d", visit)
	}
}

func TestAnEntryThatIsNowAndThenAnAdvertStays(t *testing.T) {
	heard := tenVisits(t, func(visit int) string {
		return list(shelf(func(i int) []string {
			return []string{fmt.Sprintf("price=$%d", 20+i), map[bool]string{true: "label=Advertisement"}[i == visit%len(goods)]}
		})...)
	})
	assert.Equal(t, "..........", heard)
}

func TestARecordIsNamedByWordsOfItsOwn(t *testing.T) {
	rows := func(row, first string) (all []string) {
		for i, name := range goods {
			all = append(all, fmt.Sprintf(row, 10+i, name, map[bool]string{true: first, false: "open"}[i == 0]))
		}
		return all
	}
	for name, page := range map[string]func(state string) string{
		"below a count": func(state string) string { return site(list(rows("<li><p>%d reviews<p>%s<p>%s", state)...)) },
		"in an array":   func(state string) string { return "[" + strings.Join(rows(`[%d,%q,%q]`, state), ",") + "]" },
		"after a sentence": func(state string) string {
			return "[" + strings.Join(rows(`{"a":"It has been made in our own workshop for %d years now.","b":%q,"c":%q}`, state), ",") + "]"
		},
	} {
		w := watch(t, cif.Options{})
		w.take(cif.Capture{Body: []byte(page("open"))})
		edits := w.take(cif.Capture{Body: []byte(page("shut"))}).Edits
		require.Len(t, edits, 1, name)
		assert.Equal(t, &cif.Record{Title: goods[0]}, edits[0].Record, name)
	}
}

func TestARowWithAnotherNumberAndNameIsNew(t *testing.T) {
	table := func(row string) string {
		return "<table><tr><td>7<td>Ash<td>open to all on weekdays<tr>" + row + "<td>open to all on weekdays<tr><td>9<td>Elm<td>closed</table>"
	}
	w := watch(t, cif.Options{})
	w.seeSite(table("<td>8<td>Birch"))
	assert.Empty(t, w.seeSite(table("<td>12<td>Cedar")).Diff.Changed)
}

func TestSuggestionsAreMutedAsAList(t *testing.T) {
	g, w := newGenerator(1), watch(t, cif.Options{})
	page := func(price string) string {
		drawn := make([]string, 4)
		for i := range drawn {
			drawn[i] = card(g.word()+" "+g.word(), fmt.Sprintf("price=$%d", 10+g.IntN(80)))
		}
		return "<p>" + price + "</p><h2>Zivo nuka</h2>" + list(drawn...)
	}
	for range 4 {
		w.seeSite(page("$120"))
	}
	r := w.seeSite(page("$120"))
	assert.False(t, r.Changed)
	require.Len(t, w.state.Muted(), 1)
	assert.Equal(t, w.state.Muted()[0].Key, r.Ignored[0].Key)
	assert.Equal(t, cif.Diff{Added: []string{}, Removed: []string{}, Moved: []string{}, Changed: []cif.Change{{Before: "$120", After: "$99"}}}, w.seeSite(page("$99")).Diff)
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
		w := watch(t, cif.Options{})
		w.take(feed(c.before...))
		r := w.take(feed(c.after...))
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
	w := watch(t, cif.Options{})
	w.seeSite("<table>" + strings.Join(rows, "") + "</table>")
	newGenerator(1).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	counts := w.seeSite("<table>" + strings.Join(rows, "") + "</table>").Blocks
	assert.Equal(t, cif.BlockCounts{Moved: counts.Moved}, counts)
	assert.Positive(t, counts.Moved)
}

func TestEveryFlipOnAStatusBoardIsShown(t *testing.T) {
	for name, row := range map[string]string{
		"cards": `<li><h3>%s</h3><p>%s</p></li>`,
		"lines": `<li><a href="/%[1]s">%[1]s</a> %s</li>`,
		"rows":  `<tr><td>%s<td>%s</tr>`,
	} {
		w := watch(t, cif.Options{})
		for visit := range 7 {
			board := ""
			for i, service := range goods {
				isDown := i == 0 && visit%2 == 1 || i == 1 && visit%4 >= 2
				board += fmt.Sprintf(row, service, map[bool]string{false: "Zivo", true: "Nuka belo"}[isDown])
			}
			r := w.seeSite(map[bool]string{false: list(board), true: "<table>" + board + "</table>"}[name == "rows"])
			if visit > 0 {
				assert.Equal(t, cif.BlockCounts{Modified: 2 - visit%2}, r.Blocks, "%s, visit %d", name, visit)
			}
		}
	}
}

func TestCopyThatIsTestedInCardsIsNoStatus(t *testing.T) {
	for name, line := range map[string]func(visit, i int) string{
		"in one card": func(visit, i int) string {
			return "about=" + goods[(i+1)%len(goods)] + map[bool]string{true: " and all"}[i == 0 && visit%2 == 1]
		},
		"in all cards": func(visit, _ int) string {
			return "about=Made to last for a " + []string{"lifetime", "generation"}[visit%2]
		},
		"on a button": func(visit, i int) string {
			return "do=<button>" + map[bool]string{false: "Zivo", true: "Nuka"}[i == 0 && visit%2 == 1] + "</button>"
		},
	} {
		heard := tenVisits(t, func(visit int) string {
			return list(shelf(func(i int) []string { return []string{line(visit, i)} })...)
		})
		assert.Equal(t, ".!!.......", heard, name)
	}
}

func TestWhatHappensUnderTheMarkOfAnAdvertIsNotLost(t *testing.T) {
	const mark = "label=Advertisement"
	plain, marked := card("Spare mast", "price=$80"), card("Spare mast", "price=$80", mark)
	for name, c := range map[string]struct {
		entries []string
		want    cif.BlockCounts // on the last visit; the others are quiet
	}{
		"it arrives":             {[]string{"", marked, marked, plain}, cif.BlockCounts{Added: 2}},
		"it gets another price":  {[]string{plain, marked, card("Spare mast", "price=$60", mark), card("Spare mast", "price=$60")}, cif.BlockCounts{Modified: 1}},
		"it leaves":              {[]string{plain, marked, marked, ""}, cif.BlockCounts{Removed: 2}},
		"it was there at first":  {[]string{marked, marked, plain}, cif.BlockCounts{}},
		"it is only ever marked": {[]string{marked, "", marked, card("Oars", "price=$9", mark), ""}, cif.BlockCounts{}},
	} {
		w := watch(t, cif.Options{})
		var r cif.Result
		for _, entry := range c.entries {
			require.False(t, r.Changed, name)
			r = w.seeSite(list(slices.Insert(shelf(func(int) []string { return []string{"price=$20"} }), 2, entry)...))
		}
		assert.Equal(t, c.want, r.Blocks, name)
		assert.Len(t, r.Events, min(c.want.Added, 1), name)
	}
}

func TestASeatInAListIsMutedOnlyOnEvidence(t *testing.T) {
	g := newGenerator(1)
	page := func(entries ...string) string {
		return list(slices.Insert(shelf(func(int) []string { return []string{"price=$20"} }), 3, entries...)...)
	}
	fresh := func(line string) string { return card(g.word()+" "+g.word(), "price=$30"+line) }
	assert.Equal(t, ".!!!!!!!!!", tenVisits(t, func(int) string { return page(fresh("")) }), "a deal of the day")
	assert.Equal(t, ".!!!!.....", tenVisits(t, func(int) string { return page(fresh(" · Sponsored")) }), "a label in a line")

	w := watch(t, cif.Options{})
	for visit := range 4 {
		c := capture(site(page(fresh(""))))
		c.Repeat = visit > 0
		w.take(c)
	}
	assert.False(t, w.see(site(page(fresh("")))).Changed, "repeats have differed")
	assert.True(t, slices.ContainsFunc(w.state.Muted(), func(m cif.Mute) bool { return m.Reason == cif.ReasonChaotic }))
	stays := site(page(card("Spare mast", "price=$80")))
	w.see(stays)
	assert.Equal(t, []string{"Spare mast", "$80"}, w.see(stays).Diff.Added, "an entry that keeps the seat")
}

func TestACountBesideAPriceOnOneLineIsLearned(t *testing.T) {
	for count, want := range map[string]string{"%d zivo": ".!........", "%d": ".!!!!!!!!!"} {
		heard := tenVisits(t, func(visit int) string {
			rows := "<table>"
			for i, name := range goods {
				rows += fmt.Sprintf("<tr><td>%s<td>"+count+"<td>$%d", name, 40*i+visit, 20+i)
			}
			return rows + "</table>"
		})
		assert.Equal(t, want, heard, count)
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
	week := func(days ...string) string { return site("<div>" + strings.Join(days, "") + "</div>") }
	played := func(rows ...string) string {
		table := "<table>"
		for _, row := range rows {
			cells := strings.Split(row, ",")
			table += fmt.Sprintf(`<tr><td>%s<td><a href="/%s">%[2]s</a><td>%s`, cells[0], cells[1], cells[2])
		}
		return site(table + "</table>")
	}
	board := func(first string) string {
		var cards []string
		for i, state := range []string{first, "Nuka", "Zivo", "Zivo", "Zivo", "Nuka"} {
			cards = append(cards, "<li><p class=state>"+state+"<p class=name>"+goods[i])
		}
		return site(list(cards...))
	}
	film := func(time string) string {
		return site(list(`<li><h3><a href="/a">North wind</a></h3><ul><li><a href="/14">14:00</a><li><a href="/b">`+time+"</a></ul>", card("Low tide")))
	}
	teaser := func(price string) string {
		return site(`<h2>News</h2><a href="/lead"><h3>The mast is down</h3><p>It fell in the night.</p></a>` + list(`<li><a href="/a">Oars</a><p>`+price, `<li><a href="/b">Sails</a><p>$9`))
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
			site(list("<li>"+soup, "<li>"+pie)), site(list("<li>"+stew, "<li>"+pie)),
			[]string{"removed in " + soup + ": " + soup + "|", "added in " + stew + ": |" + stew},
		},
		"a dish with some of the same words replaces another": {
			site(list("<li>"+fish, "<li>"+pie)), site(list("<li>"+ham, "<li>"+pie)),
			[]string{"removed in " + fish + ": " + fish + "|", "added in " + ham + ": |" + ham},
		},
		"a row shares only its link": {
			played("9,Ash,Low tide", "8,Elm,Fog"), strings.Replace(played("11,Oak,North wind", "8,Elm,Fog"), "/Oak", "/Ash", 1),
			[]string{"removed in Ash: 9\tAsh\tLow tide|", "added in Oak: |11\tOak\tNorth wind"},
		},
		"a line moves and gets another price": {
			site(list("<li>"+soup, "<li>"+pie, "<li>"+stew)), site(list("<li>"+pie, "<li>"+stew, "<li>"+soup+".50")),
			[]string{"modified in " + soup + ".50: " + soup + "|" + soup + ".50"},
		},
		"a status stands before the name": {board("Zivo"), board("Nuka"), []string{"modified in Trail stove: Zivo|Nuka"}},
		"a time under a film":             {film("18:00"), film("19:30"), []string{"modified in North wind: 18:00 [link]|19:30 [link]"}},
		"a day can be picked": {
			site(list("<li><p>Wed<p><button disabled>18</button>", "<li><p>Thu<p><button>19</button>")),
			site(list("<li><p>Wed<p><button>18</button>", "<li><p>Thu<p><button>19</button>")),
			[]string{"modified in Wed: 18 [disabled]|18"},
		},
		"a list gets its first element": {`{"jobs":[]}`, `{"jobs":[{"name":"Cook"}]}`, []string{`added in Cook: |jobs[].name: "Cook"`}},
		"an inner list loses its last":  {`[{"id":1,"crew":[{"name":"Ann"}]}]`, `[{"id":1,"crew":[]}]`, []string{`removed in 1: [].crew[].name: "Ann"|`}},
		"an empty list goes":            {`{"a":1,"jobs":[]}`, `{"a":1,"posts":[2]}`, []string{"removed in : jobs: []|", "added in 2: |posts[]: 2"}},
	} {
		w := watch(t, cif.Options{})
		w.take(cif.Capture{Body: []byte(c.before)})
		assert.ElementsMatch(t, c.want, editLines(w.take(cif.Capture{Body: []byte(c.after)})), name)
	}

	w := watch(t, cif.Options{})
	w.see(played("9:10,Ash,Dawn", "9:05,Elm,Rain", "9:00,Ash,Fog", "8:55,Oak,Wind", "8:50,Fir,Snow"))
	r := w.see(played("15:20,Yew,Dusk", "15:15,Box,Hail", "15:10,Elm,Thaw", "15:05,Bay,Mist", "15:00,Fig,Heat"))
	assert.Equal(t, cif.BlockCounts{Added: 5, Removed: 5}, r.Blocks, "a name recurs in a log")

	w = watch(t, cif.Options{})
	w.see(teaser("$5"))
	assert.Equal(t, "Notice board › News", w.see(teaser("$6")).Edits[0].Heading, "a teaser heads no other entry")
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
	w := watch(t, cif.Options{})
	w.seeSite(week(2))
	r := w.seeSite(week(3))
	require.NotEmpty(t, r.Edits)
	for _, e := range r.Edits {
		assert.Contains(t, []string{"removed 02.02.2026", "added 04.02.2026"}, fmt.Sprint(e.Kind, " ", e.Record.Title))
	}
}

func TestALineOfALongCellIsAnEditOfItsOwn(t *testing.T) {
	var streets []string
	for i := range 30 {
		streets = append(streets, fmt.Sprintf("%s road, houses %d to %d", goods[i%len(goods)], i, 2*i))
	}
	table := func(streets []string) string {
		return "<table><tr><td>North<td>" + strings.Join(streets, "<br>") + "<td>No water<tr><td>South<td>Quay<td>No power</table>"
	}
	for _, gone := range []int{12, 29} {
		w := watch(t, cif.Options{})
		w.seeSite(table(streets))
		r := w.seeSite(table(slices.Delete(slices.Clone(streets), gone, gone+1)))
		assert.Equal(t, cif.BlockCounts{Removed: 1}, r.Blocks)
		assert.Equal(t, streets[gone:gone+1], r.Diff.Removed)
	}
}

func TestAListThatTurnsOverWithItsHeadingIsNoRedesign(t *testing.T) {
	g, w := newGenerator(1), watch(t, cif.Options{})
	page := func(heading string) string {
		cards := make([]string, 12)
		for i := range cards {
			cards[i] = card(g.word()+" "+g.word(), "about="+g.sentence())
		}
		return "<h2>" + heading + "</h2>" + list(cards...)
	}
	w.seeSite(page("On Monday"))
	assert.NotEqual(t, cif.TypeRedesign, w.seeSite(page("On Tuesday")).Type)
}

// visits shows a body for each visit, and returns a "!" for each alert and a "." for each quiet one.
func visits(t *testing.T, count int, body func(visit int) string) string {
	w, heard := watch(t, cif.Options{}), ""
	for visit := range count {
		heard += map[bool]string{false: ".", true: "!"}[w.take(cif.Capture{Body: []byte(body(visit))}).Changed]
	}
	return heard
}

// each joins what a function gives for the goods from first up to end, which wrap around.
func each(first, end int, joiner string, format func(i int, name string) string) string {
	var parts []string
	for i := first; i < end; i++ {
		parts = append(parts, format(i, goods[i%len(goods)]))
	}
	return strings.Join(parts, joiner)
}

// fresh returns words that no other number gives.
func fresh(n int) string {
	letters := string(rune('a'+n%26)) + string(rune('a'+n/26))
	return "Vo" + letters + " ki" + letters + " mu" + letters
}

func TestDataIsNewsHoweverOftenItChanges(t *testing.T) {
	legend := each(0, 16, ",", func(i int, name string) string { return fmt.Sprintf(`{"id":%d,"name":%q}`, i, name) })
	row := func(i int, _ string) string { return "<tr><td>" + fresh(i) + "<td>Burst pipe" }
	dish := func(i int, _ string) string { return fmt.Sprintf("<li><h3>%s</h3><p>$%d", fresh(i), 5+i) }
	for name, body := range map[string]func(n int) string{
		"a small array beside a large one": func(n int) string {
			return fmt.Sprintf(`{"fields":[%s],"open":[{"id":"i%d","name":%q}]}`, legend, n, fresh(n))
		},
		"a phrase of JSON":              func(n int) string { return fmt.Sprintf(`{"fields":[%s],"now":%q}`, legend, fresh(n)) },
		"a state of JSON":               func(n int) string { return fmt.Sprintf(`{"name":"Bridge","deck":"%s"}`, []string{"low", "high"}[n%2]) },
		"rows after the text":           func(n int) string { return site(prose + "<table>" + each(2*n, 2*n+2, "", row) + "</table>") },
		"unlinked dishes after it":      func(n int) string { return site(prose + list(each(2*n, 2*n+2, "", dish))) },
		"a row that leaves and is back": func(n int) string { return site("<table>" + each(0, 4+n%2, "", row) + "</table>") },
		"one box of a front page": func(n int) string {
			return site(each(0, 4, "", func(box int, name string) string {
				first, end := 100+10*box, 106+10*box
				if box == 2 {
					first, end = 4*n, 4*n+4
				}
				return "<div class=box><h2>" + name + "</h2>" + list(each(first, end, "", func(i int, _ string) string { return card(fresh(i)) })) + "</div>"
			}))
		},
		"dated notices after the text": func(n int) string {
			day := "day=" + start.Format(time.DateOnly)
			return site(prose + list(card(fresh(2*n), day), card(fresh(2*n+1), day)))
		},
		"the states of linked lines": func(n int) string {
			return site(list(shelf(func(i int) []string {
				return []string{"about=Made to last", "state=" + []string{"Zivo", "Nuka"}[(i/2+n*(i%2))%2]}
			})...))
		},
		"a mark on one card of many": func(n int) string {
			return site(list(shelf(func(i int) []string {
				return []string{"about=Made to last", "mark=Nuka"}[:1+n%2*(i/7)]
			})...))
		},
		"a word of JSON": func(n int) string { return fmt.Sprintf(`{"fields":[%s],"now":%q}`, legend, fresh(n)[:4]) },
		"a status at the end of a line": func(n int) string {
			return site(list("<li>Ferry: "+[]string{"zivo", "nuka"}[n%2], each(0, 4, "", func(_ int, name string) string { return "<li>" + name + ": zivo" })))
		},
		"the numbers of flights": func(n int) string {
			return site("<table>" + each(0, 4, "", func(i int, name string) string { return fmt.Sprintf("<tr><td>%s<td>LH%d", name, 400+7*n+i) }) + "</table>")
		},
		"the only figure of linked rows": func(n int) string {
			return site("<table>" + each(0, 4, "", func(i int, name string) string {
				return fmt.Sprintf(`<tr><td><a href="/%d">%s</a><td>%d`, i, name, 100+3*n+i)
			}) + "</table>")
		},
	} {
		assert.Equal(t, ".!!!!!", visits(t, 6, body), name)
	}
}

func TestAnItemIsWithdrawnFromAFeedWhoseTimesTellNothing(t *testing.T) {
	feed := func(ids ...int) cif.Capture {
		body := "<rss><channel><title>Notices</title>"
		for _, id := range ids {
			body += fmt.Sprintf("<item><title>Notice %d</title><pubDate>Mon, 05 Jan 2026 09:00:00 +0000</pubDate></item>", id)
		}
		return cif.Capture{Body: []byte(body + "</channel></rss>"), ContentType: "application/rss+xml"}
	}
	w := watch(t, cif.Options{})
	w.take(feed(4, 3, 2, 1))
	assert.False(t, w.take(feed(4, 3, 2)).Changed)
	assert.True(t, w.take(feed(4, 2)).Changed)
}

func TestMoreWaysInWhichTimeAndCountsMove(t *testing.T) {
	cards := func(format func(i int) string) string {
		return site(list(each(0, 5, "", func(i int, name string) string {
			return fmt.Sprintf(`<li><h3>%s</h3>%s<a href="/%d">More</a>`, name, format(i), i)
		})))
	}
	plain := cards(func(int) string { return "" })
	hour := func(n int) time.Time { return start.Add(time.Duration(n) * time.Hour) }
	for name, c := range map[string]struct {
		want string
		body func(n int) string
	}{
		"a rounded time above a list": {".!....", func(n int) string {
			return strings.Replace(plain, "<ul>", "<p>Zato "+hour(n).Add(time.Duration(20+n%2*30)*time.Minute).Format("15:04")+"</p><ul>", 1)
		}},
		"a machine's expiry": {"......", func(n int) string {
			return fmt.Sprintf(`{"name":"Bridge","expires":%q}`, hour(n).Add(317*time.Second).Format(time.RFC3339))
		}},
		"seconds that are counted": {".!....", func(n int) string {
			return "[" + each(0, 4, ",", func(i int, name string) string { return fmt.Sprintf(`{"name":%q,"t":%d}`, name, 3600*n+i) }) + "]"
		}},
		"a set of numbers": {".!!...", func(n int) string {
			return `{"name":"Bridge","zips":[` + each(n, n+8, ",", func(i int, _ string) string { return fmt.Sprint(2000 + i%8) }) + "]}"
		}},
		"an id in a path": {".!!!..", func(n int) string {
			id := []string{"1a2b3c4d-1a2b-3c4d-5e6f-1a2b3c4d5e6f", "aaaa1111-bbbb-2222-cccc-3333dddd4444"}[n%2]
			return fmt.Sprintf(`{"name":"Bridge","tiles":"data/%s%d"}`, id[:len(id)-1], n)
		}},
		"thousands": {".!....", func(n int) string {
			return cards(func(i int) string { return fmt.Sprintf("<p>%d.%dK</p>", 2+i, n) })
		}},
		"a count in a card's own list": {".!....", func(n int) string {
			return cards(func(i int) string { return fmt.Sprintf("<ul><li>Blue<li>%d zato</ul>", 101+i+2*n) })
		}},
		"minutes that are left": {".!....", func(n int) string {
			return "[" + each(0, 4, ",", func(i int, name string) string { return fmt.Sprintf(`{"name":%q,"t":%d}`, name, 9000-60*n+i) }) + "]"
		}},
		"a slow job's stamp beside an empty list": {"......", func(n int) string {
			return fmt.Sprintf(`{"open":[],"zato":%q}`, hour(n/2*2-3).Add(317*time.Second).Format(time.RFC3339))
		}},
		"the same stamp with no list": {"..!.!.", func(n int) string {
			return fmt.Sprintf(`{"name":"Bridge","zato":%q}`, hour(n/2*2-3).Add(317*time.Second).Format(time.RFC3339))
		}},
		"one age in a list that is sorted by it": {"......", func(n int) string {
			return cards(func(i int) string { return "<p>" + []string{fmt.Sprint(2+n, "h"), "1d", "3d", "4d", "9d"}[i] + "</p>" })
		}},
		"one duration in a list that is not": {".!....", func(n int) string {
			return cards(func(i int) string {
				return "<p>" + []string{"3d", fmt.Sprint(2+min(n, 1), "h"), "9d", "1d", "4d"}[i] + "</p>"
			})
		}},
		"a count under a header that names it": {"....!.", func(n int) string {
			return site("<table><tr><th>Room<th>Topic<th>Places<th>Views" + each(0, 3, "", func(i int, name string) string {
				return fmt.Sprintf(`<tr><td>Hall<td><a href="/%d">%s</a><td>%d<td>%d`, i, name, 7+i/2*(n/4), 31+i/2*n)
			}) + "</table>")
		}},
		"a short token and a bare query": {".!!!..", func(n int) string {
			return fmt.Sprintf(`{"name":"Bridge","t":"aB3-x%cQ9k_Lm2Zp7Rt4Wy","cam":"/a.jpg?0.%d"}`, 'a'+n, 8127364512+n)
		}},
		"an age with no end": {"......", func(n int) string { return site("<p>Posted " + []string{"29", "30+"}[min(n, 1)] + " days ago</p>") }},
	} {
		assert.Equal(t, c.want, visits(t, 6, c.body), name)
	}
}

func TestATimeOfDayBecomesItsDate(t *testing.T) {
	yesterday := start.AddDate(0, 0, -1).Format("2006-01-02")
	for before, after := range map[string]string{"Yesterday, 09:12": yesterday, "09:12": start.Format("2006-01-02")} {
		w := watch(t, cif.Options{})
		w.see(site("<p>" + before + "</p>"))
		w.now = w.now.Add(20 * time.Hour)
		assert.False(t, w.see(site("<p>"+after+"</p>")).Changed, before)
	}
	w := watch(t, cif.Options{})
	w.see(site("<p>" + start.Format("2006-01-02") + " 19:30</p>"))
	assert.True(t, w.see(site("<p>Today, 20:30</p>")).Changed, "the hour has changed too")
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
			return "<div>" + each(0, 8, "", func(i int, name string) string {
				return fmt.Sprintf(entry, i, name, map[bool]string{true: price, false: "$9"}[i == 2], i%2)
			}) + "</div>"
		}
		w := watch(t, cif.Options{})
		w.seeSite(page("$9"))
		edits := w.seeSite(page("$7")).Edits
		require.Len(t, edits, 1, name)
		assert.Equal(t, &cif.Record{Title: "Wool blanket", Link: "https://shop.example/2"}, edits[0].Record, name)
	}
}

func TestADiffHoldsOnlyWhatCameOrWent(t *testing.T) {
	numbered := func(format, joiner string, names ...string) string {
		return each(0, len(names), joiner, func(i int, _ string) string { return fmt.Sprintf(format, i+1, names[i]) })
	}
	table := func(names ...string) string {
		return site("<table>" + numbered("<tr><td>%d<td>%s", "", names...) + "</table>")
	}
	export := func(names ...string) string { return "[" + numbered(`{"id":%d,"name":%q}`, ",", names...) + "]" }
	flat := func(id int, rent string) string {
		return site(fmt.Sprintf(`<div><h3><a href="/%d">%s</a></h3><p>%s</p></div>`, id, goods[id], rent))
	}
	alert := func(id int) string {
		return fmt.Sprintf(`[{"id":"a%d","lines":[{"id":"A"}],"text":[{"en":%q}]}]`, id, goods[id])
	}
	boxes := func(first int) string {
		links := func(i int, name string) string { return card(name) }
		return site("<div class=box><h2>Tents</h2>" + list(each(first, 5, "", links)) + "</div><div class=box><h2>Boats</h2>" + list(each(5, 8, "", links)) + "</div>")
	}
	days := func(headings ...string) string {
		return site("<h2>" + headings[0] + "</h2>" + list(card("Oars"), card("Sails")) + "<h2>" + headings[1] + "</h2>" + list(card("Ropes"), card("Flags")))
	}
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"numbered rows": {table("Ash", "Elm", "Oak", "Fir"), table("Ash", "Oak", "Fir"), []string{"removed in Elm: 2\tElm|"}},
		"a ranking": {
			table("Ash", "Elm", "Oak"), table("Elm", "Ash", "Oak"),
			[]string{"modified in Elm: 2\tElm|1\tElm", "modified in Ash: 1\tAsh|2\tAsh"},
		},
		"ids that are positions": {
			export("Ash", "Elm", "Oak", "Fir", "Yew", "Box"), export("Ash", "Elm", "Oak", "Yew", "Box"),
			[]string{"removed in Fir: [].id: 4|", `removed in Fir: [].name: "Fir"|`},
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
		"lists under the next heading":  {days("Today", "Yesterday"), days("Yesterday", start.AddDate(0, 0, -2).Format("2006-01-02")), nil},
	} {
		w := watch(t, cif.Options{})
		w.take(cif.Capture{Body: []byte(c.before)})
		assert.ElementsMatch(t, c.want, editLines(w.take(cif.Capture{Body: []byte(c.after)})), name)
	}
}

func TestAChartThatMovesOnEveryVisitIsHeard(t *testing.T) {
	chart := func(n int) string {
		return "<ol>" + each(0, 12, "", func(i int, _ string) string {
			if i/2 == n%6 || i/2 == (n+2)%6 {
				i ^= 1
			}
			return card(fresh(i))
		}) + "</ol>"
	}
	assert.Equal(t, ".!!!!!!!!!", tenVisits(t, chart))
}

func TestADailyVersionIsNoDate(t *testing.T) {
	w := watch(t, cif.Options{})
	w.see(site("<p>v2.1.0</p>"))
	for minor := 2; minor < 6; minor++ {
		w.now = w.now.Add(23 * time.Hour)
		assert.True(t, w.see(site(fmt.Sprintf("<p>v2.%d.0</p>", minor))).Changed, minor)
	}
}

func TestRecordsOfOneDayHaveNoOrder(t *testing.T) {
	notices := func(order ...int) string {
		days := []int{20, 18, 18, 18, 11, 9}
		return list(each(0, len(order), "", func(k int, _ string) string {
			return card(goods[order[k]], fmt.Sprintf("day=2025-11-%02d", days[order[k]]))
		}))
	}
	heard := watch(t, cif.Options{}).alerts(notices(0, 1, 2, 3, 4, 5), notices(0, 3, 1, 2, 4, 5))
	assert.Equal(t, "..", heard)
	heard = watch(t, cif.Options{}).alerts(notices(0, 1, 2, 3, 4, 5), notices(5, 0, 1, 2, 3, 4))
	assert.Equal(t, ".!", heard, "one of another day has moved")
}

func TestTeasersAreLearnedAcrossAVisitWithoutThem(t *testing.T) {
	assert.Equal(t, ".!!!!...", visits(t, 8, func(n int) string {
		if n == 2 {
			return site(prose)
		}
		return site(prose + list(card(fresh(2*n)), card(fresh(2*n+1))))
	}))
}

func TestADailyListOfPlainLinesIsHeard(t *testing.T) {
	w := watch(t, cif.Options{})
	for day := range 6 {
		w.now = w.now.Add(24 * time.Hour)
		dishes := each(3*day, 3*day+3, "", func(i int, _ string) string { return "<li>" + fresh(i) })
		assert.Equal(t, day > 0, w.seeSite(prose+list(dishes)).Changed)
	}
}

func TestADateThatIsPutOffByAMonthIsNoClock(t *testing.T) {
	w := watch(t, cif.Options{})
	w.now = time.Date(2026, time.July, 27, 12, 0, 0, 0, time.UTC)
	see := func(date string) bool {
		w.now = w.now.Add(23 * time.Hour)
		return w.see(site("<p>Rates of " + date + "</p>")).Changed
	}
	for _, date := range []string{"28-07-2026", "29-07-2026", "30-07-2026"} {
		assert.False(t, see(date), date)
	}
	assert.True(t, see("30-08-2026"))
}
