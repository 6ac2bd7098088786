package httpfetch

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/access"
	"github.com/cif/cif/internal/crawl"
)

// retry makes attempts until one is final, or until they or the caller's time are
// used up. It returns the outcome of the last that ran to its end.
func (f *Fetcher) retry(ctx context.Context, plan *access.Plan, attempt func() (response, error)) (response, error) {
	host := plan.URL.Hostname()
	if err := f.hosts.wait(ctx, host); err != nil {
		return response{}, err
	}
	last, err := attempt()
	if !plan.IsIdempotent() {
		return last, err
	}
	waits := backoff.NewExponentialBackOff()
	for range f.opts.Attempts - 1 {
		if f.isFinal(last, err) {
			break
		}
		wait := last.retryAfter
		if wait == 0 {
			wait = waits.NextBackOff()
		}
		if !sleep(ctx, wait) || f.hosts.wait(ctx, host) != nil {
			break
		}
		next, nextErr := attempt()
		if nextErr != nil && ctx.Err() != nil {
			break
		}
		last, err = next, nextErr
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return response{}, context.Cause(ctx)
	}
	return last, err
}

// isFinal reports whether another attempt is of no use.
func (f *Fetcher) isFinal(r response, err error) bool {
	if err != nil {
		return errors.Is(err, ErrPrivateAddress) || errors.Is(err, cif.ErrLimit) ||
			errors.Is(err, access.ErrBodyLeaves) || errors.Is(err, crawl.ErrLeavesSite)
	}
	return !mayPass(r.capture.Status) || r.retryAfter > f.opts.MaxRetryAfter
}

// mayPass reports whether a status tells of a failure that may be over soon.
func mayPass(status int) bool {
	return status == http.StatusRequestTimeout ||
		status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError
}

// sleep reports whether it waited for d. It does not begin a wait that would
// outlast the context.
func sleep(ctx context.Context, d time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= d {
		return false
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
