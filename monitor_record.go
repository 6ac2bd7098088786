package cif

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A storedTarget is what a Monitor stores for one target.
type storedTarget struct {
	header
	State      State      `json:"state"`
	Validators Validators `json:"validators,omitzero"`
	// Render says that the page has been found to need a browser.
	Render bool `json:"render,omitempty"`
	// Checks counts the checks, and Failing says that the last one failed.
	Checks  int64 `json:"checks"`
	Failing bool  `json:"failing,omitempty"`
	// Outbox holds the alerts that have yet to arrive, oldest first.
	Outbox []Alert `json:"outbox,omitempty"`
}

func (t *Target) key() string { return cmp.Or(t.ID, t.URL) }

func (m *Monitor) load(ctx context.Context, t Target) (*storedTarget, int64, error) {
	if m.Store == nil {
		return nil, 0, optionError("Monitor", errors.New("it needs a Store"))
	}
	value, version, err := m.Store.Load(ctx, t.key())
	if err != nil {
		return nil, 0, fmt.Errorf("cif: loading %s: %w", t.key(), err)
	}
	if version == 0 {
		return &storedTarget{header: header{kindMonitor, formatVersion}}, 0, nil
	}
	var stored storedTarget
	err = json.Unmarshal(value, &stored)
	return &stored, version, stored.check(kindMonitor, err)
}

// maxAttempts bounds how often a writer starts over after losing a race.
const maxAttempts = 20

// update loads, changes and saves what is stored for a target, until no other writer intervenes.
func (m *Monitor) update(ctx context.Context, t Target, change func(*storedTarget) error) (*storedTarget, error) {
	for attempt := 1; ; attempt++ {
		stored, version, err := m.load(ctx, t)
		if err != nil {
			return nil, err
		}
		if err := change(stored); err != nil {
			return nil, err
		}
		value, err := json.Marshal(stored)
		if err == nil {
			err = m.Store.Save(ctx, t.key(), value, version)
		}
		if err == nil {
			return stored, nil
		}
		if !errors.Is(err, ErrConflict) || attempt == maxAttempts {
			return nil, fmt.Errorf("cif: saving %s: %w", t.key(), err)
		}
	}
}

// deliver sends alerts in order until one fails, and takes those that arrived
// out of the outbox.
func (m *Monitor) deliver(ctx context.Context, t Target, alerts []Alert) error {
	if m.Notifier == nil || len(alerts) == 0 {
		return nil
	}
	var failure error
	sent := 0
	for ; sent < len(alerts); sent++ {
		a := alerts[sent]
		a.Result.Edits = a.Edits
		if err := m.Notifier.Notify(ctx, a); err != nil {
			failure = fmt.Errorf("%w: %w", ErrUndelivered, err)
			break
		}
	}
	if sent == 0 && alerts[len(alerts)-1].Result.Summary == "" {
		return failure
	}
	_, err := m.update(ctx, t, func(stored *storedTarget) error {
		var waiting []Alert
		for _, alert := range stored.Outbox {
			i := slices.IndexFunc(alerts, func(a Alert) bool { return a.ID == alert.ID })
			switch {
			case i < 0:
				waiting = append(waiting, alert)
			case i >= sent:
				waiting = append(waiting, alerts[i]) // with the summary that it has gained
			}
		}
		stored.Outbox = waiting
		return nil
	})
	return errors.Join(failure, err)
}
