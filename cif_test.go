package cif_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/stored"
)

func stats(t *testing.T, f *cif.Field, id string) cif.SectionStats {
	for _, s := range f.Sections() {
		if s.AnchorSelector == id {
			return s
		}
	}
	require.FailNow(t, "no section "+id)
	return cif.SectionStats{}
}

func TestSectionStatistics(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	for range 24 {
		w.See(ciftest.Site("<h2>Plans</h2><p>$12"))
	}
	w.See(ciftest.Site("<h2>New here</h2><p>A section above.<h2>Plans</h2><p>$14"))
	s := stats(t, w.State.Field(), "pricing:nth-of-type(1)")
	assert.Equal(t, 25, s.ObservedCount)
	assert.InDelta(t, 0.286, s.Entropy, 0.001)
	assert.InDelta(t, 0.8325, s.InvarianceWeight, 1e-9) // .65 + .35×.95 − .15
	assert.Equal(t, cif.ClassStable, s.Class)
	require.Len(t, s.ContentHistory, 20)
	assert.Equal(t, ciftest.Start.Add(5*time.Hour), s.ContentHistory[0].ObservedAt)
	assert.Equal(t, s.ContentHistory[0].Hash, s.ContentHistory[18].Hash)
	assert.NotEqual(t, s.ContentHistory[18].Hash, s.ContentHistory[19].Hash)
	assert.Equal(t, 25, stats(t, w.State.Field(), "content:nth-of-type(2)").ObservedCount, "found again at its new number")
}

func TestAMissingSectionIsKeptAndReported(t *testing.T) {
	for _, model := range []cif.Model{cif.ModelToken, cif.ModelSection} {
		w := ciftest.Watch(t, cif.Options{Model: model})
		for range 3 {
			w.See(ciftest.Site("<h2>Plans</h2><p>$12"))
		}
		r := w.See(ciftest.Site(""))
		assert.Equal(t, cif.TypeStructureChange, r.Type, model)
		assert.Equal(t, []string{"pricing:nth-of-type(1)"}, r.SectionsChanged, model)
		assert.True(t, stats(t, w.State.Field(), "pricing:nth-of-type(1)").Missing, model)
		assert.False(t, w.See(ciftest.Site("")).Changed, model)
	}
}

func TestSectionModel(t *testing.T) {
	long := strings.Repeat("word ", 30)
	for _, c := range []struct{ why, heading, states, want string }{
		{"a stable section counts whole", "News", "aaaab", "....!"},
		{"a chaotic one counts by presence", "News", "abcd", ".!.."},
		{"a volatile one is left out", "News", "aaabc", "...!."},
		{"unless it is strategic", "Features", "aaabc", "...!!"},
		{"a cyclic one counts by how it begins", "News", "aaaaaaaabbbaaaaaaaac", "........!..........."},
	} {
		w, got := ciftest.Watch(t, cif.Options{Model: cif.ModelSection}), ""
		for _, state := range c.states {
			r := w.See(ciftest.Site(fmt.Sprintf("<h2>%s</h2><p>%s%c", c.heading, long, state)))
			got += map[bool]string{true: "!", false: "."}[r.Changed]
		}
		assert.Equal(t, c.want, got, c.why)
	}
}

func TestSectionModelKnowsChromeByItsStates(t *testing.T) {
	w, got := ciftest.Watch(t, cif.Options{Model: cif.ModelSection, Scope: cif.ScopePage}), ""
	for _, item := range "ababababc" {
		r := w.See(strings.Replace(ciftest.Site(""), "Join", string(item), 1))
		got += map[bool]string{true: "!", false: "."}[r.Changed]
	}
	assert.Equal(t, "....!", got[4:])
}

func TestSectionModelHashesThirtySections(t *testing.T) {
	page := func(edited int) string {
		var b strings.Builder
		for i := range 40 {
			fmt.Fprintf(&b, "<h2>Part %d</h2><p>%v", i, i == edited)
		}
		return b.String()
	}
	for edited, want := range map[int]bool{29: true, 30: false} {
		w := ciftest.Watch(t, cif.Options{Model: cif.ModelSection})
		w.See(page(-1))
		r := w.See(page(edited))
		assert.Equal(t, want, r.Changed, edited)
		assert.Equal(t, !want, len(r.Ignored) == 1 && r.Ignored[0].Reason == cif.ReasonSectionModel, edited)
	}
}

func TestALargeFieldIsTrimmedAndKeepsItsBaseline(t *testing.T) {
	page := func(last string) string {
		var b strings.Builder
		for i := range 15_000 {
			fmt.Fprintf(&b, "<h2>Part %d</h2><p>Text", i)
		}
		return b.String() + last
	}
	w := ciftest.Watch(t, cif.Options{})
	for range 12 {
		w.See(page(""))
	}
	sections := w.State.Field().Sections()
	require.Len(t, sections, 50)
	assert.Len(t, sections[0].ContentHistory, 10)
	assert.Equal(t, []cif.Change{{Before: "Text", After: "Text edited"}}, w.See(page(" edited")).Diff.Changed)
}

// storedBytes returns all that a stored value holds, its base64 decoded.
func storedBytes(t *testing.T, kind stored.Kind, v json.Marshaler) string {
	data := ciftest.Marshal(t, v)
	envelope, err := stored.Open[cif.Options](kind, data)
	require.NoError(t, err)
	packed := envelope.Data
	require.NotEmpty(t, packed)
	return string(data) + string(packed)
}

func TestAFieldHoldsNoText(t *testing.T) {
	var f cif.Field
	w := ciftest.Watch(t, cif.Options{})
	words := []string{"volunteers"}
	for _, boat := range []string{"Wayfarer", "Topper", "Wayfarer", "Mirror"} {
		page := ciftest.Site(`<ul><li><a href="/boats/dinghy">` + boat + `</a> £5<li><a href="/boats/skiff">Skiff</a> £7</ul>`)
		f.Observe(cif.Sectionize(ciftest.Normalize(t, ciftest.Capture(page), cif.Options{})))
		w.See(page)
		words = append(words, boat, "dinghy")
	}
	assert.Contains(t, storedBytes(t, stored.State, w.State), "volunteers", "a state does hold it")
	for _, word := range words {
		assert.NotContains(t, storedBytes(t, stored.Field, &f), word)
		assert.NotContains(t, storedBytes(t, stored.Field, w.State.Field()), word)
	}
}
