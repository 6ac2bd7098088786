package chromium

import (
	"context"
	"io"
	"net"
	"sync/atomic"

	"github.com/cif/cif/internal/netguard"
)

// startProxy runs the proxy through which one page connects until ctx ends, and
// returns its URL. The browser's own interception of requests would miss
// WebSockets, and could not see what a name resolves to.
//
// A nil route connects directly. The proxy tells cause why it failed a request.
func startProxy(ctx context.Context, rule netguard.Rule, route netguard.Route, cause *lastError) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	if route == nil {
		go (&socksServer{dialer: rule.Dialer(), cause: cause}).serve(ctx, listener)
		return "socks5://" + listener.Addr().String(), nil
	}
	client, err := rule.ClientVia(nil, route)
	if err != nil {
		return "", err
	}
	go (&relay{rule: rule, route: route, transport: client.Transport, cause: cause}).serve(ctx, listener)
	return "http://" + listener.Addr().String(), nil
}

// splice copies each connection to the other, until either of them or ctx ends.
// It closes both.
func splice(ctx context.Context, client, server net.Conn) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	context.AfterFunc(ctx, func() {
		client.Close()
		server.Close()
	})
	go func() {
		defer done()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}

// lastError holds the latest of the errors that several goroutines meet.
type lastError struct{ err atomic.Pointer[error] }

func (l *lastError) set(err error) { l.err.Store(&err) }

func (l *lastError) get() error {
	if err := l.err.Load(); err != nil {
		return *err
	}
	return nil
}
