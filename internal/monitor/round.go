package monitor

import (
	"context"
	"errors"
	"slices"
	"time"
)

// DeliverRound sends the alerts of targets that have just been checked: those that
// several share, then each page's own, and then the digest if it is due.
func (m *Keeper[A]) DeliverRound(ctx context.Context, targets []Target, now time.Time) error {
	if m.Notifier == nil {
		return nil
	}
	r := roundDelivery[A]{Keeper: m, sharing: m.share(ctx, targets), now: now, stuck: map[*Target]bool{}, failed: map[*Target]bool{}}
	for _, t := range r.waiting {
		if r.backlog[t] {
			r.sendOwn(ctx, t, r.beforeShared)
		}
	}
	for _, g := range r.groups {
		if g.isUrgent {
			r.sendShared(ctx, g)
		}
	}
	for _, t := range r.waiting {
		r.sendOwn(ctx, t, r.own)
	}
	return errors.Join(append(r.failures, m.sendDigest(ctx, r.sharing, now))...)
}

// A roundDelivery is one run of DeliverRound.
type roundDelivery[A Alert[A]] struct {
	*Keeper[A]
	*sharing
	now time.Time
	// failed holds the targets whose own alerts have failed, and stuck those whose
	// shared ones have. A recovery must not arrive before its outage.
	failed, stuck map[*Target]bool
}

// sendOwn delivers some of a target's alerts, unless that has failed in this round.
func (r *roundDelivery[A]) sendOwn(ctx context.Context, t *Target, pick func(*Target, Outbox[A]) Outbox[A]) {
	if r.failed[t] || ctx.Err() != nil {
		return
	}
	outbox, err := r.Outbox(ctx, *t)
	if err == nil {
		err = r.DeliverAt(ctx, *t, pick(t, outbox), r.now)
	}
	if err != nil {
		r.failed[t] = true
		r.failures = append(r.failures, err)
	}
}

// beforeShared picks the target's own alerts that are older than a shared one to be sent.
func (r *roundDelivery[A]) beforeShared(t *Target, o Outbox[A]) Outbox[A] {
	first := slices.IndexFunc(o, func(p Entry[A]) bool {
		g := r.groupOf[alertName{t.Key, p.Alert.Facts().ID}]
		return g != nil && g.isUrgent
	})
	return r.own(t, o[:max(first, 0)]).only(func(p Entry[A]) bool { return !p.Rejected })
}

// own picks the alerts that are in no group. Only a change may overtake a shared alert.
func (r *roundDelivery[A]) own(t *Target, o Outbox[A]) Outbox[A] {
	if r.stuck[t] {
		o = slices.DeleteFunc(o, isNotice[A])
	}
	return unshared(r.sharing, t, o)
}

// unshared picks the alerts that are in no group.
func unshared[A Alert[A]](s *sharing, t *Target, o Outbox[A]) Outbox[A] {
	return o.only(func(p Entry[A]) bool { return s.groupOf[alertName{t.Key, p.Alert.Facts().ID}] == nil })
}

// sendShared sends a group's message, and only then touches its outboxes.
func (r *roundDelivery[A]) sendShared(ctx context.Context, g *group) {
	if ctx.Err() != nil || slices.ContainsFunc(g.members, func(m member) bool { return r.stuck[m.target] }) {
		return
	}
	alert, found, outcome := r.sharedAlert(ctx, g)
	if found {
		outcome = g.hideInError(r.Notifier.Notify(ctx, alert, nil))
		r.failures = append(r.failures, r.settleGroup(ctx, g, outcome)...)
	}
	if outcome == nil {
		return
	}
	r.failures = append(r.failures, undelivered(outcome))
	if g.attempts+1 < overtakeAfter {
		for _, m := range g.members {
			r.stuck[m.target] = true
		}
	}
}
