package netguard

import (
	"errors"
	"net"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Check only looks at an address: this test connects to none.
func TestCheck(t *testing.T) {
	for address, want := range map[string]error{
		"127.0.0.1": ErrPrivate, "10.1.2.3": ErrPrivate, "169.254.1.1": ErrPrivate, "100.64.0.1": ErrPrivate, "0.0.0.0": ErrPrivate,
		"::1": ErrPrivate, "::ffff:192.168.0.1": ErrPrivate, "fe80::1%eth0": ErrPrivate, "fd00::1": ErrPrivate,
		"93.184.216.34": nil, "2606:2800:220:1::1": nil,
	} {
		assert.ErrorIs(t, Rule{}.Check(netip.MustParseAddr(address)), want, address)
	}
}

// None of these hosts is looked up or connected to.
func TestCheckHost(t *testing.T) {
	for _, host := range []string{"::1", "localhost", "shop.LOCALHOST.", "127.1", "2130706433", "0x7f.0.0.0x1", "0177.0.0.1", "127.0.0.1.", "１２７.０.０.１"} {
		assert.ErrorIs(t, Rule{}.CheckHost(t.Context(), host), ErrPrivate, host)
	}
	assert.NoError(t, Rule{}.CheckHost(t.Context(), "93.184.216.34"))
}

func TestParseURL(t *testing.T) {
	for address, want := range map[string]error{
		"https://example.com/": nil, "HTTP://example.com": nil,
		"example.com": errNotHTTP, "file:///page.html": errNotHTTP, "http:///page": errNotHTTP, "http://a b/": errNotHTTP,
	} {
		_, err := ParseURL(address)
		assert.ErrorIs(t, err, want, address)
	}
}

func TestHideProxy(t *testing.T) {
	refused := errors.New("connection refused")
	for want, cause := range map[string]error{
		"connection refused":      refused,
		"no such host":            &net.DNSError{Err: "no such host", Name: "secret.example"},
		"private address refused": Rule{}.Check(netip.MustParseAddr("10.1.2.3")),
	} {
		dial := &net.OpError{Op: "dial", Addr: &net.TCPAddr{IP: net.IPv4(10, 1, 2, 3)}, Err: cause}
		assert.EqualError(t, HideProxy(&net.OpError{Op: "proxyconnect", Err: dial}), "through the proxy: "+want)
	}
	assert.NoError(t, HideProxy(nil))
}
