package chromium

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/access"
	"github.com/cif/cif/internal/netguard"
	"github.com/cif/cif/internal/testproxy"
)

// A recorder keeps the last request for each path, as it was sent.
type recorder struct{ requests sync.Map }

func (r *recorder) record(w http.ResponseWriter, req *http.Request) {
	dump, _ := httputil.DumpRequest(req, true)
	r.requests.Store(req.URL.Path, string(dump))
	fmt.Fprint(w, "recorded")
}

func (r *recorder) request(t *testing.T, path string) string {
	dump, ok := r.requests.Load(path)
	require.True(t, ok, "%s was not requested", path)
	return dump.(string)
}

func TestUserAgentAndLocale(t *testing.T) {
	t.Parallel()
	server := site(t, nil, func(w http.ResponseWriter, req *http.Request) {
		fmt.Fprint(w, req.UserAgent(), " ", req.Header.Get("Accept-Language"),
			` <script>document.write(navigator.language, " ", (1234.5).toLocaleString())</script>`)
	})
	c := render(t, cif.Request{URL: server.URL, Access: &cif.Access{UserAgent: "Mine/1", Locale: "de-DE"}})
	assert.Equal(t, "Mine/1 de-DE de-DE 1.234,5", words(c.Body))
	c = render(t, cif.Request{URL: server.URL, Access: &cif.Access{Locale: "de-DE"}})
	assert.Regexp(t, `^Mozilla/5.0 .* de-DE de-DE 1.234,5$`, words(c.Body))
}

func TestSecretsStayWithTheirHost(t *testing.T) {
	t.Parallel()
	var home, away recorder
	other := site(t, nil, away.record) // the same host, on another port
	page := strings.ReplaceAll(`<img src=/image><img src=/far/image><img src=OTHER/direct><iframe src=OTHER/frame></iframe>
		<script>fetch("/far/fetch", { mode: "no-cors", credentials: "include" })</script>`, "OTHER", other.URL)
	server := site(t, nil, func(w http.ResponseWriter, req *http.Request) {
		switch path, isFar := strings.CutPrefix(req.URL.Path, "/far"); {
		case isFar:
			http.Redirect(w, req, other.URL+path, http.StatusFound)
		case path == "/near":
			http.Redirect(w, req, "/page", http.StatusTemporaryRedirect)
		case path == "/leave":
			http.Redirect(w, req, other.URL+"/left", http.StatusTemporaryRedirect)
		default:
			_, _ = io.WriteString(w, page)
			home.record(w, req)
		}
	})
	secrets := &cif.Access{Body: "q=secret", Headers: map[string]string{"X-Api-Key": "secret"}, Cookies: map[string]string{"id": "secret"}}

	render(t, cif.Request{URL: server.URL + "/near", Access: secrets})
	assert.Regexp(t, `(?s)^POST .*Content-Type: application/x-www-form-urlencoded.*Cookie: id=secret.*X-Api-Key: secret.*q=secret$`, home.request(t, "/page"))
	assert.Regexp(t, `(?s)^GET .*Cookie: id=secret.*X-Api-Key: secret`, home.request(t, "/image"))
	render(t, cif.Request{URL: server.URL + "/far/page", Access: secrets})
	for _, path := range []string{"/image", "/direct", "/frame", "/fetch", "/page"} {
		assert.NotContains(t, away.request(t, path), "secret", path)
	}
	_, err := renderer(t, Options{AllowPrivate: true}).Render(t.Context(), cif.Request{URL: server.URL + "/leave", Access: secrets})
	assert.ErrorIs(t, err, access.ErrBodyLeaves)
}

func TestAPageGoesThroughItsProxy(t *testing.T) {
	t.Parallel()
	inner := testproxy.OtherHost(t, func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") })
	var seen recorder
	server := site(t, map[string]string{"/": `<p>Text<iframe src="` + inner.URL + `"></iframe>
		<script>new WebSocket("ws://" + location.host + "/socket"); new WebSocket("ws://` + inner.Listener.Addr().String() + `")</script>`}, seen.record)
	proxy := testproxy.Start(t, server)
	r := renderer(t, Options{Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}})
	through := func(address, proxyURL string) (cif.Capture, error) {
		return r.Render(t.Context(), cif.Request{URL: address, Access: &cif.Access{Proxy: proxyURL}})
	}

	c, err := through(server.URL, proxy.URL)
	require.NoError(t, err)
	assert.Equal(t, "Text", words(c.Body))
	assert.Contains(t, seen.request(t, "/socket"), "Upgrade: websocket")
	assert.Contains(t, proxy.Hosts(), server.Listener.Addr().String())

	_, err = through(inner.URL, proxy.URL)
	require.ErrorIs(t, err, ErrPrivateAddress, "a private page")
	_, err = through(server.URL, inner.URL)
	require.ErrorIs(t, err, ErrPrivateAddress, "a private proxy")
	assert.NotContains(t, proxy.Hosts(), inner.Listener.Addr().String())

	_, err = through(server.URL, strings.Replace(proxy.URL, testproxy.Password, "wrong-secret", 1))
	require.ErrorContains(t, err, "407")
	assert.NotContains(t, err.Error(), "secret")
}

