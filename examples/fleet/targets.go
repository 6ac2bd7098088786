package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cif/cif"
	"github.com/cif/cif/examples/fleet/pgstore"
	"github.com/cif/cif/internal/targetfile"
)

// targetsTable has a row for each target. The column url is the target's key, so
// it holds the ID of one that has an ID. The column target is the JSON of a
// target, or null for a bare URL.
//
// Even with IF NOT EXISTS, ALTER TABLE and CREATE INDEX wait for a lock, as behind a
// backup, and hold up every worker meanwhile. So they run only if they have to.
const targetsTable = `
	CREATE TABLE IF NOT EXISTS fleet_target (url text NOT NULL, every interval NOT NULL, due timestamptz NOT NULL);
	DO $$ BEGIN
		IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = 'fleet_target'::regclass AND attname = 'target') THEN
			ALTER TABLE fleet_target ADD COLUMN target text;
			CREATE UNIQUE INDEX IF NOT EXISTS fleet_target_url ON fleet_target (md5(url));
			CREATE INDEX IF NOT EXISTS fleet_target_due ON fleet_target (due);
		END IF;
	END $$`

// targetRows are rows of fleet_target, column by column. Without targets, the
// stored ones stay as they are.
type targetRows struct {
	keys, targets []string
	seconds       []float64
}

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
	rows, err := parseFile(args[0], data)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	tag, err := pool.Exec(ctx, `
		INSERT INTO fleet_target AS stored (url, every, due, target)
		SELECT DISTINCT ON (url) url, make_interval(secs => s), now() + make_interval(secs => s * random()), target
		FROM unnest($1::text[], $2::float8[], $3::text[]) WITH ORDINALITY AS t (url, s, target, line) ORDER BY url, line DESC
		ON CONFLICT (md5(url)) DO UPDATE
		SET every = excluded.every, due = excluded.due, target = coalesce(excluded.target, stored.target)
		WHERE stored.every <> excluded.every OR stored.target IS DISTINCT FROM coalesce(excluded.target, stored.target)`,
		rows.keys, rows.seconds, rows.targets)
	if err == nil {
		fmt.Println(tag.RowsAffected(), "targets added or changed")
	}
	return err
}

// remove deletes a target, and all that was learned of it.
func remove(ctx context.Context, pool *pgxpool.Pool, args []string) error {
	if len(args) != 1 {
		return errors.New("usage: fleet remove ID-OR-URL")
	}
	key := args[0]
	var stored []byte
	missing := pool.QueryRow(ctx, `DELETE FROM fleet_target WHERE md5(url) = md5($1::text) RETURNING target`, key).Scan(&stored)
	if missing != nil && !errors.Is(missing, pgx.ErrNoRows) {
		return missing
	}
	t, err := decodeTarget(key, stored)
	if err != nil {
		return err
	}
	monitor := &cif.Monitor{Store: pgstore.New(pool)}
	pages, err := t.pages(ctx, monitor)
	for _, page := range pages {
		err = errors.Join(err, monitor.Forget(ctx, page))
	}
	if err != nil {
		return err
	}
	if missing != nil {
		return errors.New("there is no target with that ID or URL")
	}
	return nil
}

// listStart matches the start of a list in JSON or YAML, after any lines of comment.
var listStart = regexp.MustCompile(`^(\s|#[^\r\n]*[\r\n])*[-\[{]`)

// parseFile reads a list of targets in JSON or YAML, or lines of URLs.
func parseFile(name string, data []byte) (rows targetRows, err error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) {
		return rows, errors.New("the file is not UTF-8; save it as UTF-8")
	}
	if !listStart.Match(text) {
		rows.keys, rows.seconds, err = parseTargets(string(text))
		return rows, err
	}
	entries, err := targetfile.Parse(name, text, targetfile.Entry{}, engines)
	if err != nil {
		return rows, err
	}
	for _, entry := range entries {
		if err := rows.add(entry); err != nil {
			return rows, fmt.Errorf("line %d: %w", entry.Line, err)
		}
	}
	return rows, nil
}

func (rows *targetRows) add(e targetfile.Entry) error {
	every, ok := parseInterval(e.Every)
	if !ok {
		return fmt.Errorf("%q is not an interval of 1s or more", e.Every)
	}
	if len(e.Notify) > 0 {
		return errors.New(`the fleet takes no "notify"; it sends all alerts to WEBHOOK_URL`)
	}
	stored, err := json.Marshal(target{Target: e.Target, Site: e.Site, Include: e.Include, Exclude: e.Exclude, MaxPages: e.MaxPages})
	if err != nil {
		return err
	}
	rows.keys = append(rows.keys, e.Key())
	rows.targets = append(rows.targets, string(stored))
	rows.seconds = append(rows.seconds, every.Seconds())
	return nil
}

// parseTargets reads lines such as "https://example.com/ 15m". The interval may be
// left out, and "#" starts a line of comment.
func parseTargets(text string) (urls []string, seconds []float64, err error) {
	lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		every, ok := parseInterval(strings.Join(fields[1:], " "))
		if !ok || !targetfile.IsHTTP(fields[0]) {
			return nil, nil, fmt.Errorf("line %d is not an http or https URL and an interval of 1s or more", i+1)
		}
		urls = append(urls, fields[0])
		seconds = append(seconds, every.Seconds())
	}
	return urls, seconds, nil
}

// parseInterval reads an interval of a second or more. The default is an hour.
func parseInterval(text string) (every time.Duration, ok bool) {
	every, err := time.ParseDuration(strings.ToLower(cmp.Or(text, "1h")))
	return every, err == nil && every >= time.Second
}
