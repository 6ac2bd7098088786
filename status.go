package cif

import (
	"cmp"
	"context"
	"time"
)

// A Status says how the watching of a target goes. A time is zero until a check
// has recorded it.
type Status struct {
	// URL is the target's, with REDACTED in place of its credentials.
	URL        string    `json:"url"`
	LastCheck  time.Time `json:"last_check,omitzero"`
	LastChange time.Time `json:"last_change,omitzero"`
	// Failures counts the checks since the last usable one, and LastFault is why the
	// latest of them failed.
	Failures  int   `json:"failures"`
	LastFault Fault `json:"last_fault,omitempty"`
	// Waiting counts the alerts that have not arrived. Held is how many of them wait
	// for a digest.
	Waiting int `json:"waiting"`
	Held    int `json:"held"`
}

// Status reads a target's status from the Store, and makes no request.
func (m *Monitor) Status(ctx context.Context, t Target) (Status, error) {
	page, waiting, held, err := m.keeper().Status(ctx, t.internal())
	if err != nil {
		return Status{}, err
	}
	return Status{
		URL: cmp.Or(t.shownURL(), page.URL, t.shownKey()), LastCheck: page.LastCheck, LastChange: page.LastChange,
		Failures: page.Failures, LastFault: Fault(page.LastFault), Waiting: waiting, Held: held,
	}, nil
}
