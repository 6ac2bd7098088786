// Package pgstore is a [cif.Store] in PostgreSQL.
package pgstore

import (
	"context"
	"crypto/sha256"
	"errors"
	"iter"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/cif/cif"
	"github.com/cif/cif/delta"
)

// A Store keeps values in the table cif_state. A row has a whole value, and a patch
// with what has changed since. PostgreSQL does not write a large column again when
// an update leaves it alone, so most saves write only the patch.
type Store struct{ pool *pgxpool.Pool }

// New returns a store on the caller's pool. Call Migrate before its first use.
func New(pool *pgxpool.Pool) *Store { return &Store{pool} }

// Migrate makes the table, or brings it up to date. Any number of processes may
// call it at once.
func (s *Store) Migrate(ctx context.Context) error {
	_, err := s.pool.Exec(ctx, `
		SELECT pg_advisory_xact_lock(hashtext('cif_state'));
		CREATE TABLE IF NOT EXISTS cif_state (
			key_hash bytea PRIMARY KEY, -- a URL can be too long for an index
			version  bigint NOT NULL,
			value    bytea NOT NULL
		);
		-- ALTER TABLE holds up all workers, so it runs only if it has to.
		DO $$ BEGIN
			IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = 'cif_state'::regclass AND attname = 'patch') THEN
				ALTER TABLE cif_state ADD COLUMN IF NOT EXISTS key bytea, ADD COLUMN patch bytea;
			END IF;
		END $$`)
	return err
}

func hash(key string) []byte {
	sum := sha256.Sum256([]byte(key))
	return sum[:]
}

// Load implements [cif.Store].
func (s *Store) Load(ctx context.Context, key string) (value []byte, version int64, err error) {
	var base, patch []byte
	row := s.pool.QueryRow(ctx, `SELECT value, patch, version FROM cif_state WHERE key_hash = $1`, hash(key))
	err = row.Scan(&base, &patch, &version)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	value, err = delta.Apply(base, patch)
	return value, version, err
}

// Save implements [cif.Store].
func (s *Store) Save(ctx context.Context, key string, value []byte, version int64) error {
	if version == 0 {
		return s.write(ctx, `
			INSERT INTO cif_state (key_hash, version, value, key, patch)
			VALUES ($1, 1, coalesce($2, ''::bytea), $3, '') ON CONFLICT DO NOTHING`, hash(key), value, []byte(key))
	}
	var base []byte
	var writer uint32 // tells this row from one that has been deleted and made again
	row := s.pool.QueryRow(ctx, `SELECT value, xmin FROM cif_state WHERE key_hash = $1`, hash(key))
	if err := row.Scan(&base, &writer); err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	if patch := delta.Make(base, value); patch != nil {
		return s.write(ctx, `
			UPDATE cif_state SET version = version + 1, patch = $3, key = coalesce(key, $5)
			WHERE key_hash = $1 AND version = $2 AND xmin = $4`, hash(key), version, patch, writer, []byte(key))
	}
	return s.write(ctx, `
		UPDATE cif_state SET version = version + 1, value = coalesce($3, ''::bytea), key = coalesce(key, $4), patch = ''
		WHERE key_hash = $1 AND version = $2`, hash(key), version, value, []byte(key))
}

// write runs a statement that changes no row if another writer came first.
func (s *Store) write(ctx context.Context, statement string, args ...any) error {
	tag, err := s.pool.Exec(ctx, statement, args...)
	if err == nil && tag.RowsAffected() == 0 {
		return cif.ErrConflict
	}
	return err
}

// Delete implements [cif.Deleter].
func (s *Store) Delete(ctx context.Context, key string) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM cif_state WHERE key_hash = $1`, hash(key))
	return err
}

// keysPerQuery is how many keys are read at once. No connection is held between
// queries, so the caller's loop can use the store even with a pool of one.
const keysPerQuery = 1000

// Keys implements [cif.Lister]. A value in format 1 has no stored key, and is
// listed once it has been saved again.
func (s *Store) Keys(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		after := []byte{}
		for {
			rows, _ := s.pool.Query(ctx, `
				SELECT key FROM cif_state WHERE key_hash > $1 AND key IS NOT NULL
				ORDER BY key_hash LIMIT $2`, after, keysPerQuery)
			keys, err := pgx.CollectRows(rows, pgx.RowTo[[]byte])
			if err != nil {
				yield("", err)
				return
			}
			for _, key := range keys {
				if !yield(string(key), nil) {
					return
				}
			}
			if len(keys) < keysPerQuery {
				return
			}
			after = hash(string(keys[len(keys)-1]))
		}
	}
}
