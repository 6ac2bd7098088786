package cif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cif/cif/internal/digest"
)

// A Notifier delivers alerts, of both grades unless it is a [DigestNotifier].
type Notifier interface {
	// Notify returns nil once the alert has arrived. It may get an alert again,
	// under the same ID. If the receiver refuses the alert, its error wraps [ErrRejected].
	Notify(ctx context.Context, a Alert) error
}

// An Alert is a change, or a notice about checks that failed or were unusable;
// Result.Changed tells which. Result.Time says when.
type Alert struct {
	// ID is the same on every delivery. It is the result's CheckID.
	ID string `json:"id"`
	// URL is the target's, with REDACTED in place of its credentials.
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
	// Earlier holds the page's minor alerts that were waiting for a digest when this
	// major one was sent, oldest first. Only a [DigestNotifier] gets any.
	Earlier []Alert `json:"earlier,omitempty"`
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
	// again; see [ErrRejected] for an alert that was refused.
	ErrUndelivered = errors.New("cif: alert stored but not delivered")

	// ErrRejected is returned by a [Notifier] for an alert that the receiver
	// refuses. A [Monitor] sets that alert aside, and goes on with the next. It tries
	// again once the Notifier takes another alert, or after a day. Until the alert
	// arrives or is dropped, Check and Deliver return this error with [ErrUndelivered].
	ErrRejected = errors.New("cif: alert rejected")
)

// Deliver sends a target's stored alerts, oldest first, without checking it. It
// stops at one that fails. Once an alert has failed three times, later ones are
// tried too, so that none can block the rest. If one arrives, so are those that
// were set aside. Alerts that are held for a digest go only with a major one.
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
	// retryRejectedAfter is how long a mended receiver may wait for an alert that it
	// refused, and keeps one that is never mended to a request a day for each.
	retryRejectedAfter = 24 * time.Hour
)

// deliver is deliverAt outside a check, where the time is not known.
func (m *Monitor) deliver(ctx context.Context, t Target, alerts outbox) error {
	return m.deliverAt(ctx, t, alerts, time.Time{})
}

// deliverAt sends the alerts that are due at the time of a check, and stores what
// became of each. It fails if any alert is left that is not held.
func (m *Monitor) deliverAt(ctx context.Context, t Target, alerts outbox, now time.Time) error {
	queue := alerts
	if m.digestNotifier() != nil {
		alerts = queue.only(isUrgent)
	}
	if m.Notifier == nil || len(alerts) == 0 {
		return nil
	}
	alerts.hideSecrets(t)
	d := delivery{notifier: m.Notifier, target: t, secrets: secretsOf(t), now: now, outcomes: map[string]error{}}
	if m.digestNotifier() != nil {
		d.queue = slices.Clone(queue)
	}
	due, setAside := d.split(alerts)
	if len(due) == 0 {
		return undelivered(rejection(setAside))
	}
	d.sendInTurn(ctx, due)
	if d.anyArrived { // the receiver may have been mended
		setAside = d.sendUntilFailure(ctx, setAside)
	}

	_, err := m.update(ctx, t, func(stored *storedTarget) error {
		for _, alert := range alerts {
			d.enter(&stored.Outbox, alert)
		}
		for _, e := range d.earlier {
			stored.Outbox.settle(e.alerts, e.outcome)
		}
		return nil
	})
	return errors.Join(undelivered(cmp.Or(d.lastFailure, rejection(setAside))), err)
}

// undelivered returns nil if there is no cause.
func undelivered(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUndelivered, cause)
}

// rejection recalls why alerts are set aside. It returns nil if none is.
func rejection(setAside outbox) error {
	if len(setAside) == 0 {
		return nil
	}
	newest := setAside[len(setAside)-1]
	return fmt.Errorf("%w: %d set aside, the newest after: %s", ErrRejected, len(setAside), newest.LastError)
}

