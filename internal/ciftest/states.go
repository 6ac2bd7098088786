package ciftest

import (
	"bytes"
	"context"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/testenv"
)

// Record is the flag that makes tests Keep their states.
var Record = flag.String("record", "", "write the states of this version to this new `folder` of testdata/states")

// KeptStates are bundled series, and how many of their captures each kept state
// has seen. The capture after those differs from them by noise alone.
var KeptStates = map[string]int{
	"ab-pricing": 5, "geo-currency": 10, "shuffled-cards": 5, "turns-volatile-then-calm": 27,
	"todays-date-and-greeting": 4, "json-volatile-fields": 5, "feed-guid-churn": 3, "xpath-count": 3,
	"listing-noisy-fields": 6, "related-products-rotate": 6, "offer-jsonld": 2,
}

// Keep writes a state to the folder that Record names.
func Keep(t *testing.T, name string, data []byte) {
	path := testenv.Root("testdata", "states", *Record, name)
	require.NoFileExists(t, path)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, data, 0o644))
}

// Kept returns a stored value as each release wrote it.
func Kept(t testing.TB, name string) (versions [][]byte) {
	paths, _ := filepath.Glob(testenv.Root("testdata", "states", "*", name))
	require.NotEmpty(t, paths, name)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		versions = append(versions, bytes.TrimSpace(data))
	}
	return versions
}

// A Replica is a monitor's Fetcher and Store, with one capture and one record.
type Replica struct {
	Capture cif.Capture
	Record  []byte
	Version int64
}

// Fetch returns the one capture.
func (r *Replica) Fetch(context.Context, cif.Request) (cif.Capture, error) { return r.Capture, nil }

// Load returns the one record.
func (r *Replica) Load(context.Context, string) ([]byte, int64, error) {
	return r.Record, r.Version, nil
}

// Save replaces the one record.
func (r *Replica) Save(_ context.Context, _ string, value []byte, version int64) error {
	r.Record, r.Version = value, version+1
	return nil
}
