package judge_test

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

// The visits are at 08:07 and 09:07 UTC on Monday, 2 March 2026.
var noiseByForm = map[cif.Reason][][2]string{
	cif.ReasonClock: {
		{"Posted 12 minutes ago", "Posted an hour ago"},
		{"Updated just now", "Updated over 1 hour ago"},
		{"hace 5 minutos", "hace 1 hora"},
		{"5 минут назад", "1 час назад"},
		{"5分钟前", "1小时前"},
		{"3m ago", "1h ago"},
		{"It is 08:07", "It is 09:07"},
		{"Delhi 1:37 PM", "Delhi 2:37 PM"},
		{"$9, Mon, 02 Mar 2026 08:07:01 GMT", "$9, Mon, 02 Mar 2026 09:07:02 GMT"},
		{"2026-03-02T03:06:59-05:00", "2026-03-02T04:07:00-05:00"},
		{"3/2/2026 8:07", "3/2/2026 9:07"},
		{"2026年3月2日 17:07", "2026年3月2日 18:07"},
		{"2026年3月2日 17時07分 現在", "2026年3月2日 18時07分 現在"},
		{"Mis à jour le 02/03/2026 à 09h07", "Mis à jour le 02/03/2026 à 10h07"},
		{"ts 1772438820", "ts 1772442420"},
	},
	cif.ReasonCountdown: {
		{"Two for £9, ends in 5h 47m 26s", "Two for £9, ends in 4h 47m 9s"},
		{"02:10:05 left", "01:10:05 left"},
		{"8 days 16 hours 41 minutes 40 seconds", "8 days 15 hours 41 minutes 38 seconds"},
		{"3 days left", "2 days left"},
		{`</p><div class="countdown"><p>05<p>hours</div>`, `</p><div class="countdown"><p>04<p>hours</div>`},
	},
	cif.ReasonCounter: {
		{"1 comment", "2 comments"}, {"999 views", "1.2K views"}, {"Views: 100", "Views: 101"}, {"", "3 Kommentare"},
		{"Cost per mile · 3 comments", "Cost per mile · 4 comments"},
		{"Total visits: 41", "Total visits: 48"}, {"14 people are viewing this", "9 people are viewing this"},
	},
	cif.ReasonGenerationTime: {
		{"Rendered in 0.02 seconds", "Rendered in 31 ms"},
		{"Cached on 2026-02-27 22:41", "Cached on 2026-03-02 08:52"},
	},
	cif.ReasonRequestID:   {{"Request ID: 8f3a-11c0", "Request ID: 77aa-0b2e"}},
	cif.ReasonVisitor:     {{"Good morning, Ann", "Good evening, Ann"}, {"Basket (1 item)", "Basket (2 items)"}},
	cif.ReasonPriceFormat: {{"$1,200 a year", "US$1200.00 a year"}, {"1 299,50 €", "EUR 1.299,5"}},
	cif.ReasonReflow:      {{"One line and another", "One line</p><p>and another"}},
}

func TestNoiseByForm(t *testing.T) {
	for reason, pairs := range noiseByForm {
		for _, pair := range pairs {
			w := ciftest.Watch(t, cif.Options{})
			w.Alerts(pair[0])
			r := w.See(ciftest.Site(ciftest.Paragraphs(pair[1])))
			assert.False(t, r.Changed, pair)
			assert.Contains(t, ciftest.Reasons(r), reason, pair)
			assert.Equal(t, ".!", ciftest.Watch(t, cif.Options{Disable: []cif.Reason{reason}}).Alerts(pair[:]...), "%q without %s", pair, reason)
		}
	}
}