// A delivery is one pass over an outbox.
type delivery struct {
	notifier    Notifier
	target      Target
	secrets     secrets
	now         time.Time        // zero if unknown
	outcomes    map[string]error // by the ID of each alert that was tried
	lastFailure error
	anyArrived  bool
	// queue is the outbox if alerts are being held, less those that have arrived
	// with a major alert.
	queue   outbox
	earlier []takenAlong
}

// takenAlong has the held alerts of a major one that arrived, and what Notify returned.
type takenAlong struct {
	alerts  outbox
	outcome error
}

// heldBefore returns the held alerts that an alert takes along. Newer ones stay,
// since a receiver that has seen this alert's ID would drop them with it.
func (d *delivery) heldBefore(p PendingAlert) outbox {
	isMajor := p.Result.Changed && p.Result.Importance != Minor
	i := d.queue.index(p.ID)
	if !isMajor || i < 0 {
		return nil
	}
	return d.queue[:i].only(isHeld)
}

// split tells the alerts to send now from those that were rejected too recently.
func (d *delivery) split(alerts outbox) (due, setAside outbox) {
	for _, p := range alerts {
		// A time in the future is a wrong clock's, and must not hold the alert for good.
		hasRested := !d.now.IsZero() && d.now.Sub(p.RejectedAt).Abs() >= retryRejectedAfter
		if p.Rejected && !hasRested {
			setAside = append(setAside, p)
		} else {
			due = append(due, p)
		}
	}
	return due, setAside
}

// sendInTurn sends alerts in order, and goes past one that keeps failing.
func (d *delivery) sendInTurn(ctx context.Context, alerts outbox) {
	unsent := d.sendUntilFailure(ctx, alerts)
	if len(unsent) > 0 && unsent[0].Attempts+1 >= overtakeAfter {
		// The least tried go first, so each has its turn, and a receiver that is
		// down costs one more request and not one for each alert.
		later := unsent[1:]
		slices.SortStableFunc(later, func(a, b PendingAlert) int { return cmp.Compare(a.Attempts, b.Attempts) })
		d.sendUntilFailure(ctx, later)
	}
}

// sendUntilFailure sends alerts in order, and returns the rest from the first
// that fails without being rejected.
func (d *delivery) sendUntilFailure(ctx context.Context, alerts outbox) outbox {
	for i, pending := range alerts {
		pending.restoreEdits()
		held := d.heldBefore(pending)
		pending.Earlier = held.shown(d.target)
		err := d.secrets.hideInError(d.notifier.Notify(ctx, pending.Alert))
		d.lastFailure = cmp.Or(err, d.lastFailure)
		if digest.Arrived(pending.ID, err) {
			d.outcomes[pending.ID], d.anyArrived = nil, true
			d.earlier = append(d.earlier, takenAlong{held, err})
			d.queue.removeAll(held.only(func(p PendingAlert) bool { return digest.Arrived(p.ID, err) }))
			continue
		}
		d.outcomes[pending.ID] = err
		if !errors.Is(err, ErrRejected) {
			return alerts[i:]
		}
	}
	return nil
}

func (p *PendingAlert) noteFailure(failure error) {
	p.Attempts++
	p.LastError = fmt.Sprintf("%.*s", maxErrorRunes, failure.Error())
}

// enter notes what became of an alert in the stored outbox, which another writer
// may have changed meanwhile.
func (d *delivery) enter(stored *outbox, alert PendingAlert) {
	i := stored.index(alert.ID)
	if i < 0 {
		return
	}
	pending := &(*stored)[i]
	stored.keepSummary(alert)
	failure, wasTried := d.outcomes[alert.ID]
	switch {
	case failure != nil:
		pending.noteFailure(failure)
		pending.Rejected, pending.RejectedAt = false, time.Time{}
		if errors.Is(failure, ErrRejected) {
			pending.Rejected, pending.RejectedAt = true, d.now
		}
	case wasTried:
		stored.remove(i)
	}
}
