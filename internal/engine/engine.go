// Package engine compares a capture with what is known of its page, decides
// what is an edit, and learns from it. A Field and a Detector share it, which
// is why they agree.
package engine

import (
	"fmt"
	"regexp"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/sections"
)

// RulesVersion rises with each release in which a word list or a rule may read
// the same text another way. Stored blocks are then read anew.
const RulesVersion = 2

// Options are the caller's choices.
type Options struct {
	Model    Model
	Patterns []*regexp.Regexp
	// Off holds the rules that are switched off.
	Off    reason.Set
	Params sections.Params
	// WholePage watches chrome too.
	WholePage bool
	// KeepText keeps the text of blocks, so that edits can be shown.
	KeepText bool
	// LeastScore and LeastPercentage are the smallest change that alerts.
	LeastScore, LeastPercentage float64
	// Weights grade an edit, which is major from LeastOdds on.
	Weights   *grade.Weights
	LeastOdds int
	// Selects says that the caller has picked what to watch, so every edit is major.
	Selects bool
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
	o.Off = o.Model.switchesOff(o.Off)
	return &Engine{
		Options:  o,
		learning: memory.NewConfig(o.Off, o.Params.Window),
		rules:    xxhash.Sum64(fmt.Appendf(nil, "%d %d %q", RulesVersion, o.Off, o.Patterns)),
	}
}
