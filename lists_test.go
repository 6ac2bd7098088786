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
		"badges that stay": {func(visit, i int) string { return map[bool]string{true: "state=Zivo"}[i < visit] }, ".!!!!!!!"},
		"counts in a sentence": {func(visit, i int) string {
			return fmt.Sprintf("n=Zivo nuka belo tamu rika %d sona velu", 40*i+visit)
		}, ".!......"},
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

func TestADailyListOfPlainLinesIsHeard(t *testing.T) {
	w := watch(t, cif.Options{})
	for day := range 6 {
		w.now = w.now.Add(24 * time.Hour)
		dishes := each(3*day, 3*day+3, "", func(i int, _ string) string { return "<li>" + fresh(i) })
		assert.Equal(t, day > 0, w.seeSite(prose+list(dishes)).Changed)
	}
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

func TestATermThatAllEntriesShareIsNoAge(t *testing.T) {
	page := func(term string) string {
		return list(shelf(func(int) []string { return []string{"term=Delivery: " + term} })...)
	}
	w := watch(t, cif.Options{})
	w.seeSite(page("2 days"))
	r := w.seeSite(page("3 days"))
	assert.Equal(t, cif.BlockCounts{Modified: len(goods)}, r.Blocks)
}

func TestADealOfTheDayIsHeard(t *testing.T) {
	g := newGenerator(1)
	heard := tenVisits(t, func(int) string {
		deal := card(g.word()+" "+g.word(), "price=$30")
		return list(slices.Insert(shelf(func(int) []string { return []string{"price=$20"} }), 3, deal)...)
	})
	assert.Equal(t, ".!!!!!!!!!", heard)
}
