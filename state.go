package cif

import (
	"fmt"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/memory"
)

// A State is all that a [Detector] knows of one URL: its field and the accepted
// text. It is opaque and immutable, and so safe to share. The zero State is a
// new URL. It marshals to JSON that every later version of cif opens.
type State struct{ state detect.State }

// Field returns a copy of what has been learned.
func (s State) Field() *Field {
	if !s.state.HasBaseline() {
		return &Field{}
	}
	opts, _ := decodeOptions(s.state.Recipe.Options) // checked when the state was made
	f, err := NewField(opts)
	if err != nil { // a stored pattern that no longer compiles
		return &Field{}
	}
	f.known = f.settings.Engine.ReadAll(s.state.Known)
	return f
}

// Unusable returns how many captures in a row have been unusable.
func (s State) Unusable() int { return s.state.Unusable }

// MarshalJSON implements json.Marshaler.
func (s State) MarshalJSON() ([]byte, error) { return s.state.MarshalJSON() }

// UnmarshalJSON implements json.Unmarshaler. It fails with [ErrDamagedState] or
// [ErrNewerState], and then leaves s as it was.
//
// Call it directly on stored bytes: json.Unmarshal would answer bytes that are
// not JSON at all with an error of its own.
func (s *State) UnmarshalJSON(data []byte) error {
	loaded, err := detect.Open(data, checkRecipe)
	if err == nil {
		s.state = loaded
	}
	return err
}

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
func (s State) Muted() []Mute { return newMutes(s.state.Muted()) }

// MarkNoise returns a state which knows that the given edits, from an earlier
// [Result], were noise. Until [Detector.Unmute], it mutes the least that explains each one: the
// figure, price or words that differed, the block's coming and going, or the
// order of its list. The rest of the block stays watched.
//
// It fails with [ErrNotFound] if an edit's block has left the page and been forgotten.
func (d *Detector) MarkNoise(s State, edits ...Edit) (State, error) {
	if len(edits) == 0 {
		return s, nil
	}
	if !s.state.HasBaseline() {
		return s, fmt.Errorf("%w: it has no baseline", ErrNotFound)
	}
	marked := make([]memory.Mark, len(edits))
	for i, e := range edits {
		marked[i] = e.mark()
	}
	known, unknown := s.state.Known.MarkNoise(marked, d.det.Engine.LastReader(s.state.Known))
	if known == nil {
		return s, fmt.Errorf("%w: the edit with key %q", ErrNotFound, edits[unknown].Key)
	}
	s.state.Known = known
	return s, nil
}

// NeverMute returns a state in which every difference in a section alerts,
// whatever its form, its history or the scope. The section is given by its ID in
// the last usable capture, and is followed from there.
//
// It fails with [ErrNotFound] if there is no such section.
func (d *Detector) NeverMute(s State, sectionID string) (State, error) {
	if s.state.Known != nil {
		if known, found := s.state.Known.Pin(sectionID); found {
			s.state.Known = known
			return s, nil
		}
	}
	return s, fmt.Errorf("%w: the section %q", ErrNotFound, sectionID)
}

// Inherit returns a state that starts with what a sibling URL has learned, such
// as another product page of the same shop. Call it once s has its baseline;
// before that it returns s. A block takes over the history of the sibling's block
// that has had the same text, or that stands between the same two blocks.
func (d *Detector) Inherit(s State, sibling *Field) State {
	if s.state.Known != nil && sibling != nil && sibling.known != nil {
		s.state.Known = d.det.Engine.ReadAll(s.state.Known).Inherit(sibling.known)
	}
	return s
}

// Unmute says that something mattered. The key is that of a [Mute], of an [Ignored]
// or of a minor [Edit]. The next change there alerts, as major, and the rule that
// silenced it does so no more. [State.Muted] lists the wish.
//
// It fails with [ErrNotFound] if nothing has the key. Text that has left the page is
// remembered for twice [Learning.Window] visits.
func (d *Detector) Unmute(s State, key string) (State, error) {
	if s.state.HasBaseline() {
		if known, found := s.state.Known.Wish(detect.ParseKey(key), d.det.Engine.LastReader(s.state.Known)); found {
			s.state.Known = known
			return s, nil
		}
		if next, found := s.state.UnmuteArea(key); found {
			return State{next}, nil
		}
	}
	return s, fmt.Errorf("%w: the key %q", ErrNotFound, key)
}

// Withdraw takes back a wish that [State.Muted] lists, so that its place is judged
// like any other. It fails with [ErrNotFound] if there is no such wish.
func (d *Detector) Withdraw(s State, key string) (State, error) {
	if s.state.HasBaseline() {
		if known, found := s.state.Known.Withdraw(detect.ParseKey(key)); found {
			s.state.Known = known
			return s, nil
		}
	}
	return s, fmt.Errorf("%w: the wish with key %q", ErrNotFound, key)
}
