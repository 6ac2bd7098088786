package cif

import (
	"context"
	"time"

	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/monitor"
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
	// ID is the same on every delivery. It is the result's CheckID, unless the alert
	// tells what several pages share.
	ID string `json:"id"`
	// URL is the target's, with REDACTED in place of its credentials.
	URL string `json:"url"`
	// URLs lists the pages of an alert that several share; see [Monitor.Round]. URL is
	// then one of them, whose result stands for all, and ID follows from all their checks.
	URLs   []string `json:"urls,omitempty"`
	Result Result   `json:"result"`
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

var (
	// ErrUndelivered is returned when alerts are stored but the [Notifier] failed.
	// The result that comes with it is valid. The next Check or Deliver tries
	// again; see [ErrRejected] for an alert that was refused.
	ErrUndelivered = fail.ErrUndelivered

	// ErrRejected is returned by a [Notifier] for an alert that the receiver
	// refuses. A [Monitor] sets that alert aside, and goes on with the next. It tries
	// again once the Notifier takes another alert, or after a day. Until the alert
	// arrives or is dropped, Check and Deliver return this error with [ErrUndelivered].
	ErrRejected = fail.ErrRejected
)

// A PendingAlert is an alert that has not arrived.
type PendingAlert struct {
	Alert
	// Attempts counts its failed deliveries, and LastError is the last one's message.
	Attempts  int    `json:"attempts,omitempty"`
	LastError string `json:"last_error,omitempty"`
	// Rejected says that the [Notifier] returned [ErrRejected]. The alert is set
	// aside until the Notifier takes another, or until a check a day after RejectedAt.
	Rejected bool `json:"rejected,omitempty"`
	// RejectedAt is the time of the check in which it was last rejected. It is zero
	// if that was outside a check, and the next check then tries again.
	RejectedAt time.Time `json:"rejected_at,omitzero"`
	// HeldSince is the time of its check if it waits for a digest, and otherwise zero.
	HeldSince time.Time `json:"held_since,omitzero"`
}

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
	// Alerts begin with those that several pages share. The rest are in the order of
	// their targets, and oldest first for each.
	Alerts []Alert `json:"alerts"`
}

// Deliver sends a target's stored alerts, oldest first, without checking it. It
// stops at one that fails. Once an alert has failed three times, later ones are
// tried too, so that none can block the rest. If one arrives, so are those that
// were set aside. Alerts that are held for a digest go only with a major one.
func (m *Monitor) Deliver(ctx context.Context, t Target) error {
	return m.keeper().Deliver(ctx, t.internal())
}

// Outbox returns a target's undelivered alerts, oldest first: those that wait,
// those that are held for a digest and those that are set aside.
func (m *Monitor) Outbox(ctx context.Context, t Target) ([]PendingAlert, error) {
	outbox, err := m.keeper().Outbox(ctx, t.internal())
	var all []PendingAlert
	for _, p := range outbox {
		all = append(all, PendingAlert{p.Alert.exported(), p.Attempts, p.LastError, p.Rejected, p.RejectedAt, p.HeldSince})
	}
	return all, err
}

// Retry sends an alert that was set aside or held now, with those that wait.
// Others that are set aside stay so. It returns [ErrNotFound] if the outbox lacks the ID.
func (m *Monitor) Retry(ctx context.Context, t Target, id string) error {
	return m.keeper().Retry(ctx, t.internal(), id)
}

// Drop discards an undelivered alert. It returns [ErrNotFound] if the outbox
// lacks the ID.
func (m *Monitor) Drop(ctx context.Context, t Target, id string) error {
	return m.keeper().Drop(ctx, t.internal(), id)
}

// SendDigest sends the held alerts of all the targets as one digest, if one of
// them has waited for the Notifier's period by now, or has failed before. Otherwise
// it sends nothing, so call it after each round of checks, as [Monitor.Round] does.
// An edit that three or more pages share stands in it once.
//
// Alerts leave their outboxes once the digest has arrived. If it has not, the error
// is [ErrUndelivered], and the next call tries again. A target that cannot be
// loaded gives an error, and does not hold up the others.
func (m *Monitor) SendDigest(ctx context.Context, targets []Target, now time.Time) error {
	all := make([]monitor.Target, len(targets))
	for i, t := range targets {
		all[i] = t.internal()
	}
	return m.keeper().SendDigest(ctx, all, now)
}

// A courier is a Notifier as package monitor takes it.
type courier struct{ to Notifier }

func (c courier) Notify(ctx context.Context, a *storedAlert, earlier []*storedAlert) error {
	alert := a.exported()
	alert.Earlier = exportAlerts(earlier)
	return c.to.Notify(ctx, alert)
}

// NotifyDigest is called only if a DigestNotifier has given a period.
func (c courier) NotifyDigest(ctx context.Context, id string, now time.Time, alerts []*storedAlert) error {
	return c.to.(DigestNotifier).NotifyDigest(ctx, Digest{id, now, exportAlerts(alerts)})
}
