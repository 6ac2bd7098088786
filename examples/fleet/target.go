package main

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/cif/cif"
	"github.com/cif/cif/site"
)

// A target is a page or a whole site. Its Access has each ${NAME} as it was written.
type target struct {
	cif.Target
	Site     bool     `json:"site,omitempty"`
	Include  []string `json:"include,omitempty"`
	Exclude  []string `json:"exclude,omitempty"`
	MaxPages int      `json:"max_pages,omitempty"`
}

func (t *target) site() site.Site {
	return site.Site{Target: t.Target, Include: t.Include, Exclude: t.Exclude, MaxPages: t.MaxPages}
}

// pages returns the page itself, or those of a site's last round and then its list.
func (t *target) pages(ctx context.Context, monitor *cif.Monitor) ([]cif.Target, error) {
	if !t.Site {
		return []cif.Target{t.Target}, nil
	}
	pages, err := site.Stored(ctx, monitor, t.site())
	return append(pages, t.site().List()), err
}

// decodeTarget reads the columns url and target of a row.
func decodeTarget(key string, stored []byte) (t target, err error) {
	t.URL = key
	if stored != nil {
		err = json.Unmarshal(stored, &t)
	}
	return t, err
}

// loadTarget returns the target of a key, or pgx.ErrNoRows.
func loadTarget(ctx context.Context, pool *pgxpool.Pool, key string) (target, error) {
	var stored []byte
	err := pool.QueryRow(ctx, `SELECT target FROM fleet_target WHERE md5(url) = md5($1::text)`, key).Scan(&stored)
	if err != nil {
		return target{}, err
	}
	return decodeTarget(key, stored)
}

// allTargets yields every target. It holds no connection while the caller's loop runs.
func allTargets(ctx context.Context, pool *pgxpool.Pool) iter.Seq2[target, error] {
	return func(yield func(target, error) bool) {
		after := ""
		for {
			rows, _ := pool.Query(ctx, `SELECT md5(url), url, target FROM fleet_target WHERE md5(url) > $1 ORDER BY md5(url) LIMIT $2`, after, batch)
			some, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (target, error) {
				var key string
				var stored []byte
				if err := row.Scan(&after, &key, &stored); err != nil {
					return target{}, err
				}
				return decodeTarget(key, stored)
			})
			if err != nil {
				yield(target{}, err)
				return
			}
			for _, t := range some {
				if !yield(t, nil) {
					return
				}
			}
			if len(some) < batch {
				return
			}
		}
	}
}
