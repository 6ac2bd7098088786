package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A web serves pages, and keeps what is posted to it.
type web struct {
	t        *testing.T
	url, dir string

	mu    sync.Mutex
	pages map[string]string
	posts map[string][]string
	// visits holds the X-Key header of each request for a path.
	visits map[string][]string
	isDeaf bool
}

func newWeb(t *testing.T) *web {
	w := &web{t: t, dir: t.TempDir(), pages: map[string]string{}, posts: map[string][]string{}, visits: map[string][]string{}}
	server := httptest.NewServer(w)
	t.Cleanup(server.Close)
	w.url = server.URL
	return w
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	path := r.URL.Path
	w.visits[path] = append(w.visits[path], r.Header.Get("X-Key"))
	switch page, exists := w.pages[path]; {
	case r.Method == http.MethodPost && !w.isDeaf:
		body, _ := io.ReadAll(r.Body)
		w.posts[path] = append(w.posts[path], string(body))
	case exists:
		fmt.Fprint(out, page)
	default:
		http.NotFound(out, r)
	}
}

func (w *web) set(path, page string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pages[path] = page
}

func (w *web) count(of map[string][]string, path string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(of[path])
}

func (w *web) state() string { return filepath.Join(w.dir, "state") }

func (w *web) command(args ...string) []string {
	return append([]string{"watch", "--state", w.state(), "--allow-private", "--delay", "0s"}, args...)
}

// watch runs a round that must go well, and returns what it printed.
func (w *web) watch(args ...string) string {
	w.t.Helper()
	return succeed(w.t, w.command(args...)...)
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	status, out, problem := cifCommand(t, args...)
	require.Empty(t, problem)
	require.Zero(t, status)
	return out
}

func trouble(t *testing.T, args ...string) string {
	t.Helper()
	status, _, problem := cifCommand(t, args...)
	require.Equal(t, 2, status)
	return problem
}

func fees(amount int) string {
	return fmt.Sprintf("<h1>Oars</h1><p>We rent out oars by the day.<p id=fee>The fee is %d pounds.", amount)
}

func TestWatchPrintsOnlyAlerts(t *testing.T) {
	w := newWeb(t)
	feed, archive := filepath.Join(w.dir, "feed.xml"), filepath.Join(w.dir, "pages.warc")
	args := []string{w.url + "/a", "--feed", feed, "--warc", archive, "--css", "#fee"}
	w.set("/a", fees(5))
	assert.Empty(t, w.watch(args...))
	w.set("/a", "<p>Outside the selector"+fees(5))
	assert.Empty(t, w.watch(args...))
	w.set("/a", fees(6))
	assert.Contains(t, w.watch(args...), "[-5-]{+6+}")
	assert.Contains(t, string(read(t, feed)), "<entry>")
	assert.Contains(t, string(read(t, archive)), fees(6))

	w.set("/a", fees(7))
	var message struct {
		URLs   []string
		Result struct{ Changed bool }
	}
	require.NoError(t, json.Unmarshal([]byte(w.watch(append(args, "--json")...)), &message))
	assert.Equal(t, []string{w.url + "/a"}, message.URLs)
	assert.True(t, message.Result.Changed)
}

func TestMinorChangesWaitForTheDigest(t *testing.T) {
	for digest, wantsItNow := range map[string]bool{"--digest=0s": true, "--digest=1h": false, "--json": false} {
		w := newWeb(t)
		w.set("/a", fees(5)+"<h2>Our fees</h2><p>Ask at the desk.")
		w.watch(w.url + "/a")
		w.set("/a", fees(5)+"<h2>Our Fees</h2><p>Ask at the desk.")
		assert.Equal(t, wantsItNow, w.watch(w.url+"/a", digest) != "", digest)
		assert.Equal(t, !wantsItNow, w.watch(w.url+"/a", "--digest=0s") != "", digest)
	}
}

