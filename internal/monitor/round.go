package monitor

import (
	"context"
	"errors"
	"time"
)

// DeliverRound sends the alerts of targets that have just been checked.
func (m *Keeper[A]) DeliverRound(ctx context.Context, targets []Target, now time.Time) error {
	var failures []error
	for _, t := range targets {
		failures = append(failures, m.Deliver(ctx, t))
	}
	return errors.Join(append(failures, m.SendDigest(ctx, targets, now))...)
}
