package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/examples/fleet/internal/pgtest"
)

// firstReleaseTables are as the first release made them, with one target.
const firstReleaseTables = `
	CREATE TABLE fleet_target (url text NOT NULL, every interval NOT NULL, due timestamptz NOT NULL);
	CREATE UNIQUE INDEX fleet_target_url ON fleet_target (md5(url));
	CREATE TABLE cif_state (key_hash bytea PRIMARY KEY, version bigint NOT NULL, value bytea NOT NULL);
	INSERT INTO fleet_target VALUES ('%s', '1s', now())`

func TestTargetsWithOptionsJoinAnOldDatabase(t *testing.T) {
	var price atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<p id=price>$%d<p id=member>%s $%[1]d", price.Load(), r.Header.Get("X-Member"))
	}))
	defer site.Close()
	alerts := make(chan cif.Alert, 100)
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var payload struct{ Data cif.Alert }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&payload))
		if payload.Data.Result.MonitorID == "refused" {
			w.WriteHeader(http.StatusUnprocessableEntity)
			return
		}
		alerts <- payload.Data
	}))
	defer hook.Close()
	f := &fleet{t: t, db: pgtest.Start(t), hook: hook}
	var err error
	f.pool, err = pgxpool.New(t.Context(), f.db.URL)
	require.NoError(t, err)
	defer f.pool.Close()
	_, err = f.pool.Exec(t.Context(), fmt.Sprintf(firstReleaseTables, site.URL))
	require.NoError(t, err)

	file := filepath.Join(t.TempDir(), "targets.json")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, `[
		{"id": "member", "url": %q, "every": "1s", "options": {"selector": {"expr": "#member"}}, "access": {"headers": {"X-Member": "Ada"}}},
		{"id": "refused", "url": %[1]q, "every": "1s"}]`, site.URL), 0o600))
	for _, want := range []string{"2 targets", "0 targets"} {
		out, err := f.command("add", file).CombinedOutput()
		require.NoError(t, err, "%s", out)
		assert.Contains(t, string(out), want)
	}
	f.workers = append(f.workers, f.start())
	f.waitFor("baselines", func() bool { return f.number("SELECT count(*) FROM cif_state") == 3 })
	price.Store(1)
	f.waitFor("two alerts and a refusal", func() bool {
		return len(alerts) == 2 && f.number("SELECT count(*) FROM river_job WHERE state = 'cancelled'") == 1
	})
	f.kill(0)
	changes := map[string][]cif.Change{}
	for range 2 {
		a := <-alerts
		changes[a.Result.MonitorID] = a.Result.Diff.Changed
	}
	assert.Equal(t, []cif.Change{{Before: "Ada $0", After: "Ada $1"}}, changes["member"])
	assert.Len(t, changes[site.URL], 2)

	require.NoError(t, f.command("remove", "member").Run())
	assert.Equal(t, 2, f.number("SELECT count(*) FROM cif_state"))
	assert.Equal(t, 2, f.number("SELECT count(*) FROM fleet_target"))
	assert.Error(t, f.command("remove", "member").Run())
}
