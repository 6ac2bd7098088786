// Package testproxy is an HTTP proxy on the loopback, for the tests of adapters.
package testproxy

import (
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"sync"
	"testing"

	"github.com/cif/cif/internal/testenv"
)

// Password is the password in a proxy's URL.
const Password = "proxy-secret"

const credentials = "ann:" + Password

// A Proxy sends every request to one server, whatever host it names.
type Proxy struct {
	// URL holds the user and password that the proxy insists on.
	URL string

	site  string
	mu    sync.Mutex
	hosts []string
}

// Start runs a proxy on 127.0.0.1, in front of site, until the test ends.
func Start(t testing.TB, site *httptest.Server) *Proxy {
	p := &Proxy{site: site.Listener.Addr().String()}
	server := httptest.NewServer(http.HandlerFunc(p.serve))
	t.Cleanup(server.Close)
	p.URL = "http://" + credentials + "@" + server.Listener.Addr().String()
	return p
}

// Hosts returns the hosts that the proxy was asked for, in order.
func (p *Proxy) Hosts() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.hosts)
}

func (p *Proxy) serve(w http.ResponseWriter, req *http.Request) {
	if req.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(credentials)) {
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	p.mu.Lock()
	p.hosts = append(p.hosts, req.Host)
	p.mu.Unlock()
	if req.Method == http.MethodConnect {
		p.tunnel(w)
		return
	}
	forward := httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Host = p.site }}
	forward.ServeHTTP(w, req)
}

func (p *Proxy) tunnel(w http.ResponseWriter) {
	server, err := net.Dial("tcp", p.site)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		defer client.Close()
		_, _ = io.Copy(client, server)
	}()
	_, _ = io.Copy(server, client)
}

// OtherHost runs a server on 127.0.0.2 until the test ends, so that a test can
// allow 127.0.0.1 and still have a private address to refuse.
func OtherHost(t testing.TB, handler http.HandlerFunc) *httptest.Server {
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		testenv.Missing(t, "a second loopback address")
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}}
	server.Start()
	t.Cleanup(server.Close)
	return server
}
