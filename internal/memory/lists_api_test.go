package memory_test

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
			return "at=" + ciftest.Start.Add(time.Duration(60*visit-4-(visit*11+i)%19)*time.Minute).Format("02.01.2006 15:04")
		}, ".!......"},
		"ids":              {func(visit, i int) string { return fmt.Sprintf("ref=k%xz", 7919*(visit+1)*(i+3)) }, ".!!....."},
		"stamps":           {func(visit, i int) string { return fmt.Sprint("at=", ciftest.Start.Unix()+int64(3600*visit-601-i)) }, "........"},
		"badges that stay": {func(visit, i int) string { return map[bool]string{true: "state=Zivo"}[i < visit] }, ".!!!!!!!"},
		"counts in a sentence": {func(visit, i int) string {
			return fmt.Sprintf("n=Zivo nuka belo tamu rika %d sona velu", 40*i+visit)
		}, ".!......"},
		"prices that creep": {func(visit, i int) string { return fmt.Sprintf("price=$%d", 40*i+visit+1) }, ".!!!!!!!"},
	} {
		w, heard := ciftest.Watch(t, cif.Options{}), ""
		for visit := range len(c.want) {
			r := w.SeeSite(ciftest.List(ciftest.Shelf(func(i int) []string { return []string{"about=Made to last", "seller=Harbour stores", c.line(visit, i)} })...))
			heard += map[bool]string{false: ".", true: "!"}[r.Changed]
		}
		assert.Equal(t, c.want, heard, name)
	}
}

func TestAListThatThePageIsForIsNeverMuted(t *testing.T) {
	g := ciftest.NewGenerator(1)
	entries := func(count int, entry func() string) (all []string) {
		for range count {
			all = append(all, entry())
		}
		return all
	}
	for name, page := range map[string]func() string{
		"cards": func() string {
			return ciftest.List(entries(8, func() string { return ciftest.Card(g.Word(), "about="+g.Sentence()) })...)
		},
		"headings above much prose": func() string {
			return strings.Join(entries(4, func() string { return "<h3>" + g.Word() + " " + g.Word() + "</h3>" }), "") + ciftest.Paragraphs(g.Content[:20]...)
		},
		"a menu above much prose": func() string {
			dishes := entries(4, func() string { return "<li>" + g.Word() + " " + g.Word() })
			return "<p>Lunch is $9</p><h2>Today</h2>" + ciftest.List(dishes...) + ciftest.Paragraphs(g.Content[:20]...)
		},
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.SeeSite(page())
		for visit := range 12 {
			r := w.SeeSite(page())
			assert.GreaterOrEqual(t, len(r.Edits), 4, "%s, visit %d", name, visit)
			assert.NotEqual(t, cif.TypeRedesign, r.Type, name)
		}
	}
}

// tenVisits shows a watcher the content of each visit, and returns a mark for each
// that is "!" if it alerted.
func tenVisits(t *testing.T, content func(visit int) string) string {
	w, heard := ciftest.Watch(t, cif.Options{}), ""
	for visit := range 10 {
		heard += map[bool]string{false: ".", true: "!"}[w.SeeSite(content(visit)).Changed]
	}
	return heard
}

func TestNewsInASmallListIsHeard(t *testing.T) {
	g := ciftest.NewGenerator(1)
	prose := "<h2>About</h2>" + ciftest.Paragraphs(g.Content[:20]...)
	notices := make([]string, 100)
	for i := range notices {
		notices[i] = ciftest.Card(g.Word() + " " + g.Word())
	}
	for name, content := range map[string]func(visit int) string{
		"half of it rolls over": func(visit int) string { return ciftest.List(notices[2*visit:][:4]...) + prose },
		"it is in sections": func(visit int) string {
			day := notices[9*visit:]
			return "<section><h2>North</h2>" + ciftest.List(day[:5]...) + "</section><section><h2>South</h2>" + ciftest.List(day[5:9]...) + "</section>" + prose
		},
		"each entry is only a state": func(visit int) string {
			return ciftest.List(ciftest.Shelf(func(i int) []string {
				return []string{"state=" + []string{"Zivo", "Nuka", "Belo", "Tamu", "Rika", "Sona", "Velu", "Doma", "Kiru", "Pela"}[(visit+i)/2]}
			})...)
		},
	} {
		assert.Equal(t, ".!!!!!!!!!", tenVisits(t, content), name)
	}
}