func TestEditsThatLookLikeNoise(t *testing.T) {
	for _, pair := range [][2]string{
		{"The club was founded in a shed 10 years ago.", "The club was founded in a shed 12 years ago."},
		{"We delete all the logs that were written more than 30 days ago by default.", "We delete all the logs that were written more than 90 days ago by default."},
		{"Up to 75 comments", "Up to 25 comments"},
		{"10,000 views", "5,000 views"},
		{"123 views per month", "321 views per month"},
		{"", "500 views"},
		{"Per published post: 12 comments", "Per published post: 8 comments"},
		{"12 Replies (Each Thread)", "8 Replies (Each Thread)"},
		{"每篇文章12条评论", "每篇文章8条评论"},
		{"1投稿あたりコメント12件", "1投稿あたりコメント8件"},
		{"12 تعليقات لكل منشور", "8 تعليقات لكل منشور"},
		{"The film had 31 million views", "The film had 32 million views"},
		{"The link expires in 30 days", "The link expires in 60 days"},
		{"Duration: 2h 30m", "Duration: 2h 45m"},
		{"Delivery: today", "Delivery: tomorrow"},
		{"Doors open at 19:00", "Doors open at 20:00"},
		{"Closes on 30 June 2026", "Closes on 2 March 2026"},
		{"Deadline: 1 March 2026", "Deadline: 2 March 2026"},
		{"Departs at 08:07", "Departs at 09:07"},
		{"Record: 2h 03m 15s", "Record: 2h 01m 09s"},
		{"Durée : 2h30", "Durée : 2h45"},
		{"SHA-256 8f3a11c077aa0b2e", "SHA-256 8f3a11c077aa0b2f"},
		{"Posted 5 minutes ago by Ann", "Posted 9 minutes ago by Bob"},
		{"$1.250", "$1,250"}, {"$12", "CA$12"}, {"$12", "-$12"}, {"$0.50", "$0.05"}, {"$10", "$100"}, {"1,5 €", "15 €"},
		{"Basket: £12", "Basket: £14"},
		{"5 °C", "-5 °C"}, {"now here", "nowhere"}, {"may", "May"}, {"12</p><p>5", "1</p><p>25"}, {"125", "12</p><p>5"},
	} {
		assert.Equal(t, ".!", ciftest.Watch(t, cif.Options{}).Alerts(pair[:]...), pair)
	}
}

func TestACountInAPricePlanIsAnAllowance(t *testing.T) {
	for content, want := range map[string]string{
		`<h3>Solo</h3><p>£9</p><ul><li>3 GB<li>Backups<li>%d comments</ul>`:                   "..!",
		`<h3>Solo</h3><p>%d Kommentare</p><p>9 € im Monat</p>`:                                "..!",
		`<h3>Solo</h3><h4>$9</h4><p>per month</p><p>%d views</p><a href=/buy>Choose</a>`:      "..!",
		`<table><tr><th>Plan<th>Fee<th>Includes<tr><td>Solo<td>$9<td>%d comments</table>`:     "..!",
		`<table><tr><td>Fee<td>$9<td>$29<tr><td>Talk<td>%d comments<td>48 comments</table>`:   "..!",
		`<h3><a href=/flat>Flat</a></h3><p>£900 a month</p><ul><li>2 rooms<li>%d views</ul>`:  "...",
		`<h3>Boats</h3><div><a href=/oar>Oar</a></div><p>£9</p><ul><li>2 kg<li>%d views</ul>`: "...",
		`<h3>Oar</h3><p>£9</p><ul><li>2 kg<li>Posted 3 hours ago<li>%d views</ul>`:            "...",
		`<p>Solo<p>£9 a month<p>%d comments<p>Team<p>£29 a month`:                             "..!",
		`<h3>Oar</h3><p>£9</p><p>%d comments</p>`:                                             "...",
		`<h3>Solo</h3><p>£9 a month</p><p>%d people are viewing this</p>`:                     "...",
		`<p>£900 a month</p><ul><li>2 rooms<li>%d views</ul>`:                                 "...",
	} {
		before, after := fmt.Sprintf(content, 12), fmt.Sprintf(content, 8)
		assert.Equal(t, want, ciftest.Watch(t, cif.Options{}).Alerts(before, before, after), content)
	}
}

func TestADayWithNoYearMayTrackTheVisit(t *testing.T) {
	daily := func(days ...string) (marks string) {
		w := ciftest.Watch(t, cif.Options{})
		for _, day := range days {
			marks += w.Alerts("Stand: " + day)
			w.Now = w.Now.Add(23 * time.Hour)
		}
		return marks
	}
	assert.Equal(t, "...", daily("02.03.", "03.03.", "04.03."))
	assert.Equal(t, ".!!", daily("17.05.", "19.05.", "28.05."))
}

func TestAJSONKeyIsALabel(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(`{"requestId": "a1", "took_ms": 14, "items": [{"name": "Oar", "view_count": 7, "max_comments": 3}]}`)
	r := w.See(`{"requestId": "b2", "took_ms": 31, "items": [{"name": "Oar", "view_count": 9, "max_comments": 3}]}`)
	assert.ElementsMatch(t, []cif.Reason{cif.ReasonRequestID, cif.ReasonGenerationTime, cif.ReasonCounter}, ciftest.Reasons(r))
	assert.True(t, w.See(`{"requestId": "c3", "took_ms": 9, "items": [{"name": "Oar", "view_count": 9, "max_comments": 4}]}`).Changed)
}

