package sections

import (
	"time"

	"github.com/cif/cif/internal/document"
)

// Stats are what a table knows of one section.
type Stats struct {
	ID              document.SectionID
	Observed        int
	Weight, Entropy float64
	Class           Class
	Missing         bool
	// States covers the window, oldest first.
	States []Observed
}

// An Observed is the state of a section at one observation.
type Observed struct {
	Hash   uint64
	At     time.Time
	Number int // from 1
}

// Stats returns those of the last capture's sections in order, and then of the
// sections that are missing and remembered.
func (t *Table) Stats(p *Params) []Stats {
	var all []Stats
	firstTimed := t.observations - len(t.times)
	for _, e := range t.entries {
		if e.observed == 0 { // trimmed
			continue
		}
		s := Stats{ID: e.ID, Observed: e.observed, Weight: e.weight, Missing: e.hash == 0}
		s.Entropy = e.entropy(t.observations, p)
		s.Class = p.classify(s.Entropy)
		for held := range e.spans(t.observations, min(p.Window, len(t.times))) {
			for n := held.from; n < held.end; n++ {
				s.States = append(s.States, Observed{held.hash, time.UnixMilli(t.times[n-firstTimed]).UTC(), n + 1})
			}
		}
		all = append(all, s)
	}
	return all
}
