// Package engine runs a capture through the steps that decide on it: match, survey, judge,
// describe and learn. A Field and a Detector share it, which is why they agree.
package engine

import (
	"fmt"
	"regexp"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/sections"
)

// RulesVersion rises with each release in which a word list or a rule may read
// the same text another way. Stored blocks are then read anew.
const RulesVersion = 3

// Options are the caller's choices.
type Options struct {
	Model    Model
	Patterns []*regexp.Regexp
	// Off holds the rules that are switched off.
	Off     reason.Set
	Params  sections.Params
	Scoring memory.Scoring
	// WholePage watches chrome too.
	WholePage bool
	// KeepText keeps the text of blocks, so that edits can be shown.
	KeepText bool
	// LeastScore and LeastPercentage are the smallest change that alerts.
	LeastScore, LeastPercentage float64
	// Edits says how they are described and graded.
	Edits edit.Options
}

// An Engine judges captures under one set of options. It is immutable.
type Engine struct {
	Options
	learning memory.Config
	// rules is a hash of all that decides how a block's text is read.
	rules uint64
}

// New returns an engine.
func New(o Options) *Engine {
	o.Edits.HasText = o.KeepText
	o.Off = o.Model.switchesOff(o.Off)
	return &Engine{
		Options:  o,
		learning: memory.NewConfig(o.Off, o.Params.Window),
		rules:    xxhash.Sum64(fmt.Appendf(nil, "%d %d %q", RulesVersion, o.Off, o.Patterns)),
	}
}

// LastReader returns a reader for the text of the last capture.
func (e *Engine) LastReader(k *memory.Knowledge) *form.Reader {
	return e.reader(k.Sections.LastTime(), k.Language)
}

func (e *Engine) reader(at time.Time, language string) *form.Reader {
	return &form.Reader{Visit: at, Patterns: e.Patterns, Off: e.Off, Language: language}
}

// ReadAll returns knowledge that has no more need of its text.
func (e *Engine) ReadAll(k *memory.Knowledge) *memory.Knowledge {
	next := *k
	next.Slots = match.ReadAll(k.Slots, e.LastReader(k))
	return &next
}

func (e *Engine) isMajor(signs *grade.Signs) bool {
	return e.Edits.Weights.Odds(signs) >= e.Edits.LeastOdds
}

// watches reports whether a section is in the caller's scope.
func (e *Engine) watches(s *document.Section) bool {
	return (s.ID.Type() <= layout.Announcement || e.WholePage) && s.Blocks[0].Flags&page.Excluded == 0
}
