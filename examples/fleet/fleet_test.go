package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/examples/fleet/internal/pgtest"
)

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv("FLEET_AS_COMMAND") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

const targets = 1000

// A fleet is workers, their database, a site of noisy pages and a webhook.
type fleet struct {
	t          testing.TB
	db         *pgtest.Server
	pool       *pgxpool.Pool
	site, hook *httptest.Server
	workers    []*exec.Cmd
	paragraphs int // on each page

	mu       sync.Mutex
	random   *rand.Rand
	prices   [targets]int
	fetches  int
	hookDown bool
	// alerts holds, for each change that was delivered, the ids that it came under.
	alerts map[string]map[string]bool
}

func newFleet(t testing.TB, paragraphs int, every string) *fleet {
	f := &fleet{t: t, db: pgtest.Start(t), paragraphs: paragraphs, random: rand.New(rand.NewPCG(1, 2)), alerts: map[string]map[string]bool{}}
	f.site, f.hook = httptest.NewServer(http.HandlerFunc(f.page)), httptest.NewServer(http.HandlerFunc(f.receive))
	t.Cleanup(f.site.Close)
	t.Cleanup(f.hook.Close)
	var list strings.Builder
	for i := range targets {
		fmt.Fprintf(&list, "%s/%d %s\n", f.site.URL, i, every)
	}
	file := filepath.Join(t.TempDir(), "targets.txt")
	require.NoError(t, os.WriteFile(file, []byte(list.String()), 0o600))
	require.NoError(t, f.command("add", file).Run())
	var err error
	f.pool, err = pgxpool.New(t.Context(), f.db.URL)
	require.NoError(t, err)
	t.Cleanup(func() {
		for i := range f.workers {
			f.kill(i)
		}
		f.pool.Close()
	})
	for range 3 {
		f.workers = append(f.workers, f.start())
	}
	return f
}

func (f *fleet) command(args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), "FLEET_AS_COMMAND=1", "DATABASE_URL="+f.db.URL, "WEBHOOK_URL="+f.hook.URL)
	return cmd
}

func (f *fleet) start() *exec.Cmd {
	cmd := f.command("work", "-allow-private", "-per-host=-1", "-timeout=10s", "-concurrency=30")
	require.NoError(f.t, cmd.Start())
	return cmd
}

func (f *fleet) kill(i int) {
	assert.NoError(f.t, f.workers[i].Process.Kill(), "worker %d should still be running", i)
	_ = f.workers[i].Wait() // it reports the kill
}

func (f *fleet) locked(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
}

func (f *fleet) page(w http.ResponseWriter, req *http.Request) {
	n, _ := strconv.Atoi(req.URL.Path[1:])
	var price, noise int
	f.locked(func() { f.fetches, price, noise = f.fetches+1, f.prices[n], 1+2*f.random.IntN(1<<20) })
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, `<nav><a href="/%x">Offer %[1]d</a></nav><main><h1>Item %d</h1><p>$%d</p><p>Updated %d minutes ago · %[1]d views</p>`, noise, n, price, noise%60)
	text := rand.New(rand.NewPCG(uint64(n), 0))
	for range f.paragraphs {
		fmt.Fprintf(w, `<div class="row wide"><p data-layout="%0300d">`, 0)
		for range 14 {
			fmt.Fprint(w, strings.Map(func(r rune) rune { return 'a' + r%26 }, strconv.FormatInt(text.Int64N(2000)*99991, 36)), " ")
		}
		fmt.Fprint(w, "</p></div>")
	}
	fmt.Fprint(w, "</main>")
}

