package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

// Every secret holds this, which no escaping changes.
const marker = "hunter2"

// echo redirects to a URL that repeats what the request has brought.
func echo(w http.ResponseWriter, req *http.Request) {
	query := url.Values{"key": {req.Header.Get("X-Api-Key")}, "password": {req.PostFormValue("password")}}
	if session, err := req.Cookie("session"); err == nil {
		query.Set("session", session.Value)
	}
	http.Redirect(w, req, "/page?"+query.Encode(), http.StatusSeeOther)
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func pricedAt(price string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("ETag", fmt.Sprintf("%+q", price))
		_, _ = io.WriteString(w, shop("<p>"+price))
	}
}

func TestAccessReachesNoStateAlertErrorOrArchive(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(hangUp))
	defer proxy.Close()
	r := newRig(t)
	r.monitor.Archiver = newArchiver(t, r.dir)
	r.monitor.Notices.Recovery = true
	r.target.Access = &cif.Access{
		Headers: map[string]string{"X-Api-Key": "key/" + marker},
		Cookies: map[string]string{"session": "session-" + marker},
		Body:    "user=ann&password=pass+word+" + marker,
	}
	var written bytes.Buffer
	r.refuse = func(body []byte) int {
		written.Write(body)
		return 0
	}
	check := func(page http.HandlerFunc) error {
		mux := http.NewServeMux()
		mux.HandleFunc("POST /{$}", echo)
		mux.HandleFunc("GET /page", func(w http.ResponseWriter, req *http.Request) {
			assert.Equal(t, "pass word "+marker, req.FormValue("password"))
			page(w, req)
		})
		r.handle(mux.ServeHTTP)
		result, err := r.monitor.Check(t.Context(), r.target)
		r.locked(func() { fmt.Fprintln(&written, result, err, contentOf(t, r.dir)) })
		return err
	}

	require.NoError(t, check(pricedAt("£64")))
	require.ErrorIs(t, check(hangUp), io.EOF)
	require.NoError(t, check(pricedAt("£69")))
	r.target.Access.Proxy = "http://ann:" + marker + "@" + proxy.Listener.Addr().String()
	require.Error(t, check(pricedAt("£69")))

	require.Len(t, r.changes(), 1)
	r.locked(func() {
		assert.Len(t, r.alerts, 3)
		assert.Contains(t, written.String(), "/page?key=REDACTED")
		assert.NotContains(t, written.String(), marker)
	})
}

// contentOf joins the files of a folder.
func contentOf(t *testing.T, dir string) string {
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	var all []byte
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(dir, file.Name()))
		require.NoError(t, err)
		all = append(all, content...)
	}
	return string(all)
}
