package eval

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Score is how one method did on one series, or on all.
type Score struct {
	Method string
	// Series is empty for the total.
	Series string
	Counts
}

// Evaluate runs each method over the series at the given paths (see [Find]), on
// all cores. It returns the scores of each series in order, and then the totals.
// It calls progress, if not nil, after each series, from one goroutine at a time.
func Evaluate(ctx context.Context, paths []string, methods []Method, progress func()) ([]Score, error) {
	scores := make([]Score, (len(paths)+1)*len(methods))
	err := eachSeries(ctx, paths, runtime.GOMAXPROCS(0), progress, func(ctx context.Context, i int, s *Series) error {
		for k, m := range methods {
			results, err := m.Run(ctx, s)
			if err != nil {
				return err
			} else if len(results) != len(s.Snapshots) {
				return fmt.Errorf("%s gave %d results for %d snapshots", m.Name, len(results), len(s.Snapshots))
			}
			score := &scores[i*len(methods)+k]
			score.Method, score.Series = m.Name, s.Name
			for n, r := range results {
				score.Add(s.Snapshots[n].Truth, r)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	each, totals := scores[:len(paths)*len(methods)], scores[len(paths)*len(methods):]
	for k, m := range methods {
		var bySeries []Counts
		for i := k; i < len(each); i += len(methods) {
			bySeries = append(bySeries, each[i].Counts)
		}
		totals[k] = Score{Method: m.Name, Counts: total(bySeries)}
	}
	return scores, nil
}

// eachSeries loads the series and calls f for them, so many at a time.
func eachSeries(ctx context.Context, paths []string, workers int, progress func(), f func(context.Context, int, *Series) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	var reporting sync.Mutex
	for i, path := range paths {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			s, err := Load(path)
			if err != nil {
				return err
			}
			if err := s.markEqualText(ctx); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			if err := f(ctx, i, s); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			if progress != nil {
				reporting.Lock()
				defer reporting.Unlock()
				progress()
			}
			return nil
		})
	}
	return group.Wait()
}