func TestASignedAddressIsLearned(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	signed := func(n, width int) string {
		return fmt.Sprintf("Plan, %d pixels wide: https://example.com/plan.png?expires=%d&sig=a%xz", width, 1900000000+n*977, 99991*n+70001)
	}
	assert.Equal(t, ".!!!..!", w.Alerts(signed(1, 9), signed(2, 9), signed(3, 9), signed(4, 9), signed(5, 9), signed(6, 9), signed(7, 8)))
}

func TestADateMustKeepTrackingTheVisit(t *testing.T) {
	daily := func(days ...string) (marks string) {
		w := ciftest.Watch(t, cif.Options{})
		for _, day := range days {
			marks += w.Alerts("Last modified: March " + day)
			w.Now = w.Now.Add(23 * time.Hour)
		}
		return marks
	}
	assert.Equal(t, "....", daily("2", "3", "4", "5"))
	assert.Equal(t, "....!", daily("2", "2", "2", "2", "6"), "it stood still, so it is no clock")
	assert.Equal(t, "...!!.", daily("1", "1", "1", "5", "6", "7"), "edits on two days running")
}

func TestWithoutATimeNoClockIsKnown(t *testing.T) {
	at := func(clock string) *cif.Document {
		return ciftest.Normalize(t, ciftest.Capture("<p>It is "+clock), cif.Options{})
	}
	assert.True(t, cif.BlockDiff(at("00:00"), at("00:01")).Changed)
}

