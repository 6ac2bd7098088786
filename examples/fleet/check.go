package main

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/targetfile"
	"github.com/cif/cif/site"
)

// checkArgs hold the target's key and not the target, which keeps its Access out of the jobs.
type checkArgs struct {
	Key    string `json:"url"`
	IsSite bool   `json:"site,omitempty"`
}

func (checkArgs) Kind() string { return "check" }

var unfinished = []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
}

// InsertOpts allow one unfinished check of a target at a time. A check that
// fails is not tried again, since the target's next one is as good, and its
// request may not be safe to repeat.
func (checkArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: unfinished}}
}

type checker struct {
	river.WorkerDefaults[checkArgs]
	pool         *pgxpool.Pool
	monitor      *cif.Monitor
	roundTimeout time.Duration
}

// Timeout gives a site's round more time than the client's default, which zero stands for.
func (c *checker) Timeout(job *river.Job[checkArgs]) time.Duration {
	if job.Args.IsSite {
		return c.roundTimeout
	}
	return 0
}

func (c *checker) Work(ctx context.Context, job *river.Job[checkArgs]) error {
	t, err := loadTarget(ctx, c.pool, job.Args.Key)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil // it has been removed
	}
	if err != nil {
		return err
	}
	monitor := c.monitor
	t.Target, err = targetfile.Expand(t.Target, variableForTargets)
	if err != nil {
		monitor = failingWith(err, monitor)
	}
	if t.Site {
		return site.Check(ctx, monitor, t.site(), cif.RoundOptions{})
	}
	result, err := monitor.Check(ctx, t.Target)
	if result.Fault == cif.FaultCheckFailed && !errors.Is(err, cif.ErrUndelivered) {
		return nil // the site is at fault, and the monitor has said so
	}
	return err
}

// failingWith returns a monitor that sends no request, and whose checks fail with
// cause. So the webhook hears of a target that cannot be checked, as of any failure.
func failingWith(cause error, m *cif.Monitor) *cif.Monitor {
	source := failingSource{cause}
	return &cif.Monitor{Fetcher: source, Renderer: source, Store: m.Store, Notifier: m.Notifier, Engines: m.Engines, Logger: m.Logger}
}

type failingSource struct{ cause error }

func (s failingSource) Fetch(context.Context, cif.Request) (cif.Capture, error) {
	return cif.Capture{}, s.cause
}

func (s failingSource) Render(context.Context, cif.Request) (cif.Capture, error) {
	return cif.Capture{}, s.cause
}

// variableForTargets is os.LookupEnv without the fleet's own secrets, which a target
// could otherwise send to a site.
func variableForTargets(name string) (string, bool) {
	switch strings.ToUpper(name) { // Windows ignores the case
	case "DATABASE_URL", "PGPASSWORD", "WEBHOOK_URL", "WEBHOOK_SECRET":
		return "", false
	}
	return os.LookupEnv(name)
}
