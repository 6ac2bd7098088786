package monitor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cif/cif/internal/digest"
)

// SendDigest sends the held alerts of all the targets as one digest, if it is due.
func (m *Keeper[A]) SendDigest(ctx context.Context, targets []Target, now time.Time) error {
	if m.Period == 0 {
		return nil
	}
	s := m.share(ctx, targets)
	return errors.Join(append(s.failures, m.sendDigest(ctx, s, now))...)
}

// sendDigest has one entry for each group that is held whole.
func (m *Keeper[A]) sendDigest(ctx context.Context, s *sharing, now time.Time) error {
	if m.Period == 0 || !slices.ContainsFunc(s.waiting, func(t *Target) bool { return m.isDue(ctx, s, t, now) }) {
		return nil
	}
	var batches []batch[A]
	var failures []error
	for _, t := range s.waiting {
		outbox, err := m.Outbox(ctx, *t)
		failures = append(failures, err)
		if held := unshared(s, t, outbox).only(isHeld[A]); len(held) > 0 {
			batches = append(batches, batch[A]{*t, held})
		}
	}
	groups := slices.DeleteFunc(slices.Clone(s.groups), func(g *group) bool { return g.isUrgent })
	return errors.Join(append(failures, m.sendAsOne(ctx, groups, batches, now))...)
}

// isDue reports whether a target's held alerts call for a digest. One that cannot be
// loaded does, so that the failure is not passed over.
func (m *Keeper[A]) isDue(ctx context.Context, s *sharing, t *Target, now time.Time) bool {
	stored, _, err := m.load(ctx, *t)
	if err != nil {
		return true
	}
	held := stored.Outbox.only(func(p Entry[A]) bool {
		g := s.groupOf[alertName{t.Key, p.Alert.Facts().ID}]
		return isHeld(p) && (g == nil || !g.isUrgent)
	})
	if len(held) == 0 {
		return false
	}
	// A time in the future is a wrong clock's, and must not hold the alert for good.
	hasWaited := !now.IsZero() && now.Sub(held[0].HeldSince).Abs() >= m.Period
	return hasWaited || held[0].Attempts > 0 || len(held) >= sendHeldAt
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
func (m *Keeper[A]) sendAsOne(ctx context.Context, groups []*group, batches []batch[A], now time.Time) error {
	var alerts []A
	var ids []string
	var covered []*group
	for _, g := range groups {
		alert, found, err := m.sharedAlert(ctx, g)
		if err != nil {
			return undelivered(err)
		}
		if found {
			alerts, covered = append(alerts, alert), append(covered, g)
		}
	}
	for _, b := range batches {
		alerts = append(alerts, b.alerts.shown(b.target)...)
	}
	for _, a := range alerts {
		ids = append(ids, a.Facts().ID)
	}
	if len(alerts) == 0 { // another writer has sent them
		return nil
	}
	outcome := m.Notifier.NotifyDigest(ctx, digest.ID(ids), now, alerts)
	for _, g := range covered {
		outcome = g.hideInError(outcome)
	}
	for _, b := range batches {
		outcome = b.target.Secrets.HideInError(outcome)
	}
	failures := []error{undelivered(outcome)}
	for _, g := range covered {
		failures = append(failures, m.settleGroup(ctx, g, outcome)...)
	}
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
		id := p.Alert.Facts().ID
		o.settleOne(id, digest.Arrived(id, outcome), outcome)
	}
}

func (o *Outbox[A]) settleOne(id string, hasArrived bool, failure error) {
	switch i := o.index(id); {
	case i < 0: // another writer has removed it
	case hasArrived:
		o.remove(i)
	default:
		(*o)[i].noteFailure(failure)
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
	return errors.Join(err, m.sendAsOne(ctx, nil, []batch[A]{{t, held}}, now))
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