func TestLearning(t *testing.T) {
	const a, b, c = "Plan the week in minutes", "One shared board for everything", "Try us and see"
	fresh := strings.Split("Oaks grow slowly,Rain fell all night,Buy fine socks,Learn the fiddle,Sleep under linen,Visit old castles", ",")
	framed := func(format string, fillings ...string) (all []string) {
		for _, f := range fillings {
			all = append(all, strings.ReplaceAll(format, "_", f))
		}
		return all
	}
	same := func(text string, n int) []string { return strings.Split(strings.Repeat(text+"\n", n), "\n")[:n] }
	for _, test := range []struct {
		why    string
		rule   cif.Reason
		visits []string
		want   string
	}{
		{"a quick return makes a cycle, and a new state is news", cif.ReasonCyclic, []string{a, b, a, b, b, a, c}, ".!!...!"},
		{"slow returns are news, however many", "", []string{a, b, b, b, a, a, a, b, a}, ".!..!..!!"},
		{"a variant that settles is reported once", cif.ReasonCyclic, append([]string{a, b, a}, same(b, 6)...), ".!!....!."},
		{"a notice is news, unless it keeps coming and going", cif.ReasonCyclic, slices.Repeat([]string{"", a}, 5), ".!!!!!!!!."},
		{"or differs between fetches", cif.ReasonCyclic, []string{"", "+" + a, "", a}, "...."},
		{"variants may differ in length", cif.ReasonCyclic, []string{a, b + "<p>" + c, a, b + "<p>" + c, a}, ".!!.."},
		{"but not both be gone", "", []string{a, b, a, b, ""}, ".!!.!"},
		{"a price is never cyclic", "", []string{"$5", "$6", "$5", "$6", "$5"}, ".!!!!"},
		{"nor is availability", "", []string{"Sold out", "In stock", "Sold out", "In stock"}, ".!!!"},
		{"nor a status", "", framed("The ferry to the island is _.", "open", "closed", "open", "closed"), ".!!!"},
		{"nor a figure", "", framed("We have _ berths free", "3", "4", "3", "4"), ".!!!"},
		{"new words on every visit are chaotic", cif.ReasonChaotic, fresh, ".!!!.."},
		{"until they calm down", cif.ReasonChaotic, append(fresh[:5:5], same(a, 4)...), ".!!!...!."},
		{"the words around them stay watched", cif.ReasonChaotic, append(framed("Our tip for the day: _", fresh[:5]...), "Our joke for the day: "+a), ".!!!.!"},
		{"and so does a price among them", "", append(fresh[:5:5], "Fine oars for $5"), ".!!!.!"},
		{"edits in different places are not chaotic", "", []string{
			"a b c d e f g h i j", "x b c d e f g h i j", "x b c d e f g h i y", "x b c d z f g h i y", "w b c d z f g h i y", "w b c d z f g h i v",
		}, ".!!!!!"},
		{"an id is chaotic, and the figure beside it is not", cif.ReasonChaotic,
			append(framed("7 seats, node _", "a1f0c2", "b2e1d3", "c3d2e4", "d4c3f5", "e5b4a6"), "8 seats, node f6a5b7"), ".!!!.!"},
		{"a figure that is new on every visit is news", "", framed("It holds _ litres", "1", "2", "3", "4", "5", "6"), ".!!!!!"},
		{"unless it keeps differing between fetches", cif.ReasonChaotic, []string{"1 of 9", "+2 of 9", "+3 of 9", "4 of 9", "5 of 8"}, ".!..!"},
		{"but does not leap", cif.ReasonChaotic, []string{"Zato 301", "+Zato 307", "+Zato 303", "Zato 312", "Zato 90,001"}, ".!..!"},
		{"a repeat shows a variant at once", cif.ReasonCyclic, []string{a, "+" + b, a, b}, "...."},
		{"but never mutes a price", "", []string{"$5", "+$6", "+$5", "+$6"}, ".!!!"},
		{"a known currency is a variant", cif.ReasonCurrency, []string{"$12", "11 €", "$12", "11 €", "$13", "11 €"}, ".!..!."},
		{"until it stays", "", append([]string{"$12", "11 €"}, same("$12", 11)...), ".!.........!."},
		{"an age that starts again is news", "", framed("Last incident: _ ago", "9 days", "9 days", "9 days", "2 hours", "3 hours"), "...!."},
		{"one that is always recent is not", "", framed("Last post: _ ago", "2 hours", "3 hours", "4 hours", "1 minute", "1 day"), "....."},
		{"a countdown that is put off is news", "", framed("Sale ends in _ hours", "9", "8", "7", "200", "199"), "...!."},
		{"an order that changes twice running is muted", cif.ReasonOrder, []string{
			"A<p>B<p>C<p>D", "B<p>A<p>C<p>D", "B<p>C<p>A<p>D", "D<p>B<p>C<p>A", "D<p>B<p>C<p>A", "A<p>C<p>D<p>B",
		}, ".!!..."},
		{"but prices that trade places are not", cif.ReasonOrder, []string{
			"A<p>$1<p>B<p>$2<p>C<p>$3", "B<p>$2<p>A<p>$1<p>C<p>$3", "C<p>$3<p>B<p>$2<p>A<p>$1", "A<p>$1<p>C<p>$3<p>B<p>$2", "B<p>$3<p>A<p>$1<p>C<p>$2",
		}, ".!!.!"},
	} {
		assert.Equal(t, test.want, ciftest.Watch(t, cif.Options{}).Alerts(test.visits...), test.why)
		if test.rule != "" {
			without := ciftest.Watch(t, cif.Options{Disable: []cif.Reason{test.rule}}).Alerts(test.visits...)
			assert.NotEqual(t, test.want, without, "%s, without the rule", test.why)
		}
	}
}

func TestBeforeIsTheLastPriceInTheSameCurrency(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.Alerts("$12 a month", "11 € a month")
	assert.Equal(t, []cif.Change{{Before: "$12 a month", After: "$14 a month"}}, w.See(ciftest.Site(ciftest.Paragraphs("$14 a month"))).Diff.Changed)
}

func TestWhatAPageExistsForIsNeverChaotic(t *testing.T) {
	g, w := ciftest.NewGenerator(1), ciftest.Watch(t, cif.Options{})
	w.See("<h1>Thought for the day</h1><p>" + g.Sentence())
	for range 8 {
		assert.True(t, w.See("<h1>Thought for the day</h1><p>"+g.Sentence()).Changed)
	}
}

func TestIgnoreSelectorsAndPatterns(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{IgnoreSelectors: []string{".weather"}, IgnorePatterns: []string{`ticket #\d+`}})
	page := func(weather, ticket, fee string) string {
		return ciftest.Site("<p>Fee " + fee + ` <span class="weather">` + weather + "</span><p>Now serving ticket #" + ticket + " for " + fee)
	}
	w.See(page("sunny", "1", "£5"))
	r := w.See(page("wet", "22", "£5"))
	assert.False(t, r.Changed)
	assert.ElementsMatch(t, []cif.Reason{cif.ReasonSelector, cif.ReasonPattern}, ciftest.Reasons(r))
	assert.Len(t, w.See(page("windy", "3", "£6")).Diff.Changed, 2)
}

