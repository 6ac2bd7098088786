// Package netguard keeps connections away from private addresses, so that a URL
// from a user cannot reach into the network that a monitor runs in.
package netguard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// ErrPrivate is returned for an address that the rule refuses.
var ErrPrivate = errors.New("private address refused")

// A Rule allows public addresses, and those that it names.
type Rule struct {
	AllowPrivate bool
	Allow        []netip.Prefix
}

var public = ssrf.New(ssrf.WithAnyPort())

// Check returns ErrPrivate unless the rule allows the address.
func (r Rule) Check(addr netip.Addr) error {
	addr = addr.Unmap().WithZone("")
	if r.AllowPrivate || public.SafeAddr(addr) == nil || slices.ContainsFunc(r.Allow, func(p netip.Prefix) bool { return p.Contains(addr) }) {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrPrivate, addr)
}

// Dialer returns a dialer that checks each address after the name is resolved,
// so that no answer from DNS can get around it.
func (r Rule) Dialer() *net.Dialer {
	return &net.Dialer{Timeout: 15 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return r.Check(to.Addr())
	}}
}

// Client returns a copy of base, which may be nil, that holds every request and
// redirect to the rule.
func (r Rule) Client(base *http.Client) *http.Client {
	var c http.Client
	if base != nil {
		c = *base
	}
	if c.Transport == nil {
		c.Transport = &http.Transport{
			DialContext: r.Dialer().DialContext, ForceAttemptHTTP2: true,
			MaxIdleConns: 100, MaxIdleConnsPerHost: 8, IdleConnTimeout: time.Minute,
		}
	} else if !r.AllowPrivate {
		c.Transport = guarded{c.Transport, r}
	}
	return &c
}

// guarded wraps a transport whose dialer is out of reach. It checks what the
// name resolves to, and again the connection, before anything is sent on it.
type guarded struct {
	next http.RoundTripper
	rule Rule
}

func (g guarded) RoundTrip(req *http.Request) (*http.Response, error) {
	addrs, _ := net.DefaultResolver.LookupNetIP(req.Context(), "ip", req.URL.Hostname()) // the transport reports a bad name
	for _, addr := range addrs {
		if err := g.rule.Check(addr); err != nil {
			return nil, err
		}
	}
	ctx, refuse := context.WithCancelCause(req.Context())
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if tcp, ok := info.Conn.RemoteAddr().(*net.TCPAddr); ok {
			if err := g.rule.Check(tcp.AddrPort().Addr()); err != nil {
				refuse(err)
				info.Conn.Close()
			}
		}
	}})
	resp, err := g.next.RoundTrip(req.WithContext(ctx))
	if cause := context.Cause(ctx); err != nil && errors.Is(cause, ErrPrivate) {
		return nil, cause
	}
	return resp, err
}
