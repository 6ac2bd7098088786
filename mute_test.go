package cif_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func TestAMuteIsAnnouncedListedAndUndone(t *testing.T) {
	g := newGenerator(1)
	for name, c := range map[string]struct {
		reason cif.Reason
		page   func(visit int) string
	}{
		"variants":  {cif.ReasonCyclic, func(visit int) string { return paragraphs([]string{"Plan the week", "One shared board"}[visit%2]) }},
		"a visitor": {cif.ReasonCyclic, func(visit int) string { return paragraphs([]string{"", "Chat with us"}[visit%2]) }},
		"new words": {cif.ReasonChaotic, func(int) string { return paragraphs(g.sentence()) }},
		"an order": {cif.ReasonOrder, func(visit int) string {
			return paragraphs(append(goods[visit%7+1:len(goods):len(goods)], goods[:visit%7+1]...)...)
		}},
		"a field": {cif.ReasonCounter, func(visit int) string {
			return list(shelf(func(i int) []string { return []string{fmt.Sprintf("n=(%d)", 10*i+visit)} })...)
		}},
		"a list": {cif.ReasonChaotic, func(int) string {
			return paragraphs(g.content...) + "<h2>Zivo</h2>" + list(card(g.word()), card(g.word()), card(g.word()))
		}},
	} {
		w := watch(t, cif.Options{})
		var announced []cif.Mute
		var r cif.Result
		var page string
		const learning = 8
		for visit := range learning {
			page = c.page(visit)
			r = w.see(site(page))
			announced = append(announced, r.Muted...)
		}
		require.False(t, r.Changed, name)
		muted := w.state.Muted()
		require.Len(t, muted, 1, name)
		require.Len(t, announced, 1, name)
		assert.Equal(t, c.reason, muted[0].Reason, name)
		assert.NotEmpty(t, muted[0].Text, name)
		assert.Equal(t, muted[0].Key, announced[0].Key, name)
		assert.Equal(t, muted[0].Key, r.Ignored[0].Key, name)

		var err error
		w.state, err = w.det.Unmute(w.state, muted[0].Key)
		require.NoError(t, err, name)
		assert.False(t, w.see(site(page)).Changed, "%s: the call itself raises no alert", name)
		for visit := learning; visit < 2*learning; visit++ {
			assert.Equal(t, cif.Major, w.see(site(c.page(visit))).Importance, "%s, visit %d", name, visit)
		}
		wishes := w.state.Muted()
		require.Len(t, wishes, 1, name)
		assert.Equal(t, cif.ReasonMattered, wishes[0].Reason, name)

		w.state, err = w.det.Withdraw(w.state, muted[0].Key)
		require.NoError(t, err, name)
		assert.Empty(t, w.state.Muted(), name)
		_, err = w.det.Withdraw(w.state, muted[0].Key)
		assert.ErrorIs(t, err, cif.ErrNotFound, name)
	}
}

func TestFeedbackCanBeUndone(t *testing.T) {
	w := watch(t, cif.Options{})
	w.alerts("5 of 90 berths")
	r := w.see(site(paragraphs("6 of 90 berths")))
	var err error
	w.state, err = w.det.MarkNoise(w.state, r.Edits...)
	require.NoError(t, err)
	assert.Equal(t, []cif.Mute{{Key: r.Edits[0].Key, Reason: cif.ReasonFeedback, Text: "6 of 90 berths", Section: r.Edits[0].Section}}, w.state.Muted())
	assert.Equal(t, ".", w.alerts("7 of 90 berths"))

	w.state, err = w.det.Unmute(w.state, r.Edits[0].Key)
	require.NoError(t, err)
	assert.Equal(t, ".!", w.alerts("7 of 90 berths", "8 of 90 berths"))
}

func TestMarkNoiseTakesEveryEditOfAResult(t *testing.T) {
	rows := make([]string, 3000)
	for i := range rows {
		rows[i] = fmt.Sprintf("<tr><td>Berth %d<td>free", i)
	}
	w := watch(t, cif.Options{})
	w.see(site("<table>" + strings.Join(rows, "") + "</table>"))
	r := w.see(site("<table>" + strings.Join(rows[:1000], "") + "</table>"))
	require.Len(t, r.Edits, 2000)
	var err error
	w.state, err = w.det.MarkNoise(w.state, r.Edits...)
	require.NoError(t, err)
	assert.False(t, w.see(site("<table>"+strings.Join(rows, "")+"</table>")).Changed)
}

func TestAChangeOfHiddenTextIsListed(t *testing.T) {
	w := watch(t, cif.Options{})
	w.see(site("<p hidden>Launch from the north beach</p>"))
	r := w.see(site("<p hidden>Launch from the south beach</p>"))
	assert.False(t, r.Changed)
	assert.Equal(t, []cif.Reason{cif.ReasonHidden}, reasons(r))
	assert.Equal(t, "Launch from the north beach", r.Ignored[0].Before)
	assert.Equal(t, "Launch from the south beach", r.Ignored[0].After)
}

func TestAPageThatWasAbsentIsAChange(t *testing.T) {
	for status, want := range map[int]bool{404: true, 410: true, 503: false} {
		w := watch(t, cif.Options{})
		w.take(cif.Capture{Status: status})
		r := w.see(site(paragraphs("Results are out")))
		assert.Equal(t, want, r.Changed, status)
		assert.Equal(t, want, len(r.Diff.Added) > 0, status)
		assert.False(t, w.see(site(paragraphs("Results are out"))).Changed, status)
	}
	w := watch(t, cif.Options{Selector: cif.Selector{Expr: "#results"}})
	w.see(site(""))
	assert.Equal(t, []string{"Out now"}, w.see(site(`<p id="results">Out now</p>`)).Diff.Added)
}

func TestTheDayOfAnEditIsNoClock(t *testing.T) {
	w, heard := watch(t, cif.Options{}), ""
	for _, day := range []int{1, 1, 1, 4, 4, 4, 7, 7, 7, 10} {
		r := w.see(site(paragraphs(fmt.Sprintf("Last modified: March %d, 2026", day))))
		heard += map[bool]string{false: ".", true: "!"}[r.Changed]
		w.now = w.now.Add(23 * time.Hour)
	}
	assert.Equal(t, "...!..!..!", heard)
}

func TestAMuteOfAListIsUndoneThroughAMonitor(t *testing.T) {
	counts := func(visit int) string {
		return list(shelf(func(i int) []string { return []string{fmt.Sprintf("n=(%d)", 10*i+visit)} })...)
	}
	w := newWorld(t, counts(0))
	alerts := func(visit int) bool {
		w.serve(counts(visit))
		return w.check().Changed
	}
	const learning = 3
	for visit := range learning {
		alerts(visit)
	}
	require.False(t, alerts(learning))

	det := detector(t, cif.Options{})
	require.NoError(t, w.monitor.Update(background, w.target, func(s cif.State) (cif.State, error) {
		require.Len(t, s.Muted(), 1)
		return det.Unmute(s, s.Muted()[0].Key)
	}))
	assert.False(t, alerts(learning), "the call itself raises no alert")
	for visit := learning + 1; visit <= 2*learning; visit++ {
		assert.True(t, alerts(visit), "visit %d", visit)
	}
}
