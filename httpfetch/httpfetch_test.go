package httpfetch

import (
	"compress/gzip"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/testenv"
)

func serve(t *testing.T, h http.HandlerFunc) cif.Request {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return cif.Request{URL: server.URL}
}

func TestHeadersAndDecompression(t *testing.T) {
	req := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Last-Modified", "today")
		z := gzip.NewWriter(w)
		fmt.Fprint(z, r.Header.Get("User-Agent"), " ", r.Header.Get("If-Modified-Since"))
		assert.NoError(t, z.Close())
	})
	req.Validators.LastModified = "yesterday"
	opts := Options{AllowPrivate: true, Header: http.Header{"user-agent": {"mine"}, "Accept-Encoding": {"gzip"}}}
	c, err := New(opts).Fetch(t.Context(), req)
	require.NoError(t, err)
	assert.Equal(t, "mine yesterday", string(c.Body))
	assert.Equal(t, "today", c.Validators.LastModified)
	assert.False(t, c.Time.IsZero())

	opts.MaxBodyBytes = len(c.Body) - 1
	_, err = New(opts).Fetch(t.Context(), req)
	assert.ErrorIs(t, err, cif.ErrLimit)
}

// script is a transport that answers "status Retry-After" in turn, with no network.
// The status "hangs" gives no answer, and any other word an error.
type script struct {
	answers []string
	times   []time.Duration
	start   time.Time
}

func (s *script) RoundTrip(req *http.Request) (*http.Response, error) {
	resp := &http.Response{Header: http.Header{}, Body: http.NoBody}
	status, wait, _ := strings.Cut(s.answers[len(s.times)], " ")
	resp.Header.Set("Retry-After", wait)
	s.times = append(s.times, time.Since(s.start))
	if status == "hangs" {
		<-req.Context().Done()
		return nil, req.Context().Err()
	}
	if _, err := fmt.Sscan(status, &resp.StatusCode); err != nil {
		return nil, err
	}
	return resp, nil
}

func scripted(opts Options, answers ...string) (*Fetcher, *script) {
	s := &script{answers: answers, start: time.Now()}
	opts.AllowPrivate, opts.Client = true, &http.Client{Transport: s}
	return New(opts), s
}

// The clock of synctest starts at midnight on 1 January 2000, and passes at once.
func TestRetries(t *testing.T) {
	for _, c := range []struct {
		answers []string
		status  int
		seconds []time.Duration
	}{
		{[]string{"429 7", "503 Sat, 01 Jan 2000 00:00:20 GMT", "200"}, 200, []time.Duration{0, 7, 20}},
		{[]string{"500 1", "500 1", "502 1"}, 502, []time.Duration{0, 1, 2}},
		{[]string{"429 3600"}, 429, []time.Duration{0}},
		{[]string{"404"}, 404, []time.Duration{0}},
	} {
		synctest.Test(t, func(t *testing.T) {
			f, s := scripted(Options{}, c.answers...)
			got, err := f.Fetch(t.Context(), cif.Request{URL: "http://127.0.0.1/"})
			require.NoError(t, err)
			assert.Equal(t, c.status, got.Status)
			for i := range s.times {
				s.times[i] /= time.Second
			}
			assert.Equal(t, c.seconds, s.times)
		})
	}
}

func TestEachHostHasItsRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, s := scripted(Options{PerHost: 0.5}, "200", "200", "200")
		for _, url := range []string{"http://127.0.0.1/a", "http://127.0.0.2/", "http://127.0.0.1/b"} {
			_, err := f.Fetch(t.Context(), cif.Request{URL: url})
			require.NoError(t, err)
		}
		assert.Equal(t, []time.Duration{0, 0, 2 * time.Second}, s.times)
	})
}

func TestPrivateAddressesAreRefused(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		testenv.Missing(t, "a second loopback address")
	}
	var requests atomic.Int32
	inner := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) })}}
	inner.Start()
	defer inner.Close()
	redirect := serve(t, http.RedirectHandler(inner.URL, http.StatusFound).ServeHTTP)
	only := []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	// This dialer acts as a name would that resolves differently the second time.
	rebinding := &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, listener.Addr().String())
	}}
	for name, opts := range map[string]Options{
		"at once":                        {},
		"on a redirect":                  {Allow: only},
		"with the caller's transport":    {Allow: only, Client: &http.Client{Transport: &http.Transport{}}},
		"when the connection is another": {Allow: only, Client: &http.Client{Transport: rebinding}},
	} {
		_, err := New(opts).Fetch(t.Context(), redirect)
		require.ErrorIs(t, err, ErrPrivateAddress, name)
	}
	assert.Zero(t, requests.Load())
	_, err = New(Options{AllowPrivate: true}).Fetch(t.Context(), redirect)
	require.NoError(t, err)
	assert.EqualValues(t, 1, requests.Load())
}

func TestALongRetryAfterIsRemembered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, s := scripted(Options{PerHost: -1}, "429 3600", "200", "200", "503 99999999", "200")
		status := func(url string) int {
			c, err := f.Fetch(t.Context(), cif.Request{URL: url})
			require.NoError(t, err)
			return c.Status
		}
		assert.Equal(t, 429, status("http://127.0.0.1/a"))
		time.Sleep(time.Minute)
		assert.Equal(t, 429, status("http://127.0.0.1/b"))
		assert.Equal(t, 200, status("http://127.0.0.2/"), "another host")
		time.Sleep(time.Hour - time.Minute - time.Second)
		assert.Equal(t, 200, status("http://127.0.0.1/a"), "the last second is waited for")
		assert.Equal(t, []time.Duration{0, time.Minute, time.Hour}, s.times)

		assert.Equal(t, 503, status("http://127.0.0.1/a"))
		time.Sleep(maxPause)
		assert.Equal(t, 200, status("http://127.0.0.1/a"))
	})
}
