package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv("WATCH_AS_COMMAND") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// A shop serves a page with a price, and receives the webhooks about it.
type shop struct {
	url, dir     string
	price, hooks atomic.Int32
	hookDown     atomic.Bool
	lastHook     atomic.Value
}

func newShop(t *testing.T) *shop {
	t.Parallel() // the tests mostly wait for the fetcher's pauses
	s := &shop{dir: t.TempDir()}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodPost && s.hookDown.Load():
		w.WriteHeader(http.StatusTooManyRequests)
	case r.Method == http.MethodPost:
		body, _ := io.ReadAll(r.Body)
		s.lastHook.Store(string(body))
		s.hooks.Add(1)
	case r.URL.Path == "/cut.pdf":
		fmt.Fprint(w, "%PDF-1.7\n1 0 obj")
	case s.price.Load() < 0 || r.URL.Path != "/":
		http.NotFound(w, r)
	default:
		fmt.Fprintf(w, "<h1>Oars</h1><p>$%d<p><button>Add to cart</button><p>Generated at %s", s.price.Load(), time.Now().Format(time.RFC3339Nano))
	}
}

func (s *shop) command(args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], append([]string{"-state", s.dir, "-webhook", s.url}, args...)...)
	cmd.Env = append(os.Environ(), "WATCH_AS_COMMAND=1")
	return cmd
}

// run sets the price, runs the command, and checks its exit status.
func (s *shop) run(t *testing.T, price int32, status int, args ...string) string {
	s.price.Store(price)
	cmd := s.command(args...)
	out, _ := cmd.CombinedOutput()
	assert.Equal(t, status, cmd.ProcessState.ExitCode(), "%s", out)
	return string(out)
}

func TestWatch(t *testing.T) {
	s := newShop(t)
	for _, c := range []struct {
		flag   string
		price  int32
		status int
		want   string
	}{
		{"-allow-private=false", 5, 2, "private address refused: 127.0.0.1 (use -allow-private)\n"},
		{"-allow-private", 5, 0, "Baseline stored. Oars: $5, in stock\n"},
		{"-allow-private", 5, 0, "No change\n"},
		{"-allow-private", 6, 0, "~ $[-5-]{+6+}\n"},
		{"-allow-private", -1, 2, "status 404"},
		{"-allow-private", -1, 2, "status 404"},
		{s.url + "/another", 6, 2, "Usage"},
	} {
		assert.Contains(t, s.run(t, c.price, c.status, s.url, c.flag), c.want)
	}
	require.EqualValues(t, 2, s.hooks.Load(), "the change and the second failure")
}

func TestTheNextRunSendsAnAlertThatHasNotArrived(t *testing.T) {
	s := newShop(t)
	s.run(t, 5, 0, "-allow-private", s.url)
	s.hookDown.Store(true)
	assert.Contains(t, s.run(t, 6, 2, "-allow-private", s.url), "[-5-]{+6+}")
	s.hookDown.Store(false)
	assert.Contains(t, s.run(t, 6, 0, "-allow-private", s.url), "No change")
	assert.EqualValues(t, 1, s.hooks.Load())
	assert.Contains(t, s.lastHook.Load(), "$6")
}

// A PDF that is cut short is refused before PDFium has taken its seconds to start.
func TestAPDFGoesToItsEngine(t *testing.T) {
	s := newShop(t)
	assert.Contains(t, s.run(t, 5, 2, "-allow-private", s.url+"/cut.pdf"), "its end is missing")
}
