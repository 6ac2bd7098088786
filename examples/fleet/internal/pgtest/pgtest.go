// Package pgtest gives a test a PostgreSQL server of its own.
package pgtest

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/testenv"
)

// A Server runs until its test ends.
type Server struct {
	URL       string
	t         testing.TB
	dir, port string
}

// Start starts a server on a free port.
func Start(t testing.TB) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &Server{t: t}
	_, s.port, _ = net.SplitHostPort(listener.Addr().String())
	require.NoError(t, listener.Close())
	s.dir, err = os.MkdirTemp("", "pgtest") // the server's user could not enter t.TempDir
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(s.dir)) })
	s.URL = s.run("start")
	t.Cleanup(func() { s.run("crash") })
	return s
}

// Restart stops the server without warning, and starts it again.
func (s *Server) Restart() {
	s.run("crash")
	s.run("start")
}

func (s *Server) run(verb string) string {
	cmd := exec.Command(testenv.Program(s.t, "bash"), testenv.Root("examples", "fleet", "postgres.sh"), verb, s.dir, s.port)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	const notInstalled = 3 // the script's exit code
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == notInstalled {
		testenv.Missing(s.t, "PostgreSQL")
	}
	require.NoError(s.t, err)
	return strings.TrimSpace(string(out))
}
