package monitor

import (
	"slices"
	"time"
)

const (
	// defaultMaxOutbox lasts four days for a page that changes every hour.
	defaultMaxOutbox = 100
	// maxOutboxEditBytes bounds the text in an outbox's lists of edits. They are
	// the only part of an alert that no limit caps, and every check rewrites them.
	maxOutboxEditBytes = 2 << 20
)

// An Outbox holds the alerts that have yet to arrive, oldest first.
type Outbox[A Alert[A]] []Entry[A]

func (o Outbox[A]) index(id string) int {
	return slices.IndexFunc(o, func(p Entry[A]) bool { return p.Alert.Facts().ID == id })
}

func (o *Outbox[A]) remove(i int) { *o = slices.Delete(*o, i, i+1) }

func (o *Outbox[A]) removeAll(gone Outbox[A]) {
	*o = slices.DeleteFunc(*o, func(p Entry[A]) bool { return gone.index(p.Alert.Facts().ID) >= 0 })
}

// only returns a copy with the alerts of one kind.
func (o Outbox[A]) only(isOfKind func(Entry[A]) bool) (some Outbox[A]) {
	for _, p := range o {
		if isOfKind(p) {
			some = append(some, p)
		}
	}
	return some
}

// keepSummary stores an alert's summary, which it gains after it is first stored.
func (o Outbox[A]) keepSummary(p Entry[A]) {
	if i := o.index(p.Alert.Facts().ID); i >= 0 && p.Alert.Facts().HasSummary {
		o[i].Alert.CopyResult(p.Alert)
	}
}

// hold appends an alert that waits for a digest. It takes no room from the others.
func (o *Outbox[A]) hold(a A, since time.Time) {
	*o = append(*o, Entry[A]{Alert: a, Progress: Progress{HeldSince: since}})
	if len(o.only(isHeld[A])) > maxHeld {
		o.dropOldest(isHeld[A])
	}
	o.shedOldEdits()
}

// add appends an alert, and makes room for it among those that are not held.
func (o *Outbox[A]) add(a A, limit int) {
	*o = append(*o, Entry[A]{Alert: a})
	for range len(o.only(isUrgent[A])) - limit {
		if !o.dropOldestNotice() && !o.dropOldest(isUrgentChange[A]) {
			break
		}
	}
	o.shedOldEdits()
}

func isRejected[A Alert[A]](p Entry[A]) bool     { return p.Rejected }
func isHeld[A Alert[A]](p Entry[A]) bool         { return !p.HeldSince.IsZero() }
func isUrgent[A Alert[A]](p Entry[A]) bool       { return !isHeld(p) }
func isUrgentChange[A Alert[A]](p Entry[A]) bool { return isUrgent(p) && p.Alert.Facts().Changed }
func isNotice[A Alert[A]](p Entry[A]) bool       { return !p.Alert.Facts().Changed }

// dropOldestNotice reports whether there was one to drop. The newest alert stays.
func (o *Outbox[A]) dropOldestNotice() bool {
	oldest := slices.IndexFunc((*o)[:len(*o)-1], isNotice[A])
	if oldest >= 0 {
		o.remove(oldest)
	}
	return oldest >= 0
}

// dropOldest counts the oldest change of a kind in the next one, and reports whether
// there were two.
func (o *Outbox[A]) dropOldest(isOfKind func(Entry[A]) bool) bool {
	oldest := slices.IndexFunc(*o, isOfKind)
	later := (*o)[oldest+1:]
	next := slices.IndexFunc(later, isOfKind)
	if next < 0 {
		return false
	}
	later[next].Alert.AddDropped((*o)[oldest].Alert.Facts().Dropped + 1)
	o.remove(oldest)
	return true
}

// shedOldEdits takes the edits from the older alerts that are past
// maxOutboxEditBytes. Their results keep the diff. The newest alert stays whole.
func (o Outbox[A]) shedOldEdits() {
	size := 0
	for i := len(o) - 1; i >= 0; i-- {
		size += o[i].Alert.EditBytes()
		if size > maxOutboxEditBytes && i < len(o)-1 {
			o[i].Alert.ShedEdits()
		}
	}
}

// hideSecrets redacts a target's alerts in place. One from an older release has
// its URL whole, which may have other credentials than the target's has now.
func (o Outbox[A]) hideSecrets(t Target) {
	for i := range o {
		p := &o[i]
		ofThen := SecretsOf(p.Alert.Facts().URL, "", Access{})
		for _, s := range []Secrets{t.Secrets, ofThen} {
			p.Alert.Redact(s)
			p.LastError = s.Hide(p.LastError)
		}
	}
}

// shown returns the alerts as a Notifier gets them.
func (o Outbox[A]) shown(t Target) (alerts []A) {
	o.hideSecrets(t)
	for _, p := range o {
		alerts = append(alerts, p.Alert)
	}
	return alerts
}
