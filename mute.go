package cif

import (
	"fmt"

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
// page's order, with areas of the screenshot last. Chrome and noise of a known form need no
// learning, and are not listed.
func (s State) Muted() []Mute {
	if !s.hasBaseline() {
		return nil
	}
	return append(exportMutes(s.known.Muted()), s.mutedAreas()...)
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

// Unmute returns a state without the [Mute] that has the key, whether that was
// learned or came from [Detector.MarkNoise]. The next change there alerts, and
// the same mute is not learned again.
//
// It fails with [ErrNotFound] if [State.Muted] lists no such key.
func (d *Detector) Unmute(s State, key string) (State, error) {
	if s.hasBaseline() {
		if known, found := s.known.Unmute(parseKey(key)); found {
			s.known = known
			return s, nil
		}
		if next, found := s.unmuteArea(key); found {
			return next, nil
		}
	}
	return s, fmt.Errorf("%w: the mute with key %q", ErrNotFound, key)
}
