package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const targetsTable = `
	CREATE TABLE IF NOT EXISTS fleet_target (url text NOT NULL, every interval NOT NULL, due timestamptz NOT NULL);
	CREATE UNIQUE INDEX IF NOT EXISTS fleet_target_url ON fleet_target (md5(url));
	CREATE INDEX IF NOT EXISTS fleet_target_due ON fleet_target (due)`

// add enters the targets of a file, all or none. Each is first due at a random
// point of its interval, and keeps that phase, which spreads the load.
func add(ctx context.Context, pool *pgxpool.Pool, args []string) error {
	if len(args) != 1 {
		return errors.New("usage: fleet add FILE")
	}
	data, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	urls, seconds, err := parseTargets(data)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	tag, err := pool.Exec(ctx, `
		INSERT INTO fleet_target
		SELECT DISTINCT ON (url) url, make_interval(secs => s), now() + make_interval(secs => s * random())
		FROM unnest($1::text[], $2::float8[]) WITH ORDINALITY AS t (url, s, line) ORDER BY url, line DESC
		ON CONFLICT (md5(url)) DO UPDATE SET every = excluded.every, due = excluded.due
		WHERE fleet_target.every <> excluded.every`, urls, seconds)
	if err == nil {
		fmt.Println(tag.RowsAffected(), "targets added or changed")
	}
	return err
}

// parseTargets reads lines such as "https://example.com/ 15m". The default
// interval is an hour, and "#" starts a line of comment.
func parseTargets(data []byte) (urls []string, seconds []float64, err error) {
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, nil, err
	}
	for n, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		address, badURL := url.Parse(fields[0])
		every, badInterval := time.ParseDuration(strings.ToLower(append(fields, "1h")[1]))
		if badURL != nil || address.Scheme != "http" && address.Scheme != "https" || badInterval != nil || every < time.Second || len(fields) > 2 {
			return nil, nil, fmt.Errorf("line %d: %q is not an http or https URL and an interval of 1s or more", n+1, line)
		}
		urls, seconds = append(urls, fields[0]), append(seconds, every.Seconds())
	}
	return urls, seconds, nil
}

// batch is how many checks one transaction queues.
const batch = 500

// queueDue makes a job of each target that is due, and returns how many were.
// Every worker runs it: locked rows are skipped, so none is queued twice.
func queueDue(ctx context.Context, pool *pgxpool.Pool, jobs *river.Client[pgx.Tx]) (n int, err error) {
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
			UPDATE fleet_target SET due = due + every * (floor(extract(epoch FROM now() - due) / extract(epoch FROM every)) + 1)
			WHERE ctid = ANY (ARRAY (SELECT ctid FROM fleet_target WHERE due <= now() ORDER BY due LIMIT $1 FOR UPDATE SKIP LOCKED))
			RETURNING url`, batch)
		due, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (river.InsertManyParams, error) {
			var args checkArgs
			err := row.Scan(&args.URL)
			return river.InsertManyParams{Args: args}, err
		})
		if n = len(due); err == nil && n > 0 {
			_, err = jobs.InsertManyTx(ctx, tx, due)
		}
		return err
	})
	return n, err
}
