package main

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/cif/cif"
)

const alertQueue = "alerts" // of its own, so that a backlog of checks delays no alert

type checkArgs struct {
	URL string `json:"url"`
}

func (checkArgs) Kind() string { return "check" }

// InsertOpts allow one unfinished check of a target at a time. A check that
// fails is not tried again, since the target's next one is as good.
func (checkArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}}
}

type checker struct {
	river.WorkerDefaults[checkArgs]
	monitor *cif.Monitor
}

func (c *checker) Work(ctx context.Context, job *river.Job[checkArgs]) error {
	result, err := c.monitor.Check(ctx, cif.Target{URL: job.Args.URL})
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
	return d.webhook.Notify(ctx, a)
}

// NextRetry doubles the wait up to about an hour, so the attempts last 47 days.
func (*deliverer) NextRetry(job *river.Job[deliverArgs]) time.Time {
	return time.Now().Add(time.Second << min(job.Attempt, 12))
}
