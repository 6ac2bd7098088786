package main

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/cif/cif"
	"github.com/cif/cif/webhook"
)

const alertQueue = "alerts" // of its own, so that a backlog of checks delays no alert

// checkArgs hold only the target's key, which keeps its Access out of the jobs.
type checkArgs struct {
	Key string `json:"url"`
}

func (checkArgs) Kind() string { return "check" }

// InsertOpts allow one unfinished check of a target at a time. A check that
// fails is not tried again, since the target's next one is as good, and its
// request may not be safe to repeat.
func (checkArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}}
}

type checker struct {
	river.WorkerDefaults[checkArgs]
	pool    *pgxpool.Pool
	monitor *cif.Monitor
}

func (c *checker) Work(ctx context.Context, job *river.Job[checkArgs]) error {
	target, err := loadTarget(ctx, c.pool, job.Args.Key)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil // it has been removed
	}
	if err != nil {
		return err
	}
	result, err := c.monitor.Check(ctx, target)
	if result.Fault == cif.FaultCheckFailed && !errors.Is(err, cif.ErrUndelivered) {
		return nil // the site is at fault, and the monitor has said so
	}
	return err
}

type deliverArgs struct {
	ID string `json:"id" river:"unique"`
	// Alert is JSON, held as bytes since jsonb refuses some text.
	Alert []byte `json:"alert"`
}

func (deliverArgs) Kind() string { return "deliver" }

func (deliverArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: alertQueue, MaxAttempts: 1000, UniqueOpts: river.UniqueOpts{ByArgs: true}}
}

// queueNotifier hands an alert from the monitor's outbox to River, which
// retries it on a schedule of its own.
type queueNotifier struct{}

func (queueNotifier) Notify(ctx context.Context, a cif.Alert) error {
	data, err := json.Marshal(a)
	if err == nil {
		_, err = river.ClientFromContext[pgx.Tx](ctx).Insert(ctx, deliverArgs{a.ID, data}, nil)
	}
	return err
}

type deliverer struct {
	river.WorkerDefaults[deliverArgs]
	webhook cif.Notifier
}

func (d *deliverer) Work(ctx context.Context, job *river.Job[deliverArgs]) error {
	var a cif.Alert
	if err := json.Unmarshal(job.Args.Alert, &a); err != nil {
		return err
	}
	err := d.webhook.Notify(ctx, a)
	if busy, ok := errors.AsType[*webhook.BusyError](err); ok {
		return river.JobSnooze(max(time.Until(busy.Until), 0))
	}
	if errors.Is(err, cif.ErrRejected) {
		return river.JobCancel(err) // until retryRejected finds it due
	}
	return err
}

// maxDoublings makes the longest wait between attempts about an hour.
const maxDoublings = 12

// NextRetry doubles the wait up to about an hour, so the attempts last 47 days.
func (*deliverer) NextRetry(job *river.Job[deliverArgs]) time.Time {
	return time.Now().Add(time.Second << min(job.Attempt, maxDoublings))
}
