package netguard

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"time"
)

// Client returns a copy of base, which may be nil, that holds every request and
// redirect to the rule.
func (r Rule) Client(base *http.Client) *http.Client {
	var client http.Client
	if base != nil {
		client = *base
	}
	if client.Transport == nil {
		client.Transport = r.transport()
	} else if !r.AllowPrivate {
		client.Transport = guarded{next: client.Transport, rule: r}
	}
	return &client
}

// ClientVia is like Client, and sends requests through the proxies that route
// picks. Both the proxy and the host behind it are held to the rule.
//
// It keeps no connection open, so it needs no closing, and no connection that
// one proxy made can serve a request meant for another.
func (r Rule) ClientVia(base *http.Client, route Route) (*http.Client, error) {
	var client http.Client
	if base != nil {
		client = *base
	}
	var transport *http.Transport
	switch own := client.Transport.(type) {
	case nil:
		transport = r.transport()
		client.Transport = transport
	case *http.Transport:
		transport = own.Clone()
		client.Transport = guarded{next: transport, rule: r}
	default:
		return nil, errors.New("a proxy needs a Client whose Transport is nil or an *http.Transport")
	}
	transport.DisableKeepAlives = true
	transport.Proxy = func(req *http.Request) (*url.URL, error) {
		return r.proxyFor(req.Context(), route, req.URL)
	}
	return &client, nil
}

func (r Rule) transport() *http.Transport {
	return &http.Transport{
		DialContext:         r.Dialer().DialContext,
		ForceAttemptHTTP2:   true,
		MaxIdleConns:        100,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     time.Minute,
	}
}

// guarded wraps a transport whose dialer is out of reach. It checks what the
// name resolves to, and again the connection, before anything is sent on it.
type guarded struct {
	next http.RoundTripper
	rule Rule
}

func (g guarded) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := g.rule.CheckHost(req.Context(), req.URL.Hostname()); err != nil {
		return nil, err
	}
	ctx, refuse := context.WithCancelCause(req.Context())
	checkConnection := func(info httptrace.GotConnInfo) {
		tcp, ok := info.Conn.RemoteAddr().(*net.TCPAddr)
		if !ok {
			return
		}
		if err := g.rule.Check(tcp.AddrPort().Addr()); err != nil {
			refuse(err)
			info.Conn.Close()
		}
	}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: checkConnection})
	resp, err := g.next.RoundTrip(req.WithContext(ctx))
	cause := context.Cause(ctx)
	if err != nil && errors.Is(cause, ErrPrivate) {
		return nil, cause
	}
	return resp, err
}
