package main

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/cif/cif"
	"github.com/cif/cif/examples/fleet/pgstore"
)

// digestTable has one row, which says when the current period of digests began.
const digestTable = `
	CREATE TABLE IF NOT EXISTS fleet_digest AS SELECT now() AS began`

const digestQueue = "digests" // of its own, so that a backlog of checks delays no digest

// pagesPerDigest bounds the memory of a worker and the size of a job.
const pagesPerDigest = 500

// queueDigest makes a job of the digest if its period has ended. Every worker runs
// it, and the first to move the period on queues the job.
func queueDigest(ctx context.Context, pool *pgxpool.Pool, jobs *river.Client[pgx.Tx], period time.Duration) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		tag, err := tx.Exec(ctx, `UPDATE fleet_digest SET began = now() WHERE began <= now() - $1::interval`, period)
		if err == nil && tag.RowsAffected() > 0 {
			_, err = jobs.InsertTx(ctx, tx, digestArgs{}, nil)
		}
		return err
	})
}

type digestArgs struct{}

func (digestArgs) Kind() string { return "digest" }

func (digestArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: digestQueue, UniqueOpts: river.UniqueOpts{ByState: append(slices.Clone(unfinished), rivertype.JobStateRetryable)}}
}

// A digester gathers the minor alerts that wait in the targets' outboxes.
type digester struct {
	river.WorkerDefaults[digestArgs]
	pool    *pgxpool.Pool
	timeout time.Duration
}

func (d *digester) Timeout(*river.Job[digestArgs]) time.Duration { return d.timeout }

func (d *digester) Work(ctx context.Context, _ *river.Job[digestArgs]) error {
	// The fleet's period has ended, so whatever is held has waited long enough.
	monitor := &cif.Monitor{Store: pgstore.New(d.pool), Notifier: queueNotifier{digestPeriod: time.Nanosecond}}
	var holding []cif.Target
	for t, err := range allTargets(ctx, d.pool) {
		if err != nil {
			return err
		}
		pages, err := holdingPages(ctx, monitor, t)
		if errors.Is(err, cif.ErrDamagedState) { // which must not hold up the other targets
			slog.Error("gathering a digest", "error", err)
		} else if err != nil {
			return err
		}
		holding = append(holding, pages...)
		if len(holding) >= pagesPerDigest {
			if err := monitor.SendDigest(ctx, holding, time.Now()); err != nil {
				return err
			}
			holding = nil
		}
	}
	return monitor.SendDigest(ctx, holding, time.Now())
}

// holdingPages returns the pages of a target that have alerts for a digest.
func holdingPages(ctx context.Context, monitor *cif.Monitor, t target) (holding []cif.Target, err error) {
	pages, err := t.pages(ctx, monitor)
	for _, page := range pages {
		outbox, failure := monitor.Outbox(ctx, page)
		err = errors.Join(err, failure)
		if slices.ContainsFunc(outbox, isHeld) {
			holding = append(holding, page)
		}
	}
	return holding, err
}

func isHeld(a cif.PendingAlert) bool { return !a.HeldSince.IsZero() }
