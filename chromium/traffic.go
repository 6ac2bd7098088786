package chromium

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
)

const (
	// quietFor is how long no request may be open for the network to be quiet.
	quietFor = 500 * time.Millisecond
	// pollEvery is how often a wait looks at the network or the page.
	pollEvery = 50 * time.Millisecond
)

// aborted ends a navigation that leaves the page in place: a download, a link to
// an app, or an answer with status 204.
const aborted = "net::ERR_ABORTED"

var errLate = errors.New("the page did not arrive in time")

// A document is a request for the page itself, and how it ended.
type document struct {
	id      network.RequestID
	loader  cdp.LoaderID
	origin  string
	status  int
	failure error
}

// traffic follows a tab's requests.
type traffic struct {
	mu sync.Mutex
	// open holds the requests that have not ended, with the document that each is for.
	open   map[network.RequestID]cdp.LoaderID
	active time.Time

	mainFrame cdp.FrameID
	// latest is the document that was last asked for, and shown the one in the
	// tab, or nil. They differ while a navigation is under way.
	latest, shown *document
}

func newTraffic() *traffic {
	return &traffic{open: map[network.RequestID]cdp.LoaderID{}, latest: &document{}}
}

// see takes note of an event of the tab.
func (t *traffic) see(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		t.begin(e)
	case *network.EventResponseReceived:
		if e.RequestID == t.latest.id {
			t.latest.status = int(e.Response.Status)
		}
	case *page.EventFrameNavigated:
		if e.Frame.ID == t.mainFrame {
			t.commit(e.Frame.LoaderID)
		}
	case *network.EventLoadingFinished:
		delete(t.open, e.RequestID)
	case *network.EventLoadingFailed:
		t.fail(e)
	default:
		return
	}
	t.active = time.Now()
}

// commit notes that a document has replaced the last, whose requests report no end.
func (t *traffic) commit(loader cdp.LoaderID) {
	if loader == t.latest.loader {
		t.shown = t.latest
	}
	maps.DeleteFunc(t.open, func(_ network.RequestID, owner cdp.LoaderID) bool {
		return owner != loader && owner != t.latest.loader
	})
}

func (t *traffic) fail(e *network.EventLoadingFailed) {
	delete(t.open, e.RequestID)
	if e.RequestID != t.latest.id {
		return
	}
	switch {
	case e.ErrorText == aborted && t.shown != nil:
		t.latest = t.shown
	case t.latest.status < http.StatusBadRequest: // Chromium also fails an error status with an empty body
		t.latest.failure = errors.New(e.ErrorText)
	}
}

func (t *traffic) begin(e *network.EventRequestWillBeSent) {
	t.mainFrame = cmp.Or(t.mainFrame, e.FrameID)
	isDocument := e.Type == network.ResourceTypeDocument
	if isDocument && e.FrameID == t.mainFrame {
		t.latest = &document{id: e.RequestID, loader: e.LoaderID, origin: origin(e.Request.URL)}
	}
	// A frame of another origin may run in another process and report its end
	// there, as a worker does.
	isForeignFrame := isDocument && e.FrameID != t.mainFrame && origin(e.Request.URL) != t.latest.origin
	isWorker := e.LoaderID == ""
	isStream := e.Type == network.ResourceTypeEventSource || e.Type == network.ResourceTypeMedia
	if isForeignFrame || isWorker || isStream {
		delete(t.open, e.RequestID) // a redirect may have led here
		return
	}
	t.open[e.RequestID] = e.LoaderID
}

func origin(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// touch starts the quiet period again, since what was just done may cause requests.
func (t *traffic) touch() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.active = time.Now()
}

func (t *traffic) isQuiet() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) == 0 && time.Since(t.active) >= quietFor
}

// waitForQuiet returns when the network is quiet, at the deadline, or when ctx ends.
func (t *traffic) waitForQuiet(ctx context.Context, deadline time.Time) {
	for !t.isQuiet() && time.Now().Before(deadline) && ctx.Err() == nil {
		time.Sleep(pollEvery)
	}
}

// progress is how far the page's own document has come.
type progress struct {
	status     int // zero until there is a response
	isComplete bool
	failure    error
}

func (t *traffic) progress() progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, isOpen := t.open[t.latest.id]
	return progress{status: t.latest.status, isComplete: t.latest.status != 0 && !isOpen, failure: t.latest.failure}
}
