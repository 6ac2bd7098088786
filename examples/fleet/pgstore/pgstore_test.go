package pgstore_test

import (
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
