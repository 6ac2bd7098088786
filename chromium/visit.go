package chromium

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/access"
)

const (
	// answerTime is how long past a wait's end a page may take to run a script of
	// ours. One that needs longer is stuck.
	answerTime = 2 * time.Second
	// readTime is what reading the page and its screenshot may take.
	readTime = 30 * time.Second
)

// A job is a checked request.
type job struct {
	cif.Request
	plan  *access.Plan
	steps []step
}

func newJob(req cif.Request) (job, error) {
	plan, err := access.Parse(req)
	if err != nil {
		return job{}, err
	}
	steps, err := parseSteps(plan)
	return job{Request: req, plan: plan, steps: steps}, err
}

// A visit is one job in a tab, with a profile and a proxy of its own.
type visit struct {
	job
	opts      Options
	tab       context.Context
	traffic   *traffic
	downloads *downloads
	// cause tells why a request failed, where the browser knows only that it did.
	cause *lastError
	// end closes the tab and its proxy.
	end func()

	firstPage  sync.Once
	hasCrashed atomic.Bool
	// hasActed is set once a step may have clicked or typed.
	hasActed atomic.Bool
	// hasHadEffect is set once a request was sent that must not be repeated.
	hasHadEffect atomic.Bool
}

func newVisit(j job, opts Options) *visit {
	files := &downloads{isWanted: true, types: map[string]string{}}
	return &visit{job: j, opts: opts, traffic: newTraffic(), downloads: files, cause: &lastError{}}
}

func (r *Renderer) run(ctx, browser context.Context, v *visit) (cif.Capture, error) {
	ctx, v.end = context.WithCancel(ctx)
	defer v.end()
	folder, err := os.MkdirTemp(r.profileFolder(), "downloads-")
	if err != nil {
		return cif.Capture{}, err
	}
	defer os.RemoveAll(folder)
	v.downloads.folder = folder
	proxyURL, err := startProxy(ctx, r.rule, r.routeFor(v.plan), v.cause)
	if err != nil {
		return cif.Capture{}, err
	}
	tab, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext(func(p *target.CreateBrowserContextParams) {
		p.ProxyServer, p.ProxyBypassList = proxyURL, "<-loopback>"
	}))
	defer closeTab()
	defer context.AfterFunc(ctx, closeTab)()
	waits := time.Duration(2*len(v.steps) + 1) // the load, and each step's element and what follows it
	defer time.AfterFunc(waits*r.opts.MaxWait+2*readTime, closeTab).Stop()

	v.tab = tab
	if err := v.prepare(); err != nil {
		return cif.Capture{}, err
	}
	deadline, err := v.load()
	if err != nil {
		return cif.Capture{}, err
	}
	if _, isFile := v.downloads.current(); isFile {
		return v.readFile(deadline)
	}
	if err := v.checkReadable(deadline); err != nil {
		return cif.Capture{}, err
	}
	return v.read()
}

// prepare sets up the empty tab.
func (v *visit) prepare() error {
	if err := chromedp.Do(v.tab, chromedp.EmulateViewport(int64(v.opts.Width), int64(v.opts.Height))); err != nil {
		return err
	}
	if err := chromedp.Listen(v.tab, v.see); err != nil {
		return err
	}
	return errors.Join(v.setIdentity(), v.setCookies(), v.intercept(), v.allowDownloads())
}