func TestTroubleExitsTwoAndShowsInTheStatus(t *testing.T) {
	w := newWeb(t)
	args := []string{w.url + "/a?api_key=hush", "--notify", w.url + "/hook"}
	w.set("/a", fees(5))
	w.watch(args...)
	w.set("/a", fees(6))
	w.isDeaf = true
	assert.NotContains(t, trouble(t, w.command(args...)...), "hush")
	assert.Contains(t, trouble(t, w.command(w.url+"/gone")...), "/gone: Unusable")

	table := succeed(t, "status", w.state())
	assert.Regexp(t, `/a\?api_key=REDACTED( +[\d-]+ [\d:]+){2} +0 +1\n`, table)
	assert.Regexp(t, `/gone +[\d-]+ [\d:]+ +- +1 \(http_status\) +0\n`, table)

	w.isDeaf = false
	assert.Empty(t, w.watch(args...))
	assert.Len(t, w.posts["/hook"], 1)
	assert.NotContains(t, succeed(t, "status", "--json", "--state", w.state()), `"waiting":1`)

	assert.Contains(t, trouble(t, "watch", "--state", w.state(), w.url+"/a"), "--allow-private")
	assert.Contains(t, trouble(t, "status", t.TempDir()), "no page is stored")
}

func TestAMistakeChecksNothing(t *testing.T) {
	w := newWeb(t)
	good := w.url + "/a"
	for want, arg := range map[string]string{
		"t.yaml: line 3: unknown field": write(t, w.dir, "t.yaml", "- "+w.url+"/b\n- url: "+w.url+"\n  evry: 1h"),
		"n.yaml: line 2: receiver 1":    write(t, w.dir, "n.yaml", "- "+w.url+"/b\n- {url: '"+w.url+"', notify: 'pigeon://x'}"),
		"given before":                  good,
		"neither a file nor a URL":      "nowhere.txt",
		"neither a duration":            "--every=often",
		"negative":                      "--delay=-1s",
		"cheap":                         "--when=cheap",
	} {
		assert.Contains(t, trouble(t, w.command(good, arg)...), want)
	}
	assert.Empty(t, w.visits)
	assert.NoDirExists(t, w.state())
}

func TestSecretsComeFromTheEnvironment(t *testing.T) {
	w := newWeb(t)
	w.set("/a", fees(5))
	w.set("/b", fees(5))
	file := write(t, w.dir, "t.yaml", fmt.Sprintf("- name: mine\n  url: %s/a\n  access:\n    headers:\n      X-Key: ${CIF_TEST_KEY}\n- %[1]s/b", w.url))
	assert.Contains(t, trouble(t, w.command(file)...), "mine: access: the environment variable CIF_TEST_KEY is not set")
	assert.Empty(t, w.visits["/a"])
	assert.NotEmpty(t, w.visits["/b"])
	t.Setenv("CIF_TEST_KEY", "hush")
	w.watch(file)
	assert.Contains(t, w.visits["/a"], "hush")
}

func TestEachTargetHasItsScheduleAndReceivers(t *testing.T) {
	w := newWeb(t)
	w.set("/fast", fees(5))
	w.set("/slow", fees(5))
	file := write(t, w.dir, "t.json", fmt.Sprintf(`[{"url": "%s/slow"}, {"url": "%[1]s/fast", "every": "10ms", "notify": ["%[1]s/own"]}]`, w.url))
	w.watch(file) // without --every it ends
	w.set("/fast", fees(6))
	w.set("/slow", fees(6))

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	exit := make(chan int)
	go func() {
		exit <- run(ctx, &console{io.Discard, io.Discard}, w.command(file, "--every", "0 0 29 2 *", "--notify", w.url+"/all"))
	}()
	require.Eventually(t, func() bool { return w.count(w.posts, "/own") == 1 }, time.Minute, 10*time.Millisecond)
	slowVisits := w.count(w.visits, "/slow")
	w.set("/fast", fees(7))
	require.Eventually(t, func() bool { return w.count(w.posts, "/own") == 2 }, time.Minute, 10*time.Millisecond)
	stop()
	assert.Zero(t, <-exit)
	assert.Equal(t, slowVisits, w.count(w.visits, "/slow"))
	assert.Equal(t, 1, w.count(w.posts, "/all"))
}

func TestOverlappingRunsSendAnAlertOnce(t *testing.T) {
	w := newWeb(t)
	slowHook := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		time.Sleep(300 * time.Millisecond)
		w.ServeHTTP(out, r)
	}))
	defer slowHook.Close()
	w.set("/a", fees(5))
	w.watch(w.url + "/a")
	w.set("/a", fees(6))
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			status, out, problem := cifCommand(t, w.command(w.url+"/a", "--notify", slowHook.URL+"/hook")...)
			assert.Zero(t, status)
			assert.Empty(t, out+problem)
		})
	}
	runs.Wait()
	assert.Len(t, w.posts["/hook"], 1)
}

