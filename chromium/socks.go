package chromium

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"

	"github.com/cif/cif/internal/netguard"
)

// A socksServer is a SOCKS5 proxy (RFC 1928) that connects directly.
type socksServer struct {
	dialer *net.Dialer
	cause  *lastError
}

// The codes of the protocol.
const (
	socksVersion     = 5
	noAuthentication = 0
	commandConnect   = 1
	addressIPv4      = 1
	addressName      = 3 // the only kind of address that Chromium sends
	succeeded        = 0
	hostUnreachable  = 4
)

func reply(code byte) []byte { return []byte{socksVersion, code, 0, addressIPv4, 0, 0, 0, 0, 0, 0} }

func (s *socksServer) serve(ctx context.Context, listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go s.connect(ctx, client)
	}
}

func (s *socksServer) connect(ctx context.Context, client net.Conn) {
	defer client.Close()
	defer context.AfterFunc(ctx, func() { client.Close() })()
	address, err := handshake(client)
	if err != nil {
		return
	}
	server, err := s.dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		if errors.Is(err, netguard.ErrPrivate) {
			s.cause.set(err)
		}
		_, _ = client.Write(reply(hostUnreachable))
		return
	}
	_, _ = client.Write(reply(succeeded)) // splice meets the same error
	splice(ctx, client, server)
}

// handshake returns the address that the client asks for.
func handshake(client io.ReadWriter) (string, error) {
	var greeting struct{ Version, Methods byte }
	if err := binary.Read(client, binary.BigEndian, &greeting); err != nil {
		return "", err
	}
	if _, err := io.CopyN(io.Discard, client, int64(greeting.Methods)); err != nil {
		return "", err
	}
	if _, err := client.Write([]byte{socksVersion, noAuthentication}); err != nil {
		return "", err
	}

	var request struct{ Version, Command, _, AddressKind, NameLength byte }
	if err := binary.Read(client, binary.BigEndian, &request); err != nil {
		return "", err
	}
	if request.Version != socksVersion || request.Command != commandConnect || request.AddressKind != addressName {
		return "", errors.ErrUnsupported
	}
	host := make([]byte, request.NameLength)
	if _, err := io.ReadFull(client, host); err != nil {
		return "", err
	}
	var port uint16
	err := binary.Read(client, binary.BigEndian, &port)
	return net.JoinHostPort(string(host), strconv.Itoa(int(port))), err
}
