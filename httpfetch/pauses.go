package httpfetch

import (
	"maps"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/cif/cif/internal/netguard"
	"github.com/cif/cif/internal/retryafter"
)

// maxPause keeps one mistaken header from ending the checks of a host.
const maxPause = 24 * time.Hour

// pauses remembers the hosts that asked not to be called for a long time.
type pauses struct {
	mu      sync.Mutex
	hosts   map[connection]pause
	sweepAt int // the size at which ended pauses are forgotten
}

// A connection is a host as one client meets it. Through another proxy, the host
// sees another client.
type connection struct{ host, proxy string }

func connectionTo(u, proxy *url.URL) connection {
	c := connection{host: netguard.HostPort(u)}
	if proxy != nil {
		c.proxy = proxy.String()
	}
	return c
}

type pause struct {
	until  time.Time
	status int
}

// note begins a pause if a response asks for one that is longer than a fetch waits.
func (p *pauses) note(u, proxy *url.URL, resp *http.Response, longestWait time.Duration) {
	isOverloaded := resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusServiceUnavailable
	wait := retryafter.In(resp.Header)
	if !isOverloaded || wait <= longestWait {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hosts == nil {
		p.hosts = map[connection]pause{}
	}
	now := time.Now()
	if len(p.hosts) >= p.sweepAt {
		maps.DeleteFunc(p.hosts, func(_ connection, old pause) bool { return old.until.Before(now) })
		p.sweepAt = nextSweep(len(p.hosts))
	}
	p.hosts[connectionTo(u, proxy)] = pause{until: now.Add(min(wait, maxPause)), status: resp.StatusCode}
}

// refusal repeats the answer of a host that is paused, and is nil for any other.
func (p *pauses) refusal(req *http.Request, proxy *url.URL) *http.Response {
	p.mu.Lock()
	current := p.hosts[connectionTo(req.URL, proxy)]
	p.mu.Unlock()
	left := time.Until(current.until)
	if left <= 0 {
		return nil
	}
	seconds := strconv.Itoa(int(math.Ceil(left.Seconds())))
	return &http.Response{StatusCode: current.status, Header: http.Header{"Retry-After": {seconds}}, Body: http.NoBody, Request: req}
}
