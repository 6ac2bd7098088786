package httpfetch

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/testproxy"
)

// quick are the options of a fetcher that never waits.
var quick = Options{AllowPrivate: true, PerHost: -1, Attempts: 1}

func fetch(t *testing.T, opts Options, r cif.Request) cif.Capture {
	t.Helper()
	c, err := New(opts).Fetch(t.Context(), r)
	require.NoError(t, err)
	return c
}

// echo answers with the request's method, header and body.
func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fmt.Fprintln(w, r.Method)
	_ = r.Header.Write(w)
	fmt.Fprintf(w, "body: %s", body)
}

func TestAccessShapesTheRequest(t *testing.T) {
	req := serve(t, echo)
	for name, c := range map[string]struct {
		access cif.Access
		want   []string
	}{
		"nothing":       {cif.Access{}, []string{"GET\n", "Accept: text/html"}},
		"a form":        {cif.Access{Body: "q=oars"}, []string{"POST\n", "x-www-form-urlencoded", "body: q=oars"}},
		"JSON":          {cif.Access{Method: "put", Body: `{"q":1}`}, []string{"PUT\n", "Content-Type: application/json"}},
		"a named type":  {cif.Access{Body: "{}", Headers: map[string]string{"content-type": "text/x-query"}}, []string{"Content-Type: text/x-query"}},
		"who is asking": {cif.Access{UserAgent: "Mine/1", Locale: "de_de"}, []string{"User-Agent: Mine/1", "Accept-Language: de-DE"}},
		"cookies": {
			cif.Access{Cookies: map[string]string{"b": `{"ok":true}`}, Headers: map[string]string{"cookie": "a=1; b=old"}},
			[]string{`Cookie: a=1; b={"ok":true}` + "\r"},
		},
	} {
		req.Access = &c.access
		body := string(fetch(t, quick, req).Body)
		for _, want := range c.want {
			assert.Contains(t, body, want, name)
		}
	}
}

func TestSecretsStayWithTheirHost(t *testing.T) {
	other := serve(t, echo)
	req := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/near":
			http.Redirect(w, r, "/echo", http.StatusTemporaryRedirect)
		case "/far":
			http.Redirect(w, r, other.URL, http.StatusSeeOther)
		case "/far-with-body":
			http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
		default:
			echo(w, r)
		}
	})
	opts := quick
	opts.Header = http.Header{"X-Team": {"secret"}, "Cookie": {"team=secret"}, "User-Agent": {"Mine/1"}}
	secrets := &cif.Access{Body: "secret", Headers: map[string]string{"X-Api-Key": "secret"}, Cookies: map[string]string{"id": "secret"}}

	near := string(fetch(t, opts, cif.Request{URL: req.URL + "/near", Access: secrets}).Body)
	assert.Equal(t, 5, strings.Count(near, "secret"), near)
	far := string(fetch(t, opts, cif.Request{URL: req.URL + "/far", Access: secrets}).Body)
	assert.NotContains(t, far, "secret")
	assert.Contains(t, far, "User-Agent: Mine/1")
	_, err := New(opts).Fetch(t.Context(), cif.Request{URL: req.URL + "/far-with-body", Access: secrets})
	assert.ErrorContains(t, err, "body to another host")
}

func TestErrorsHoldNoSecret(t *testing.T) {
	req := serve(t, echo)
	hangsUp := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for name, access := range map[string]cif.Access{
		"a header's value":      {Headers: map[string]string{"X-Key": "secret\n"}},
		"a header's name":       {Headers: map[string]string{"X-Key: secret": ""}},
		"a cookie":              {Cookies: map[string]string{"id": "secret; other=1"}},
		"a method":              {Method: "GET secret"},
		"a locale":              {Locale: "secret!"},
		"a proxy's URL":         {Proxy: "http://ann:secret@bad host/"},
		"a proxy with no kind":  {Proxy: "ann:secret@host:8080"},
		"a proxy that hangs up": {Proxy: strings.Replace(hangsUp.URL, "//", "//ann:secret@", 1)},
	} {
		req.Access = &access
		_, err := New(quick).Fetch(t.Context(), req)
		require.Error(t, err, name)
		assert.NotContains(t, strings.ToLower(err.Error()), "secret", name)
	}
}

