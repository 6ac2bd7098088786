package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/examples/fleet/internal/pgtest"
)

// A smallFleet has one worker, and a webhook that can reject alerts.
type smallFleet struct {
	*fleet
	log       bytes.Buffer // safe to read once stop has returned
	stop      func()
	rejecting atomic.Bool
	taken     []cif.Alert
	lastBody  atomic.Value
}

// newSmallFleet serves a site, and adds targets in which SITE stands for its host.
func newSmallFleet(t *testing.T, site http.HandlerFunc, targets string) *smallFleet {
	f := &smallFleet{fleet: &fleet{t: t, db: pgtest.Start(t), site: httptest.NewServer(site)}}
	t.Cleanup(f.site.Close)
	f.hook = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var payload struct{ Data cif.Alert }
		body, _ := io.ReadAll(r.Body)
		if json.Unmarshal(body, &payload) != nil || f.rejecting.Load() {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		f.lastBody.Store(string(body))
		f.locked(func() { f.taken = append(f.taken, payload.Data) })
	}))
	t.Cleanup(f.hook.Close)
	var err error
	f.pool, err = pgxpool.New(t.Context(), f.db.URL)
	require.NoError(t, err)
	t.Cleanup(f.pool.Close)
	out, err := f.add(strings.ReplaceAll(targets, "SITE", f.site.Listener.Addr().String()))
	require.NoError(t, err, "%s", out)
	f.exec("UPDATE fleet_target SET due = now()")
	return f
}

func (f *smallFleet) add(targets string) ([]byte, error) {
	file := filepath.Join(f.t.TempDir(), "targets")
	require.NoError(f.t, os.WriteFile(file, []byte(targets), 0o600))
	return f.command("add", file).CombinedOutput()
}

func (f *smallFleet) exec(statement string) {
	_, err := f.pool.Exec(f.t.Context(), statement)
	require.NoError(f.t, err)
}

func (f *smallFleet) work(flags ...string) {
	cmd := f.command(append([]string{"work", "-allow-private", "-per-host=-1"}, flags...)...)
	cmd.Stdout, cmd.Stderr = &f.log, &f.log
	require.NoError(f.t, cmd.Start())
	f.workers = append(f.workers, cmd)
	f.stop = sync.OnceFunc(func() { f.kill(0) })
	f.t.Cleanup(f.stop)
}

func (f *smallFleet) soon(what string, done func() bool) {
	require.Eventually(f.t, done, 30*time.Second, 50*time.Millisecond, what)
}

func (f *smallFleet) waitForJob(condition string) {
	f.soon(condition, func() bool { return f.number("SELECT count(*) FROM river_job WHERE "+condition) > 0 })
}

func (f *smallFleet) waitForAlerts(n int) (alerts []cif.Alert) {
	f.soon(fmt.Sprint(n, " alerts"), func() bool {
		f.locked(func() { alerts = slices.Clone(f.taken) })
		return len(alerts) >= n
	})
	return alerts
}

const checked = "kind = 'check' AND finalized_at IS NOT NULL"

func TestStartingWaitsForNoBackupAndNoWriter(t *testing.T) {
	f := newSmallFleet(t, http.NotFound, "http://SITE/")
	require.NoError(t, pgx.BeginFunc(t.Context(), f.pool, func(tx pgx.Tx) error {
		// This lock holds up all that a backup's does, and CREATE INDEX too.
		if _, err := tx.Exec(t.Context(), "LOCK fleet_target, cif_state, river_job IN ROW EXCLUSIVE MODE"); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		return migrate(ctx, f.pool)
	}))
}

func TestAFailedPostIsSentOnce(t *testing.T) {
	var posts atomic.Int32
	f := newSmallFleet(t, func(w http.ResponseWriter, _ *http.Request) {
		posts.Add(1)
		w.WriteHeader(http.StatusInternalServerError)
	}, `[{"url": "http://SITE/", "every": "1000h", "access": {"body": "buy=1"}}]`)
	// A check whose result cannot be stored fails its job too.
	f.exec("ALTER TABLE cif_state ADD CHECK (false)")
	f.work()
	f.waitForJob("kind = 'check' AND state = 'discarded'")
	assert.EqualValues(t, 1, posts.Load())
}

func TestRefetchesCanBeTurnedOff(t *testing.T) {
	for flags, want := range map[string]int32{"": 3, "-refetches=0": 1} {
		var fetches atomic.Int32
		f := newSmallFleet(t, func(w http.ResponseWriter, _ *http.Request) {
			fetches.Add(1)
			fmt.Fprint(w, "<p>Oars")
		}, "http://SITE/ 1000h")
		f.work(strings.Fields(flags)...)
		f.waitForJob(checked)
		assert.Equal(t, want, fetches.Load(), flags)
	}
}

func TestASiteThatHangsIsNotified(t *testing.T) {
	f := newSmallFleet(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "http://SITE/ 1s")
	f.work("-timeout=1s")
	assert.Equal(t, cif.FaultCheckFailed, f.waitForAlerts(1)[0].Result.Fault)
}

func TestNoLogOrErrorHoldsASecret(t *testing.T) {
	const url = "http://ann:hunter2@SITE/?api_key=hunter2"
	f := newSmallFleet(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, url+" 1s")
	f.rejecting.Store(true)
	f.work()
	f.waitForJob("kind = 'deliver' AND errors IS NOT NULL")
	f.exec("ALTER TABLE cif_state ADD CHECK (false) NOT VALID")
	f.waitForJob("kind = 'check' AND errors IS NOT NULL")
	f.stop()
	assert.Zero(t, f.number("SELECT count(*) FROM river_job WHERE errors::text LIKE '%hunter2%'"))
	assert.Contains(t, f.log.String(), f.site.Listener.Addr().String(), "the log says which target fails")

	badLine, err := f.add(url + " soon")
	require.Error(t, err)
	unknown, err := f.command("remove", url).CombinedOutput()
	require.Error(t, err)
	for _, text := range []string{f.log.String(), string(badLine), string(unknown)} {
		assert.NotContains(t, text, "hunter2")
	}
}

func TestRejectedAlertsAreSentAgain(t *testing.T) {
	var price atomic.Int32
	f := newSmallFleet(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<p>Oars: $", price.Load())
	}, "http://SITE/ 1s")
	f.work()
	f.waitForJob(checked)
	rejectOne := func() {
		f.rejecting.Store(true)
		price.Add(1)
		f.waitForJob("state = 'cancelled'")
		f.rejecting.Store(false)
	}

	rejectOne()
	f.exec("UPDATE river_job SET finalized_at = now() - interval '25 hours' WHERE state = 'cancelled'")
	assert.Equal(t, "Oars: $1", f.waitForAlerts(1)[0].Result.Diff.Changed[0].After, "after a day")
	f.waitForJob("kind = 'deliver' AND state = 'completed'")

	rejectOne()
	price.Add(1)
	alerts := f.waitForAlerts(3)
	assert.Equal(t, "Oars: $3", alerts[1].Result.Diff.Changed[0].After)
	assert.Equal(t, "Oars: $2", alerts[2].Result.Diff.Changed[0].After, "once another is taken")
}
