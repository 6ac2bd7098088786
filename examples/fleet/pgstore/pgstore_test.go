package pgstore_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/examples/fleet/internal/pgtest"
	"github.com/cif/cif/examples/fleet/pgstore"
	"github.com/cif/cif/storetest"
)

// TestStore empties cif_state in CIF_TEST_DATABASE_URL, or else starts a server.
func TestStore(t *testing.T) {
	url := os.Getenv("CIF_TEST_DATABASE_URL")
	if url == "" {
		url = pgtest.Start(t).URL
	}
	pool, err := pgxpool.New(t.Context(), url)
	require.NoError(t, err)
	defer pool.Close()
	storetest.Run(t, func(t *testing.T) cif.Store {
		store := pgstore.New(pool)
		require.NoError(t, store.Migrate(t.Context()))
		_, err := pool.Exec(t.Context(), "TRUNCATE cif_state")
		require.NoError(t, err)
		return store
	})
}

func TestATableOfTheFirstRelease(t *testing.T) {
	pool, err := pgxpool.New(t.Context(), pgtest.Start(t).URL+"?pool_max_conns=1")
	require.NoError(t, err)
	defer pool.Close()
	_, err = pool.Exec(t.Context(), `
		CREATE TABLE cif_state (key_hash bytea PRIMARY KEY, version bigint NOT NULL, value bytea NOT NULL);
		INSERT INTO cif_state VALUES (sha256('old'), 7, 'value'), (sha256('never saved again'), 1, '')`)
	require.NoError(t, err)
	store := pgstore.New(pool)
	require.NoError(t, store.Migrate(t.Context()))
	require.NoError(t, store.Save(t.Context(), "old", []byte("newer"), 7))

	const more = 2500 // several queries' worth
	_, err = pool.Exec(t.Context(), `
		INSERT INTO cif_state SELECT sha256(n::text::bytea), 1, '', n::text::bytea FROM generate_series(1, $1) n`, more)
	require.NoError(t, err)
	versions := map[string]int64{}
	for key, err := range store.Keys(t.Context()) {
		require.NoError(t, err)
		require.Zero(t, versions[key], "listed twice")
		_, versions[key], err = store.Load(t.Context(), key)
		require.NoError(t, err)
	}
	require.Len(t, versions, more+1)
	require.EqualValues(t, 8, versions["old"])
}

func TestOnlyTheChangesOfALargeValueAreWritten(t *testing.T) {
	pool, err := pgxpool.New(t.Context(), pgtest.Start(t).URL)
	require.NoError(t, err)
	defer pool.Close()
	store := pgstore.New(pool)
	require.NoError(t, store.Migrate(t.Context()))
	text := bytes.Repeat([]byte("terms "), 5000)
	_, err = pool.Exec(t.Context(), `INSERT INTO cif_state VALUES (sha256('old'), 1, $1)`, text)
	require.NoError(t, err)

	// The row is of the first release, so it has neither a key nor a patch.
	want := text
	for i := range 3 {
		value, version, err := store.Load(t.Context(), "old")
		require.NoError(t, err)
		require.Equal(t, want, value)

		want = append([]byte{'a' + byte(i)}, text...)
		require.NoError(t, store.Save(t.Context(), "old", want, version))
		var key, base, patch []byte
		require.NoError(t, pool.QueryRow(t.Context(), `SELECT key, value, patch FROM cif_state`).Scan(&key, &base, &patch))
		require.Equal(t, "old", string(key))
		require.True(t, bytes.Equal(text, base), "the base was written again")
		require.Less(t, len(patch), 50)
	}
}
