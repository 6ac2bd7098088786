package netguard

import (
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
