package site_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/httpfetch"
)

// A server serves files by path and query. A file may be "status N" or "redirect URL".
type server struct {
	*httptest.Server
	mu    sync.Mutex
	files map[string]string
	asked map[string]http.Header
}

func newServer(t *testing.T) *server {
	s := &server{files: map[string]string{}, asked: map[string]http.Header{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked[r.RequestURI] = r.Header
	body, ok := s.files[r.RequestURI]
	var status int
	_, _ = fmt.Sscanf(body, "status %d", &status)
	tag := fmt.Sprintf(`"%x"`, body)
	switch to, isRedirect := strings.CutPrefix(body, "redirect "); {
	case !ok:
		http.NotFound(w, r)
	case status != 0:
		w.WriteHeader(status)
	case isRedirect:
		http.Redirect(w, r, to, http.StatusFound)
	case r.Header.Get("If-None-Match") == tag:
		w.WriteHeader(http.StatusNotModified)
	default:
		w.Header().Set("ETag", tag)
		fmt.Fprint(w, body)
	}
}

func (s *server) set(path, body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = body
}

// header returns that of the last request for a path, or nil.
func (s *server) header(path string) http.Header {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked[path]
}

// An inbox takes alerts, unless it has an error to give.
type inbox struct {
	alerts []cif.Alert
	err    error
}

func (in *inbox) Notify(_ context.Context, a cif.Alert) error {
	if in.err == nil {
		in.alerts = append(in.alerts, a)
	}
	return in.err
}

// edits empties the inbox, and returns the edits that it had.
func (in *inbox) edits() (all []string) {
	for _, a := range in.alerts {
		for _, e := range a.Result.Edits {
			all = append(all, strings.Join(strings.Fields(fmt.Sprint(e.Kind, " ", e.Before, " ", e.After)), " "))
		}
	}
	in.alerts = nil
	return all
}

func newMonitor(t *testing.T) (*cif.Monitor, *inbox) {
	store, err := filestore.Open(t.TempDir())
	require.NoError(t, err)
	in := &inbox{}
	fetcher := httpfetch.New(httpfetch.Options{AllowPrivate: true, PerHost: -1, Attempts: 1})
	return &cif.Monitor{Fetcher: fetcher, Store: store, Notifier: in}, in
}
