// Package pgstore is a [cif.Store] in PostgreSQL.
package pgstore

import (
	"context"
	"crypto/sha256"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/cif/cif"
)

// A Store keeps values in the table cif_state.
type Store struct{ pool *pgxpool.Pool }

// New returns a store on the caller's pool. Call Migrate before its first use.
func New(pool *pgxpool.Pool) *Store { return &Store{pool} }

// Migrate makes the table if there is none. Any number of processes may call it at once.
func (s *Store) Migrate(ctx context.Context) error {
	_, err := s.pool.Exec(ctx, `
		SELECT pg_advisory_xact_lock(hashtext('cif_state'));
		CREATE TABLE IF NOT EXISTS cif_state (
			key_hash bytea PRIMARY KEY, -- a URL can be too long for an index
			version  bigint NOT NULL,
			value    bytea NOT NULL
		)`)
	return err
}

func hash(key string) []byte {
	sum := sha256.Sum256([]byte(key))
	return sum[:]
}

// Load implements [cif.Store].
func (s *Store) Load(ctx context.Context, key string) (value []byte, version int64, err error) {
	err = s.pool.QueryRow(ctx, `SELECT value, version FROM cif_state WHERE key_hash = $1`, hash(key)).Scan(&value, &version)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, 0, nil
	}
	return value, version, err
}

// Save implements [cif.Store].
func (s *Store) Save(ctx context.Context, key string, value []byte, version int64) error {
	query := `UPDATE cif_state SET value = coalesce($2, ''::bytea), version = version + 1 WHERE key_hash = $1 AND version = $3`
	if version == 0 {
		query = `INSERT INTO cif_state (key_hash, value, version) VALUES ($1, coalesce($2, ''::bytea), $3 + 1) ON CONFLICT DO NOTHING`
	}
	tag, err := s.pool.Exec(ctx, query, hash(key), value, version)
	if err == nil && tag.RowsAffected() == 0 {
		return cif.ErrConflict
	}
	return err
}
