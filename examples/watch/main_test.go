package main

import (
	"fmt"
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

func TestWatch(t *testing.T) {
	var price, hooks atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodPost:
			hooks.Add(1)
		case price.Load() < 0:
			http.NotFound(w, r)
		default:
			fmt.Fprintf(w, "<h1>Oars</h1><p>$%d<p>Generated at %s", price.Load(), time.Now().Format(time.RFC3339Nano))
		}
	}))
	defer server.Close()
	dir := t.TempDir()
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(os.Args[0], append([]string{"-state", dir, "-webhook", server.URL, server.URL}, args...)...)
		cmd.Env = append(os.Environ(), "WATCH_AS_COMMAND=1")
		return cmd
	}
	for _, c := range []struct {
		flag          string
		price, status int32
		want          string
	}{
		{"-allow-private=false", 5, 2, "private address refused: 127.0.0.1 (use -allow-private)\n"},
		{"-allow-private", 5, 0, "Baseline stored\n"},
		{"-allow-private", 5, 0, "No change\n"},
		{"-allow-private", 6, 0, "The page changed\n~ $[-5-]{+6+}\n"},
		{"-allow-private", -1, 2, "status 404"},
		{"-schedule=often", 6, 2, "-schedule"},
	} {
		price.Store(c.price)
		cmd := command(c.flag)
		out, _ := cmd.CombinedOutput()
		assert.Contains(t, string(out), c.want)
		assert.EqualValues(t, c.status, cmd.ProcessState.ExitCode(), c.want)
	}
	require.EqualValues(t, 2, hooks.Load(), "the change and the failure")

	scheduled := command("-allow-private", "-schedule", "@every 1s")
	require.NoError(t, scheduled.Start())
	defer func() { _, _ = scheduled.Process.Kill(), scheduled.Wait() }()
	for _, next := range []int32{7, 8} {
		price.Store(next)
		require.Eventually(t, func() bool { return hooks.Load() == next-4 }, time.Minute, 20*time.Millisecond)
	}
}