func TestWatchFollowsAList(t *testing.T) {
	w := newWeb(t)
	w.set("/1", `<h1>Jobs</h1><p>We need a cook.<p><a rel=next href=/2>Next</a>`)
	w.set("/2", fees(5))
	w.watch(w.url+"/1", "--pages", "2")
	w.set("/2", fees(6))
	assert.Contains(t, w.watch(w.url+"/1", "--pages", "2"), "[-5-]{+6+}")
}

func TestASiteSharesAlertsAndNoise(t *testing.T) {
	w := newWeb(t)
	paths := []string{"/a", "/b", "/c", "/d"}
	sitemap := ""
	for _, path := range paths {
		sitemap += "<url><loc>" + w.url + path + "</loc></url>"
	}
	w.set("/robots.txt", "Sitemap: "+w.url+"/map.xml")
	w.set("/map.xml", `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`+sitemap+"</urlset>")
	round := func(fee int, paths ...string) string {
		for _, path := range paths {
			w.set(path, fees(fee)+"<p>This is the page "+path)
		}
		return w.watch("--site", "--json", w.url)
	}
	assert.Empty(t, round(5, paths...))
	out := round(6, paths[:3]...)
	assert.Equal(t, 1, strings.Count(out, "\n"))
	assert.Contains(t, out, w.url+"/c")
	assert.Equal(t, 1+len(paths), strings.Count(succeed(t, "status", w.state()), w.url), "the pages, and their list")

	var edit pageEdit
	require.NoError(t, json.Unmarshal([]byte(succeed(t, "muted", w.state(), w.url+"/a", "--edits", "--json")), &edit))
	assert.Contains(t, trouble(t, "muted", w.state(), "--noise", edit.Key, "--undo", "0000"), "0000")
	assert.Equal(t, "Nothing is muted\n", succeed(t, "muted", w.state(), w.url))
	assert.Contains(t, succeed(t, "muted", w.state(), "--noise", edit.Key), "# "+w.url+"/c\n")
	assert.Empty(t, round(7, paths[:3]...))

	var mute pageMute
	require.NoError(t, json.Unmarshal([]byte(succeed(t, "muted", "--state", w.state(), w.url+"/a", "--json")), &mute))
	succeed(t, "muted", w.state(), w.url+"/a", "--undo", mute.Key)
	out = round(8, paths[:3]...)
	assert.Contains(t, out, w.url+"/a")
	assert.NotContains(t, out, w.url+"/b")

	named := write(t, w.dir, "t.yaml", "- {name: shop, site: true, exclude: /d, url: '"+w.url+"'}")
	w.watch(named)
	w.set("/a", fees(9)+"<p>This is the page /a")
	w.watch(named)
	assert.NotContains(t, succeed(t, "status", w.state()), "shop "+w.url+"/d")
	assert.Regexp(t, `^# shop http.*/a\n\w+  modified  The fee is 8 .*9 pounds.\n$`, succeed(t, "muted", w.state(), "shop", "--edits"))
}

// The folder was written by examples/watch of release 147695f, when the fee was 5.
func TestWatchGoesOnFromAnOldFolder(t *testing.T) {
	w := newWeb(t)
	require.NoError(t, os.CopyFS(w.state(), os.DirFS("testdata/watch-147695f")))
	assert.Contains(t, succeed(t, "status", w.state()), "fees")
	w.set("/a", fees(6))
	file := write(t, w.dir, "t.json", `[{"id": "fees", "url": "`+w.url+`/a", "every": "15m"}]`)
	assert.Contains(t, w.watch(file), "[-5-]{+6+}")
}

func TestDiffTakesURLs(t *testing.T) {
	w := newWeb(t)
	w.set("/a", fees(6))
	old := write(t, w.dir, "old.html", fees(5))
	status, out, _ := cifCommand(t, "diff", "--allow-private", old, w.url+"/a")
	assert.Equal(t, 1, status)
	assert.Contains(t, out, "[-5-]{+6+}")
	assert.Contains(t, trouble(t, "diff", old, w.url+"/a"), "--allow-private")
	assert.Contains(t, trouble(t, "diff", "--allow-private", old, w.url+"/gone?api_key=hush"), "api_key=REDACTED: Unusable")
}
