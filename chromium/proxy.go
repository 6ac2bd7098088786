package chromium

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"
	"sync/atomic"

	"github.com/cif/cif/internal/netguard"
)

// A proxy is the SOCKS5 server (RFC 1928) through which one page connects. The
// browser's own interception of requests would miss WebSockets, and could not
// see what a name resolves to.
type proxy struct {
	listener net.Listener
	dialer   *net.Dialer
	close    context.CancelFunc
	refused  atomic.Pointer[error]
}

func startProxy(ctx context.Context, rule netguard.Rule) (*proxy, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{listener: listener, dialer: rule.Dialer()}
	ctx, p.close = context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go p.serve(ctx, conn)
		}
	}()
	return p, nil
}

func (p *proxy) url() string { return "socks5://" + p.listener.Addr().String() }

// refusal returns the last refusal of an address, or nil.
func (p *proxy) refusal() error {
	if err := p.refused.Load(); err != nil {
		return *err
	}
	return nil
}

const (
	socksVersion = 5
	connect      = 1
	byName       = 3 // the only kind of address that Chromium sends
)

func reply(code byte) []byte { return []byte{socksVersion, code, 0, 1, 0, 0, 0, 0, 0, 0} }

func (p *proxy) serve(ctx context.Context, client net.Conn) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	context.AfterFunc(ctx, func() { client.Close() })
	in := bufio.NewReader(client)
	address, err := handshake(in, client)
	if err != nil {
		return
	}
	server, err := p.dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		if errors.Is(err, netguard.ErrPrivate) {
			p.refused.Store(&err)
		}
		_, _ = client.Write(reply(4)) // host unreachable
		return
	}
	context.AfterFunc(ctx, func() { server.Close() })
	if _, err := client.Write(reply(0)); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, in) // either end closing ends both
		done()
	}()
	_, _ = io.Copy(client, server)
}

// handshake returns the address that the client asks for.
func handshake(in io.Reader, out io.Writer) (address string, err error) {
	read := func(n int) []byte {
		b := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(in, b)
		}
		return b
	}
	if read(int(read(2)[1])); err != nil { // the ways to authenticate
		return "", err
	}
	_, err = out.Write([]byte{socksVersion, 0})
	request := read(5)
	if err == nil && (request[0] != socksVersion || request[1] != connect || request[3] != byName) {
		return "", errors.ErrUnsupported
	}
	host, port := read(int(request[4])), binary.BigEndian.Uint16(read(2))
	return net.JoinHostPort(string(host), strconv.Itoa(int(port))), err
}
