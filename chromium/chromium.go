// Package chromium is a [cif.Renderer] on a headless Chromium or Chrome.
//
// One browser serves all pages, each in a fresh profile. It starts with the
// first page, and again after a crash. All that a page connects to, WebSockets
// included, goes through a proxy in this process, which refuses private
// addresses unless they are allowed.
package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/netguard"
)

var (
	// ErrPrivateAddress is returned when a page does not load because it leads
	// to an address that is not public and not allowed.
	ErrPrivateAddress = netguard.ErrPrivate
	// ErrNoBrowser is returned when there is no browser to start.
	ErrNoBrowser = errors.New("chromium: no browser found; install Chromium, or name one in Options.Path or CIF_CHROMIUM")

	errClosed = errors.New("chromium: the renderer is closed")
)

// Options configure a [Renderer]. Zero means the default.
type Options struct {
	// Path is the browser's program. The default is the environment's
	// CIF_CHROMIUM, or else a Chromium or Chrome on PATH.
	Path string

	// AllowPrivate allows every address, and Allow the private ones that it lists.
	AllowPrivate bool
	Allow        []netip.Prefix

	// MaxWait is how long to wait for a quiet network before the page is taken
	// as it is. The default is 20 s.
	MaxWait time.Duration
	// Width and Height are the window's. The default is 1280 by 800. A screenshot
	// has this width, and the page's height up to 16,384 pixels.
	Width, Height int
	// MaxPages is how many pages are open at once. The default is 4.
	MaxPages int
}

// A Renderer renders pages. It is safe for concurrent use.
type Renderer struct {
	opts  Options
	pages chan struct{} // holds one value for each open page

	mu      sync.Mutex
	browser context.Context // nil while none runs
	stop    func()
	closed  bool
}

// New returns a Renderer. It starts nothing yet. Call Close when done.
func New(opts Options) *Renderer {
	opts.MaxWait = cmp.Or(opts.MaxWait, 20*time.Second)
	opts.Width, opts.Height = cmp.Or(opts.Width, 1280), cmp.Or(opts.Height, 800)
	return &Renderer{opts: opts, pages: make(chan struct{}, max(cmp.Or(opts.MaxPages, 4), 1))}
}

// Render implements [cif.Renderer].
func (r *Renderer) Render(ctx context.Context, req cif.Request) (cif.Capture, error) {
	if u, err := url.Parse(req.URL); err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return cif.Capture{}, fmt.Errorf("chromium: %q is no URL that starts with http:// or https://", req.URL)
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
		c, err := r.visit(ctx, browser, req)
		switch {
		case err == nil:
			return c, nil
		case ctx.Err() != nil:
			return cif.Capture{}, ctx.Err()
		case !r.dropIfDead(browser) || retried:
			return cif.Capture{}, fmt.Errorf("chromium: %w", err)
		}
	}
}

// Close stops the browser. Pages that are being rendered fail.
func (r *Renderer) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed = true; r.browser != nil {
		r.stop()
		r.browser = nil
	}
	return nil
}

func (r *Renderer) program() (string, error) {
	names := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
	}
	if name := cmp.Or(r.opts.Path, os.Getenv("CIF_CHROMIUM")); name != "" {
		names = []string{name}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNoBrowser
}

// start returns the running browser.
func (r *Renderer) start() (context.Context, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, errClosed
	} else if r.browser != nil {
		return r.browser, nil
	}
	path, err := r.program()
	if err != nil {
		return nil, err
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not start as root with its sandbox
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("disable-popup-blocking", false),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features", "Translate,AutofillServerCommunication,OptimizationHints,MediaRouter"),
		// The proxy is the only way out: the browser resolves no name and sends no UDP.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
	)...)
	browser, quit := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	stop := func() { quit(); release() }
	timer := time.AfterFunc(time.Minute, stop)
	defer timer.Stop()
	if err := chromedp.Do(browser); err != nil {
		stop()
		return nil, fmt.Errorf("chromium: starting %s: %w", path, err)
	}
	r.browser, r.stop = browser, stop
	return browser, nil
}

// dropIfDead forgets a browser that no longer answers, and reports whether it was one.
func (r *Renderer) dropIfDead(browser context.Context) bool {
	ctx, cancel := context.WithTimeout(browser, 5*time.Second)
	defer cancel()
	if _, err := chromedp.Targets(ctx); err == nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.browser == browser {
		r.stop()
		r.browser = nil
	}
	return true
}
