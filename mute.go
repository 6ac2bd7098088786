package cif

import (
	"fmt"
	"slices"

	"github.com/cif/cif/internal/engine"
)

// A Mute is one thing that a state has learned to ignore, or was told to: part of
// a block, the order of a list, a field of a list, a whole list, or an area of
// the screenshot.
type Mute struct {
	// Key names it for [Detector.Unmute].
	Key    string `json:"key"`
	Reason Reason `json:"reason"`
	// Text is what the muted block or list last showed, or where the muted area is.
	Text string `json:"text"`
	// Section is the ID of its section.
	Section string `json:"section,omitempty"`
}

// Muted lists all that the state has learned to ignore or was told to, in the
// page's order, and then the areas of the screenshot. Chrome and noise of a known form
// need no learning, and are not listed. Last come the wishes of [Detector.Unmute],
// with [ReasonMattered].
func (s State) Muted() []Mute {
	if !s.hasBaseline() {
		return nil
	}
	return slices.Concat(exportMutes(s.known.Muted()), s.mutedAreas(), exportMutes(s.known.Wishes()))
}

// mutedSince lists what the state mutes and an earlier one did not.
func (s State) mutedSince(earlier State) []Mute {
	if !earlier.hasBaseline() {
		return s.Muted()
	}
	return append(exportMutes(s.known.MutedSince(earlier.known)), s.areasMutedSince(earlier)...)
}

// longestMuteText is enough bytes to know a block by.
const longestMuteText = 200

func exportMutes(mutes []engine.Mute) (exported []Mute) {
	for _, m := range mutes {
		text, _ := excerpt(m.Text, m.Text, longestMuteText)
		exported = append(exported, Mute{formatKey(m.Key), Reason(m.Reason.String()), text, m.Section.String()})
	}
	return exported
}

// Unmute says that something mattered. The key is that of a [Mute], of an [Ignored]
// or of a minor [Edit]. The next change there alerts, as major, and the rule that
// silenced it does so no more. [State.Muted] lists the wish.
//
// It fails with [ErrNotFound] if nothing has the key. Text that has left the page is
// remembered for twice [Learning.Window] visits.
func (d *Detector) Unmute(s State, key string) (State, error) {
	if s.hasBaseline() {
		if known, found := d.engine.Wish(s.known, parseKey(key)); found {
			s.known = known
			return s, nil
		}
		if next, found := s.unmuteArea(key); found {
			return next, nil
		}
	}
	return s, fmt.Errorf("%w: the key %q", ErrNotFound, key)
}

// Withdraw takes back a wish that [State.Muted] lists, so that its place is judged
// like any other. It fails with [ErrNotFound] if there is no such wish.
func (d *Detector) Withdraw(s State, key string) (State, error) {
	if s.hasBaseline() {
		if known, found := s.known.Withdraw(parseKey(key)); found {
			s.known = known
			return s, nil
		}
	}
	return s, fmt.Errorf("%w: the wish with key %q", ErrNotFound, key)
}
