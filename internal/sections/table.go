package sections

import (
	"cmp"
	"slices"
	"time"

	"github.com/cif/cif/internal/document"
)

// A Table holds the statistics of a page's sections. It is immutable, and the
// zero Table has seen nothing.
type Table struct {
	observations int
	times        []int64 // of the last observations, in Unix milliseconds
	// entries are the sections of the last capture in order, then the missing ones.
	entries []entry
}

// Observations returns how many captures the table has seen.
func (t *Table) Observations() int { return t.observations }

// LastTime returns the time of the last capture, which may be zero.
func (t *Table) LastTime() time.Time {
	if len(t.times) == 0 {
		return time.Time{}
	}
	return time.UnixMilli(t.times[len(t.times)-1]).UTC()
}

// Last returns the sections of the last capture.
func (t *Table) Last() []Summary {
	summaries := make([]Summary, 0, len(t.entries))
	for i := range t.entries {
		if e := &t.entries[i]; e.hash != 0 {
			summaries = append(summaries, e.Summary)
		}
	}
	return summaries
}

// Pin returns a table in which a section of the last capture is never muted,
// with that section's ID. It reports false if there is no section of that name.
func (t Table) Pin(name string) (Table, document.SectionID, bool) {
	i := slices.IndexFunc(t.entries, func(e entry) bool { return e.hash != 0 && e.ID.String() == name })
	if i < 0 {
		return t, 0, false
	}
	t.entries = slices.Clone(t.entries)
	t.entries[i].pinned = true
	return t, t.entries[i].ID, true
}

// Observe returns the table after one more capture.
func (t *Table) Observe(m *Match, at time.Time, p *Params) Table {
	next := Table{observations: t.observations + 1, entries: make([]entry, 0, len(m.Sections))}
	kept := t.times[max(len(t.times)+1-p.Window, 0):]
	next.times = append(slices.Clip(kept), at.UnixMilli())

	present := make([]bool, len(t.entries))
	for j, s := range m.Sections {
		e := entry{weight: 1}
		if i := m.entryOf[j]; i != none {
			e, present[i] = t.entries[i], true
		}
		changed := e.observed > 0 && e.hash != s.hash
		e.enter(s, t.observations, p.Window)
		e.observed++
		counts := e.counts(make([]int, 0, usualStates), next.observations, p.Window)
		e.weight = p.nextWeight(e.weight, counts, changed)
		next.entries = append(next.entries, e)
	}
	for i, e := range t.entries {
		if present[i] {
			continue
		}
		e.enter(Summary{ID: e.ID, heading: e.heading, Watched: e.Watched}, t.observations, p.Window)
		if next.remembers(&e, len(m.Sections), p) {
			next.entries = append(next.entries, e)
		}
	}
	return next
}

// spareEntries is how many missing sections a table holds beyond as many as are
// present. The bound keeps a page that never repeats itself from growing it.
const spareEntries = 8

// remembers reports whether a missing section keeps its entry.
func (t *Table) remembers(e *entry, present int, p *Params) bool {
	missingFor := t.observations - e.runs[len(e.runs)-1].from
	recent := missingFor <= p.Window && len(t.entries) < 2*present+spareEntries
	matters := recent || e.accepted.hash != 0
	return e.pinned || e.weight >= keepWeight && matters
}

// A field past maxFieldBytes keeps the statistics of so many sections, over so
// many observations.
const (
	maxFieldBytes       = 900_000
	trimmedSections     = 50
	trimmedObservations = 10
)

// Trim drops the statistics of the lightest sections if the table and so many
// slots make too large a field. What the section model has accepted, and what
// the caller has pinned, stays. It is for a table that Observe has just made.
func (t *Table) Trim(slots int) {
	const perSlot, perEntry, perRun = 18, 24, 13 // bytes of JSON
	size := slots * perSlot
	for i := range t.entries {
		size += perEntry + perRun*len(t.entries[i].runs)
	}
	if size <= maxFieldBytes {
		return
	}
	ranking := make([]*entry, len(t.entries))
	for i := range ranking {
		ranking[i] = &t.entries[i]
	}
	slices.SortStableFunc(ranking, func(a, b *entry) int { return cmp.Compare(b.weight, a.weight) })
	for rank, e := range ranking {
		window := trimmedObservations
		if rank >= trimmedSections {
			window, e.observed = 1, 0
		}
		e.enter(e.Summary, t.observations-1, window)
		if first := t.observations - window; e.runs[0].from < first {
			e.runs = append([]run{{e.runs[0].hash, first}}, e.runs[1:]...)
		}
	}
}
