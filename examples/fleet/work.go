package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/cif/cif"
	"github.com/cif/cif/examples/fleet/pgstore"
	"github.com/cif/cif/feed"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/webhook"
)

func work(ctx context.Context, pool *pgxpool.Pool, args []string) error {
	flags := flag.NewFlagSet("fleet work", flag.ExitOnError)
	concurrency := flags.Int("concurrency", 100, "checks at once")
	timeout := flags.Duration("timeout", 2*time.Minute, "the time of one job; a dead worker's jobs are freed after twice that")
	refetches := flags.Int("refetches", 2, "fetches again, on a first check and before an alert")
	perHost := flags.Float64("per-host", 5, "requests a second to one host from this worker; negative for no limit")
	allowPrivate := flags.Bool("allow-private", false, "allow pages on private and loopback addresses")
	_ = flags.Parse(args) // a bad flag exits

	hook, err := webhook.New(os.Getenv("WEBHOOK_URL"), webhook.Options{Secret: os.Getenv("WEBHOOK_SECRET"), AllowPrivate: true})
	if err != nil {
		return fmt.Errorf("WEBHOOK_URL and WEBHOOK_SECRET: %w", err)
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, &deliverer{webhook: hook})
	river.AddWorker(workers, &checker{monitor: &cif.Monitor{
		Fetcher:   httpfetch.New(httpfetch.Options{AllowPrivate: *allowPrivate, PerHost: *perHost}),
		Store:     pgstore.New(pool),
		Notifier:  queueNotifier{},
		Engines:   []cif.Engine{feed.Engine{}},
		Refetches: *refetches,
	}})
	jobs, err := river.NewClient(riverpgxv5.New(pool), &river.Config{
		Workers:                     workers,
		Queues:                      map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: *concurrency}, alertQueue: {MaxWorkers: 20}},
		JobTimeout:                  *timeout,
		RescueStuckJobsAfter:        2 * *timeout,
		CompletedJobRetentionPeriod: 10 * time.Minute,
	})
	if err != nil {
		return err
	}
	running := context.WithoutCancel(ctx) // a signal lets running jobs finish
	if err := jobs.Start(running); err != nil {
		return err
	}
	for ctx.Err() == nil {
		n, err := queueDue(ctx, pool, jobs)
		if err != nil && ctx.Err() == nil {
			slog.Error("queueing checks", "error", err)
		}
		if n < batch || err != nil {
			time.Sleep(time.Second / 2)
		}
	}
	return jobs.Stop(running)
}
