package monitor

import (
	"context"
	"errors"
	"time"

	"github.com/cif/cif/internal/digest"
)

// SendDigest sends the held alerts of all the targets as one digest, if it is due.
func (m *Keeper[A]) SendDigest(ctx context.Context, targets []Target, now time.Time) error {
	if m.Period == 0 {
		return nil
	}
	var batches []batch[A]
	var failures []error
	isDue, loaded := false, map[string]bool{}
	for _, t := range targets {
		if loaded[t.Key] {
			continue
		}
		loaded[t.Key] = true
		stored, _, err := m.load(ctx, t)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if held := stored.Outbox.only(isHeld[A]); len(held) > 0 {
			batches = append(batches, batch[A]{t, held})
			isDue = isDue || held[0].Attempts > 0
			// A time in the future is a wrong clock's, and must not hold the alert for good.
			isDue = isDue || now.Sub(held[0].HeldSince).Abs() >= m.Period
		}
	}
	if isDue {
		failures = append(failures, m.sendAsOne(ctx, batches, now))
	}
	return errors.Join(failures...)
}

const (
	// sendHeldAt is the number of a target's held alerts from which its checks send
	// them without waiting. It lasts a day for a page that changes every five minutes.
	sendHeldAt = 300
	// maxHeld bounds the record of a target whose receiver stays down.
	maxHeld = 1000
)

// A batch is the part of one target's outbox that a message covers.
type batch[A Alert[A]] struct {
	target Target
	alerts Outbox[A]
}

// sendAsOne sends the alerts of several outboxes in one digest, and then stores what
// became of each. It stores nothing before that, so a crash can only repeat them.
func (m *Keeper[A]) sendAsOne(ctx context.Context, batches []batch[A], now time.Time) error {
	var alerts []A
	var ids []string
	for _, b := range batches {
		alerts = append(alerts, b.alerts.shown(b.target)...)
	}
	for _, a := range alerts {
		ids = append(ids, a.Facts().ID)
	}
	outcome := m.Notifier.NotifyDigest(ctx, digest.ID(ids), now, alerts)
	for _, b := range batches {
		outcome = b.target.Secrets.HideInError(outcome)
	}
	failures := []error{undelivered(outcome)}
	for _, b := range batches {
		_, err := m.update(ctx, b.target, func(stored *Record[A]) error {
			stored.Outbox.settle(b.alerts, outcome)
			return nil
		})
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// settle removes the held alerts that a delivery has brought, and notes its failure
// in the others.
func (o *Outbox[A]) settle(sent Outbox[A], outcome error) {
	for _, p := range sent {
		switch i := o.index(p.Alert.Facts().ID); {
		case i < 0: // another writer has removed it
		case digest.Arrived(p.Alert.Facts().ID, outcome):
			o.remove(i)
		default:
			(*o)[i].noteFailure(outcome)
		}
	}
}

// FinishHolding follows a check whose alert is held. It stores the summary that the
// alert has gained, and sends the target's held alerts if they have piled up.
func (m *Keeper[A]) FinishHolding(ctx context.Context, t Target, alerts Outbox[A], now time.Time) error {
	held := alerts.only(isHeld[A])
	err := m.StoreSummary(ctx, t, held)
	if len(held) < sendHeldAt {
		return err
	}
	return errors.Join(err, m.sendAsOne(ctx, []batch[A]{{t, held}}, now))
}

// StoreSummary stores the summary that the newest of the alerts has gained, if any.
func (m *Keeper[A]) StoreSummary(ctx context.Context, t Target, alerts Outbox[A]) error {
	newest := alerts[len(alerts)-1]
	if !newest.Alert.Facts().HasSummary {
		return nil
	}
	_, err := m.update(ctx, t, func(stored *Record[A]) error {
		stored.Outbox.keepSummary(newest)
		return nil
	})
	return err
}
