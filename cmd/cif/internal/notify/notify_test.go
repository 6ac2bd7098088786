package notify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/internal/digest"
)

const (
	page = "https://shop.example/stove"
	// awkward is page text that reads as markup or as a command somewhere.
	awkward = "Größe <b>5</b> & <!channel> @everyone [a](https://b.example) ``` \x1b[2J\u009b\u202e\r\nBcc: c@d.example\r\n.\r\nend"
)

func change(id, text string) cif.Alert {
	edits := []cif.Edit{{Kind: cif.EditAdded, After: text}}
	result := cif.Result{Changed: true, Importance: cif.Major, Headline: text, DiffEdits: edits, Time: time.Unix(1e9, 0)}
	return cif.Alert{ID: id, URL: page, Result: result, Edits: edits}
}

func changes(n int) (all []cif.Alert) {
	for i := range n {
		all = append(all, change(fmt.Sprint("id", i), fmt.Sprintf("Change number %d.", i)))
	}
	return all
}

func mustNew(t *testing.T, o Options) cif.DigestNotifier {
	t.Helper()
	n, err := New(o)
	require.NoError(t, err)
	return n
}

type request struct {
	header http.Header
	body   string
}

// A server keeps the requests that it accepts. It answers others with their own secrets.
type server struct {
	host    string
	status  atomic.Int64
	allowed atomic.Int64 // how many more requests pass in spite of the status
	mu      sync.Mutex
	got     []request
}

func newServer(t *testing.T) *server {
	s := &server{}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := s.status.Load(); status != 0 && s.allowed.Add(-1) < 0 {
			_, password, _ := r.BasicAuth()
			w.WriteHeader(int(status))
			fmt.Fprintf(w, `{"code":1,"error":"not now: %s %s"}`, r.URL, password)
			return
		}
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.got = append(s.got, request{r.Header, string(body)})
		fmt.Fprint(w, "{}")
	}))
	t.Cleanup(listener.Close)
	s.host = listener.Listener.Addr().String()
	return s
}

func (s *server) requests() []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.got)
}

func (s *server) text() (all string) {
	for _, r := range s.requests() {
		all += r.body
	}
	return all
}

func (s *server) hook() string { return "http://" + s.host + "/hook/s3cret-path" }
func (s *server) ntfy() string {
	return "ntfy://me:s3cret-word@" + s.host + "/s3cret-topic?scheme=http"
}

func TestPrinting(t *testing.T) {
	var out bytes.Buffer
	n := mustNew(t, Options{Out: &out})
	shared := change("a", "New stove")
	shared.URLs = []string{page, page + "2"}
	shared.Earlier = []cif.Alert{change("b", "Footer")}
	require.NoError(t, n.Notify(t.Context(), shared))
	require.NoError(t, n.Notify(t.Context(), cif.Alert{ID: "c", URL: page, Recovered: true}))
	require.NoError(t, n.NotifyDigest(t.Context(), cif.Digest{ID: "d", Alerts: changes(1)}))
	assert.Equal(t, strings.ReplaceAll(`New stove
URL and 1 more page
+ New stove
Also on URL2

Minor, from earlier checks:

Footer
URL
+ Footer

The page can be checked again
URL

Digest: 1 minor change on 1 page
Change number 0.
URL
+ Change number 0.

`, "URL", page), out.String())
}

func TestPageTextCannotSteerATerminal(t *testing.T) {
	for _, asJSON := range []bool{false, true} {
		var out bytes.Buffer
		a := change("a", awkward)
		a.URL, a.Result.Summary = page+awkward, awkward
		require.NoError(t, mustNew(t, Options{Out: &out, JSON: asJSON}).Notify(t.Context(), a))
		assert.Contains(t, out.String(), "Größe")
		assert.NotRegexp(t, "[\x1b\r\u009b\u202e]|\nBcc", out.String())
	}
}

func TestEachLineOfJSONHasURLsAndAResult(t *testing.T) {
	var out bytes.Buffer
	n := mustNew(t, Options{Out: &out, JSON: true, URLs: []string{newServer(t).hook()}})
	require.NoError(t, n.Notify(t.Context(), change("a", awkward)))
	require.NoError(t, n.NotifyDigest(t.Context(), cif.Digest{ID: "d", Alerts: changes(2)}))
	var headlines []string
	for text := range strings.Lines(out.String()) {
		var got struct {
			URLs   []string
			Result cif.Result
		}
		require.NoError(t, json.Unmarshal([]byte(text), &got))
		assert.Equal(t, []string{page}, got.URLs)
		headlines = append(headlines, got.Result.Headline)
	}
	assert.Equal(t, []string{awkward, "Digest: 2 minor changes on 1 page"}, headlines)
}

func TestWebhooks(t *testing.T) {
	const secret = "whsec_c2VjcmV0LW9mLXRoZS10ZXN0"
	t.Setenv("WEBHOOK_SECRET", secret)
	s := newServer(t)
	var out bytes.Buffer
	n := mustNew(t, Options{Out: &out, URLs: []string{s.hook(), s.hook(), "slack+" + s.hook()}})
	require.NoError(t, n.Notify(t.Context(), change("a", "New stove")))
	got := s.requests()
	require.Len(t, got, 2)
	verifier, err := standard.NewWebhook(secret)
	require.NoError(t, err)
	assert.NoError(t, verifier.Verify([]byte(got[0].body), got[0].header))
	assert.Contains(t, got[0].body, `"type":"page.changed"`)
	assert.Contains(t, got[1].body, `{"text":"New stove\n`)
	assert.Empty(t, out.String())
}

