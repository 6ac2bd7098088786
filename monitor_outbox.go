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
}

// Outbox returns a target's undelivered alerts, oldest first: those that wait
// and those that are set aside.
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

// Retry sends an alert that was set aside now, with those that wait. Others that
// are set aside stay so. It returns [ErrNotFound] if the outbox lacks the ID.
func (m *Monitor) Retry(ctx context.Context, t Target, id string) error {
	stored, err := m.updateAlert(ctx, t, id, func(o *outbox, i int) {
		(*o)[i].Rejected = false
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

// add appends an alert, and makes room for it.
func (o *outbox) add(a Alert, limit int) {
	*o = append(*o, PendingAlert{Alert: a})
	for len(*o) > limit {
		if !o.dropOldestNotice() && !o.dropOldestChange() {
			break
		}
	}
	o.shedOldEdits()
}

func isRejected(p PendingAlert) bool { return p.Rejected }
func isChange(p PendingAlert) bool   { return p.Result.Changed }
func isNotice(p PendingAlert) bool   { return !p.Result.Changed }

// dropOldestNotice reports whether there was one to drop. The newest alert stays.
func (o *outbox) dropOldestNotice() bool {
	oldest := slices.IndexFunc((*o)[:len(*o)-1], isNotice)
	if oldest >= 0 {
		o.remove(oldest)
	}
	return oldest >= 0
}

// dropOldestChange counts the oldest change in the next one, and reports whether
// there were two.
func (o *outbox) dropOldestChange() bool {
	oldest := slices.IndexFunc(*o, isChange)
	later := (*o)[oldest+1:]
	next := slices.IndexFunc(later, isChange)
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
