package httpfetch

import (
	"context"
	"maps"
	"strings"
	"sync"

	"golang.org/x/time/rate"
)

// A pacer spaces the requests to each host.
type pacer struct {
	rate float64

	mu      sync.Mutex
	hosts   map[string]*rate.Limiter
	sweepAt int // the size at which idle hosts are forgotten
}

func (p *pacer) wait(ctx context.Context, host string) error {
	if p.rate < 0 {
		return nil
	}
	return p.limiter(strings.ToLower(host)).Wait(ctx)
}

func (p *pacer) limiter(host string) *rate.Limiter {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hosts == nil {
		p.hosts = map[string]*rate.Limiter{}
	}
	if len(p.hosts) >= p.sweepAt {
		maps.DeleteFunc(p.hosts, func(_ string, l *rate.Limiter) bool { return l.Tokens() >= 1 })
		p.sweepAt = nextSweep(len(p.hosts))
	}
	if p.hosts[host] == nil {
		p.hosts[host] = rate.NewLimiter(rate.Limit(p.rate), 1)
	}
	return p.hosts[host]
}

// nextSweep returns the size at which a map of hosts is next cleared of idle
// ones. Doubling keeps the cost for each request constant.
func nextSweep(size int) int {
	const tooFewToMatter = 1000
	return 2*size + tooFewToMatter
}
