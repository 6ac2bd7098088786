package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/chromedp"
)

const (
	// startTime is what a browser may take to start, on a busy machine too.
	startTime = time.Minute
	// pingTime is how long a browser may be silent before it counts as dead.
	pingTime = 5 * time.Second
)

// program returns the path of the browser to start.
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
	}
	if r.browser != nil {
		return r.browser, nil
	}
	path, err := r.program()
	if err != nil {
		return nil, err
	}
	profile, err := newProfile()
	if err != nil {
		return nil, fmt.Errorf("chromium: %w", err)
	}
	allocator, kill := chromedp.NewExecAllocator(context.Background(), flags(path, profile)...)
	browser, _ := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {})) // kill ends it
	timer := time.AfterFunc(startTime, kill)
	defer timer.Stop()
	if err := chromedp.Do(browser); err != nil {
		kill()
		return nil, errors.Join(fmt.Errorf("chromium: starting %s: %w", path, err), removeProfile(profile))
	}
	stop := func() error {
		ctx, cancel := context.WithTimeout(browser, pingTime)
		defer cancel()
		_ = chromedp.Cancel(ctx) // a browser that can still quit removes its own temporary files
		kill()
		return removeProfile(profile)
	}
	r.browser, r.profile, r.stop = browser, profile, stop
	return browser, nil
}

func (r *Renderer) profileFolder() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.profile
}

// Features that are switched off. A browser passes over those that it does not know.
const (
	callsHome = "Translate,AutofillServerCommunication,OptimizationHints,MediaRouter"
	// preloads start processes for each new profile, for an address bar and a next
	// tab that never come. They would double the cost of a simple page.
	preloads = "SpareRendererForSitePerProcess,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton," +
		"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"
)

func flags(path, profile string) []chromedp.ExecAllocatorOption {
	return append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.UserDataDir(profile), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not start as root with its sandbox
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("disable-popup-blocking", false),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features", callsHome+","+preloads),
		// Without this, a request's cookies would go to every port of its host.
		chromedp.Flag("enable-features", "NetworkService,NetworkServiceInProcess,EnablePortBoundCookies"),
		// The proxy is the only way out: the browser resolves no name and sends no UDP.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
	)
}

// dropIfDead forgets a browser that no longer answers, and reports whether it was one.
func (r *Renderer) dropIfDead(browser context.Context) bool {
	ctx, cancel := context.WithTimeout(browser, pingTime)
	defer cancel()
	if _, err := chromedp.Targets(ctx); err == nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.browser == browser {
		_ = r.stop() // files that stay are no reason to fail the page
		r.browser = nil
	}
	return true
}
