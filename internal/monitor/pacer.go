package monitor

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// requestsPerHost is fewer than the six connections that a browser opens to a host.
const requestsPerHost = 4

// A Pacer keeps requests polite: few at once to a host, or one at a time with a pause.
type Pacer struct {
	delay time.Duration
	mu    sync.Mutex
	busy  map[string]chan struct{} // by host, with an element for each request or pause
}

// NewPacer returns a Pacer with a pause, which may be zero.
func NewPacer(delay time.Duration) *Pacer {
	return &Pacer{delay: delay, busy: map[string]chan struct{}{}}
}

// Wait blocks until the host of an address may get a request. Call done after its answer.
func (p *Pacer) Wait(ctx context.Context, address string) (done func(), err error) {
	busy := p.slots(hostOf(address))
	select {
	case busy <- struct{}{}:
		return func() { time.AfterFunc(p.delay, func() { <-busy }) }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *Pacer) slots(host string) chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.busy[host] == nil {
		atOnce := requestsPerHost
		if p.delay > 0 {
			atOnce = 1
		}
		p.busy[host] = make(chan struct{}, atOnce)
	}
	return p.busy[host]
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

// HostsInTurn orders pages so that each host's first comes before any host's second,
// and so on. The workers then do not all wait for one host.
func HostsInTurn[T any](pages []T, address func(T) string) []T {
	var turns [][]T
	taken := map[string]int{}
	for _, page := range pages {
		host := hostOf(address(page))
		turn := taken[host]
		taken[host]++
		if turn == len(turns) {
			turns = append(turns, nil)
		}
		turns[turn] = append(turns[turn], page)
	}
	return slices.Concat(turns...)
}
