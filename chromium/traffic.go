package chromium

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
)

const (
	// quietFor is how long no request may be open for the network to be quiet.
	quietFor = 500 * time.Millisecond
	// pollEvery is how often a wait looks at the network or the page.
	pollEvery = 50 * time.Millisecond
)

var errLate = errors.New("the page did not arrive in time")

// traffic follows a tab's requests.
type traffic struct {
	mu     sync.Mutex
	open   map[network.RequestID]bool
	active time.Time

	// The last request for the page itself, and how it ended.
	mainFrame cdp.FrameID
	origin    string
	document  network.RequestID
	status    int
	failure   error
}

func newTraffic() *traffic { return &traffic{open: map[network.RequestID]bool{}} }

// see takes note of an event of the tab.
func (t *traffic) see(event any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		t.begin(e)
	case *network.EventResponseReceived:
		if e.RequestID == t.document {
			t.status = int(e.Response.Status)
		}
	case *network.EventLoadingFinished:
		delete(t.open, e.RequestID)
	case *network.EventLoadingFailed:
		delete(t.open, e.RequestID)
		// Chromium also reports an error status with an empty body as a failure.
		if e.RequestID == t.document && t.status < http.StatusBadRequest {
			t.failure = errors.New(e.ErrorText)
		}
	default:
		return
	}
	t.active = time.Now()
}

func (t *traffic) begin(e *network.EventRequestWillBeSent) {
	t.mainFrame = cmp.Or(t.mainFrame, e.FrameID)
	isDocument := e.Type == network.ResourceTypeDocument
	if isDocument && e.FrameID == t.mainFrame {
		clear(t.open)
		t.origin = origin(e.Request.URL)
		t.document, t.status, t.failure = e.RequestID, 0, nil
	}
	// A frame of another origin may run in another process and report its end
	// there, as a worker does.
	isForeignFrame := isDocument && e.FrameID != t.mainFrame && origin(e.Request.URL) != t.origin
	isWorker := e.LoaderID == ""
	isStream := e.Type == network.ResourceTypeEventSource || e.Type == network.ResourceTypeMedia
	if isForeignFrame || isWorker || isStream {
		delete(t.open, e.RequestID) // a redirect may have led here
		return
	}
	t.open[e.RequestID] = true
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
	return progress{status: t.status, isComplete: t.status != 0 && !t.open[t.document], failure: t.failure}
}
