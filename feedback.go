package cif

import (
	"fmt"

	"github.com/cif/cif/internal/engine"
)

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
	if !s.hasBaseline() {
		return s, fmt.Errorf("%w: it has no baseline", ErrNotFound)
	}
	marked := make([]engine.Edit, len(edits))
	for i, e := range edits {
		marked[i] = e.internal()
	}
	known, unknown := d.engine.MarkNoise(s.known, marked)
	if known == nil {
		return s, fmt.Errorf("%w: the edit with key %q", ErrNotFound, edits[unknown].Key)
	}
	s.known = known
	return s, nil
}

// NeverMute returns a state in which every difference in a section alerts,
// whatever its form, its history or the scope. The section is given by its ID in
// the last usable capture, and is followed from there.
//
// It fails with [ErrNotFound] if there is no such section.
func (d *Detector) NeverMute(s State, sectionID string) (State, error) {
	if s.known != nil {
		if known, found := s.known.Pin(sectionID); found {
			s.known = known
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
	if s.known != nil && sibling != nil && sibling.known != nil {
		s.known = d.engine.ReadAll(s.known).Inherit(sibling.known)
	}
	return s
}
