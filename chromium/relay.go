package chromium

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"

	"github.com/cif/cif/internal/netguard"
)

// A relay is an HTTP proxy that passes a page's requests on to the caller's
// proxy. It speaks HTTP because most proxies open no tunnel to port 80. The
// browser never learns the other proxy's address or password.
type relay struct {
	rule      netguard.Rule
	route     netguard.Route
	transport http.RoundTripper
	cause     *lastError
}

func (r *relay) serve(ctx context.Context, listener net.Listener) {
	server := &http.Server{Handler: r, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer server.Close()
	_ = server.Serve(listener) // it ends when the listener is closed
}

func (r *relay) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	if req.Method == http.MethodConnect {
		r.tunnel(w, req)
		return
	}
	forward := httputil.ReverseProxy{
		Rewrite:        func(p *httputil.ProxyRequest) { p.Out.URL.RawQuery = p.In.URL.RawQuery }, // as the page wrote it
		Transport:      r.transport,
		ModifyResponse: checkAdmitted,
		ErrorHandler:   func(_ http.ResponseWriter, _ *http.Request, err error) { r.abort(err) },
		ErrorLog:       log.New(io.Discard, "", 0),
	}
	forward.ServeHTTP(w, req)
}

// checkAdmitted keeps the browser from asking for a password that it cannot have.
func checkAdmitted(resp *http.Response) error {
	if resp.StatusCode == http.StatusProxyAuthRequired {
		return errors.New("the proxy answered with status 407")
	}
	return nil
}

func (r *relay) tunnel(w http.ResponseWriter, req *http.Request) {
	server, err := r.rule.Tunnel(req.Context(), r.route, req.Host)
	if err != nil {
		r.abort(err)
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		r.abort(err)
	}
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n") // splice meets the same error
	splice(req.Context(), client, server)
}

// abort ends the handler and its connection. An error status would pass for the site's.
func (r *relay) abort(err error) {
	if !errors.Is(err, context.Canceled) {
		r.cause.set(netguard.HideProxy(err))
	}
	panic(http.ErrAbortHandler)
}
