package chromium

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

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
	opts    Options
	tab     context.Context
	traffic *traffic
	// cause tells why a request failed, where the browser knows only that it did.
	cause *lastError
}

func (r *Renderer) visit(ctx, browser context.Context, j job) (cif.Capture, error) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	cause := &lastError{}
	proxyURL, err := startProxy(ctx, r.rule, r.routeFor(j.plan), cause)
	if err != nil {
		return cif.Capture{}, err
	}
	tab, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext(func(p *target.CreateBrowserContextParams) {
		p.ProxyServer, p.ProxyBypassList = proxyURL, "<-loopback>"
	}))
	defer closeTab()
	defer context.AfterFunc(ctx, closeTab)()
	waits := time.Duration(2*len(j.steps) + 1) // the load, and each step's element and what follows it
	defer time.AfterFunc(waits*r.opts.MaxWait+2*readTime, closeTab).Stop()

	v := &visit{job: j, opts: r.opts, tab: tab, traffic: newTraffic(), cause: cause}
	if err := v.prepare(); err != nil {
		return cif.Capture{}, err
	}
	if err := v.load(); err != nil {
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
	return errors.Join(v.setIdentity(), v.setCookies(), v.intercept())
}

func (v *visit) see(event any) {
	v.traffic.see(event)
	if _, isDialog := event.(*page.EventJavascriptDialogOpening); isDialog { // it would hold the page for ever
		v.traffic.touch()
		go func() {
			_, _ = chromedp.Call(v.tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
		}()
	}
}

// load opens the page, takes its steps, and waits until it can be read.
func (v *visit) load() error {
	deadline := time.Now().Add(v.opts.MaxWait)
	ctx, cancel := context.WithDeadline(v.tab, deadline)
	defer cancel()
	_, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: v.URL})
	if errors.Is(err, context.DeadlineExceeded) {
		return errLate
	}
	if err != nil {
		return cmp.Or(v.cause.get(), err)
	}
	v.traffic.touch()
	for _, s := range v.steps {
		if err := v.take(s); err != nil {
			return err
		}
		deadline = time.Now().Add(v.opts.MaxWait)
	}
	v.traffic.waitForQuiet(v.tab, deadline)
	return v.checkReadable(deadline)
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
	if failure == nil {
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