func TestProxiesFromTheEnvironment(t *testing.T) {
	proxy := testproxy.Start(t, site(t, map[string]string{"/": "<p>Text"}, nil))
	t.Setenv("HTTP_PROXY", proxy.URL)
	t.Setenv("NO_PROXY", "other.invalid")
	assert.Nil(t, New(Options{}).route, "the environment counts only on request")
	r := renderer(t, Options{AllowPrivate: true, ProxyFromEnvironment: true})
	c, err := r.Render(t.Context(), cif.Request{URL: "http://shop.invalid/"})
	require.NoError(t, err)
	assert.Equal(t, "Text", words(c.Body))
	assert.Contains(t, proxy.Hosts(), "shop.invalid")
}

// A tunnel carries a page's HTTPS and WebSockets.
func TestTunnelsAreHeldToTheRule(t *testing.T) {
	server := site(t, map[string]string{"/": "Text"}, nil)
	inner := testproxy.OtherHost(t, func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") })
	innerAddress := inner.Listener.Addr().String()
	socksURL, err := startProxy(t.Context(), netguard.Rule{AllowPrivate: true}, nil, &lastError{})
	require.NoError(t, err)
	rule := netguard.Rule{Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("::1/128")}}
	byName := strings.Replace(server.Listener.Addr().String(), "127.0.0.1", "localhost", 1) // our SOCKS server takes only names
	tunnel := func(proxyURL, address string) (net.Conn, error) {
		via, _ := netguard.ParseProxy(proxyURL) // nil for a direct connection
		return rule.Tunnel(t.Context(), netguard.Through(via), address)
	}

	for _, proxyURL := range []string{"", socksURL, testproxy.Start(t, server).URL} {
		conn, err := tunnel(proxyURL, byName)
		require.NoError(t, err, proxyURL)
		fmt.Fprint(conn, "GET / HTTP/1.0\r\n\r\n")
		answer, _ := io.ReadAll(conn)
		assert.Contains(t, string(answer), "Text", proxyURL)
		conn.Close()

		_, err = tunnel(proxyURL, innerAddress)
		require.ErrorIs(t, err, ErrPrivateAddress, "a private host through %q", proxyURL)
	}
	for _, scheme := range []string{"http", "https", "socks5"} {
		_, err = tunnel(scheme+"://"+innerAddress, byName)
		require.ErrorIs(t, err, ErrPrivateAddress, "a private %s proxy", scheme)
	}
}

func TestAnotherOriginIsReferredToByOriginAlone(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		policy, link string
		headers      map[string]string
	}{
		"a lax policy":             {"unsafe-url", "OTHER/link", nil},
		"headers":                  {"strict-origin-when-cross-origin", "/far/link", map[string]string{"X-Api-Key": "secret"}},
		"a lax policy and headers": {"unsafe-url", "/far/link", map[string]string{"X-Api-Key": "secret"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var home, away recorder
			other := site(t, nil, away.record)
			page := `<meta name=referrer content=` + test.policy + `><a href=` + test.link + `>Out</a><img src=/own><img src=/far/redirected>
				<img src=OTHER/image><iframe src=OTHER/frame></iframe><script>fetch("OTHER/fetch", { mode: "no-cors" })</script>`
			server := site(t, map[string]string{"/private": strings.ReplaceAll(page, "OTHER", other.URL)}, func(w http.ResponseWriter, req *http.Request) {
				if path, isFar := strings.CutPrefix(req.URL.Path, "/far"); isFar {
					http.Redirect(w, req, other.URL+path, http.StatusFound)
					return
				}
				home.record(w, req)
			})
			address := server.URL + "/private?api_key=secret"
			render(t, cif.Request{URL: address, Access: &cif.Access{Headers: test.headers, Steps: []cif.Step{{Click: "a"}}}})
			assert.Contains(t, home.request(t, "/own"), "Referer: "+address+"\r\n")
			for _, path := range []string{"/image", "/frame", "/fetch", "/redirected", "/link"} {
				assert.Contains(t, away.request(t, path), "Referer: "+server.URL+"/\r\n", path)
				assert.NotContains(t, away.request(t, path), "secret", path)
			}
		})
	}
}

func TestErrorsHoldNoSecretOfTheURL(t *testing.T) {
	t.Parallel()
	server := site(t, map[string]string{"/": `<p>Text<script>String.prototype.toWellFormed = () => { throw new Error("at " + location.href) }</script>`}, nil)
	host := server.Listener.Addr().String()
	r := renderer(t, Options{AllowPrivate: true})
	_, err := r.Render(t.Context(), cif.Request{URL: "http://ann:hunter2@" + host + "/?api_key=hunter3"})
	require.ErrorContains(t, err, host)
	assert.NotContains(t, err.Error(), "hunter")
	_, err = r.Render(t.Context(), cif.Request{URL: "ftp://ann:hunter2@" + host + "/?api_key=hunter3"})
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "hunter")
}
