package cif

import (
	"encoding/hex"
	"fmt"
	"time"

	"github.com/cif/cif/internal/pack"
)

// A Field is the Content Invariance Field of one URL: what is stable on the
// page and what is noise. It keeps hashes and no text, so it is a small gate
// that says whether a page changed; a [Detector] also says how.
//
// A Field is for one goroutine. It marshals to JSON, options included. The zero
// Field has the default options.
type Field struct {
	judge *judge
	known *knowledge
}

// An Observation is a field's verdict on one capture. Its fields mean what
// those of a [Result] do.
type Observation struct {
	Changed         bool
	Score           float64
	SectionsChanged []string
	StableHash      string
}

// NewField returns a field that has seen nothing. It fails with [ErrOption].
func NewField(opts Options) (*Field, error) {
	j, err := newJudge(opts, false)
	if err != nil {
		return nil, err
	}
	return &Field{judge: j, known: &knowledge{}}, nil
}

func (f *Field) init() {
	if f.judge == nil {
		f.judge, _ = newJudge(Options{}, false) // the zero options are valid
		f.known = &knowledge{}
	}
}

func (f *Field) weigh(sections []Section) *verdict {
	f.init()
	var v visit
	for _, s := range sections {
		if s.part != nil {
			v.parts = append(v.parts, *s.part)
			v.doc, v.at, v.repeat, v.feed = s.doc.content, s.Time, s.doc.repeat, s.doc.content.Feed
		}
	}
	v.feed = v.feed || len(v.parts) == 0 && f.known.slots.Feed()
	return f.judge.weigh(f.known, v)
}

// Observe judges a capture's sections against the last accepted version, and
// then learns from them. The first capture is the baseline, and no change.
// Give it usable captures only: on those it agrees with [Detector.Detect].
func (f *Field) Observe(sections []Section) Observation {
	v := f.weigh(sections)
	o := Observation{Changed: v.alerts(), Score: v.score}
	if o.Changed {
		o.SectionsChanged = v.sectionNames()
	}
	var hash [32]byte
	f.known, hash = v.learn(v.outcome())
	o.StableHash = hex.EncodeToString(hash[:])
	return o
}

// Unchanged reports whether Observe would find no change, and learns nothing.
// It is false until the field has two observations and something stable.
func (f *Field) Unchanged(sections []Section) bool {
	v := f.weigh(sections)
	trained := f.known.ledger.observations >= 2 && v.Anchored
	if f.judge.opts.Model == ModelSection {
		trained = f.known.ledger.trained(&f.judge.learning)
	}
	return trained && !v.alerts()
}

// StableHash returns a SHA-256 hash, in hexadecimal, that is equal for two
// pages which differ only in noise. It learns nothing.
//
// Compare stable hashes only under one field: learning can move them.
func (f *Field) StableHash(sections []Section) string {
	v := f.weigh(sections)
	hash := v.Hash
	if f.judge.opts.Model == ModelSection {
		hash = f.known.ledger.sectionHash(v.digests, v.found, &f.judge.learning)
	}
	return hex.EncodeToString(hash[:])
}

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
	g, l := &f.known.ledger, &f.judge.learning
	var all []SectionStats
	for _, r := range g.records {
		if r.observed == 0 { // trimmed
			continue
		}
		e := r.entropy(g.observations, l)
		s := SectionStats{r.id.String(), r.observed, r.weight, e, l.classify(e), r.hash == 0, nil}
		r.each(g.observations, min(l.Window, len(g.times)), func(hash uint64, from, end int) {
			for n := from; n < end; n++ {
				at := time.UnixMilli(g.times[len(g.times)-g.observations+n]).UTC()
				s.ContentHistory = append(s.ContentHistory, Sighting{fmt.Sprintf("%016x", hash), at, n + 1})
			}
		})
		all = append(all, s)
	}
	return all
}

// MarshalJSON implements json.Marshaler. The format is versioned and opaque.
func (f *Field) MarshalJSON() ([]byte, error) {
	f.init()
	c := pack.NewWriter(20 * f.known.slots.Len())
	f.known.code(c)
	return seal(kindField, f.judge.opts, c.Bytes(), nil)
}

// UnmarshalJSON implements json.Unmarshaler. It fails with [ErrDamagedState] or
// [ErrNewerState], and then leaves f as it was.
func (f *Field) UnmarshalJSON(data []byte) error {
	e, err := unseal(kindField, data)
	if err != nil {
		return err
	}
	loaded, err := NewField(e.Options)
	if err != nil {
		return fmt.Errorf("%w: %v", ErrDamagedState, err) //nolint:errorlint // the caller's options are not at fault
	}
	c := pack.NewReader(e.Data)
	if loaded.known.code(c); !c.Whole() {
		return errMalformed
	}
	*f = *loaded
	return nil
}