func TestAFailingReceiverLosesNothingAndRepeatsNothing(t *testing.T) {
	var price atomic.Int64
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<html><body><main><h1>Trail stove</h1><p>A light stove for long walks in the hills.</p><p>Price: $%d.00</p></main></body></html>", price.Load())
	}))
	defer shop.Close()
	good, bad, state := newServer(t), newServer(t), t.TempDir()
	run := func() error {
		store, err := filestore.Open(state)
		require.NoError(t, err)
		m := &cif.Monitor{
			Fetcher: httpfetch.New(httpfetch.Options{AllowPrivate: true}), Store: store,
			Notifier: mustNew(t, Options{State: state, URLs: []string{bad.ntfy(), good.hook()}}),
		}
		_, err = m.Check(t.Context(), cif.Target{URL: shop.URL})
		return err
	}
	price.Store(59)
	require.NoError(t, run())
	price.Store(39)
	bad.status.Store(http.StatusServiceUnavailable)
	for range 2 {
		err := run()
		require.ErrorIs(t, err, cif.ErrUndelivered)
		assert.ErrorContains(t, err, "receiver 1 (ntfy)")
		assert.NotContains(t, err.Error(), "s3cret")
	}
	require.NoError(t, filepath.WalkDir(state, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // nothing for a folder
		assert.NotContains(t, path+string(data), "s3cret")
		return err
	}))

	bad.status.Store(0)
	require.NoError(t, run())
	assert.Len(t, good.requests(), 1)
	assert.Len(t, bad.requests(), 1)
	left, err := os.ReadDir(string(receiptsIn(state)))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestALongDigestGoesInPartsAndResumes(t *testing.T) {
	good, limited := newServer(t), newServer(t)
	n := mustNew(t, Options{State: t.TempDir(), URLs: []string{good.ntfy(), limited.ntfy()}})
	limited.status.Store(http.StatusTooManyRequests)
	limited.allowed.Store(1)
	all := changes(120)
	err := n.NotifyDigest(t.Context(), cif.Digest{ID: "d", Alerts: all})
	require.Error(t, err)

	limited.status.Store(0)
	rest := slices.DeleteFunc(slices.Clone(all), func(a cif.Alert) bool { return digest.Arrived(a.ID, err) })
	assert.Less(t, len(rest), len(all))
	require.NoError(t, n.NotifyDigest(t.Context(), cif.Digest{ID: "e", Alerts: rest}))
	for _, a := range all {
		assert.Equal(t, 1, strings.Count(good.text(), "+ "+a.Result.Headline))
		assert.Equal(t, 1, strings.Count(limited.text(), "+ "+a.Result.Headline))
	}
}

func TestAnAlertIsRejectedOnlyIfNoReceiverIsMerelyDown(t *testing.T) {
	refusing, down := newServer(t), newServer(t)
	refusing.status.Store(http.StatusBadRequest)
	down.status.Store(http.StatusBadGateway)
	n := mustNew(t, Options{URLs: []string{refusing.hook(), down.hook()}})
	err := n.Notify(t.Context(), change("a", "New"))
	require.Error(t, err)
	assert.NotErrorIs(t, err, cif.ErrRejected)
	down.status.Store(0)
	assert.ErrorIs(t, n.Notify(t.Context(), change("a", "New")), cif.ErrRejected)
}

func TestABadAddressIsAnErrorWithoutItsSecrets(t *testing.T) {
	for _, address := range []string{
		"", "s3cret", "s3cret:token", "logger://", "https:///s3cret", "slack+https://me:s3cret@/x",
		"smtp://me:s3cret%zz@127.0.0.1", "smtp://me:s3cret@127.0.0.1/?to=a@b.example",
		"ntfy://127.0.0.1/topic?token=s3cret", "ntfy+https://127.0.0.1/s3cret",
		"telegram://s3cret@telegram?chats=1", "slack://s3cret@channel", "matrix://:s3cret@127.0.0.1?colour=red",
	} {
		_, err := New(Options{URLs: []string{address}})
		if assert.ErrorContains(t, err, "receiver 1", address) {
			assert.NotContains(t, err.Error(), "s3cret")
		}
	}
}

func TestOnlyTheCommandLinksShoutrrr(t *testing.T) {
	const module = "github.com/cif/cif"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"/...").Output()
	require.NoError(t, err)
	var linkers []string
	for line := range strings.Lines(string(out)) {
		if name, deps, _ := strings.Cut(line, " "); strings.Contains(deps, "/shoutrrr") {
			linkers = append(linkers, name)
			assert.Regexp(t, "^"+module+"/cmd/cif(/|$)", name)
		}
	}
	assert.Contains(t, linkers, module+"/cmd/cif/internal/notify")
}
