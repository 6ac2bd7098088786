package netguard

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

// A Route picks the proxy for a URL, or nil for a direct connection.
type Route func(*url.URL) (*url.URL, error)

// Through returns the route that always picks one proxy.
func Through(via *url.URL) Route {
	return func(*url.URL) (*url.URL, error) { return via, nil }
}

// FromEnvironment returns the route that HTTP_PROXY, HTTPS_PROXY and NO_PROXY
// describe at the time of the call.
func FromEnvironment() Route { return httpproxy.FromEnvironment().ProxyFunc() }

// ParseProxy parses the URL of a proxy. Its error does not quote the address.
func ParseProxy(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || defaultPorts[u.Scheme] == "" {
		return nil, errors.New("the proxy must be a URL that starts with http://, https:// or socks5://")
	}
	return u, nil
}

// proxyFor returns the proxy for a URL, once the rule allows both. The proxy's
// name is checked here too, because a caller's dialer may not check it.
func (r Rule) proxyFor(ctx context.Context, route Route, to *url.URL) (*url.URL, error) {
	via, err := route(to)
	if err != nil || via == nil {
		return nil, err
	}
	if r.CheckHost(ctx, via.Hostname()) != nil {
		return nil, fmt.Errorf("the proxy: %w", ErrPrivate)
	}
	return via, r.CheckHost(ctx, to.Hostname())
}

// Tunnel opens a connection to a host and port, through the proxy that route
// picks for HTTPS. The caller must be the first to speak on it.
func (r Rule) Tunnel(ctx context.Context, route Route, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	via, err := r.proxyFor(ctx, route, &url.URL{Scheme: "https", Host: address})
	switch {
	case err != nil:
		return nil, err
	case via == nil:
		return r.Dialer().DialContext(ctx, "tcp", address)
	case via.Scheme == "http" || via.Scheme == "https":
		return r.tunnelHTTP(ctx, via, address)
	}
	socks, err := proxy.FromURL(via, r.Dialer())
	if err != nil {
		return nil, err
	}
	return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
}

func (r Rule) tunnelHTTP(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	dial := r.Dialer().DialContext
	if via.Scheme == "https" {
		dial = (&tls.Dialer{NetDialer: r.Dialer()}).DialContext
	}
	conn, err := dial(ctx, "tcp", HostPort(via))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := connect(conn, via.User, address); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// connect asks an HTTP proxy for a tunnel (RFC 9110, section 9.3.6).
func connect(conn net.Conn, user *url.Userinfo, address string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		credentials := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		req.Header.Set("Proxy-Authorization", "Basic "+credentials)
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	resp, err := http.ReadResponse(bufio.NewReader(conn), req) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy answered with status %d", resp.StatusCode)
	}
	return nil
}

// HideProxy returns the cause of a network error without its addresses, since
// those of a proxy may be secret. Other errors are returned as they are.
func HideProxy(err error) error {
	var operation *net.OpError
	if !errors.As(err, &operation) {
		return err
	}
	for errors.As(err, &operation) {
		err = operation.Err
	}
	var lookup *net.DNSError
	if errors.As(err, &lookup) {
		err = errors.New(lookup.Err)
	} else if errors.Is(err, ErrPrivate) {
		err = ErrPrivate
	}
	return fmt.Errorf("through the proxy: %w", err)
}