func TestANewPatternHidesNoEdit(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.Alerts("Ticket 1<p>Fee £5")
	w.Det = ciftest.Detector(t, cif.Options{IgnorePatterns: []string{`Ticket \d+`}})
	assert.Equal(t, []cif.Change{{Before: "Fee £5", After: "Fee £6"}}, w.See(ciftest.Site("<p>Ticket 2<p>Fee £6")).Diff.Changed)
}

func TestMarkNoise(t *testing.T) {
	for _, c := range []struct {
		why    string
		visits []string // the second is marked as noise
		want   string   // for the rest
	}{
		{"one figure", []string{"5 of 90 berths", "6 of 90 berths", "7 of 90 berths", "7 of 80 berths"}, ".!"},
		{"a price", []string{"Gold is at $5", "Gold is at $6", "Gold is at $7", "Tin is at $7"}, ".!"},
		{"some words", []string{"Wind: calm. Hut open", "Wind: fresh. Hut open", "Wind: very strong. Hut open", "Wind: calm. Hut shut"}, ".!"},
		{"coming and going", []string{"", "Chat with us", "", "Chat with us", "Call us"}, "..!"},
		{"an order", []string{"A<p>B<p>C", "C<p>A<p>B", "C<p>A<p>B", "C<p>A<p>B", "B<p>A<p>C", "B<p>A<p>D"}, "...!"},
	} {
		w := ciftest.Watch(t, cif.Options{})
		w.Alerts(c.visits[0])
		r := w.See(ciftest.Site(ciftest.Paragraphs(c.visits[1])))
		for range 50 { // feedback may come late
			w.Alerts(c.visits[1])
		}
		var err error
		w.State, err = w.Det.MarkNoise(w.State, r.Edits...)
		require.NoError(t, err, c.why)
		assert.Equal(t, c.want, w.Alerts(c.visits[2:]...), c.why)
	}
	_, err := ciftest.Detector(t, cif.Options{}).MarkNoise(cif.State{}, cif.Edit{})
	assert.ErrorIs(t, err, cif.ErrNotFound)
}

func TestNeverMute(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site("<h2>Tally</h2><p>3 comments"))
	_, err := w.Det.NeverMute(w.State, "pricing:nth-of-type(1)")
	require.ErrorIs(t, err, cif.ErrNotFound)
	for _, id := range []string{"content:nth-of-type(1)", "footer:nth-of-type(1)"} {
		w.State, err = w.Det.NeverMute(w.State, id)
		require.NoError(t, err)
	}
	w.See(ciftest.Site("<h2>Above</h2><p>1 comment<h2>Tally</h2><p>3 comments"))
	page := ciftest.Site("<h2>Above</h2><p>2 comments<h2>Tally</h2><p>4 comments")
	assert.Equal(t, []cif.Change{{Before: "3 comments", After: "4 comments"}}, w.See(page).Diff.Changed)
	assert.True(t, w.See(strings.Replace(page, "Terms", "Rules", 1)).Changed)
}

func TestInherit(t *testing.T) {
	const a, b = "Plan the week in minutes", "One shared board for everything"
	g, sibling, w := ciftest.NewGenerator(1), ciftest.Watch(t, cif.Options{}), ciftest.Watch(t, cif.Options{})
	page := func(name, slogan string) string {
		return "<h2>" + name + "</h2><p>" + slogan + "<h2>Tip</h2><p>" + g.Sentence()
	}
	for i := range 6 {
		sibling.Alerts(page("Oars", []string{a, b}[i%2]))
	}
	w.Alerts(page("Sails", a))
	w.State = w.Det.Inherit(w.State, sibling.State.Field())
	assert.Equal(t, "..!", w.Alerts(page("Sails", b), page("Sails", a), page("Oars", b)))
}

func TestRowsOfFiguresThatResetAreNoVariant(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	for visit := range 10 {
		rows := ""
		for hour := range 60 {
			reading := "<td>-<td>-"
			if visit%2 == 1 {
				reading = fmt.Sprintf("<td>%d<td>NNE", 1000+hour)
			}
			rows += fmt.Sprintf("<tr><td>%d%s", hour, reading)
		}
		assert.Len(t, w.See("<h1>Tides</h1><table>"+rows+"</table>").Edits, 60*min(visit, 1), "visit %d", visit)
	}
}