func TestCookiesLastForOneFetch(t *testing.T) {
	req := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			assert.Equal(t, "id=old; theme=dark", r.Header.Get("Cookie"))
			http.SetCookie(w, &http.Cookie{Name: "id", Value: "new"})
			http.Redirect(w, r, "/page", http.StatusFound)
			return
		}
		fmt.Fprint(w, r.Header.Get("Cookie"))
	})
	req.Access = &cif.Access{Cookies: map[string]string{"id": "old", "theme": "dark"}}
	f := New(quick)
	for range 2 {
		c, err := f.Fetch(t.Context(), req)
		require.NoError(t, err)
		assert.Equal(t, "theme=dark; id=new", string(c.Body))
	}
}

func TestValidatorsGoOnlyToTheirURL(t *testing.T) {
	var current atomic.Value
	req := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			http.Redirect(w, r, current.Load().(string), http.StatusFound)
		case r.Header.Get("If-Modified-Since") != "":
			w.WriteHeader(http.StatusNotModified)
		default:
			w.Header().Set("Last-Modified", "today")
		}
	})
	current.Store("/march")
	req.Validators = fetch(t, quick, req).Validators
	assert.Equal(t, req.URL+"/march", req.Validators.URL)
	assert.Equal(t, http.StatusNotModified, fetch(t, quick, req).Status)

	current.Store("/february")
	assert.Equal(t, http.StatusOK, fetch(t, quick, req).Status, "a redirect to another file")
	req.Validators.URL = ""
	assert.Equal(t, http.StatusOK, fetch(t, quick, req).Status, "validators with no URL, after a redirect")
	req.URL += "/february"
	assert.Equal(t, http.StatusNotModified, fetch(t, quick, req).Status, "validators with no URL")
	req.Access = &cif.Access{Body: "q=1"}
	assert.Equal(t, http.StatusOK, fetch(t, quick, req).Status, "a POST")
}

func TestProxies(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(echo))
	defer site.Close()
	proxy := testproxy.Start(t, site)
	c := fetch(t, quick, cif.Request{URL: site.URL, Access: &cif.Access{Proxy: proxy.URL}})
	assert.NotContains(t, string(c.Body), "Proxy-Authorization")
	assert.Len(t, proxy.Hosts(), 1)

	secure := httptest.NewTLSServer(http.HandlerFunc(echo))
	defer secure.Close()
	tunnel := testproxy.Start(t, secure)
	opts := quick
	opts.Client = secure.Client()
	fetch(t, opts, cif.Request{URL: secure.URL, Access: &cif.Access{Proxy: tunnel.URL}})
	fetch(t, opts, cif.Request{URL: secure.URL})
	assert.Len(t, tunnel.Hosts(), 1, "the proxy is one request's")

	t.Setenv("HTTP_PROXY", proxy.URL)
	t.Setenv("NO_PROXY", "other.invalid")
	opts = quick
	assert.Nil(t, New(opts).route, "the environment counts only on request")
	opts.ProxyFromEnvironment = true
	fetch(t, opts, cif.Request{URL: "http://shop.invalid/"})
	assert.Contains(t, proxy.Hosts(), "shop.invalid")
}

func TestAProxyIsNoWayToAPrivateAddress(t *testing.T) {
	inner := testproxy.OtherHost(t, func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") })
	site := httptest.NewServer(http.HandlerFunc(echo))
	defer site.Close()
	proxy := testproxy.Start(t, site)
	only := []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	for name, r := range map[string]cif.Request{
		"a private proxy":       {URL: site.URL, Access: &cif.Access{Proxy: inner.URL}},
		"a private SOCKS proxy": {URL: site.URL, Access: &cif.Access{Proxy: "socks5://" + inner.Listener.Addr().String()}},
		"a private page":        {URL: inner.URL, Access: &cif.Access{Proxy: proxy.URL}},
		"its short form":        {URL: strings.Replace(inner.URL, "127.0.0.2", "127.2", 1), Access: &cif.Access{Proxy: proxy.URL}},
	} {
		for _, client := range []*http.Client{nil, {Transport: &http.Transport{}}} {
			_, err := New(Options{Allow: only, Client: client}).Fetch(t.Context(), r)
			require.ErrorIs(t, err, ErrPrivateAddress, name)
		}
	}
	assert.Empty(t, proxy.Hosts())
}
