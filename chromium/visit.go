package chromium

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/netguard"
)

const (
	// quietFor is how long no request may be open for the network to be quiet.
	quietFor = 500 * time.Millisecond
	// readTime is what reading the page and its screenshot may take.
	readTime  = 30 * time.Second
	maxHeight = 16384
)

//go:embed read.js
var readScript string

// reading is what read.js returns.
type reading struct {
	HTML   string `json:"html"`
	URL    string `json:"url"`
	Height int    `json:"height"`
	Boxes  []struct {
		Text string `json:"text"`
		cif.Region
	} `json:"boxes"`
}

// visit renders one page in a profile and behind a proxy of its own.
func (r *Renderer) visit(ctx, browser context.Context, req cif.Request) (cif.Capture, error) {
	proxy, err := startProxy(ctx, netguard.Rule{AllowPrivate: r.opts.AllowPrivate, Allow: r.opts.Allow})
	if err != nil {
		return cif.Capture{}, err
	}
	defer proxy.close()
	tab, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext(func(p *target.CreateBrowserContextParams) {
		p.ProxyServer, p.ProxyBypassList = proxy.url(), "<-loopback>"
	}))
	defer closeTab()
	defer context.AfterFunc(ctx, closeTab)()
	defer time.AfterFunc(r.opts.MaxWait+readTime, closeTab).Stop()
	if err := chromedp.Do(tab, chromedp.EmulateViewport(int64(r.opts.Width), int64(r.opts.Height))); err != nil {
		return cif.Capture{}, err
	}
	t := &traffic{tab: tab, open: map[network.RequestID]bool{}}
	if err := chromedp.Listen(tab, t.see); err != nil {
		return cif.Capture{}, err
	}
	if err := r.load(tab, t, req); err != nil {
		return cif.Capture{}, cmp.Or(proxy.refusal(), err)
	}
	return r.read(tab, t, req)
}

func (r *Renderer) load(tab context.Context, t *traffic, req cif.Request) error {
	ctx, cancel := context.WithTimeout(tab, r.opts.MaxWait)
	defer cancel()
	if _, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: req.URL}); err != nil {
		return err
	}
	t.waitForQuiet(ctx)
	if req.Screenshot { // images below the first screen would be blank
		const loadAll = `[...document.querySelectorAll("img[loading=lazy]")].map(img => img.loading = "eager").length`
		if lazy, _ := chromedp.Run(ctx, chromedp.Evaluate[int](loadAll)); lazy > 0 {
			t.waitForQuiet(ctx)
		}
	}
	_, err := t.outcome()
	return err
}

func (r *Renderer) read(tab context.Context, t *traffic, req cif.Request) (cif.Capture, error) {
	argument := "(false)"
	if req.Screenshot {
		argument = "(true)"
	}
	got, err := chromedp.Run(tab, chromedp.Evaluate[reading](readScript+argument))
	if err != nil {
		return cif.Capture{}, err
	}
	c := cif.Capture{Body: []byte(got.HTML), ContentType: "text/html; charset=utf-8", URL: got.URL, Time: time.Now(), Rendered: true}
	if c.Status, err = t.outcome(); err != nil || !req.Screenshot {
		return c, err
	}
	clip := &page.Viewport{Width: float64(r.opts.Width), Height: float64(min(max(got.Height, r.opts.Height), maxHeight)), Scale: 1}
	shot, err := chromedp.Call(tab, page.CaptureScreenshot, page.CaptureScreenshotParams{Clip: clip, CaptureBeyondViewport: new(true)})
	if err != nil {
		return cif.Capture{}, err
	}
	c.Screenshot = &cif.Screenshot{PNG: shot.Data}
	for _, box := range got.Boxes {
		c.Screenshot.Text = append(c.Screenshot.Text, cif.TextBox(box))
	}
	return c, nil
}

// traffic follows a tab's requests.
type traffic struct {
	tab context.Context

	mu     sync.Mutex
	open   map[network.RequestID]bool
	active time.Time
	// The last request for the page itself, and how it ended.
	frame    string
	document network.RequestID
	status   int
	failure  error
}

func (t *traffic) see(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if t.frame = cmp.Or(t.frame, string(e.FrameID)); e.Type == network.ResourceTypeDocument {
			if string(e.FrameID) != t.frame {
				break // a frame in another process reports its end elsewhere
			}
			clear(t.open)
			t.document, t.status, t.failure = e.RequestID, 0, nil
		}
		if e.Type != network.ResourceTypeEventSource && e.Type != network.ResourceTypeMedia && e.LoaderID != "" { // streams never end
			t.open[e.RequestID] = true
		}
	case *network.EventResponseReceived:
		if e.RequestID == t.document {
			t.status = int(e.Response.Status)
		}
	case *network.EventLoadingFinished:
		delete(t.open, e.RequestID)
	case *network.EventLoadingFailed:
		if delete(t.open, e.RequestID); e.RequestID == t.document && t.status < 400 {
			t.failure = errors.New(e.ErrorText)
		}
	case *page.EventJavascriptDialogOpening: // it would hold the page for ever
		go func() {
			_, _ = chromedp.Call(t.tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
		}()
	default:
		return
	}
	t.active = time.Now()
}

func (t *traffic) waitForQuiet(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(quietFor / 5):
		}
		t.mu.Lock()
		quiet := len(t.open) == 0 && time.Since(t.active) >= quietFor
		t.mu.Unlock()
		if quiet {
			return
		}
	}
}

// outcome returns the page's status, or why it has none.
func (t *traffic) outcome() (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failure == nil && (t.status == 0 || t.open[t.document]) {
		return 0, errors.New("the page did not arrive in time")
	}
	return t.status, t.failure
}