func (f *fleet) receive(w http.ResponseWriter, req *http.Request) {
	var payload struct{ Data cif.Alert }
	if json.NewDecoder(req.Body).Decode(&payload) != nil {
		return // its sender was killed
	}
	f.locked(func() {
		if a := payload.Data; f.hookDown {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else if a.Result.Changed {
			change := fmt.Sprint(a.URL, a.Result.Diff)
			if f.alerts[change] == nil {
				f.alerts[change] = map[string]bool{}
			}
			f.alerts[change][a.ID] = true
		}
	})
}

func (f *fleet) number(query string) (n int) {
	_ = f.pool.QueryRow(f.t.Context(), query).Scan(&n) // zero while the server restarts
	return n
}

func (f *fleet) waitFor(what string, done func() bool) {
	require.Eventually(f.t, done, 5*time.Minute, 50*time.Millisecond, what)
}

func (f *fleet) waitForBaselines() {
	f.waitFor("baselines", func() bool { return f.number("SELECT count(*) FROM cif_state") == targets })
}

func TestEveryEditArrivesThroughKillsAndARestart(t *testing.T) {
	f := newFleet(t, 5, "5s")
	f.waitForBaselines()
	delivered := func() (n int) {
		f.locked(func() { n = len(f.alerts) })
		return n
	}
	want := map[string]bool{}
	for round := range 2 {
		before, fetches := len(want), 0
		f.locked(func() {
			for n := round; n < targets; n += 3 - round {
				change := cif.Change{Before: fmt.Sprint("$", f.prices[n]), After: fmt.Sprint("$", f.prices[n]+1)}
				want[fmt.Sprint(fmt.Sprint(f.site.URL, "/", n), cif.Diff{Changed: []cif.Change{change}})] = true
				f.prices[n]++
			}
			f.hookDown, fetches = round == 1, f.fetches
		})
		for i := range f.workers {
			f.waitFor("checks under way", func() (busy bool) {
				f.locked(func() { busy = f.fetches > fetches+100*(i+1) })
				return busy
			})
			f.kill(i)
			if i == 1 && round == 0 {
				f.db.Restart()
			}
			f.workers[i] = f.start()
		}
		require.Less(t, delivered(), len(want), "the faults came while there was work to lose")
		f.locked(func() { f.hookDown = false })
		f.waitFor("every edit", func() bool { return delivered() >= len(want) })
		t.Logf("round %d: %d edits", round, len(want)-before)
	}
	f.waitFor("every delivery", func() bool {
		return f.number("SELECT count(*) + 1 FROM river_job WHERE kind = 'deliver' AND state <> 'completed'") == 1
	})
	f.locked(func() {
		assert.Len(t, f.alerts, len(want))
		for change, ids := range f.alerts {
			assert.True(t, want[change], "noise was delivered: %s", change)
			assert.Len(t, ids, 1, change)
		}
	})
}

// BenchmarkFleet reports the checks a second of three workers that never run
// out of work, on pages of 130 KB with 29 KB of text, the bytes stored for each, and
// the size of the patch that a check writes in their place.
func BenchmarkFleet(b *testing.B) {
	f := newFleet(b, 300, "1s")
	f.waitForBaselines()
	checks := func() int { return f.number("SELECT sum(version) FROM cif_state") }
	before := checks()
	for b.Loop() {
		time.Sleep(30 * time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(checks()-before)/b.Elapsed().Seconds(), "checks/s")
	b.ReportMetric(float64(f.number("SELECT avg(length(value))::int FROM cif_state")), "bytes/URL")
	b.ReportMetric(float64(f.number("SELECT avg(length(patch))::int FROM cif_state WHERE patch <> ''")), "bytes/patch")
	b.ReportMetric(float64(f.number("SELECT 100 * count(*) FROM cif_state WHERE patch <> ''"))/targets, "%-patched")
	b.ReportMetric(float64(f.number("SELECT avg(pg_column_size(value))::int FROM cif_state")), "stored-bytes/URL")
}

func TestParseFile(t *testing.T) {
	rows, err := parseFile("targets", []byte("\ufeff# shops - all\r\nHTTPS://a.example/ 15M\r\n\r\n  http://b.example/\r"))
	require.NoError(t, err)
	assert.Equal(t, targetRows{keys: []string{"HTTPS://a.example/", "http://b.example/"}, seconds: []float64{900, 3600}}, rows)

	rows, err = parseFile("targets", []byte("# shops\n- {name: a, url: 'http://a.example/', site: true, max_pages: 9}"))
	require.NoError(t, err)
	assert.Equal(t, []string{`{"id":"a","url":"http://a.example/","site":true,"max_pages":9}`}, rows.targets)

	for _, mistaken := range []string{
		"http://a.example/\nb.example 1h",
		"- http://a.example/\n- {url: 'http://b.example/', every: '@daily'}",
		"- http://a.example/\n- {url: 'http://b.example/', notify: 'http://c.example/'}",
	} {
		_, err = parseFile("targets", []byte(mistaken))
		assert.ErrorContains(t, err, "line 2")
	}
}