func (v *visit) see(event any) {
	v.traffic.see(event)
	v.seeDownload(event)
	switch e := event.(type) {
	case *page.EventFrameNavigated:
		if e.Frame.URL != "about:blank" {
			v.firstPage.Do(func() { v.downloads.want(false) }) // the URL is no file
		}
	case *page.EventJavascriptDialogOpening: // it would hold the page for ever
		v.traffic.touch()
		go func() {
			_, _ = chromedp.Call(v.tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
		}()
	case *inspector.EventTargetCrashed:
		v.hasCrashed.Store(true)
		v.end()
	case *network.EventRequestWillBeSent:
		// What a page's scripts send as it loads, they send on every check.
		isAskedFor := v.hasActed.Load() || e.Type == network.ResourceTypeDocument
		if isAskedFor && !isIdempotent(e.Request.Method) {
			v.hasHadEffect.Store(true)
		}
	}
}

func isIdempotent(method string) bool { return (&access.Plan{Method: method}).IsIdempotent() }

// load opens the page, takes its steps, and waits for a quiet network. It returns
// when the last of these waits is due to end.
func (v *visit) load() (time.Time, error) {
	deadline := time.Now().Add(v.opts.MaxWait)
	if err := v.navigate(deadline); err != nil {
		return deadline, err
	}
	for _, s := range v.steps {
		if err := v.take(s); err != nil {
			return deadline, err
		}
		deadline = time.Now().Add(v.opts.MaxWait)
	}
	v.traffic.waitForQuiet(v.tab, deadline)
	return deadline, nil
}

func (v *visit) navigate(deadline time.Time) error {
	ctx, cancel := context.WithDeadline(v.tab, deadline)
	defer cancel()
	v.hasHadEffect.Store(!v.plan.IsIdempotent())
	_, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: v.URL})
	if errors.Is(err, context.DeadlineExceeded) {
		return errLate
	}
	if err != nil {
		return cmp.Or(v.cause.get(), err)
	}
	v.traffic.touch()
	return nil
}

// checkReadable returns why the page cannot be read, or nil. A script that is
// running has until the deadline to end.
func (v *visit) checkReadable(deadline time.Time) error {
	if v.traffic.progress().status != 0 {
		ctx, cancel := v.answerBy(deadline)
		defer cancel()
		_, err := evaluate[bool](ctx, emptyScript, struct{}{})
		if errors.Is(err, errStuck) {
			return err
		}
		v.traffic.waitForQuiet(v.tab, deadline) // a long script may have ended with a request
	}
	_, err := v.status()
	return err
}

// answerBy returns the context for a script of ours, in a wait that ends at deadline.
func (v *visit) answerBy(deadline time.Time) (context.Context, context.CancelFunc) {
	return context.WithTimeout(v.tab, max(time.Until(deadline), 0)+answerTime)
}

// failure returns why the page's own document failed, or nil.
func (v *visit) failure() error {
	failure := v.traffic.progress().failure
	if _, isFile := v.downloads.current(); isFile || failure == nil {
		return nil
	}
	return cmp.Or(v.cause.get(), failure)
}

// status returns the status of the page, or why it has not arrived whole.
func (v *visit) status() (int, error) {
	if err := v.failure(); err != nil {
		return 0, err
	}
	document := v.traffic.progress()
	if !document.isComplete {
		return 0, errLate
	}
	return document.status, nil
}

// read takes the HTML before the screenshot, which scrolls the page and so may
// make it load more. The text is then the same with a screenshot and without.
func (v *visit) read() (cif.Capture, error) {
	ctx, cancel := context.WithTimeout(v.tab, readTime)
	defer cancel()
	type serialized struct {
		HTML string `json:"html"`
		URL  string `json:"url"`
	}
	got, err := evaluate[serialized](ctx, serializeScript, struct{}{})
	if err != nil {
		return cif.Capture{}, err
	}
	c := cif.Capture{
		Body:        []byte(got.HTML),
		ContentType: "text/html; charset=utf-8",
		URL:         v.withoutFilledValues(got.URL),
		Time:        time.Now(),
		Rendered:    true,
	}
	c.Status, err = v.status()
	if err == nil && v.Screenshot {
		c.Screenshot, err = v.screenshot(ctx)
	}
	return c, err
}

// withoutFilledValues takes from a URL's query what steps have typed, which a
// form that is sent by GET puts there.
func (v *visit) withoutFilledValues(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	query := u.Query()
	for _, s := range v.steps {
		for name, values := range query {
			if s.Value != "" && slices.Contains(values, s.Value) {
				query.Del(name)
				u.RawQuery = query.Encode()
				address = u.String()
			}
		}
	}
	return address
}
