package cif

import (
	"context"
	"errors"
	"fmt"
	"iter"
)

// A Store keeps one value for each key, and changes it only by compare-and-swap.
// It may also be a [Deleter] and a [Lister]. Package storetest checks an
// implementation.
type Store interface {
	// Load returns the value and its version, or nil and 0 if there is none.
	Load(ctx context.Context, key string) (value []byte, version int64, err error)
	// Save stores a value as version+1 if the stored version is still version.
	// If it is not, Save changes nothing and returns [ErrConflict].
	Save(ctx context.Context, key string, value []byte, version int64) error
}

// A Deleter is a [Store] that can remove a key.
type Deleter interface {
	// Delete removes a key, even one whose value cannot be loaded. Its version is
	// then 0. A key that is not there is no error.
	Delete(ctx context.Context, key string) error
}

// A Lister is a [Store] that can list its keys.
type Lister interface {
	// Keys yields each key once, in any order, and ends after an error. The loop
	// may use the store. A key that is added or deleted meanwhile may be left out.
	Keys(ctx context.Context) iter.Seq2[string, error]
}

var errNoStore = optionError("Monitor", errors.New("it needs a Store"))

// Forget discards all that is stored for a target, undelivered alerts included,
// so that its next check is a first one. It also clears a damaged record. If the
// Store is no [Deleter], an empty record takes the place of the old one.
func (m *Monitor) Forget(ctx context.Context, t Target) error {
	if m.Store == nil {
		return errNoStore
	}
	var err error
	if deleter, ok := m.Store.(Deleter); ok {
		err = deleter.Delete(ctx, t.key())
	} else {
		err = retryOnConflict(func() error { return m.saveEmpty(ctx, t) })
	}
	if err != nil {
		return storeError("forgetting", t, err)
	}
	return nil
}

// saveEmpty overwrites a target's record without reading it.
func (m *Monitor) saveEmpty(ctx context.Context, t Target) error {
	_, version, err := m.Store.Load(ctx, t.key())
	if err != nil || version == 0 {
		return err
	}
	empty := &storedTarget{}
	if err := empty.encodeState(); err != nil {
		return err
	}
	return m.save(ctx, t, empty, version)
}

// Keys yields the key of each stored target, in any order. Target{ID: key} names
// that target to every method but Check. A key that is a URL has its credentials.
// If the Store is no [Lister], Keys yields [errors.ErrUnsupported].
func (m *Monitor) Keys(ctx context.Context) iter.Seq2[string, error] {
	if lister, ok := m.Store.(Lister); ok {
		return lister.Keys(ctx)
	}
	return func(yield func(string, error) bool) {
		yield("", fmt.Errorf("cif: the Store cannot list its keys: %w", errors.ErrUnsupported))
	}
}
