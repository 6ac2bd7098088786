// Package cif tells a real edit of a web page from noise.
//
// Pages differ on every load: tokens, clocks, counters, adverts, A/B copy. For
// each URL, cif learns what is stable, its Content Invariance Field, and says
// what changed, what it ignored and why. A missed edit is worse than a false
// alert, so it mutes the smallest thing that explains the noise, and only while
// there is evidence for it. [State.Muted] lists what is muted.
//
// There are three ways in, each built on the one before:
//
//   - A [Field] is a gate. Give it the [Sectionize] of each [Normalize]d capture,
//     and it says whether the page changed. It keeps hashes and no text.
//   - A [Detector] takes a [State] and a [Capture], and returns a [Result] with a
//     diff, and the next state. Fetching and storing are the caller's.
//   - A [Monitor] also fetches, renders, stores and notifies, through interfaces
//     that the packages httpfetch, chromium, filestore and webhook implement.
//
// [BlockDiff] and [PixelDiff] compare two documents or images with no history.
//
// Verdict, diff and stable hash come from one representation, so under the
// default model:
//
//  1. A change comes with a diff that shows why, and that holds no block which
//     changed by noise alone.
//  2. Two pages with one stable hash, under one field, differ by no reportable
//     edit. Learning alone raises no alert, except when a muted block settles.
//  3. Whatever differs and is not reported is listed as ignored, with a reason.
//  4. The same captures give the same results, also across a save and a load.
//
// The package uses no network, files or environment. Only a [Monitor] reads the
// clock, to time its checks, and it logs only to a logger that it is given. Noise
// of no known form alerts two or three times before it is learned, unless captures
// are marked as repeats. Style sheets are not applied, so only the visual layer
// sees what they hide. The folder docs has the rules, the limits and the
// measured accuracy.
package cif

import (
	"encoding/hex"
	"fmt"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/memory"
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
	settings *detect.Settings
	known    *memory.Knowledge
}

// An Observation is a field's verdict on one capture. Its fields mean what
// those of a [Result] do.
type Observation struct {
	Changed         bool
	Score           float64
	SectionsChanged []string
	StableHash      string
	// Reason is [MinorUpgrade] if an upgrade may have caused all of a change, which is
	// then minor. Otherwise it is empty: a field has no text to grade.
	Reason MinorReason
	// Detail says so if an upgrade may have caused any of it.
	Detail string
}

// NewField returns a field that has seen nothing. It fails with [ErrOption].
func NewField(opts Options) (*Field, error) {
	s, err := compile(opts, false)
	if err != nil {
		return nil, err
	}
	return &Field{s, &memory.Knowledge{}}, nil
}

func (f *Field) init() {
	if f.settings == nil {
		f.settings, _ = compile(Options{}, false) // the zero options are valid
		f.known = &memory.Knowledge{}
	}
}

func (f *Field) compare(sections []Section) *engine.Comparison {
	f.init()
	return f.settings.Engine.Compare(f.known, detect.VisitOf(partsOf(sections), f.known))
}

// Observe judges a capture's sections against the last accepted version, and
// then learns from them. The first capture is the baseline, and no change.
// Give it usable captures only: on those it agrees with [Detector.Detect].
func (f *Field) Observe(sections []Section) Observation {
	c := f.compare(sections)
	o := Observation{Changed: c.Alerts, Score: c.Score}
	if o.Changed {
		o.SectionsChanged, o.Detail = sectionNames(c), c.Detail()
		if c.IsAllInDoubt() {
			o.Reason = MinorUpgrade
		}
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
	return stored.Seal(stored.Field, f.settings.Recipe.Options, c.Bytes(), nil)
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
	loaded.known.Scoring = loaded.settings.Recipe.Scoring
	if !c.Whole() {
		return stored.ErrMalformed
	}
	*f = *loaded
	return nil
}

func sectionNames(c *engine.Comparison) []string {
	names := make([]string, len(c.Sections))
	for i, id := range c.Sections {
		names[i] = id.String()
	}
	return names
}

// The errors that errors.Is tells apart. None of them changes a state.
var (
	// ErrOption is returned for an option that is out of range, or a selector
	// or pattern that does not compile. The message names the option.
	ErrOption = fail.ErrOption

	// ErrBinary is returned for a body that is not text, such as an image or a PDF.
	ErrBinary = fail.ErrBinary

	// ErrLimit is returned for input past one of the [Limits], which the message names.
	ErrLimit = fail.ErrLimit

	// ErrPanic is returned in place of a panic in an [Engine], a [Summarizer] or
	// cif's own reading of a page. The message holds the panic's value.
	ErrPanic = fail.ErrPanic

	// ErrDamagedState is returned for bytes that are not a whole [State] or
	// [Field]. Restore them, or start again from the zero State.
	ErrDamagedState = stored.ErrDamaged

	// ErrNewerState is returned for a [State] or [Field] that a later version of
	// cif wrote. Upgrade, and it will open.
	ErrNewerState = stored.ErrNewer

	// ErrNotFound is returned for feedback on an edit or a section that the
	// state does not hold.
	ErrNotFound = fail.ErrNotFound

	// ErrConflict is returned by a [Store] when another writer came first.
	ErrConflict = fail.ErrConflict
)
