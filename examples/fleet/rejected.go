package main

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
)

const (
	// rejectedAlertsKept is as long as other alerts are tried.
	rejectedAlertsKept = 47 * 24 * time.Hour
	// rejectedPause is how often a worker looks for rejected alerts that are due.
	rejectedPause = 5 * time.Second
)

// rejectedDue selects the alerts that were rejected a day ago, or before the
// receiver took another. The wait doubles with each attempt, so that an alert which
// is itself at fault does not follow every other. Jobs that a person cancelled stay so.
const rejectedDue = `
	SELECT id FROM river_job
	WHERE state = 'cancelled' AND queue = $1 AND NOT metadata ? 'cancel_attempted_at' AND created_at > now() - $2::interval
	AND (
		finalized_at < now() - interval '1 day'
		OR finalized_at < (SELECT max(attempted_at) FROM river_job WHERE state = 'completed' AND queue = $1)
			AND extract(epoch FROM now() - finalized_at) > 2 ^ attempt
	)
	ORDER BY id LIMIT $3 FOR UPDATE SKIP LOCKED`

// keepRetryingRejected gives rejected alerts further tries until ctx ends, since a
// receiver that was set up wrongly may have been mended.
func keepRetryingRejected(ctx context.Context, pool *pgxpool.Pool, jobs *river.Client[pgx.Tx]) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(rejectedPause):
		}
		if err := retryRejected(ctx, pool, jobs); err != nil && ctx.Err() == nil {
			slog.Error("retrying rejected alerts", "error", err)
		}
	}
}

func retryRejected(ctx context.Context, pool *pgxpool.Pool, jobs *river.Client[pgx.Tx]) error {
	var failures error
	err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, rejectedDue, alertQueue, rejectedAlertsKept, batch)
		ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
		for _, id := range ids {
			// River refuses an alert that has another job. The savepoint spares the rest.
			failures = errors.Join(failures, pgx.BeginFunc(ctx, tx, func(savepoint pgx.Tx) error {
				_, err := jobs.JobRetryTx(ctx, savepoint, id)
				return err
			}))
		}
		return err
	})
	return errors.Join(err, failures)
}