func TestADailyListOfPlainLinesIsHeard(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	for day := range 6 {
		w.Now = w.Now.Add(24 * time.Hour)
		dishes := ciftest.Each(3*day, 3*day+3, "", func(i int, _ string) string { return "<li>" + fresh(i) })
		assert.Equal(t, day > 0, w.SeeSite(ciftest.Prose+ciftest.List(dishes)).Changed)
	}
}

func TestDataIsNewsHoweverOftenItChanges(t *testing.T) {
	legend := ciftest.Each(0, 16, ",", func(i int, name string) string { return fmt.Sprintf(`{"id":%d,"name":%q}`, i, name) })
	row := func(i int, _ string) string { return "<tr><td>" + fresh(i) + "<td>Burst pipe" }
	dish := func(i int, _ string) string { return fmt.Sprintf("<li><h3>%s</h3><p>$%d", fresh(i), 5+i) }
	for name, body := range map[string]func(n int) string{
		"a small array beside a large one": func(n int) string {
			return fmt.Sprintf(`{"fields":[%s],"open":[{"id":"i%d","name":%q}]}`, legend, n, fresh(n))
		},
		"a phrase of JSON": func(n int) string { return fmt.Sprintf(`{"fields":[%s],"now":%q}`, legend, fresh(n)) },
		"a state of JSON":  func(n int) string { return fmt.Sprintf(`{"name":"Bridge","deck":"%s"}`, []string{"low", "high"}[n%2]) },
		"rows after the text": func(n int) string {
			return ciftest.Site(ciftest.Prose + "<table>" + ciftest.Each(2*n, 2*n+2, "", row) + "</table>")
		},
		"unlinked dishes after it": func(n int) string {
			return ciftest.Site(ciftest.Prose + ciftest.List(ciftest.Each(2*n, 2*n+2, "", dish)))
		},
		"a row that leaves and is back": func(n int) string { return ciftest.Site("<table>" + ciftest.Each(0, 4+n%2, "", row) + "</table>") },
		"one box of a front page": func(n int) string {
			return ciftest.Site(ciftest.Each(0, 4, "", func(box int, name string) string {
				first, end := 100+10*box, 106+10*box
				if box == 2 {
					first, end = 4*n, 4*n+4
				}
				return "<div class=box><h2>" + name + "</h2>" + ciftest.List(ciftest.Each(first, end, "", func(i int, _ string) string { return ciftest.Card(fresh(i)) })) + "</div>"
			}))
		},
		"dated notices after the text": func(n int) string {
			day := "day=" + ciftest.Start.Format(time.DateOnly)
			return ciftest.Site(ciftest.Prose + ciftest.List(ciftest.Card(fresh(2*n), day), ciftest.Card(fresh(2*n+1), day)))
		},
		"the states of linked lines": func(n int) string {
			return ciftest.Site(ciftest.List(ciftest.Shelf(func(i int) []string {
				return []string{"about=Made to last", "state=" + []string{"Zivo", "Nuka"}[(i/2+n*(i%2))%2]}
			})...))
		},
		"a mark on one card of many": func(n int) string {
			return ciftest.Site(ciftest.List(ciftest.Shelf(func(i int) []string {
				return []string{"about=Made to last", "mark=Nuka"}[:1+n%2*(i/7)]
			})...))
		},
		"a word of JSON": func(n int) string { return fmt.Sprintf(`{"fields":[%s],"now":%q}`, legend, fresh(n)[:4]) },
		"a status at the end of a line": func(n int) string {
			return ciftest.Site(ciftest.List("<li>Ferry: "+[]string{"zivo", "nuka"}[n%2], ciftest.Each(0, 4, "", func(_ int, name string) string { return "<li>" + name + ": zivo" })))
		},
		"the numbers of flights": func(n int) string {
			return ciftest.Site("<table>" + ciftest.Each(0, 4, "", func(i int, name string) string { return fmt.Sprintf("<tr><td>%s<td>LH%d", name, 400+7*n+i) }) + "</table>")
		},
		"the only figure of linked rows": func(n int) string {
			return ciftest.Site("<table>" + ciftest.Each(0, 4, "", func(i int, name string) string {
				return fmt.Sprintf(`<tr><td><a href="/%d">%s</a><td>%d`, i, name, 100+3*n+i)
			}) + "</table>")
		},
	} {
		assert.Equal(t, ".!!!!!", ciftest.Visits(t, 6, body), name)
	}
}

