// Package httpfetch is a [cif.Fetcher] over HTTP, with conditional requests,
// limits, retries and a rate for each host. It refuses private addresses unless
// they are allowed.
//
// A fetch follows redirects and keeps their cookies until it ends. Headers,
// cookies and a body from the caller go only to the host and port of the URL
// that was asked for, and validators only to the URL that gave them.
package httpfetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/access"
	"github.com/cif/cif/internal/netguard"
	"github.com/cif/cif/internal/redact"
)

// ErrPrivateAddress is returned when a URL, a redirect from it or its proxy
// leads to an address that is not public and not allowed.
var ErrPrivateAddress = netguard.ErrPrivate

// Options configure a [Fetcher]. Zero means the default.
type Options struct {
	// Client sends the requests. If it has a Transport of its own, names and
	// connections are checked before anything is sent, so a private proxy must be
	// in Allow, and names that only the proxy can resolve are its to guard.
	Client *http.Client
	// Header is added to every request to the host that a fetch asks for. Only
	// User-Agent, Accept, Accept-Language and Cache-Control follow a redirect to
	// another host.
	Header http.Header
	// ProxyFromEnvironment uses the proxies that HTTP_PROXY, HTTPS_PROXY and
	// NO_PROXY name when New is called, for requests that name none of their own.
	// A private proxy must be in Allow.
	ProxyFromEnvironment bool

	// AllowPrivate allows every address, and Allow the private ones that it lists.
	AllowPrivate bool
	Allow        []netip.Prefix

	// Timeout bounds each attempt, body included. The default is 30 s.
	Timeout time.Duration
	// MaxBodyBytes bounds the body after decompression. The default is 32 MiB.
	MaxBodyBytes int
	// Attempts is how often to try in all, on a network error, 408, 429 or 5xx.
	// The default is 3. A request that is not idempotent, such as a POST, is sent
	// only once.
	Attempts int
	// MaxRetryAfter is the longest Retry-After that a fetch waits for. Past it,
	// the response is returned as it is. If its status is 429 or 503, the host is
	// not asked again until then, for a day at most, and fetches return that
	// status with no body. The default is 30 s.
	MaxRetryAfter time.Duration
	// PerHost is the requests a second to one host. The default is 5, and a
	// negative value means no limit.
	PerHost float64
}

const (
	defaultTimeout       = 30 * time.Second
	defaultMaxBodyBytes  = 32 << 20
	defaultAttempts      = 3
	defaultMaxRetryAfter = 30 * time.Second
	defaultPerHost       = 5
)

// A Fetcher fetches pages. It is safe for concurrent use.
type Fetcher struct {
	opts   Options
	rule   netguard.Rule
	route  netguard.Route // nil unless proxies come from the environment
	direct *http.Client
	hosts  pacer
	pauses pauses
}

// New returns a Fetcher.
func New(opts Options) *Fetcher {
	opts.Timeout = cmp.Or(opts.Timeout, defaultTimeout)
	opts.MaxBodyBytes = cmp.Or(opts.MaxBodyBytes, defaultMaxBodyBytes)
	opts.Attempts = max(cmp.Or(opts.Attempts, defaultAttempts), 1)
	opts.MaxRetryAfter = cmp.Or(opts.MaxRetryAfter, defaultMaxRetryAfter)
	opts.Header = canonical(opts.Header)
	rule := netguard.Rule{AllowPrivate: opts.AllowPrivate, Allow: opts.Allow}
	f := &Fetcher{
		opts:   opts,
		rule:   rule,
		direct: rule.Client(opts.Client),
		hosts:  pacer{rate: cmp.Or(opts.PerHost, defaultPerHost)},
	}
	if opts.ProxyFromEnvironment {
		f.route = netguard.FromEnvironment()
	}
	return f
}

// canonical returns a copy of a header whose names may be in any letter case.
func canonical(header http.Header) http.Header {
	out := http.Header{}
	for name, values := range header.Clone() {
		out[http.CanonicalHeaderKey(name)] = values
	}
	return out
}

// Fetch implements [cif.Fetcher]. An error status is a capture, once the
// attempts are used up or the context's deadline leaves no time for another. A
// body past the limit fails with [cif.ErrLimit].
//
// It reads the encodings gzip, deflate, br and zstd, and unpacks a text that is
// served as a gzip file, such as sitemap.xml.gz. A status 206 or 304 that
// nothing asked for is an error, since it is not the page. With an error, the
// capture holds only the time.
func (f *Fetcher) Fetch(ctx context.Context, r cif.Request) (cif.Capture, error) {
	c, err := f.fetch(ctx, r)
	if err != nil {
		return cif.Capture{Time: time.Now()}, fmt.Errorf("httpfetch: %w", err)
	}
	return c, nil
}

func (f *Fetcher) fetch(ctx context.Context, r cif.Request) (cif.Capture, error) {
	plan, err := access.Parse(r)
	if err != nil {
		return cif.Capture{}, err
	}
	client, err := f.client(plan)
	if err != nil {
		return cif.Capture{}, err
	}
	last, err := f.retry(ctx, plan, func() (response, error) {
		a := newAttempt(f, plan, r.Validators)
		a.confined = r.Confined
		return a.run(ctx, client)
	})
	if failed, ok := errors.AsType[*url.Error](err); ok {
		failed.URL = redact.URL(failed.URL)
	}
	if plan.Proxy != nil {
		err = netguard.HideProxy(err)
	}
	return last.capture, err
}

// client returns the guarded client that takes the plan's way to the page.
func (f *Fetcher) client(plan *access.Plan) (*http.Client, error) {
	switch {
	case plan.Proxy != nil:
		return f.rule.ClientVia(f.opts.Client, netguard.Through(plan.Proxy))
	case f.route != nil:
		return f.rule.ClientVia(f.opts.Client, f.route)
	}
	return f.direct, nil
}
