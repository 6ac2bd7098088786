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
			r := w.seeSite(list(shelf(func(i int) []string { return []string{"about=Made to last", c.line(visit, i)} })...))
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
		assert.Equal(t, cif.BlockCounts{Removed: c.removed}, w.take(feed(c.after...)).Blocks, name)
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
