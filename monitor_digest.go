package cif

import (
	"context"
	"errors"
	"time"

	"github.com/cif/cif/internal/digest"
)

// A DigestNotifier is a [Notifier] that can ask for digests. A [Monitor] then holds
// minor changes in their outboxes, for [Monitor.SendDigest] or for the next major
// alert of their page, which brings them in [Alert.Earlier].
type DigestNotifier interface {
	Notifier
	// DigestPeriod is how long minor changes wait. Zero asks for no digests.
	DigestPeriod() time.Duration
	// NotifyDigest returns nil once the digest has arrived.
	NotifyDigest(ctx context.Context, d Digest) error
}

// A Digest is one message that covers the alerts of any number of targets.
type Digest struct {
	// ID follows from those of the alerts, so a digest with a known ID has no news.
	// After a crash an alert may come again in another digest, under its own ID.
	ID string `json:"id"`
	// Time is when it was put together.
	Time time.Time `json:"time"`
	// Alerts are in the order of their targets, and oldest first for each.
	Alerts []Alert `json:"alerts"`
}

const (
	// sendHeldAt is the number of a target's held alerts from which its checks send
	// them without waiting. It lasts a day for a page that changes every five minutes.
	sendHeldAt = 300
	// maxHeld bounds the record of a target whose receiver stays down.
	maxHeld = 1000
)

// SendDigest sends the held alerts of all the targets as one digest, if one of
// them has waited for the Notifier's period by now, or has failed before. Otherwise
// it sends and stores nothing, so call it after each round of checks.
//
// Alerts leave their outboxes once the digest has arrived. If it has not, the error
// is [ErrUndelivered], and the next call tries again. A target that cannot be
// loaded gives an error, and does not hold up the others.
func (m *Monitor) SendDigest(ctx context.Context, targets []Target, now time.Time) error {
	notifier := m.digestNotifier()
	if notifier == nil {
		return nil
	}
	var batches []batch
	var failures []error
	isDue, loaded := false, map[string]bool{}
	for _, t := range targets {
		if loaded[t.key()] {
			continue
		}
		loaded[t.key()] = true
		stored, _, err := m.load(ctx, t)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if held := stored.Outbox.only(isHeld); len(held) > 0 {
			batches = append(batches, batch{t, held})
			isDue = isDue || held[0].Attempts > 0
			// A time in the future is a wrong clock's, and must not hold the alert for good.
			isDue = isDue || now.Sub(held[0].HeldSince).Abs() >= notifier.DigestPeriod()
		}
	}
	if isDue {
		failures = append(failures, m.sendAsOne(ctx, notifier, batches, now))
	}
	return errors.Join(failures...)
}

// digestNotifier returns nil unless the Notifier asks for digests.
func (m *Monitor) digestNotifier() DigestNotifier {
	if n, ok := m.Notifier.(DigestNotifier); ok && n.DigestPeriod() > 0 {
		return n
	}
	return nil
}

// A batch is the part of one target's outbox that a message covers.
type batch struct {
	target Target
	alerts outbox
}

// sendAsOne sends the alerts of several outboxes in one digest, and then stores what
// became of each. It stores nothing before that, so a crash can only repeat them.
func (m *Monitor) sendAsOne(ctx context.Context, notifier DigestNotifier, batches []batch, now time.Time) error {
	outcome := notifier.NotifyDigest(ctx, newDigest(batches, now))
	for _, b := range batches {
		outcome = secretsOf(b.target).hideInError(outcome)
	}
	failures := []error{undelivered(outcome)}
	for _, b := range batches {
		_, err := m.update(ctx, b.target, func(stored *storedTarget) error {
			stored.Outbox.settle(b.alerts, outcome)
			return nil
		})
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// settle removes the held alerts that a delivery has brought, and notes its failure
// in the others.
func (o *outbox) settle(sent outbox, outcome error) {
	for _, p := range sent {
		switch i := o.index(p.ID); {
		case i < 0: // another writer has removed it
		case digest.Arrived(p.ID, outcome):
			o.remove(i)
		default:
			(*o)[i].noteFailure(outcome)
		}
	}
}

func newDigest(batches []batch, now time.Time) Digest {
	d := Digest{Time: now}
	for _, b := range batches {
		d.Alerts = append(d.Alerts, b.alerts.shown(b.target)...)
	}
	var ids []string
	for _, a := range d.Alerts {
		ids = append(ids, a.ID)
	}
	d.ID = digest.ID(ids)
	return d
}

// holds reports whether an alert waits for a digest. News of a recovery does not.
func (m *Monitor) holds(a Alert) bool {
	return a.Result.Importance == Minor && !a.Recovered && m.digestNotifier() != nil
}

// finishHolding follows a check whose alert is held. It stores the summary that the
// alert has gained, and sends the target's held alerts if they have piled up.
func (c *check) finishHolding(ctx context.Context, alerts outbox) (err error) {
	held := alerts.only(isHeld)
	if c.result.Summary != "" {
		_, err = c.update(ctx, c.target, func(stored *storedTarget) error {
			stored.Outbox.keepSummary(held[len(held)-1])
			return nil
		})
	}
	if len(held) < sendHeldAt {
		return err
	}
	return errors.Join(err, c.sendAsOne(ctx, c.digestNotifier(), []batch{{c.target, held}}, c.time()))
}

// time returns that of the capture, or of the check if the capture has none.
func (c *check) time() time.Time {
	if c.at.IsZero() {
		return c.began
	}
	return c.at
}
