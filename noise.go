package cif

import (
	"context"
	"errors"
	"fmt"
)

// MarkNoise is [Detector.MarkNoise] for each of the targets that has the edit, which
// may be from any of them. A page has it if one place there has changed between
// the same texts.
//
// It fails with [ErrNotFound] if none does. A target that cannot be loaded or
// saved gives an error, and does not hold up the others.
func (m *Monitor) MarkNoise(ctx context.Context, targets []Target, e Edit) error {
	var failures []error
	isFound := false
	for _, t := range withDistinctKeys(targets) {
		err := m.Update(ctx, *t, func(s State) (State, error) { return m.markNoise(s, e) })
		isFound = isFound || err == nil
		if !errors.Is(err, ErrNotFound) {
			failures = append(failures, err)
		}
	}
	if err := errors.Join(failures...); err != nil || isFound {
		return err
	}
	return fmt.Errorf("%w: no page has the edit", ErrNotFound)
}

// markNoise uses the options that made the state, so a target's key is enough to name it.
func (m *Monitor) markNoise(s State, e Edit) (State, error) {
	if !s.state.HasBaseline() {
		return s, ErrNotFound
	}
	opts, err := decodeOptions(s.state.Recipe.Options)
	if err != nil {
		return s, err
	}
	det, err := m.compile(opts)
	if err != nil {
		return s, err
	}
	known := s.state.Known
	reader := det.Engine.LastReader(known)
	marks := known.Locate(e.mark(), reader)
	if len(marks) == 0 {
		return s, ErrNotFound
	}
	s.state.Known, _ = known.MarkNoise(marks, reader) // each has the key of a slot
	return s, nil
}
