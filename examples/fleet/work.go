package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/cif/cif"
	"github.com/cif/cif/chromium"
	"github.com/cif/cif/examples/fleet/pgstore"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/jq"
	"github.com/cif/cif/pdf"
	"github.com/cif/cif/webhook"
	"github.com/cif/cif/xpath"
)

var engines = []cif.Engine{feed.Engine{}, jq.Engine{}, pdf.Engine{}, xpath.Engine{}}

const (
	// deliveriesAtOnce is how many requests a worker has open to the webhook.
	deliveriesAtOnce = 20
	// idlePause is how long a worker waits when no more targets are due.
	idlePause = time.Second / 2
	// noRefetches says none to a Monitor, which takes zero for its default.
	noRefetches = -1
)

func work(ctx context.Context, pool *pgxpool.Pool, args []string) error {
	flags := flag.NewFlagSet("fleet work", flag.ExitOnError)
	concurrency := flags.Int("concurrency", 100, "checks at once")
	timeout := flags.Duration("timeout", 2*time.Minute, "the time of one check; a dead worker's jobs are freed after twice that")
	roundTimeout := flags.Duration("round-timeout", time.Hour, "the time of a site's round, or of gathering a digest; a dead worker's is freed after that")
	digest := flags.Duration("digest", 0, "send minor changes together, this often; 0 sends each at once")
	refetches := flags.Int("refetches", 2, "fetches again, on a first check and before an alert; 0 for none")
	perHost := flags.Float64("per-host", 5, "requests a second to one host from this worker; negative for no limit")
	allowPrivate := flags.Bool("allow-private", false, "allow pages on private and loopback addresses")
	_ = flags.Parse(args) // a bad flag exits
	if *digest < 0 || *roundTimeout <= 0 {
		return errors.New("-digest must not be negative, and -round-timeout must be positive")
	}

	hook, err := webhook.New(os.Getenv("WEBHOOK_URL"), webhook.Options{Secret: os.Getenv("WEBHOOK_SECRET"), AllowPrivate: true})
	if err != nil {
		return fmt.Errorf("WEBHOOK_URL and WEBHOOK_SECRET: %w", err)
	}
	// The browser starts only if a page turns out to need one.
	browser := chromium.New(chromium.Options{AllowPrivate: *allowPrivate})
	defer browser.Close()
	// A line for each check that went well would bury the others.
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	slog.SetDefault(logger)
	workers := river.NewWorkers()
	river.AddWorker(workers, &deliverer{webhook: hook})
	river.AddWorker(workers, &digester{pool: pool, timeout: *roundTimeout})
	river.AddWorker(workers, &checker{pool: pool, roundTimeout: *roundTimeout, monitor: &cif.Monitor{
		Fetcher:   httpfetch.New(httpfetch.Options{AllowPrivate: *allowPrivate, PerHost: *perHost}),
		Renderer:  browser,
		Store:     pgstore.New(pool),
		Notifier:  queueNotifier{digestPeriod: *digest},
		Engines:   engines,
		Logger:    logger,
		Refetches: cmp.Or(*refetches, noRefetches),
	}})
	queues := map[string]river.QueueConfig{
		river.QueueDefault: {MaxWorkers: *concurrency},
		alertQueue:         {MaxWorkers: deliveriesAtOnce},
		digestQueue:        {MaxWorkers: 1},
	}
	jobs, err := river.NewClient(riverpgxv5.New(pool), &river.Config{
		Workers:                     workers,
		Logger:                      logger,
		Queues:                      queues,
		JobTimeout:                  *timeout,
		RescueStuckJobsAfter:        2 * *timeout,
		CompletedJobRetentionPeriod: 10 * time.Minute,
		CancelledJobRetentionPeriod: rejectedAlertsKept,
	})
	if err != nil {
		return err
	}
	running := context.WithoutCancel(ctx) // a signal lets running jobs finish
	if err := jobs.Start(running); err != nil {
		return err
	}
	go keepRetryingRejected(ctx, pool, jobs)
	for ctx.Err() == nil {
		n, err := queueDue(ctx, pool, jobs)
		if err == nil && *digest > 0 {
			err = queueDigest(ctx, pool, jobs, *digest)
		}
		if err != nil && ctx.Err() == nil {
			slog.Error("queueing jobs", "error", err)
		}
		if n < batch || err != nil {
			time.Sleep(idlePause)
		}
	}
	return jobs.Stop(running)
}

// batch is how many jobs one transaction queues.
const batch = 500

// queueDue makes a job of each target that is due, and returns how many were.
// Every worker runs it: locked rows are skipped, so none is queued twice.
func queueDue(ctx context.Context, pool *pgxpool.Pool, jobs *river.Client[pgx.Tx]) (n int, err error) {
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
			UPDATE fleet_target SET due = due + every * (floor(extract(epoch FROM now() - due) / extract(epoch FROM every)) + 1)
			WHERE ctid = ANY (ARRAY (SELECT ctid FROM fleet_target WHERE due <= now() ORDER BY due LIMIT $1 FOR UPDATE SKIP LOCKED))
			RETURNING url, target`, batch)
		due, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (river.InsertManyParams, error) {
			var key string
			var stored []byte
			err := row.Scan(&key, &stored)
			t, _ := decodeTarget(key, stored) // a damaged row fails its own job, and holds up no other
			return river.InsertManyParams{Args: checkArgs{Key: key, IsSite: t.Site}}, err
		})
		n = len(due)
		if err == nil && n > 0 {
			_, err = jobs.InsertManyTx(ctx, tx, due)
		}
		return err
	})
	return n, err
}