func TestSuggestionsAreMutedAsAList(t *testing.T) {
	g, w := ciftest.NewGenerator(1), ciftest.Watch(t, cif.Options{})
	page := func(price string) string {
		drawn := make([]string, 4)
		for i := range drawn {
			drawn[i] = ciftest.Card(g.Word()+" "+g.Word(), fmt.Sprintf("price=$%d", 10+g.IntN(80)))
		}
		return "<p>" + price + "</p><h2>Zivo nuka</h2>" + ciftest.List(drawn...)
	}
	for range 4 {
		w.SeeSite(page("$120"))
	}
	r := w.SeeSite(page("$120"))
	assert.False(t, r.Changed)
	require.Len(t, w.State.Muted(), 1)
	assert.Equal(t, w.State.Muted()[0].Key, r.Ignored[0].Key)
	assert.Equal(t, cif.Diff{Added: []string{}, Removed: []string{}, Moved: []string{}, Changed: []cif.Change{{Before: "$120", After: "$99"}}}, w.SeeSite(page("$99")).Diff)
}

func TestEveryFlipOnAStatusBoardIsShown(t *testing.T) {
	for name, row := range map[string]string{
		"cards": `<li><h3>%s</h3><p>%s</p></li>`,
		"lines": `<li><a href="/%[1]s">%[1]s</a> %s</li>`,
		"rows":  `<tr><td>%s<td>%s</tr>`,
	} {
		w := ciftest.Watch(t, cif.Options{})
		for visit := range 7 {
			board := ""
			for i, service := range ciftest.Goods {
				isDown := i == 0 && visit%2 == 1 || i == 1 && visit%4 >= 2
				board += fmt.Sprintf(row, service, map[bool]string{false: "Zivo", true: "Nuka belo"}[isDown])
			}
			r := w.SeeSite(map[bool]string{false: ciftest.List(board), true: "<table>" + board + "</table>"}[name == "rows"])
			if visit > 0 {
				assert.Equal(t, cif.BlockCounts{Modified: 2 - visit%2}, r.Blocks, "%s, visit %d", name, visit)
			}
		}
	}
}

func TestCopyThatIsTestedInCardsIsNoStatus(t *testing.T) {
	for name, line := range map[string]func(visit, i int) string{
		"in one card": func(visit, i int) string {
			return "about=" + ciftest.Goods[(i+1)%len(ciftest.Goods)] + map[bool]string{true: " and all"}[i == 0 && visit%2 == 1]
		},
		"in all cards": func(visit, _ int) string {
			return "about=Made to last for a " + []string{"lifetime", "generation"}[visit%2]
		},
		"on a button": func(visit, i int) string {
			return "do=<button>" + map[bool]string{false: "Zivo", true: "Nuka"}[i == 0 && visit%2 == 1] + "</button>"
		},
	} {
		heard := tenVisits(t, func(visit int) string {
			return ciftest.List(ciftest.Shelf(func(i int) []string { return []string{line(visit, i)} })...)
		})
		assert.Equal(t, ".!!.......", heard, name)
	}
}

