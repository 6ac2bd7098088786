package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/eval"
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
	lastHook     atomic.Value
}

func newShop(t *testing.T) *shop {
	t.Parallel() // the tests mostly wait for the fetcher's pauses and for the schedule
	s := &shop{dir: t.TempDir()}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodPost:
		body, _ := io.ReadAll(r.Body)
		s.lastHook.Store(string(body))
		s.hooks.Add(1)
	case r.URL.Path == "/api" && r.Header.Get("X-Api-Key") == "key":
		fmt.Fprintf(w, `{"price": %d}`, s.price.Load())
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
		{"-schedule=often", 6, 2, "-schedule"},
	} {
		assert.Contains(t, s.run(t, c.price, c.status, s.url, c.flag), c.want)
	}
	require.EqualValues(t, 2, s.hooks.Load(), "the change and the second failure")
}

func TestASchedule(t *testing.T) {
	s := newShop(t)
	s.run(t, 6, 0, "-allow-private", s.url)
	s.price.Store(7)
	scheduled := s.command("-allow-private", "-schedule", "@every 1s", s.url)
	require.NoError(t, scheduled.Start())
	defer func() { _, _ = scheduled.Process.Kill(), scheduled.Wait() }()
	for _, next := range []int32{7, 8} {
		s.price.Store(next)
		require.Eventually(t, func() bool { return s.hooks.Load() == next-6 }, time.Minute, 20*time.Millisecond)
	}
}

func TestAFileOfTargets(t *testing.T) {
	s := newShop(t)
	file, archive := filepath.Join(s.dir, "targets.json"), filepath.Join(s.dir, "pages.warc")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, `[
		{"id": "gone", "url": "%s/gone"},
		{"id": "api", "url": "%[1]s/api", "every": "15m",
		 "options": {"selector": {"kind": "jq", "expr": ".price"}}, "access": {"headers": {"X-Api-Key": "key"}}}
	]`, s.url), 0o600))
	args := []string{"-allow-private", "-slack", "-targets", file, "-warc", archive}
	out := s.run(t, 5, 2, args...)
	assert.Contains(t, out, "gone: Unusable")
	assert.Contains(t, out, "api: Baseline stored")
	assert.Contains(t, s.run(t, 6, 2, args...), "[-5-]{+6+}")
	assert.Regexp(t, `^\{"text":.*\[-5-\]`, s.lastHook.Load())

	archived, err := eval.Load(archive)
	require.NoError(t, err)
	assert.Len(t, archived.Snapshots, 2)
	assert.Contains(t, s.run(t, 6, 2, append(args, "-css", "p")...), "in place of -css")
}

func TestConditions(t *testing.T) {
	s := newShop(t)
	file := filepath.Join(s.dir, "targets.json")
	targets := `[{"id": "oars", "url": %q, "options": {"when": ["price<50", "drop>=10%%"]}}]`
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, targets, s.url), 0o600))
	for _, args := range [][]string{{s.url, "--when", "price<50", "--when", "drop>=10%"}, {"-targets", file}} {
		s.hooks.Store(0)
		args = append(args, "-allow-private", "-slack")
		s.run(t, 70, 0, args...)
		assert.Contains(t, s.run(t, 51, 0, args...), "No change that meets the conditions")
		assert.Contains(t, s.run(t, 45, 0, args...), "Oars: $51 → $45")
		assert.Contains(t, s.run(t, 44, 0, args...), "No change that meets the conditions")
		assert.EqualValues(t, 1, s.hooks.Load())
		assert.Regexp(t, `^\{"text":"Oars: \$51 → \$45`, s.lastHook.Load())
	}
	assert.Contains(t, s.run(t, 44, 2, s.url, "-when", "cheap"), `"cheap"`)
	assert.Contains(t, s.run(t, 44, 2, "-targets", file, "-when", "added"), "in place of -css and -when")
}

// A PDF that is cut short is refused before PDFium has taken its seconds to start.
func TestAPDFGoesToItsEngine(t *testing.T) {
	s := newShop(t)
	assert.Contains(t, s.run(t, 5, 2, "-allow-private", s.url+"/cut.pdf"), "its end is missing")
}
