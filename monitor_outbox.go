package cif

import (
	"context"
	"fmt"
	"slices"
	"time"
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

// Outbox returns a target's undelivered alerts, oldest first: those that wait,
// those that are held for a digest and those that are set aside.
func (m *Monitor) Outbox(ctx context.Context, t Target) ([]PendingAlert, error) {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return nil, err
	}
	stored.Outbox.hideSecrets(t)
	for i := range stored.Outbox {
		stored.Outbox[i].restoreEdits()
	}
	return stored.Outbox, nil
}

// Retry sends an alert that was set aside or held now, with those that wait.
// Others that are set aside stay so. It returns [ErrNotFound] if the outbox lacks the ID.
func (m *Monitor) Retry(ctx context.Context, t Target, id string) error {
	stored, err := m.updateAlert(ctx, t, id, func(o *outbox, i int) {
		(*o)[i].Rejected, (*o)[i].HeldSince = false, time.Time{}
	})
	if err != nil {
		return err
	}
	return m.deliver(ctx, t, slices.DeleteFunc(stored.Outbox, isRejected))
}

// Drop discards an undelivered alert. It returns [ErrNotFound] if the outbox
// lacks the ID.
func (m *Monitor) Drop(ctx context.Context, t Target, id string) error {
	_, err := m.updateAlert(ctx, t, id, (*outbox).remove)
	return err
}

func (m *Monitor) updateAlert(ctx context.Context, t Target, id string, change func(o *outbox, i int)) (*storedTarget, error) {
	return m.update(ctx, t, func(stored *storedTarget) error {
		i := stored.Outbox.index(id)
		if i < 0 {
			return fmt.Errorf("%w: the outbox of %s has no alert %s", ErrNotFound, t.shownKey(), id)
		}
		change(&stored.Outbox, i)
		return nil
	})
}

const (
	// defaultMaxOutbox lasts four days for a page that changes every hour.
	defaultMaxOutbox = 100
	// maxOutboxEditBytes bounds the text in an outbox's lists of edits. They are
	// the only part of an alert that no limit caps, and every check rewrites them.
	maxOutboxEditBytes = 2 << 20
)

// An outbox holds the alerts that have yet to arrive, oldest first.
type outbox []PendingAlert

func (o outbox) index(id string) int {
	return slices.IndexFunc(o, func(p PendingAlert) bool { return p.ID == id })
}

func (o *outbox) remove(i int) { *o = slices.Delete(*o, i, i+1) }

func (o *outbox) removeAll(gone outbox) {
	*o = slices.DeleteFunc(*o, func(p PendingAlert) bool { return gone.index(p.ID) >= 0 })
}

// only returns a copy with the alerts of one kind.
func (o outbox) only(isOfKind func(PendingAlert) bool) (some outbox) {
	for _, p := range o {
		if isOfKind(p) {
			some = append(some, p)
		}
	}
	return some
}

// shown returns the alerts as a Notifier gets them.
func (o outbox) shown(t Target) (alerts []Alert) {
	o.hideSecrets(t)
	for _, p := range o {
		p.restoreEdits()
		alerts = append(alerts, p.Alert)
	}
	return alerts
}

// keepSummary stores an alert's summary, which it gains after it is first stored.
func (o outbox) keepSummary(p PendingAlert) {
	if i := o.index(p.ID); i >= 0 && p.Result.Summary != "" {
		o[i].Result = p.Result
	}
}

// hold appends an alert that waits for a digest. It takes no room from the others.
func (o *outbox) hold(a Alert, since time.Time) {
	*o = append(*o, PendingAlert{Alert: a, HeldSince: since})
	if len(o.only(isHeld)) > maxHeld {
		o.dropOldest(isHeld)
	}
	o.shedOldEdits()
}

// add appends an alert, and makes room for it among those that are not held.
func (o *outbox) add(a Alert, limit int) {
	*o = append(*o, PendingAlert{Alert: a})
	for range len(o.only(isUrgent)) - limit {
		if !o.dropOldestNotice() && !o.dropOldest(isUrgentChange) {
			break
		}
	}
	o.shedOldEdits()
}

func isRejected(p PendingAlert) bool     { return p.Rejected }
func isHeld(p PendingAlert) bool         { return !p.HeldSince.IsZero() }
func isUrgent(p PendingAlert) bool       { return !isHeld(p) }
func isUrgentChange(p PendingAlert) bool { return isUrgent(p) && p.Result.Changed }
func isNotice(p PendingAlert) bool       { return !p.Result.Changed }

// dropOldestNotice reports whether there was one to drop. The newest alert stays.
func (o *outbox) dropOldestNotice() bool {
	oldest := slices.IndexFunc((*o)[:len(*o)-1], isNotice)
	if oldest >= 0 {
		o.remove(oldest)
	}
	return oldest >= 0
}

// dropOldest counts the oldest change of a kind in the next one, and reports whether
// there were two.
func (o *outbox) dropOldest(isOfKind func(PendingAlert) bool) bool {
	oldest := slices.IndexFunc(*o, isOfKind)
	later := (*o)[oldest+1:]
	next := slices.IndexFunc(later, isOfKind)
	if next < 0 {
		return false
	}
	later[next].Dropped += (*o)[oldest].Dropped + 1
	o.remove(oldest)
	return true
}

// shedOldEdits takes the edits from the older alerts that are past
// maxOutboxEditBytes. Their results keep the diff. The newest alert stays whole.
func (o outbox) shedOldEdits() {
	size := 0
	for i := len(o) - 1; i >= 0; i-- {
		for _, edit := range o[i].Edits {
			size += textBytes(edit)
		}
		if size > maxOutboxEditBytes && i < len(o)-1 {
			o[i].Edits = nil
		}
	}
}

func textBytes(e Edit) int {
	size := len(e.Before) + len(e.After) + len(e.Section) + len(e.Key) + len(e.Heading) + len(e.Column)
	if e.Record != nil {
		size += len(e.Record.Title) + len(e.Record.Link)
	}
	return size
}
