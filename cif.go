package cif

import (
	"encoding/hex"
	"fmt"

	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/stored"
)

// A Field is the Content Invariance Field of one URL: what is stable on the
// page and what is noise. It keeps hashes and no text, so it is a small gate
// that says whether a page changed; a [Detector] also says how.
//
// A Field is for one goroutine. It marshals to JSON, options included. The zero
// Field has the default options.
type Field struct {
	*settings
	known *engine.Knowledge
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
	s, err := compile(opts, false)
	if err != nil {
		return nil, err
	}
	return &Field{s, &engine.Knowledge{}}, nil
}

func (f *Field) init() {
	if f.settings == nil {
		f.settings, _ = compile(Options{}, false) // the zero options are valid
		f.known = &engine.Knowledge{}
	}
}

func (f *Field) compare(sections []Section) *engine.Comparison {
	f.init()
	return f.engine.Compare(f.known, visitOf(sections, f.known))
}

// Observe judges a capture's sections against the last accepted version, and
// then learns from them. The first capture is the baseline, and no change.
// Give it usable captures only: on those it agrees with [Detector.Detect].
func (f *Field) Observe(sections []Section) Observation {
	c := f.compare(sections)
	o := Observation{Changed: c.Alerts, Score: c.Score}
	if o.Changed {
		o.SectionsChanged = sectionNames(c)
	}
	known, hash := c.Learn(c.Outcome())
	f.known, o.StableHash = known, hex.EncodeToString(hash[:])
	return o
}

// Unchanged reports whether Observe would find no change, and learns nothing.
// It is false until the field has two observations and something stable.
func (f *Field) Unchanged(sections []Section) bool {
	c := f.compare(sections)
	return c.Trained() && !c.Alerts
}

// StableHash returns a SHA-256 hash, in hexadecimal, that is equal for two
// pages which differ only in noise. It learns nothing.
//
// Compare stable hashes only under one field: learning can move them. A field
// that has seen nothing takes a long paragraph as it stands, unless it has a time.
func (f *Field) StableHash(sections []Section) string {
	hash := f.compare(sections).StableHash()
	return hex.EncodeToString(hash[:])
}

// MarshalJSON implements json.Marshaler. The format is versioned and opaque.
func (f *Field) MarshalJSON() ([]byte, error) {
	f.init()
	c := pack.NewWriter(f.known.StoredSize())
	f.known.Code(c)
	return stored.Seal(stored.Field, f.opts, c.Bytes(), nil)
}

// UnmarshalJSON implements json.Unmarshaler. It fails with [ErrDamagedState] or
// [ErrNewerState], and then leaves f as it was.
func (f *Field) UnmarshalJSON(data []byte) error {
	e, err := stored.Open[Options](stored.Field, data)
	if err != nil {
		return err
	}
	loaded, err := NewField(e.Options)
	if err != nil {
		return fmt.Errorf("%w: %v", ErrDamagedState, err) //nolint:errorlint // the caller's options are not at fault
	}
	c := pack.NewReader(e.Data, e.Version)
	loaded.known.Code(c)
	if !c.Whole() {
		return stored.ErrMalformed
	}
	*f = *loaded
	return nil
}
