package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cif/cif/internal/digest"
	"github.com/cif/cif/internal/fail"
)

// A Notifier sends alerts on.
type Notifier[A any] interface {
	// Notify sends an alert, with the held ones that it takes along.
	Notify(ctx context.Context, a A, earlier []A) error
	NotifyDigest(ctx context.Context, id string, now time.Time, alerts []A) error
}

// Outbox returns a target's undelivered alerts, redacted.
func (m *Keeper[A]) Outbox(ctx context.Context, t Target) (Outbox[A], error) {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return nil, err
	}
	stored.Outbox.hideSecrets(t)
	return stored.Outbox, nil
}

// Deliver sends a target's stored alerts.
func (m *Keeper[A]) Deliver(ctx context.Context, t Target) error {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return err
	}
	return m.deliver(ctx, t, stored.Outbox)
}

// Enqueue puts the alert of a check in an outbox of the given size, and reports whether
// it waits for a digest. News of a recovery does not.
func (m *Keeper[A]) Enqueue(o *Outbox[A], a A, now time.Time, limit int) (held bool) {
	held = m.holds(a.Facts())
	if held {
		o.hold(a, now)
	} else {
		o.add(a, cmp.Or(limit, defaultMaxOutbox))
	}
	return held
}

func (m *Keeper[A]) holds(f Facts) bool { return f.Minor && !f.Recovered && m.Period > 0 }

// Retry sends an alert that was set aside or held now.
func (m *Keeper[A]) Retry(ctx context.Context, t Target, id string) error {
	stored, err := m.updateAlert(ctx, t, id, func(o *Outbox[A], i int) {
		(*o)[i].Rejected, (*o)[i].HeldSince = false, time.Time{}
	})
	if err != nil {
		return err
	}
	return m.deliver(ctx, t, slices.DeleteFunc(stored.Outbox, isRejected[A]))
}

// Drop discards an alert.
func (m *Keeper[A]) Drop(ctx context.Context, t Target, id string) error {
	_, err := m.updateAlert(ctx, t, id, (*Outbox[A]).remove)
	return err
}

