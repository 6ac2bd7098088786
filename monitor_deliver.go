package cif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Notifier delivers alerts.
type Notifier interface {
	// Notify returns nil once the alert has arrived. It may get an alert again,
	// under the same ID. If another try cannot help, its error wraps [ErrRejected].
	Notify(ctx context.Context, a Alert) error
}

// An Alert is a change, or a notice about checks that failed or were unusable;
// Result.Changed tells which. Result.Time says when.
type Alert struct {
	// ID is the same on every delivery. It is the result's CheckID.
	ID     string `json:"id"`
	URL    string `json:"url"`
	Result Result `json:"result"`
	// Edits are the result's, in a form that JSON keeps, for [Detector.MarkNoise].
	// An alert loses them if it waits behind megabytes of newer ones.
	Edits []Edit `json:"edits,omitempty"`
	// Recovered marks the usable check that ends a notified run of failures, if
	// [Notices] asks for that. The same check may have found a change.
	Recovered bool `json:"recovered,omitempty"`
	// Dropped counts the changes just before this one whose alerts were dropped
	// from a full outbox.
	Dropped int `json:"dropped,omitempty"`
}

// restoreEdits gives a stored alert's result all of its edits back.
func (a *Alert) restoreEdits() {
	if a.Edits != nil {
		a.Result.Edits = a.Edits
	}
}

var (
	// ErrUndelivered is returned when alerts are stored but the [Notifier] failed.
	// The result that comes with it is valid. The next Check or Deliver tries
	// again, unless the error is also [ErrRejected].
	ErrUndelivered = errors.New("cif: alert stored but not delivered")

	// ErrRejected is returned by a [Notifier] for an alert that is refused for
	// good. A [Monitor] sets that alert aside, and goes on with the next.
	ErrRejected = errors.New("cif: alert rejected")
)

// Deliver sends a target's stored alerts, oldest first, without checking it. It
// stops at one that fails. Once an alert has failed three times, later ones are
// tried too, so that none can block the rest.
func (m *Monitor) Deliver(ctx context.Context, t Target) error {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return err
	}
	return m.deliver(ctx, t, stored.Outbox)
}

const (
	// overtakeAfter is the number of failed deliveries from which the alert itself
	// may be at fault, and not only the receiver.
	overtakeAfter = 3
	// maxErrorRunes bounds the stored message of a failed delivery.
	maxErrorRunes = 300
)

// deliver sends the alerts that wait, and stores what became of each.
func (m *Monitor) deliver(ctx context.Context, t Target, alerts outbox) error {
	waiting := slices.DeleteFunc(slices.Clone(alerts), func(p PendingAlert) bool { return p.Rejected })
	if m.Notifier == nil || len(waiting) == 0 {
		return nil
	}
	d := delivery{notifier: m.Notifier, outcomes: map[string]error{}}
	unsent := d.sendUntilFailure(ctx, waiting)
	if len(unsent) > 0 && unsent[0].Attempts+1 >= overtakeAfter {
		// The least tried go first, so each has its turn, and a receiver that is
		// down costs one more request and not one for each alert.
		later := unsent[1:]
		slices.SortStableFunc(later, func(a, b PendingAlert) int { return cmp.Compare(a.Attempts, b.Attempts) })
		d.sendUntilFailure(ctx, later)
	}

	_, err := m.update(ctx, t, func(stored *storedTarget) error {
		for _, alert := range waiting {
			d.enter(&stored.Outbox, alert)
		}
		return nil
	})
	if d.lastFailure != nil {
		err = errors.Join(fmt.Errorf("%w: %w", ErrUndelivered, d.lastFailure), err)
	}
	return err
}

// A delivery is one pass over an outbox.
type delivery struct {
	notifier    Notifier
	outcomes    map[string]error // by the ID of each alert that was tried
	lastFailure error
}

// sendUntilFailure sends alerts in order, and returns the rest from the first
// that fails without being rejected.
func (d *delivery) sendUntilFailure(ctx context.Context, alerts outbox) outbox {
	for i, pending := range alerts {
		pending.restoreEdits()
		err := d.notifier.Notify(ctx, pending.Alert)
		d.outcomes[pending.ID] = err
		if err == nil {
			continue
		}
		d.lastFailure = err
		if !errors.Is(err, ErrRejected) {
			return alerts[i:]
		}
	}
	return nil
}

// enter notes what became of an alert in the stored outbox, which another writer
// may have changed meanwhile.
func (d *delivery) enter(stored *outbox, alert PendingAlert) {
	i := stored.index(alert.ID)
	if i < 0 {
		return
	}
	pending := &(*stored)[i]
	if alert.Result.Summary != "" { // it is gained after the alert is first stored
		pending.Result = alert.Result
	}
	failure, wasTried := d.outcomes[alert.ID]
	switch {
	case failure != nil:
		pending.Attempts++
		pending.LastError = fmt.Sprintf("%.*s", maxErrorRunes, failure.Error())
		pending.Rejected = errors.Is(failure, ErrRejected)
	case wasTried:
		stored.remove(i)
	}
}
