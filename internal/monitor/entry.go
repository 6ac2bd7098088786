package monitor

import (
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// An Alert is a pointer to what an outbox holds and a [Notifier] gets. A is its own type.
type Alert[A any] interface {
	Facts() Facts
	// AddDropped counts changes before it that were dropped.
	AddDropped(n int)
	// EditBytes is the size of its uncapped edits, and ShedEdits takes them away.
	EditBytes() int
	ShedEdits()
	// CopyResult takes the result of another copy of itself.
	CopyResult(from A)
	Redact(Secrets)
	// Pieces are the things that it tells. Part returns a copy with only some of them,
	// which are either the page's own or shared.
	Pieces() []Piece
	Part(id string, pieces []int, isOwn bool) A
	Cover(Cover)
}

// Facts are what an outbox needs to know of an alert.
type Facts struct {
	ID, URL                               string
	Changed, Minor, Recovered, HasSummary bool
	Dropped                               int
	Time                                  time.Time
}

// An Entry is an alert that has not arrived. Its JSON is one object, with the
// members of both parts.
type Entry[A Alert[A]] struct {
	Alert A
	Progress
}

// Progress is how far the delivery of an alert has got, as cif.PendingAlert describes.
type Progress struct {
	Attempts   int       `json:"attempts,omitempty"`
	LastError  string    `json:"last_error,omitempty"`
	Rejected   bool      `json:"rejected,omitempty"`
	RejectedAt time.Time `json:"rejected_at,omitzero"`
	HeldSince  time.Time `json:"held_since,omitzero"`
}

// MarshalJSON implements json.Marshaler.
func (p Entry[A]) MarshalJSON() ([]byte, error) {
	alert, err := json.Marshal(p.Alert)
	if err != nil {
		return nil, err
	}
	progress, err := json.Marshal(p.Progress)
	if err != nil || string(progress) == "{}" {
		return alert, err
	}
	return slices.Concat(alert[:len(alert)-1], []byte(","), progress[1:]), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *Entry[A]) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return errors.New("an alert is null")
	}
	return errors.Join(json.Unmarshal(data, &p.Alert), json.Unmarshal(data, &p.Progress))
}
