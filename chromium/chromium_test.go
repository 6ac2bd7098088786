package chromium

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/testenv"
)

// shared owns the browser of all tests but the one that kills its own.
var shared = New(Options{})

func TestMain(m *testing.M) {
	// Tests mostly wait for a quiet network, so more can run at once than there are cores.
	_ = flag.Set("test.parallel", "6")
	m.Run()
	_ = shared.Close()
}

// renderer returns a Renderer on the shared browser.
func renderer(t *testing.T, opts Options) *Renderer {
	testenv.Chromium(t)
	browser, err := shared.start()
	require.NoError(t, err)
	r := New(opts)
	r.browser, r.profile, r.stop = browser, shared.profileFolder(), func() error { return nil }
	return r
}

func render(t *testing.T, req cif.Request) cif.Capture {
	t.Helper()
	c, err := renderer(t, Options{AllowPrivate: true}).Render(t.Context(), req)
	require.NoError(t, err)
	return c
}

// site serves pages by path, and gives any other path to rest, if there is one.
func site(t *testing.T, pages map[string]string, rest http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if page, ok := pages[req.URL.Path]; ok {
			fmt.Fprint(w, "<!DOCTYPE html>", page)
		} else if rest != nil {
			rest(w, req)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

// serve answers "/" with a page, and holds any other request open.
func serve(t *testing.T, status int, page string) cif.Request {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/never" {
			<-req.Context().Done()
			return
		}
		w.WriteHeader(status)
		fmt.Fprint(w, "<!DOCTYPE html>", page)
	}))
	t.Cleanup(server.Close)
	return cif.Request{URL: server.URL}
}

func TestRender(t *testing.T) {
	t.Parallel()
	r := renderer(t, Options{AllowPrivate: true, Width: 640})
	req := serve(t, http.StatusNotFound, `<body style="margin:0"><div style="height:2000px"></div><div id=host></div><p id=p></p><script>
		alert("hello"); p.textContent = "built " + (1 + 1); host.attachShadow({mode: "open"}).innerHTML = "in the " + "shadow"</script>`)
	req.Screenshot = true
	c, err := r.Render(t.Context(), req)
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, c.Status)
	assert.Contains(t, string(c.Body), "built 2")
	assert.Contains(t, string(c.Body), "in the shadow")
	img, err := cif.DecodePNG(c.Screenshot.PNG, cif.Limits{})
	require.NoError(t, err)
	assert.Equal(t, 640, img.Bounds().Dx())
	require.Len(t, c.Screenshot.Text, 1)
	assert.Greater(t, c.Screenshot.Text[0].Y, 2000)
	assert.True(t, c.Screenshot.Text[0].Rect().In(img.Bounds()))
}

func TestABusyPageIsTakenAsItIs(t *testing.T) {
	t.Parallel()
	r := renderer(t, Options{AllowPrivate: true, MaxWait: 3 * time.Second})
	c, err := r.Render(t.Context(), serve(t, http.StatusOK, `<p>So far<script>fetch("/never")</script>`))
	require.NoError(t, err)
	assert.Contains(t, string(c.Body), "So far")

	req := serve(t, http.StatusOK, "")
	req.URL += "/never"
	_, err = r.Render(t.Context(), req)
	require.ErrorIs(t, err, errLate)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, err = r.Render(ctx, req)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestAStuckScriptIsGivenUp(t *testing.T) {
	t.Parallel()
	r := renderer(t, Options{AllowPrivate: true, MaxWait: 3 * time.Second})
	testenv.Long(t)
	ctx, cancel := context.WithTimeout(t.Context(), readTime)
	defer cancel()
	_, err := r.Render(ctx, serve(t, http.StatusOK, `<p>Text<script>for (;;);</script>`))
	assert.ErrorIs(t, err, errStuck)
}

func TestOneBrowserServesManyPagesAndComesBack(t *testing.T) {
	t.Parallel()
	testenv.Chromium(t)
	testenv.Long(t)
	r := New(Options{AllowPrivate: true})
	defer r.Close()
	req := serve(t, http.StatusOK, `<script>document.write("seen:" + document.cookie + ";"); document.cookie = "a=1"</script>`)
	render := func() {
		c, err := r.Render(t.Context(), req)
		assert.NoError(t, err)
		assert.Contains(t, string(c.Body), "seen:;", "each page has a fresh profile")
	}
	render()
	first := chromedp.FromContext(r.browser).Browser.Process()
	var group sync.WaitGroup
	for range 2 {
		group.Go(render)
	}
	group.Wait()
	require.Equal(t, first, chromedp.FromContext(r.browser).Browser.Process())
	require.NoError(t, first.Kill())
	render()
}

func TestEveryRequestIsHeldToTheRule(t *testing.T) {
	t.Parallel()
	// The page is on 127.0.0.1, which is allowed, and calls a server on 127.0.0.2.
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		testenv.Missing(t, "a second loopback address")
	}
	var paths sync.Map
	var connections atomic.Int32
	inner := &httptest.Server{Listener: listener, Config: &http.Server{
		Handler:   http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) { paths.Store(req.URL.Path, true) }),
		ConnState: func(net.Conn, http.ConnState) { connections.Add(1) },
	}}
	inner.Start()
	defer inner.Close()
	page := serve(t, http.StatusOK, strings.ReplaceAll(`<p>Text<img src="http://HOST/image"><iframe src="http://HOST/frame"></iframe>
		<script>fetch("http://HOST/fetch"); new WebSocket("ws://HOST/socket")</script>`, "HOST", listener.Addr().String()))
	redirect := httptest.NewServer(http.RedirectHandler(inner.URL, http.StatusFound))
	defer redirect.Close()

	r := renderer(t, Options{Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}})
	_, err = r.Render(t.Context(), page)
	require.NoError(t, err)
	_, err = r.Render(t.Context(), cif.Request{URL: redirect.URL})
	require.ErrorIs(t, err, ErrPrivateAddress)
	_, err = renderer(t, Options{}).Render(t.Context(), page)
	require.ErrorIs(t, err, ErrPrivateAddress)
	assert.Zero(t, connections.Load())

	_, err = renderer(t, Options{AllowPrivate: true}).Render(t.Context(), page)
	require.NoError(t, err)
	for _, path := range []string{"/image", "/frame", "/fetch", "/socket"} {
		_, reached := paths.Load(path)
		assert.True(t, reached, "%s, when it is allowed", path)
	}
}

func TestWhatCannotBeRendered(t *testing.T) {
	_, err := New(Options{}).Render(t.Context(), cif.Request{URL: "file:///page.html"})
	require.ErrorContains(t, err, "http://")
	_, err = New(Options{Path: "no-such-browser"}).Render(t.Context(), serve(t, http.StatusOK, ""))
	assert.ErrorIs(t, err, ErrNoBrowser)
}
