// Package chromium is a [cif.Renderer] on a headless Chromium or Chrome.
//
// One browser serves all pages, each in a fresh profile. It starts with the
// first page, and again after a crash. All that a page connects to, WebSockets
// included, goes through a proxy in this process, which refuses private
// addresses unless they are allowed.
//
// The HTML of a capture holds what the browser shows. The content of each frame
// of the page's origin follows its iframe in a div with the attribute
// data-cif-frame, open shadow roots are declarative with their slots filled, and
// hidden elements are left out. Comments that start with "cif-" keep the rest of
// the page for the detector, so pass them on.
//
// If the URL is a file such as a PDF or a CSV, or the last step that is taken is a
// click or a fill that leads to one, the capture is that file, of up to 32 MiB
// and with no screenshot. Other downloads, links to apps and answers with status
// 204 leave the page as it is.
package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"time"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/access"
	"github.com/cif/cif/internal/netguard"
)

var (
	// ErrPrivateAddress is returned when a page does not load because it leads
	// to an address that is not public and not allowed.
	ErrPrivateAddress = netguard.ErrPrivate
	// ErrNoBrowser is returned when there is no browser to start.
	ErrNoBrowser = errors.New("chromium: no browser found; install Chromium, or name one in Options.Path or CIF_CHROMIUM")

	errClosed         = errors.New("chromium: the renderer is closed")
	errTabCrashed     = errors.New("the page's tab crashed or was killed, perhaps for lack of memory")
	errBrowserCrashed = errors.New("the browser crashed or was killed")
)

// Options configure a [Renderer]. Zero means the default.
type Options struct {
	// Path is the browser's program. The default is the environment's
	// CIF_CHROMIUM, or else a Chromium or Chrome on PATH.
	Path string

	// AllowPrivate allows every address, and Allow the private ones that it lists.
	AllowPrivate bool
	Allow        []netip.Prefix

	// ProxyFromEnvironment uses the proxies that HTTP_PROXY, HTTPS_PROXY and
	// NO_PROXY name when New is called, for requests that name none of their own.
	// A private proxy must be in Allow.
	ProxyFromEnvironment bool

	// MaxWait is how long to wait for a quiet network before the page is taken
	// as it is, and how long each step waits for its element. A page whose script
	// still runs two seconds later fails. The default is 20 s.
	MaxWait time.Duration
	// Width and Height are the window's. The default is 1280 by 800. A screenshot
	// has this width, and the page's height up to 16,384 pixels.
	Width, Height int
	// MaxPages is how many pages are open at once. The default is 4.
	MaxPages int
}

const (
	defaultMaxWait  = 20 * time.Second
	defaultWidth    = 1280
	defaultHeight   = 800
	defaultMaxPages = 4
)

// A Renderer renders pages. It is safe for concurrent use.
type Renderer struct {
	opts  Options
	rule  netguard.Rule
	route netguard.Route // nil unless proxies come from the environment
	pages chan struct{}  // holds one value for each open page

	mu      sync.Mutex
	browser context.Context // nil while none runs
	profile string          // the browser's folder
	stop    func() error
	closed  bool
}

// New returns a Renderer. It starts nothing yet. Call Close when done.
func New(opts Options) *Renderer {
	opts.MaxWait = cmp.Or(opts.MaxWait, defaultMaxWait)
	opts.Width = cmp.Or(opts.Width, defaultWidth)
	opts.Height = cmp.Or(opts.Height, defaultHeight)
	opts.MaxPages = max(cmp.Or(opts.MaxPages, defaultMaxPages), 1)
	r := &Renderer{
		opts:  opts,
		rule:  netguard.Rule{AllowPrivate: opts.AllowPrivate, Allow: opts.Allow},
		pages: make(chan struct{}, opts.MaxPages),
	}
	if opts.ProxyFromEnvironment {
		r.route = netguard.FromEnvironment()
	}
	return r
}

// Render implements [cif.Renderer]. It obeys all of the request's [cif.Access].
// A step that fails is an error that names the step. With an error, the capture
// holds only the time.
//
// A page whose tab or browser crashes is tried once more, unless the request or
// a step has sent something that is not idempotent, such as a POST.
func (r *Renderer) Render(ctx context.Context, req cif.Request) (cif.Capture, error) {
	c, err := r.render(ctx, req)
	if err != nil {
		return cif.Capture{Time: time.Now()}, redactedError{err}
	}
	return c, nil
}

func (r *Renderer) render(ctx context.Context, req cif.Request) (cif.Capture, error) {
	j, err := newJob(req)
	if err != nil {
		return cif.Capture{}, fmt.Errorf("chromium: %w", err)
	}
	select {
	case r.pages <- struct{}{}:
		defer func() { <-r.pages }()
	case <-ctx.Done():
		return cif.Capture{}, ctx.Err()
	}
	for retried := false; ; retried = true {
		browser, err := r.start()
		if err != nil {
			return cif.Capture{}, err
		}
		v := newVisit(j, r.opts)
		c, err := r.run(ctx, browser, v)
		if err == nil {
			return c, nil
		}
		if ctx.Err() != nil {
			return cif.Capture{}, ctx.Err()
		}
		switch {
		case r.dropIfDead(browser):
			err = fmt.Errorf("%w: %w", errBrowserCrashed, err)
		case v.hasCrashed.Load():
			err = errTabCrashed
		default:
			return cif.Capture{}, fmt.Errorf("chromium: %w", err)
		}
		if retried || v.hasHadEffect.Load() {
			return cif.Capture{}, fmt.Errorf("chromium: %w", err)
		}
	}
}

// routeFor returns the proxies that a plan's page goes through, or nil.
func (r *Renderer) routeFor(plan *access.Plan) netguard.Route {
	if plan.Proxy != nil {
		return netguard.Through(plan.Proxy)
	}
	return r.route
}

// Close stops the browser and removes its files. Pages that are being rendered fail.
func (r *Renderer) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	if r.browser == nil {
		return nil
	}
	r.browser = nil
	return r.stop()
}
