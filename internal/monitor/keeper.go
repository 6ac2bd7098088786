package monitor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/fail"
)

// A Store changes its values by compare-and-swap, as cif.Store describes.
type Store interface {
	Load(ctx context.Context, key string) (value []byte, version int64, err error)
	Save(ctx context.Context, key string, value []byte, version int64) error
}

var errNoStore = fail.Option("Monitor", errors.New("it needs a Store"))

// A Target names a record.
type Target struct {
	// Key may hold credentials, and only the Store gets it. ShownKey has none.
	Key, ShownKey string
	Secrets       Secrets
}

// A Keeper keeps the records of targets, and delivers the alerts in them.
type Keeper[A Alert[A]] struct {
	Store Store
	// RecipeOf checks the options of a stored state.
	RecipeOf func(options []byte) (detect.Recipe, error)
	// Notifier may be nil.
	Notifier Notifier[A]
	// Period is how long minor changes wait for a digest. Zero means that none do.
	Period time.Duration
}

// State returns a target's stored state.
func (m *Keeper[A]) State(ctx context.Context, t Target) (detect.State, error) {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return detect.State{}, err
	}
	err = m.decodeState(t, stored)
	return stored.State, err
}

// Status returns a target's page without its state, and counts its alerts.
func (m *Keeper[A]) Status(ctx context.Context, t Target) (page Page, waiting, held int, err error) {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return Page{}, 0, 0, err
	}
	stored.upgrade("", false)
	return stored.Page, len(stored.Outbox), len(stored.Outbox.only(isHeld[A])), nil
}

func (m *Keeper[A]) decodeState(t Target, stored *Record[A]) (err error) {
	if stored.EncodedState == nil {
		return nil
	}
	stored.State, err = detect.Open(stored.EncodedState, m.RecipeOf)
	if err != nil {
		return loadingError(t, err)
	}
	return nil
}

// Forget discards a target's record, or empties it if the Store cannot delete.
func (m *Keeper[A]) Forget(ctx context.Context, t Target) error {
	type deleter interface {
		Delete(ctx context.Context, key string) error
	}
	var err error
	switch store := m.Store.(type) {
	case nil:
		return errNoStore
	case deleter:
		err = store.Delete(ctx, t.Key)
	default:
		err = retryOnConflict(func() error { return m.saveEmpty(ctx, t) })
	}
	if err != nil {
		return storeError("forgetting", t, err)
	}
	return nil
}

// storeError says what was being done with a target's record. Its cause may quote the key.
func storeError(doing string, t Target, cause error) error {
	return fmt.Errorf("cif: %s %s: %w", doing, t.ShownKey, t.Secrets.HideInError(cause))
}

func loadingError(t Target, cause error) error { return storeError("loading", t, cause) }

// load returns a target's record, with its state still encoded, and its version.
func (m *Keeper[A]) load(ctx context.Context, t Target) (*Record[A], int64, error) {
	if m.Store == nil {
		return nil, 0, errNoStore
	}
	value, version, err := m.Store.Load(ctx, t.Key)
	if err != nil {
		return nil, 0, loadingError(t, err)
	}
	if version == 0 {
		return &Record[A]{}, 0, nil
	}
	stored, err := decodeRecord[A](value)
	if err != nil {
		return nil, 0, loadingError(t, err)
	}
	return stored, version, nil
}

// save stores a record, without the secrets that an older release has left in it.
func (m *Keeper[A]) save(ctx context.Context, t Target, stored *Record[A], version int64) error {
	for i, p := range stored.Outbox {
		if isUrgent(p) { // no older release held any
			stored.Outbox[i : i+1].hideSecrets(t)
		}
	}
	stored.Validators = t.Secrets.hideInValidators(stored.Validators)
	value, err := stored.encode()
	if err == nil {
		err = m.Store.Save(ctx, t.Key, value, version)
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
		if !errors.Is(err, fail.ErrConflict) || attempt == maxAttempts {
			return err
		}
	}
}

// update loads, changes and saves a target's record, until no other writer
// intervenes. The state stays encoded.
func (m *Keeper[A]) update(ctx context.Context, t Target, change func(*Record[A]) error) (*Record[A], error) {
	var saved *Record[A]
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

// UpdateState is update for a change that reads or replaces the state.
func (m *Keeper[A]) UpdateState(ctx context.Context, t Target, change func(*Record[A]) error) (*Record[A], error) {
	return m.update(ctx, t, func(stored *Record[A]) error {
		if err := m.decodeState(t, stored); err != nil {
			return err
		}
		if err := change(stored); err != nil {
			return err
		}
		stored.State = t.Secrets.hideInState(stored.State)
		return stored.encodeState()
	})
}

// saveEmpty overwrites a target's record without reading it.
func (m *Keeper[A]) saveEmpty(ctx context.Context, t Target) error {
	_, version, err := m.Store.Load(ctx, t.Key)
	if err != nil || version == 0 {
		return err
	}
	empty := &Record[A]{}
	if err := empty.encodeState(); err != nil {
		return err
	}
	return m.save(ctx, t, empty, version)
}
