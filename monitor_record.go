package cif

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cif/cif/internal/stored"
)

// A storedTarget is what a Monitor stores for one target.
type storedTarget struct {
	stored.Header
	// Checks counts the checks.
	Checks int64 `json:"checks"`
	// Render says that the page has been found to need a browser.
	Render bool `json:"render,omitempty"`
	// Archived says that the Archiver has the accepted version of the page.
	Archived bool `json:"archived,omitempty"`
	storedValidators
	failureRun
	Outbox outbox `json:"outbox,omitempty"`

	// The state is nearly all of a record, so it stays encoded for work that
	// needs only the outbox. State is set by decodeState.
	EncodedState json.RawMessage `json:"state,omitempty"`
	State        State           `json:"-"`
}

func (s *storedTarget) decodeState() error {
	if s.EncodedState == nil {
		return nil
	}
	return s.State.UnmarshalJSON(s.EncodedState)
}

func (s *storedTarget) encodeState() (err error) {
	s.EncodedState, err = s.State.MarshalJSON()
	return err
}

// stateMember starts the last member of a record's JSON. No encoder breaks a
// line before a comma, so the state can be cut off here and joined on again
// without being scanned, which would cost as much as decoding it.
const stateMember = "\n,\"state\":"

func (s storedTarget) encode() ([]byte, error) {
	state := s.EncodedState
	s.Header = stored.NewHeader(stored.Monitor)
	s.EncodedState = nil
	head, err := json.Marshal(s)
	if err != nil || state == nil {
		return head, err
	}
	head = bytes.TrimSuffix(head, []byte("}"))
	return slices.Concat(head, []byte(stateMember), state, []byte("}")), nil
}

// decodeStoredTarget reads a record in any layout of JSON, all but its state.
func decodeStoredTarget(value []byte) (*storedTarget, error) {
	var s storedTarget
	head, state, isCut := bytes.Cut(value, []byte(stateMember))
	state, isClosed := bytes.CutSuffix(state, []byte("}"))
	if isCut && isClosed {
		value = slices.Concat(head, []byte("}"))
		s.EncodedState = state
	}
	err := json.Unmarshal(value, &s)
	return &s, s.Check(stored.Monitor, err)
}

// storeError says what was being done with a target's record. Its cause may quote the key.
func storeError(doing string, t Target, cause error) error {
	return fmt.Errorf("cif: %s %s: %w", doing, t.shownKey(), secretsOf(t).hideInError(cause))
}

func loadingError(t Target, cause error) error { return storeError("loading", t, cause) }

// load returns a target's record, with its state still encoded, and its version.
func (m *Monitor) load(ctx context.Context, t Target) (*storedTarget, int64, error) {
	if m.Store == nil {
		return nil, 0, errNoStore
	}
	value, version, err := m.Store.Load(ctx, t.key())
	if err != nil {
		return nil, 0, loadingError(t, err)
	}
	if version == 0 {
		return &storedTarget{}, 0, nil
	}
	stored, err := decodeStoredTarget(value)
	if err != nil {
		return nil, 0, loadingError(t, err)
	}
	return stored, version, nil
}

// save stores a record, without the secrets that an older release has left in it.
func (m *Monitor) save(ctx context.Context, t Target, stored *storedTarget, version int64) error {
	for i, p := range stored.Outbox {
		if isUrgent(p) { // no older release held any
			stored.Outbox[i : i+1].hideSecrets(t)
		}
	}
	stored.Validators = secretsOf(t).hideInValidators(stored.Validators)
	value, err := stored.encode()
	if err == nil {
		err = m.Store.Save(ctx, t.key(), value, version)
	}
	if err != nil {
		return storeError("saving", t, err)
	}
	return nil
}

// maxAttempts bounds how often a writer starts over after losing a race.
const maxAttempts = 20

func retryOnConflict(write func() error) error {
	for attempt := 1; ; attempt++ {
		err := write()
		if !errors.Is(err, ErrConflict) || attempt == maxAttempts {
			return err
		}
	}
}

// update loads, changes and saves a target's record, until no other writer
// intervenes. The state stays encoded.
func (m *Monitor) update(ctx context.Context, t Target, change func(*storedTarget) error) (*storedTarget, error) {
	var saved *storedTarget
	err := retryOnConflict(func() error {
		stored, version, err := m.load(ctx, t)
		if err != nil {
			return err
		}
		if err := change(stored); err != nil {
			return err
		}
		saved = stored
		if version == 0 && stored.EncodedState == nil { // it was forgotten during a delivery
			return nil
		}
		return m.save(ctx, t, stored, version)
	})
	return saved, err
}

// updateState is update for a change that reads or replaces the state.
func (m *Monitor) updateState(ctx context.Context, t Target, change func(*storedTarget) error) (*storedTarget, error) {
	return m.update(ctx, t, func(stored *storedTarget) error {
		if err := stored.decodeState(); err != nil {
			return loadingError(t, err)
		}
		if err := change(stored); err != nil {
			return err
		}
		stored.State = secretsOf(t).hideInState(stored.State)
		return stored.encodeState()
	})
}
