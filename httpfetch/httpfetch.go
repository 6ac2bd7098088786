// Package httpfetch is a [cif.Fetcher] over HTTP, with conditional requests,
// limits, retries and a rate for each host. It refuses private addresses unless
// they are allowed.
package httpfetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/netguard"
)

// ErrPrivateAddress is returned when a URL, or a redirect from it, leads to an
// address that is not public and not allowed.
var ErrPrivateAddress = netguard.ErrPrivate

// Options configure a [Fetcher]. Zero means the default.
type Options struct {
	// Client sends the requests. If it has a Transport of its own, names and
	// connections are checked before anything is sent, so a private proxy must be
	// in Allow, and names that only the proxy can resolve are its to guard.
	Client *http.Client
	// Header is added to every request.
	Header http.Header

	// AllowPrivate allows every address, and Allow the private ones that it lists.
	AllowPrivate bool
	Allow        []netip.Prefix

	// Timeout bounds each attempt, body included. The default is 30 s.
	Timeout time.Duration
	// MaxBodyBytes bounds the body after decompression. The default is 32 MiB.
	MaxBodyBytes int
	// Attempts is how often to try in all, on a network error, 408, 429 or 5xx.
	// The default is 3.
	Attempts int
	// MaxRetryAfter is the longest Retry-After that a fetch waits for. Past it,
	// the response is returned as it is. The default is 30 s.
	MaxRetryAfter time.Duration
	// PerHost is the requests a second to one host. The default is 5, and a
	// negative value means no limit.
	PerHost float64
}

// A Fetcher fetches pages. It is safe for concurrent use.
type Fetcher struct {
	opts   Options
	client *http.Client
	hosts  pacer
}

// New returns a Fetcher.
func New(opts Options) *Fetcher {
	opts.Timeout = cmp.Or(opts.Timeout, 30*time.Second)
	opts.MaxBodyBytes = cmp.Or(opts.MaxBodyBytes, 32<<20)
	opts.Attempts = max(cmp.Or(opts.Attempts, 3), 1)
	opts.MaxRetryAfter = cmp.Or(opts.MaxRetryAfter, 30*time.Second)
	opts.Header = opts.Header.Clone()
	rule := netguard.Rule{AllowPrivate: opts.AllowPrivate, Allow: opts.Allow}
	return &Fetcher{opts: opts, client: rule.Client(opts.Client), hosts: pacer{rate: cmp.Or(opts.PerHost, 5)}}
}

var errBusy = errors.New("the server is busy")

// Fetch implements [cif.Fetcher]. An error status is a capture, once the
// attempts are used up. A body past the limit fails with [cif.ErrLimit].
func (f *Fetcher) Fetch(ctx context.Context, r cif.Request) (cif.Capture, error) {
	req, err := f.request(ctx, r)
	if err != nil {
		return cif.Capture{}, fmt.Errorf("httpfetch: %w", err)
	}
	var c cif.Capture
	_, err = backoff.Retry(ctx, func() (_ struct{}, err error) {
		var header http.Header
		c, header, err = f.attempt(req)
		return struct{}{}, f.retry(c.Status, header, err)
	}, backoff.WithMaxTries(uint(f.opts.Attempts)))
	if err != nil && !errors.Is(err, errBusy) {
		return cif.Capture{}, fmt.Errorf("httpfetch: %w", err)
	}
	return c, nil
}

func (f *Fetcher) request(ctx context.Context, r cif.Request) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, r.URL, nil)
	if err != nil {
		return nil, err
	}
	if req.URL.Scheme != "http" && req.URL.Scheme != "https" || req.URL.Host == "" {
		return nil, fmt.Errorf("%q is no URL that starts with http:// or https://", r.URL)
	}
	req.Header.Set("User-Agent", "Mozilla/5.0 (compatible; cif)")
	for name, values := range f.opts.Header {
		req.Header[http.CanonicalHeaderKey(name)] = values
	}
	req.Header.Del("Accept-Encoding") // with it, the transport would not decompress
	for name, value := range map[string]string{"If-None-Match": r.Validators.ETag, "If-Modified-Since": r.Validators.LastModified} {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	return req, nil
}

func (f *Fetcher) attempt(req *http.Request) (cif.Capture, http.Header, error) {
	if err := f.hosts.wait(req.Context(), req.URL.Hostname()); err != nil {
		return cif.Capture{}, nil, err
	}
	ctx, cancel := context.WithTimeout(req.Context(), f.opts.Timeout)
	defer cancel()
	resp, err := f.client.Do(req.Clone(ctx))
	if err != nil {
		return cif.Capture{}, nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, int64(f.opts.MaxBodyBytes)+1))
	if len(body) > f.opts.MaxBodyBytes {
		return cif.Capture{}, nil, fmt.Errorf("%w: MaxBodyBytes is %d", cif.ErrLimit, f.opts.MaxBodyBytes)
	} else if err != nil {
		return cif.Capture{}, nil, fmt.Errorf("reading the body: %w", err)
	}
	return cif.Capture{
		Body: body, ContentType: resp.Header.Get("Content-Type"), Status: resp.StatusCode,
		URL: cmp.Or(resp.Request, req).URL.String(), Time: time.Now(),
		Validators: cif.Validators{ETag: resp.Header.Get("ETag"), LastModified: resp.Header.Get("Last-Modified")},
	}, resp.Header, nil
}

// retry turns the outcome of an attempt into what package backoff acts on.
func (f *Fetcher) retry(status int, header http.Header, err error) error {
	switch {
	case errors.Is(err, ErrPrivateAddress) || errors.Is(err, cif.ErrLimit):
		return backoff.Permanent(err)
	case err != nil:
		return err
	case status != http.StatusRequestTimeout && status != http.StatusTooManyRequests && status < 500:
		return nil
	}
	switch wait := retryAfter(header.Get("Retry-After")); {
	case wait > f.opts.MaxRetryAfter:
		return nil
	case wait > 0:
		return errors.Join(errBusy, &backoff.RetryAfterError{Duration: wait})
	}
	return errBusy
}

// retryAfter reads seconds or a date, and gives zero for anything else.
func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}
