package cif

import (
	"fmt"
	"time"
)

// A Class says how much a section varies, by its entropy.
type Class string

// The classes, with the entropies of [DefaultLearning].
const (
	ClassInvariant Class = "invariant" // 0
	ClassStable    Class = "stable"    // below 0.3
	ClassCyclic    Class = "cyclic"    // below 0.7
	ClassVolatile  Class = "volatile"  // below 1
	ClassChaotic   Class = "chaotic"   // 1: two or more states, equally often
)

// SectionStats is what a field knows of one section.
type SectionStats struct {
	// AnchorSelector is the section's ID when it was last seen.
	AnchorSelector string `json:"anchorSelector"`
	ObservedCount  int    `json:"observedCount"`
	// InvarianceWeight, from 0.05 to 1, follows the share of the commonest state.
	InvarianceWeight float64 `json:"invarianceWeight"`
	// Entropy, from 0 to 1, is that of the states in ContentHistory.
	Entropy float64 `json:"entropy"`
	Class   Class   `json:"class"`
	// Missing is set if the section was not in the last capture.
	Missing bool `json:"missing,omitempty"`
	// ContentHistory covers the field's window, oldest first.
	ContentHistory []Sighting `json:"contentHistory"`
}

// A Sighting is the state of a section at one observation.
type Sighting struct {
	// Hash is the first 16 digits of the [Section]'s.
	Hash       string    `json:"hash"`
	ObservedAt time.Time `json:"observedAt"`
	// Observation numbers the field's observations from 1.
	Observation int `json:"observation"`
}

// Sections returns the statistics of the last capture's sections in order, and
// then of those that are missing and remembered.
func (f *Field) Sections() []SectionStats {
	f.init()
	var all []SectionStats
	for _, s := range f.known.Sections.Stats(&f.settings.Engine.Params) {
		stats := SectionStats{
			AnchorSelector: s.ID.String(), ObservedCount: s.Observed, InvarianceWeight: s.Weight,
			Entropy: s.Entropy, Class: Class(s.Class), Missing: s.Missing,
		}
		for _, seen := range s.States {
			stats.ContentHistory = append(stats.ContentHistory, Sighting{fmt.Sprintf("%016x", seen.Hash), seen.At, seen.Number})
		}
		all = append(all, stats)
	}
	return all
}
