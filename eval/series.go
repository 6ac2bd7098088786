// Package eval scores change detectors on labelled series of pages, and sweeps
// their options.
//
// A series is a folder of captures with a series.json, as docs/research.md
// describes. [Find] and [Load] read them, [Evaluate] counts what each [Method]
// gets right and wrong, and [Sweep] does so for a grid of options.
// [Tune] chooses among those on some sites, and reports on others.
package eval

import (
	"cmp"

	"github.com/cif/cif"
)

// A Series is the captures of one URL, oldest first.
type Series struct {
	Name string
	// Selector and Scope are the part of the page that the labels are about.
	Selector cif.Selector
	Scope    cif.Scope
	// When holds the conditions that the labels assume.
	When []string
	// ContentSelector tells tests that plant edits where the content is.
	ContentSelector string
	Snapshots       []Snapshot
	// URLs lists the pages of a WARC file, in the order of their snapshots. Each
	// needs a state of its own. It is nil for any other series.
	URLs []string

	url         string
	misspelling error
}

// A Snapshot is a capture, and what a detector should make of it.
type Snapshot struct {
	// Name is the capture's file, or its commit.
	Name    string
	Capture cif.Capture
	Truth
}

// Truth is a snapshot's label and its particulars.
type Truth struct {
	Label Label `json:"label,omitempty"`
	// The diff must hold one of Added and Removed, or all if Show is "all",
	// and none of Noise.
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
	Noise   []string `json:"noise,omitempty"`
	Show    string   `json:"show,omitempty"`
	// Type, if set, is the type that the result must have.
	Type cif.ResultType `json:"type,omitempty"`
	// Importance, if set, is the grade that the result must have.
	Importance cif.Importance `json:"importance,omitempty"`
	// New holds texts that must be among the added blocks, and not only in a
	// modified one.
	New []string `json:"new,omitempty"`
	// Context holds texts that must be in the heading or the record of an edit.
	Context []string `json:"context,omitempty"`
	// Headline holds texts that must be in the result's headline.
	Headline []string `json:"headline,omitempty"`
	// MostBytes, if set, is the most text that the diff may hold, spaces aside.
	MostBytes *int `json:"most_bytes,omitempty"`
	// Offer holds values that the result's offer must have. Empty ones are free.
	Offer cif.Offer `json:"offer,omitzero"`
	// ContentFrom and ContentTo are how the prose of the content starts and ends,
	// in NFKC, case-folded and without spaces.
	ContentFrom string `json:"content_from,omitempty"`
	ContentTo   string `json:"content_to,omitempty"`
	// TextChanged is false if the visible text equals the one before. Where it is
	// nil, [Evaluate] and [Sweep] work it out from the pages, and [Counts.Add] takes it as true.
	TextChanged *bool `json:"visible_text_changed,omitempty"`
}

// A Label says what a detector must do with a snapshot. With none, it may do
// either.
type Label string

// The labels.
const (
	LabelFirst    Label = "first"    // take it as the baseline, quietly
	LabelSame     Label = "same"     // stay quiet
	LabelChanged  Label = "changed"  // alert, and show the edit
	LabelMinor    Label = "minor"    // stay quiet, or alert as minor
	LabelUnusable Label = "unusable" // refuse it
	LabelUnknown  Label = "unknown"  // do either
)

// Options returns base with the series' selector, scope and conditions, where
// base has none.
func (s *Series) Options(base cif.Options) cif.Options {
	base.Selector, base.Scope = cmp.Or(base.Selector, s.Selector), cmp.Or(base.Scope, s.Scope)
	if len(base.When) == 0 {
		base.When = s.When
	}
	return base
}