func TestAShuffleHidesNothing(t *testing.T) {
	g, w := ciftest.NewGenerator(1), ciftest.Watch(t, cif.Options{})
	shuffled := func(cards []string) string {
		cards = slices.Clone(cards)
		g.Shuffle(len(cards), func(i, j int) { cards[i], cards[j] = cards[j], cards[i] })
		return ciftest.List(cards...)
	}
	left := ciftest.Shelf(func(i int) []string { return []string{"state=" + []string{"Zivo bela", "Nuka"}[i%2]} })
	right := []string{ciftest.Card("Anchor", "state=Nuka"), ciftest.Card("Bilge pump", "state=Nuka"), ciftest.Card("Compass", "state=Nuka"), ciftest.Card("Fender", "state=Nuka")}
	see := func() cif.Result {
		return w.SeeSite("<h2>Ashore</h2>" + shuffled(left) + "<h2>Afloat</h2>" + shuffled(right))
	}
	for range 12 {
		see()
	}
	require.False(t, see().Changed)

	left[0], left[1] = ciftest.Card(ciftest.Goods[0], "state=Nuka"), ciftest.Card(ciftest.Goods[1], "state=Zivo bela")
	assert.Equal(t, cif.BlockCounts{Modified: 2}, see().Blocks, "two records trade a field")
	left = append(left, ciftest.Card("Spare mast", "state=Nuka"))
	assert.Equal(t, cif.BlockCounts{Added: 2}, see().Blocks, "a new record")
	assert.False(t, see().Changed, "which does not alert again as moved")
	left, right = left[1:], append(right, left[0])
	r := see()
	assert.Equal(t, []string{ciftest.Goods[0]}, r.Diff.Moved, "a record goes to the other list")
	assert.Empty(t, r.Events)
}

func TestAShuffleIsLearnedThoughEveryRowChanges(t *testing.T) {
	g := ciftest.NewGenerator(1)
	heard := tenVisits(t, func(visit int) string {
		const growingVisits = 6
		rows := "<table>"
		for _, i := range g.Perm(len(ciftest.Goods)) {
			rows += fmt.Sprintf(`<tr><td><a href="/%d">%s</a><td>(%d)`, i, ciftest.Goods[i], 40*i+min(visit, growingVisits))
		}
		return rows + "</table>"
	})
	assert.Equal(t, ".!........", heard)
}

func TestAChartThatMovesOnEveryVisitIsHeard(t *testing.T) {
	chart := func(n int) string {
		return "<ol>" + ciftest.Each(0, 12, "", func(i int, _ string) string {
			if i/2 == n%6 || i/2 == (n+2)%6 {
				i ^= 1
			}
			return ciftest.Card(fresh(i))
		}) + "</ol>"
	}
	assert.Equal(t, ".!!!!!!!!!", tenVisits(t, chart))
}

func TestATermThatAllEntriesShareIsNoAge(t *testing.T) {
	page := func(term string) string {
		return ciftest.List(ciftest.Shelf(func(int) []string { return []string{"term=Delivery: " + term} })...)
	}
	w := ciftest.Watch(t, cif.Options{})
	w.SeeSite(page("2 days"))
	r := w.SeeSite(page("3 days"))
	assert.Equal(t, cif.BlockCounts{Modified: len(ciftest.Goods)}, r.Blocks)
}

func TestADealOfTheDayIsHeard(t *testing.T) {
	g := ciftest.NewGenerator(1)
	heard := tenVisits(t, func(int) string {
		deal := ciftest.Card(g.Word()+" "+g.Word(), "price=$30")
		return ciftest.List(slices.Insert(ciftest.Shelf(func(int) []string { return []string{"price=$20"} }), 3, deal)...)
	})
	assert.Equal(t, ".!!!!!!!!!", heard)
}
