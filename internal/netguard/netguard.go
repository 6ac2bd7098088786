// Package netguard keeps connections away from private addresses, so that a URL
// from a user cannot reach into the network that a monitor runs in.
package netguard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/idna"
)

// ErrPrivate is returned for an address that the rule refuses.
var ErrPrivate = errors.New("private address refused")

// A Rule allows public addresses, and those that it names.
type Rule struct {
	AllowPrivate bool
	Allow        []netip.Prefix
}

// dialTimeout leaves time to try again within a fetch's usual 30 seconds.
const dialTimeout = 15 * time.Second

var public = ssrf.New(ssrf.WithAnyPort())

// Check returns ErrPrivate unless the rule allows the address.
func (r Rule) Check(addr netip.Addr) error {
	addr = addr.Unmap().WithZone("")
	listed := slices.ContainsFunc(r.Allow, func(p netip.Prefix) bool { return p.Contains(addr) })
	if r.AllowPrivate || listed || public.SafeAddr(addr) == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrPrivate, addr)
}

// CheckHost checks a host that something else will connect to, such as a proxy.
// A name that does not resolve here passes, since only the other side knows it.
func (r Rule) CheckHost(ctx context.Context, host string) error {
	if r.AllowPrivate {
		return nil
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return r.Check(addr)
	}
	host = canonicalHost(host)
	name := strings.TrimSuffix(host, ".")
	lastLabel := name[strings.LastIndexByte(name, '.')+1:]
	if lastLabel == "localhost" { // RFC 6761 gives all such names to the loopback
		return r.Check(netip.AddrFrom4([4]byte{127, 0, 0, 1}))
	}
	if isNumber(lastLabel) {
		// Other resolvers read 127.1 and 0x7f000001 as addresses, and Go's does not.
		return fmt.Errorf("%w: %s is an address in an unusual form", ErrPrivate, host)
	}
	addrs, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, addr := range addrs {
		if err := r.Check(addr); err != nil {
			return err
		}
	}
	return nil
}

func isNumber(label string) bool {
	base := 10
	digits, isHex := strings.CutPrefix(label, "0x")
	if isHex {
		base = 16
	}
	_, err := strconv.ParseUint(digits, base, 64)
	return err == nil
}

// Dialer returns a dialer that checks each address after the name is resolved,
// so that no answer from DNS can get around it.
func (r Rule) Dialer() *net.Dialer {
	control := func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return r.Check(to.Addr())
	}
	return &net.Dialer{Timeout: dialTimeout, Control: control}
}

// ParseURL parses the address of a web page or endpoint. Its error does not
// quote the address, which may hold a secret.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, errNotHTTP
	}
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	if !isHTTP || u.Host == "" {
		return nil, errNotHTTP
	}
	return u, nil
}

var errNotHTTP = errors.New("the URL must be valid, and start with http:// or https://")

// HostPort returns the host and port that a URL connects to.
func HostPort(u *url.URL) string {
	port := cmp.Or(u.Port(), defaultPorts[u.Scheme])
	return net.JoinHostPort(canonicalHost(u.Hostname()), port)
}

// canonicalHost returns a host as it is looked up: in ASCII and lower case.
func canonicalHost(host string) string {
	ascii, err := idna.Lookup.ToASCII(host)
	if err != nil {
		return strings.ToLower(host)
	}
	return ascii
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}