func (m *Keeper[A]) updateAlert(ctx context.Context, t Target, id string, change func(o *Outbox[A], i int)) (*Record[A], error) {
	return m.update(ctx, t, func(stored *Record[A]) error {
		i := stored.Outbox.index(id)
		if i < 0 {
			return fmt.Errorf("%w: the outbox of %s has no alert %s", fail.ErrNotFound, t.ShownKey, id)
		}
		change(&stored.Outbox, i)
		return nil
	})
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

// deliver is DeliverAt outside a check, where the time is not known.
func (m *Keeper[A]) deliver(ctx context.Context, t Target, alerts Outbox[A]) error {
	return m.DeliverAt(ctx, t, alerts, time.Time{})
}

// DeliverAt sends the alerts that are due at the time of a check, and stores what
// became of each. It fails if any alert is left that is not held.
func (m *Keeper[A]) DeliverAt(ctx context.Context, t Target, alerts Outbox[A], now time.Time) error {
	queue := alerts
	if m.Period > 0 {
		alerts = queue.only(isUrgent[A])
	}
	if m.Notifier == nil || len(alerts) == 0 {
		return nil
	}
	alerts.hideSecrets(t)
	d := delivery[A]{notifier: m.Notifier, target: t, now: now, outcomes: map[string]error{}}
	if m.Period > 0 {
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

	_, err := m.update(ctx, t, func(stored *Record[A]) error {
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
	return fmt.Errorf("%w: %w", fail.ErrUndelivered, cause)
}

// rejection recalls why alerts are set aside. It returns nil if none is.
func rejection[A Alert[A]](setAside Outbox[A]) error {
	if len(setAside) == 0 {
		return nil
	}
	newest := setAside[len(setAside)-1]
	return fmt.Errorf("%w: %d set aside, the newest after: %s", fail.ErrRejected, len(setAside), newest.LastError)
}

// A delivery is one pass over an outbox.
type delivery[A Alert[A]] struct {
	notifier    Notifier[A]
	target      Target
	now         time.Time        // zero if unknown
	outcomes    map[string]error // by the ID of each alert that was tried
	lastFailure error
	anyArrived  bool
	// queue is the outbox if alerts are being held, less those that have arrived
	// with a major alert.
	queue   Outbox[A]
	earlier []takenAlong[A]
}

// takenAlong has the held alerts of a major one that arrived, and what Notify returned.
type takenAlong[A Alert[A]] struct {
	alerts  Outbox[A]
	outcome error
}

// heldBefore returns the held alerts that an alert takes along. Newer ones stay,
// since a receiver that has seen this alert's ID would drop them with it.
func (d *delivery[A]) heldBefore(p Entry[A]) Outbox[A] {
	isMajor := p.Alert.Facts().Changed && !p.Alert.Facts().Minor
	i := d.queue.index(p.Alert.Facts().ID)
	if !isMajor || i < 0 {
		return nil
	}
	return d.queue[:i].only(isHeld[A])
}

// split tells the alerts to send now from those that were rejected too recently.
func (d *delivery[A]) split(alerts Outbox[A]) (due, setAside Outbox[A]) {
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
func (d *delivery[A]) sendInTurn(ctx context.Context, alerts Outbox[A]) {
	unsent := d.sendUntilFailure(ctx, alerts)
	if len(unsent) > 0 && unsent[0].Attempts+1 >= overtakeAfter {
		// The least tried go first, so each has its turn, and a receiver that is
		// down costs one more request and not one for each alert.
		later := unsent[1:]
		slices.SortStableFunc(later, func(a, b Entry[A]) int { return cmp.Compare(a.Attempts, b.Attempts) })
		d.sendUntilFailure(ctx, later)
	}
}

// sendUntilFailure sends alerts in order, and returns the rest from the first
// that fails without being rejected.
func (d *delivery[A]) sendUntilFailure(ctx context.Context, alerts Outbox[A]) Outbox[A] {
	for i, pending := range alerts {
		held := d.heldBefore(pending)
		err := d.target.Secrets.HideInError(d.notifier.Notify(ctx, pending.Alert, held.shown(d.target)))
		d.lastFailure = cmp.Or(err, d.lastFailure)
		if digest.Arrived(pending.Alert.Facts().ID, err) {
			d.outcomes[pending.Alert.Facts().ID], d.anyArrived = nil, true
			d.earlier = append(d.earlier, takenAlong[A]{held, err})
			d.queue.removeAll(held.only(func(p Entry[A]) bool { return digest.Arrived(p.Alert.Facts().ID, err) }))
			continue
		}
		d.outcomes[pending.Alert.Facts().ID] = err
		if !errors.Is(err, fail.ErrRejected) {
			return alerts[i:]
		}
	}
	return nil
}

func (p *Entry[A]) noteFailure(failure error) {
	p.Attempts++
	p.LastError = fmt.Sprintf("%.*s", maxErrorRunes, failure.Error())
}

// enter notes what became of an alert in the stored outbox, which another writer
// may have changed meanwhile.
func (d *delivery[A]) enter(stored *Outbox[A], alert Entry[A]) {
	i := stored.index(alert.Alert.Facts().ID)
	if i < 0 {
		return
	}
	pending := &(*stored)[i]
	stored.keepSummary(alert)
	failure, wasTried := d.outcomes[alert.Alert.Facts().ID]
	switch {
	case failure != nil:
		pending.noteFailure(failure)
		pending.Rejected, pending.RejectedAt = false, time.Time{}
		if errors.Is(failure, fail.ErrRejected) {
			pending.Rejected, pending.RejectedAt = true, d.now
		}
	case wasTried:
		stored.remove(i)
	}
}
