package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/webhook"
)

const secret = "whsec_dGVzdCBzZWNyZXQsIG9mIG5vIHZhbHVl"

// A rig is a site, a receiver of webhooks, and a monitor between them.
type rig struct {
	t         *testing.T
	monitor   *cif.Monitor
	target    cif.Target
	dir, hook string

	mu       sync.Mutex
	handler  http.HandlerFunc
	hookDown bool
	// refuse returns the status with which the receiver refuses a body, or zero.
	refuse  func(body []byte) int
	alerts  []cif.Alert
	digests []cif.Digest
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, dir: t.TempDir()}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		handler := r.handler
		r.mu.Unlock()
		handler(w, req)
	}))
	hook := httptest.NewServer(http.HandlerFunc(r.receive))
	t.Cleanup(site.Close)
	t.Cleanup(hook.Close)
	r.target, r.hook, r.monitor = cif.Target{URL: site.URL}, hook.URL, newMonitor(t, r.dir, hook.URL)
	return r
}

func newMonitor(t *testing.T, dir, hook string) *cif.Monitor {
	store, err := filestore.Open(dir)
	require.NoError(t, err)
	notifier, err := webhook.New(hook, webhook.Options{Secret: secret, AllowPrivate: true})
	require.NoError(t, err)
	return &cif.Monitor{Fetcher: newFetcher(time.Minute), Store: store, Notifier: notifier}
}

func newFetcher(timeout time.Duration) cif.Fetcher {
	return httpfetch.New(httpfetch.Options{AllowPrivate: true, PerHost: -1, Attempts: 1, Timeout: timeout})
}

func (r *rig) receive(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hookDown {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	body, _ := io.ReadAll(req.Body)
	if r.refuse != nil && r.refuse(body) != 0 {
		w.WriteHeader(r.refuse(body))
		return
	}
	verifier, _ := standard.NewWebhook(secret)
	var payload struct {
		Data struct {
			cif.Alert
			Alerts []cif.Alert // of a digest
		}
	}
	assert.NoError(r.t, verifier.Verify(body, req.Header))
	assert.NoError(r.t, json.Unmarshal(body, &payload))
	assert.Equal(r.t, payload.Data.ID, req.Header.Get("webhook-id"))
	if payload.Data.Alerts != nil {
		r.digests = append(r.digests, cif.Digest{ID: payload.Data.ID, Alerts: payload.Data.Alerts})
		return
	}
	r.alerts = append(r.alerts, payload.Data.Alert)
}

func (r *rig) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

// changes returns the deliveries of real changes.
func (r *rig) changes() (alerts []cif.Alert) {
	r.locked(func() {
		for _, a := range r.alerts {
			if a.Result.Changed {
				alerts = append(alerts, a)
			}
		}
	})
	return alerts
}

func (r *rig) handle(h http.HandlerFunc) { r.locked(func() { r.handler = h }) }

// serve answers with a shop's page around what content returns.
func (r *rig) serve(content func() string) {
	r.handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		r.locked(func() { fmt.Fprint(w, shop(content())) })
	})
}

func shop(content string) string {
	return `<!DOCTYPE html><title>Oars</title><nav><a href="/">Home</a></nav><main><h1>Ash oars</h1>` + content +
		`<h2>Delivery</h2><p>Parcels leave our workshop on weekdays and travel by tracked post.</p></main>`
}

func fixed(content string) func() string { return func() string { return content } }

func (r *rig) check() cif.Result {
	r.t.Helper()
	result, err := r.monitor.Check(r.t.Context(), r.target)
	require.NoError(r.t, err)
	return result
}

var priceRise = []cif.Change{{Before: "£64", After: "£69"}}
