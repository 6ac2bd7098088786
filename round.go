package cif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cif/cif/internal/fail"
	"github.com/cif/cif/internal/monitor"
)

// RoundOptions say how [Monitor.Round] goes through its targets.
type RoundOptions struct {
	// Workers is how many pages are checked at once. Zero means eight.
	Workers int
	// Delay is the pause between one answer of a host and the next request to it,
	// refetches included. With zero, a host gets up to four requests at once.
	Delay time.Duration
	// Progress is called after each check, before its alert is sent. Calls never overlap.
	Progress func(t Target, r Result, err error)
}

// defaultWorkers keeps two hosts busy.
const defaultWorkers = 8

// Round checks the targets side by side, and then delivers their alerts. An edit, an
// outage or a recovery that three or more pages share is one alert, with [Alert.URLs].
// What else a page has to tell follows on its own, and last the digest, if it is due.
//
// Every alert is stored before it is sent, so what a round that is cancelled or killed
// has found goes out with the next. A target that fails holds up no other, and the
// error joins all that failed, [ErrUndelivered] included. Of targets with one key, only
// the first is checked. The context's deadline is that of each [Monitor.Check].
func (m *Monitor) Round(ctx context.Context, targets []Target, o RoundOptions) error {
	if o.Workers < 0 || o.Delay < 0 {
		return fail.Option("RoundOptions", errors.New("neither Workers nor Delay may be negative"))
	}
	r := &round{Monitor: m, options: o, pacer: monitor.NewPacer(o.Delay)}
	distinct := withDistinctKeys(targets)
	r.checkAll(ctx, distinct)
	if !monitor.IsCancelled(ctx) {
		longer, cancel := monitor.WithGrace(ctx, monitor.CheckGrace)
		defer cancel()
		r.failures = append(r.failures, m.keeper().DeliverRound(longer, r.toDeliver(distinct), r.now))
	}
	return errors.Join(append(r.failures, ctx.Err())...)
}

// A round is one run of Monitor.Round.
type round struct {
	*Monitor
	options RoundOptions
	pacer   *monitor.Pacer

	mu       sync.Mutex
	failures []error
	now      time.Time       // of the latest check
	quiet    map[string]bool // the keys of the targets whose outboxes are empty
}

// roundKey is the context key by which a check knows its round.
type roundKey struct{}

func withDistinctKeys(targets []Target) (distinct []*Target) {
	seen := map[string]bool{}
	for i := range targets {
		if t := &targets[i]; !seen[t.key()] {
			seen[t.key()] = true
			distinct = append(distinct, t)
		}
	}
	return distinct
}

func (r *round) checkAll(ctx context.Context, targets []*Target) {
	r.quiet = map[string]bool{}
	ctx = context.WithValue(ctx, roundKey{}, r)
	queue := make(chan *Target)
	var workers sync.WaitGroup
	for range min(cmp.Or(r.options.Workers, defaultWorkers), len(targets)) {
		workers.Go(func() {
			for t := range queue {
				if ctx.Err() == nil {
					result, err := r.Check(ctx, *t)
					r.report(t, result, err)
				}
			}
		})
	}
	for _, t := range monitor.HostsInTurn(targets, func(t *Target) string { return t.URL }) {
		queue <- t
	}
	close(queue)
	workers.Wait()
}

func (r *round) report(t *Target, result Result, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.failures = append(r.failures, fmt.Errorf("%s: %w", t.shownKey(), err))
	}
	if r.options.Progress != nil {
		r.options.Progress(*t, result, err)
	}
}

// noteStored hears of a check that has been stored.
func (r *round) noteStored(c *check, stored *record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.quiet[c.target.key()] = len(stored.Outbox) == 0
	if c.time().After(r.now) {
		r.now = c.time()
	}
}

// toDeliver returns the targets that may have alerts, so that a quiet page is loaded once.
func (r *round) toDeliver(targets []*Target) (some []monitor.Target) {
	for _, t := range targets {
		if !r.quiet[t.key()] {
			some = append(some, t.internal())
		}
	}
	return some
}
