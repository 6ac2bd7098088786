// Command fleet monitors many pages and sites on many machines, with River on PostgreSQL.
//
//	fleet add FILE       adds targets: a list in JSON or YAML, or a URL and an interval on each line
//	fleet remove KEY     removes the target with that ID or URL
//	fleet work [flags]   checks them; start as many as you like, anywhere
//
// All read DATABASE_URL. A worker posts alerts to WEBHOOK_URL, signed with
// WEBHOOK_SECRET if that is set.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/cif/cif/examples/fleet/pgstore"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "fleet:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	commands := map[string]func(context.Context, *pgxpool.Pool, []string) error{"add": add, "remove": remove, "work": work}
	if len(args) == 0 || commands[args[0]] == nil {
		return errors.New("usage: fleet add FILE, fleet remove KEY, or fleet work [flags]")
	}
	url := os.Getenv("DATABASE_URL")
	if url == "" {
		return errors.New("set DATABASE_URL")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		return err
	}
	defer pool.Close()
	if err := migrate(ctx, pool); err != nil {
		return fmt.Errorf("migrating: %w", err)
	}
	return commands[args[0]](ctx, pool, args[1:])
}

// migrate brings all tables up to date, one process at a time.
func migrate(ctx context.Context, pool *pgxpool.Pool) error {
	lock, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer lock.Close(ctx) // which frees the lock
	if _, err := lock.Exec(ctx, `SELECT pg_advisory_lock(hashtext('fleet'));`+targetsTable+";"+digestTable); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), nil)
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	return pgstore.New(pool).Migrate(ctx)
}
