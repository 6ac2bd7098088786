package memory_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestAMuteIsAnnouncedListedAndUndone(t *testing.T) {
	g := ciftest.NewGenerator(1)
	for name, c := range map[string]struct {
		reason cif.Reason
		page   func(visit int) string
	}{
		"variants": {cif.ReasonCyclic, func(visit int) string {
			return ciftest.Paragraphs([]string{"Plan the week", "One shared board"}[visit%2])
		}},
		"a visitor": {cif.ReasonCyclic, func(visit int) string { return ciftest.Paragraphs([]string{"", "Chat with us"}[visit%2]) }},
		"new words": {cif.ReasonChaotic, func(int) string { return ciftest.Paragraphs(g.Sentence()) }},
		"an order": {cif.ReasonOrder, func(visit int) string {
			return ciftest.Paragraphs(append(ciftest.Goods[visit%7+1:len(ciftest.Goods):len(ciftest.Goods)], ciftest.Goods[:visit%7+1]...)...)
		}},
		"a field": {cif.ReasonCounter, func(visit int) string {
			return ciftest.List(ciftest.Shelf(func(i int) []string { return []string{fmt.Sprintf("n=(%d)", 10*i+visit)} })...)
		}},
		"a list": {cif.ReasonChaotic, func(int) string {
			card := func() string { return ciftest.Card(g.Word(), "price=$5") }
			return "<p>$49</p><h2>Zivo</h2>" + ciftest.List(card(), card(), card())
		}},
	} {
		w := ciftest.Watch(t, cif.Options{})
		var announced []cif.Mute
		var r cif.Result
		var page string
		const learning = 10
		for visit := range learning {
			page = c.page(visit)
			r = w.See(ciftest.Site(page))
			announced = append(announced, r.Muted...)
		}
		require.False(t, r.Changed, name)
		muted := w.State.Muted()
		require.Len(t, muted, 1, name)
		require.Len(t, announced, 1, name)
		assert.Equal(t, c.reason, muted[0].Reason, name)
		assert.NotEmpty(t, muted[0].Text, name)
		assert.Equal(t, muted[0].Key, announced[0].Key, name)
		assert.Equal(t, muted[0].Key, r.Ignored[0].Key, name)

		var err error
		w.State, err = w.Det.Unmute(w.State, muted[0].Key)
		require.NoError(t, err, name)
		assert.False(t, w.See(ciftest.Site(page)).Changed, "%s: the call itself raises no alert", name)
		for visit := learning; visit < 2*learning; visit++ {
			assert.Equal(t, cif.Major, w.See(ciftest.Site(c.page(visit))).Importance, "%s, visit %d", name, visit)
		}
		wishes := w.State.Muted()
		require.Len(t, wishes, 1, name)
		assert.Equal(t, cif.ReasonMattered, wishes[0].Reason, name)

		w.State, err = w.Det.Withdraw(w.State, muted[0].Key)
		require.NoError(t, err, name)
		assert.Empty(t, w.State.Muted(), name)
		_, err = w.Det.Withdraw(w.State, muted[0].Key)
		assert.ErrorIs(t, err, cif.ErrNotFound, name)
	}
}

func TestFeedbackCanBeUndone(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.Alerts("5 of 90 berths")
	r := w.See(ciftest.Site(ciftest.Paragraphs("6 of 90 berths")))
	var err error
	w.State, err = w.Det.MarkNoise(w.State, r.Edits...)
	require.NoError(t, err)
	assert.Equal(t, []cif.Mute{{Key: r.Edits[0].Key, Reason: cif.ReasonFeedback, Text: "6 of 90 berths", Section: r.Edits[0].Section}}, w.State.Muted())
	assert.Equal(t, ".", w.Alerts("7 of 90 berths"))

	w.State, err = w.Det.Unmute(w.State, r.Edits[0].Key)
	require.NoError(t, err)
	assert.Equal(t, ".!", w.Alerts("7 of 90 berths", "8 of 90 berths"))
}

func TestMarkNoiseTakesEveryEditOfAResult(t *testing.T) {
	rows := make([]string, 3000)
	for i := range rows {
		rows[i] = fmt.Sprintf("<tr><td>Berth %d<td>free", i)
	}
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site("<table>" + strings.Join(rows, "") + "</table>"))
	r := w.See(ciftest.Site("<table>" + strings.Join(rows[:1000], "") + "</table>"))
	require.Len(t, r.Edits, 2000)
	var err error
	w.State, err = w.Det.MarkNoise(w.State, r.Edits...)
	require.NoError(t, err)
	assert.False(t, w.See(ciftest.Site("<table>"+strings.Join(rows, "")+"</table>")).Changed)
}

func TestAChangeOfHiddenTextIsListed(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	w.See(ciftest.Site("<p hidden>Launch from the north beach</p>"))
	r := w.See(ciftest.Site("<p hidden>Launch from the south beach</p>"))
	assert.False(t, r.Changed)
	assert.Equal(t, []cif.Reason{cif.ReasonHidden}, ciftest.Reasons(r))
	assert.Equal(t, "Launch from the north beach", r.Ignored[0].Before)
	assert.Equal(t, "Launch from the south beach", r.Ignored[0].After)
}

func TestAPageThatWasAbsentIsAChange(t *testing.T) {
	for status, want := range map[int]bool{404: true, 410: true, 503: false} {
		w := ciftest.Watch(t, cif.Options{})
		w.Take(cif.Capture{Status: status})
		r := w.See(ciftest.Site(ciftest.Paragraphs("Results are out")))
		assert.Equal(t, want, r.Changed, status)
		assert.Equal(t, want, len(r.Diff.Added) > 0, status)
		assert.False(t, w.See(ciftest.Site(ciftest.Paragraphs("Results are out"))).Changed, status)
	}
	w := ciftest.Watch(t, cif.Options{Selector: cif.Selector{Expr: "#results"}})
	w.See(ciftest.Site(""))
	assert.Equal(t, []string{"Out now"}, w.See(ciftest.Site(`<p id="results">Out now</p>`)).Diff.Added)
}

func TestTheDayOfAnEditIsNoClock(t *testing.T) {
	w, heard := ciftest.Watch(t, cif.Options{}), ""
	for _, day := range []int{1, 1, 1, 4, 4, 4, 7, 7, 7, 10} {
		r := w.See(ciftest.Site(ciftest.Paragraphs(fmt.Sprintf("Last modified: March %d, 2026", day))))
		heard += map[bool]string{false: ".", true: "!"}[r.Changed]
		w.Now = w.Now.Add(23 * time.Hour)
	}
	assert.Equal(t, "...!..!..!", heard)
}
