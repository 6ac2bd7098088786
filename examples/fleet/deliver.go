package main

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/cif/cif"
	"github.com/cif/cif/webhook"
)

const alertQueue = "alerts" // of its own, so that a backlog of checks delays no alert

type deliverArgs struct {
	ID string `json:"id" river:"unique"`
	// Alert or Digest is JSON, held as bytes since jsonb refuses some text.
	Alert  []byte `json:"alert,omitempty"`
	Digest []byte `json:"digest,omitempty"`
}

func (deliverArgs) Kind() string { return "deliver" }

func (deliverArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: alertQueue, MaxAttempts: 1000, UniqueOpts: river.UniqueOpts{ByArgs: true}}
}

// queueNotifier hands an alert or a digest from the monitor's outboxes to River,
// which retries it on a schedule of its own.
type queueNotifier struct{ digestPeriod time.Duration }

func (queueNotifier) Notify(ctx context.Context, a cif.Alert) error {
	data, err := json.Marshal(a)
	if err == nil {
		_, err = river.ClientFromContext[pgx.Tx](ctx).Insert(ctx, deliverArgs{ID: a.ID, Alert: data}, nil)
	}
	return err
}

func (n queueNotifier) DigestPeriod() time.Duration { return n.digestPeriod }

func (queueNotifier) NotifyDigest(ctx context.Context, d cif.Digest) error {
	data, err := json.Marshal(d)
	if err == nil {
		_, err = river.ClientFromContext[pgx.Tx](ctx).Insert(ctx, deliverArgs{ID: d.ID, Digest: data}, nil)
	}
	return err
}

type deliverer struct {
	river.WorkerDefaults[deliverArgs]
	webhook cif.DigestNotifier
}

func (d *deliverer) Work(ctx context.Context, job *river.Job[deliverArgs]) error {
	err := d.send(ctx, job.Args)
	if busy, ok := errors.AsType[*webhook.BusyError](err); ok {
		return river.JobSnooze(max(time.Until(busy.Until), 0))
	}
	if errors.Is(err, cif.ErrRejected) {
		return river.JobCancel(err) // until retryRejected finds it due
	}
	return err
}

func (d *deliverer) send(ctx context.Context, message deliverArgs) error {
	if message.Digest != nil {
		var digest cif.Digest
		if err := json.Unmarshal(message.Digest, &digest); err != nil {
			return err
		}
		return d.webhook.NotifyDigest(ctx, digest)
	}
	var alert cif.Alert
	if err := json.Unmarshal(message.Alert, &alert); err != nil {
		return err
	}
	return d.webhook.Notify(ctx, alert)
}

// maxDoublings makes the longest wait between attempts about an hour.
const maxDoublings = 12

// NextRetry doubles the wait up to about an hour, so the attempts last 47 days.
func (*deliverer) NextRetry(job *river.Job[deliverArgs]) time.Time {
	return time.Now().Add(time.Second << min(job.Attempt, maxDoublings))
}
