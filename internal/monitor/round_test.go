package monitor_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/filestore"
	"github.com/cif/cif/httpfetch"
	"github.com/cif/cif/internal/ciftest"
)

const (
	closedBanner = "The harbour is closed for dredging until further notice."
	ownEdit      = "Lifejackets must now be worn on the pontoon."
)

var errDead = errors.New("killed")

// A club is a site, with the store and the receiver of its monitor.
type club struct {
	t       testing.TB
	monitor *cif.Monitor
	targets []cif.Target
	content func(page int) string
	status  int
	now     time.Time
	period  time.Duration

	mu       sync.Mutex
	values   map[string][]byte
	versions map[string]int64
	alerts   []cif.Alert
	digests  []cif.Digest
	// fails says whether the nth call of the store or the receiver fails.
	fails func(step int) bool
	steps int
}

func newClub(t testing.TB, pages int, content func(int) string) *club {
	c := &club{
		t: t, content: content, now: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC), period: 24 * time.Hour,
		values: map[string][]byte{}, versions: map[string]int64{},
	}
	c.monitor = &cif.Monitor{Fetcher: c, Store: c, Notifier: c}
	for i := range pages {
		c.targets = append(c.targets, cif.Target{URL: fmt.Sprint("https://club.example/", i)})
	}
	c.round()
	return c
}

func plain(int) string { return "" }

func bannerAndOneEdit(page int) string {
	if page == 1 {
		return ciftest.Paragraphs(closedBanner, ownEdit)
	}
	return ciftest.Paragraphs(closedBanner)
}

func clubPage(page int, content string) string {
	return ciftest.Site(fmt.Sprintf("<h2>Berth %d</h2>%s", page, content))
}

func pageNumber(address string) (page int) {
	_, _ = fmt.Sscan(address[strings.LastIndex(address, "/")+1:], &page)
	return page
}

func (c *club) Fetch(_ context.Context, r cif.Request) (cif.Capture, error) {
	page := pageNumber(r.URL)
	return cif.Capture{Body: []byte(clubPage(page, c.content(page))), Status: c.status, Time: c.now}, nil
}

// step does one thing for the store or the receiver, unless that is to fail.
func (c *club) step(do func()) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.steps++
	if c.fails != nil && c.fails(c.steps) {
		return errDead
	}
	do()
	return nil
}

func (c *club) Load(_ context.Context, key string) (value []byte, version int64, err error) {
	err = c.step(func() { value, version = c.values[key], c.versions[key] })
	return value, version, err
}

func (c *club) Save(_ context.Context, key string, value []byte, version int64) error {
	return c.step(func() { c.values[key], c.versions[key] = value, version+1 })
}

func (c *club) Notify(_ context.Context, a cif.Alert) error {
	return c.step(func() { c.alerts = append(c.alerts, a) })
}

func (c *club) DigestPeriod() time.Duration { return c.period }

func (c *club) NotifyDigest(_ context.Context, d cif.Digest) error {
	return c.step(func() { c.digests = append(c.digests, d) })
}

func (c *club) try() error {
	c.now = c.now.Add(time.Hour)
	return c.monitor.Round(c.t.Context(), c.targets, cif.RoundOptions{Workers: 1})
}

// round returns the alerts that a round has sent.
func (c *club) round() []cif.Alert {
	c.alerts = nil
	require.NoError(c.t, c.try())
	return c.alerts
}

func (c *club) waiting() (count int) {
	for _, target := range c.targets {
		s, err := c.monitor.Status(c.t.Context(), target)
		require.NoError(c.t, err)
		count += s.Waiting
	}
	return count
}

func TestASharedEditIsOneAlertAndAPagesOwnIsAnother(t *testing.T) {
	c := newClub(t, 5, plain)
	c.content = bannerAndOneEdit
	alerts := c.round()
	require.Len(t, alerts, 2)
	shared, own := alerts[0], alerts[1]
	assert.Len(t, shared.URLs, 5)
	assert.Equal(t, []string{closedBanner}, shared.Result.Diff.Added)
	assert.NotContains(t, shared.Result.Headline, "Berth", "the heading is one page's")
	assert.Equal(t, c.targets[1].URL, own.URL)
	assert.Empty(t, own.URLs)
	assert.Equal(t, []string{ownEdit}, own.Result.Diff.Added)
	assert.Equal(t, cif.BlockCounts{Added: 1}, own.Result.Blocks)
	assert.Contains(t, own.Result.Headline, "Lifejackets")
	assert.Zero(t, c.waiting())
	assert.Empty(t, c.round())
}

func TestTwoPagesShareNoAlert(t *testing.T) {
	c := newClub(t, 2, plain)
	c.targets = append(c.targets, c.targets[0], cif.Target{ID: "again", URL: c.targets[0].URL})
	c.round()
	c.content = func(int) string { return ciftest.Paragraphs(closedBanner) }
	alerts := c.round()
	require.Len(t, alerts, 3)
	assert.Empty(t, alerts[0].URLs)
}

func TestAnOutageAndItsRecoveryAreOneAlertEach(t *testing.T) {
	c := newClub(t, 4, plain)
	c.status = http.StatusServiceUnavailable
	assert.Empty(t, c.round())
	alerts := c.round()
	require.Len(t, alerts, 1)
	assert.Len(t, alerts[0].URLs, 4)
	assert.Equal(t, cif.FaultStatus, alerts[0].Result.Fault)

	c.status = http.StatusOK
	c.content = func(page int) string { return map[int]string{0: ciftest.Paragraphs(ownEdit)}[page] }
	alerts = c.round()
	require.Len(t, alerts, 2)
	assert.Len(t, alerts[0].URLs, 4)
	assert.True(t, alerts[0].Recovered)
	assert.False(t, alerts[0].Result.Changed)
	assert.False(t, alerts[1].Recovered)
	assert.Equal(t, []string{ownEdit}, alerts[1].Result.Diff.Added)
}

func TestAlertsThatHaveWaitedArriveInOrder(t *testing.T) {
	c := newClub(t, 3, plain)
	c.monitor.Notifier = notifierFunc(func(cif.Alert) error { return errDead })
	for _, status := range []int{503, 503, 200, 503, 503} {
		c.status = status
		_ = c.try()
	}
	require.ErrorIs(t, c.try(), cif.ErrUndelivered)
	c.monitor.Notifier, c.status = c, http.StatusOK
	var recovered []bool
	for _, a := range c.round() {
		assert.Len(t, a.URLs, 3)
		recovered = append(recovered, a.Recovered)
	}
	assert.Equal(t, []bool{false, true, false, true}, recovered)
}

func hoursHeading(int) string { return "<h3>Opening hours</h3>" }

// shoutedHours is a minor edit of every page, and a major one of the second.
func shoutedHours(page int) string {
	return "<h3>OPENING HOURS</h3>" + map[int]string{1: ciftest.Paragraphs(ownEdit)}[page]
}

func TestAMinorSharedEditStandsInTheDigestOnce(t *testing.T) {
	c := newClub(t, 4, hoursHeading)
	c.content = shoutedHours
	alerts := c.round()
	require.Len(t, alerts, 1)
	assert.Len(t, alerts[0].Edits, 1)
	assert.Empty(t, alerts[0].Earlier)
	assert.Empty(t, c.digests)

	c.now = c.now.Add(c.period)
	assert.Empty(t, c.round())
	require.Len(t, c.digests, 1)
	require.Len(t, c.digests[0].Alerts, 1)
	assert.Len(t, c.digests[0].Alerts[0].URLs, 4)
	assert.Equal(t, cif.Minor, c.digests[0].Alerts[0].Result.Importance)
	assert.Zero(t, c.waiting())
}

// told lists each page with each new text that has arrived for it.
func (c *club) told() (all []string) {
	alerts := slices.Clone(c.alerts)
	for _, a := range c.alerts {
		alerts = append(alerts, a.Earlier...)
	}
	for _, d := range c.digests {
		alerts = append(alerts, d.Alerts...)
	}
	for _, a := range alerts {
		for _, address := range append(a.URLs, a.URL) {
			for _, e := range a.Edits {
				all = append(all, address+" "+e.After)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func TestARoundThatFailsAtAnyStepLosesNoAlert(t *testing.T) {
	run := func(fails func(step int) bool) (told []string, steps int) {
		c := newClub(t, 4, hoursHeading)
		c.content = func(page int) string { return shoutedHours(page) + ciftest.Paragraphs(closedBanner) }
		c.steps, c.fails = 0, fails
		for range 2 { // the second has the digest
			_ = c.try()
			c.now = c.now.Add(c.period)
		}
		steps, c.fails = c.steps, nil
		for range 2 {
			require.NoError(t, c.try())
			c.now = c.now.Add(c.period)
		}
		assert.Zero(t, c.waiting())
		return c.told(), steps
	}
	want, steps := run(nil)
	require.Len(t, want, 4+4+1)
	for at := 1; at <= steps; at++ {
		told, _ := run(func(step int) bool { return step >= at })
		require.Equal(t, want, told, "killed at step %d", at)
		told, _ = run(func(step int) bool { return step == at })
		require.Equal(t, want, told, "step %d failed", at)
	}
	t.Log(steps, "steps")
}

func TestNoiseSaidOnceHoldsForTheSite(t *testing.T) {
	c := newClub(t, 4, plain)
	show := func(boats int) {
		c.content = func(page int) string {
			if page == 3 { // it has the new text, but never had the edit
				return ciftest.Paragraphs(fmt.Sprintf("There are %d boats on the water.", max(boats, 15)))
			}
			return strings.Repeat("<p>Tides", page) + ciftest.Paragraphs(fmt.Sprintf("There are %d boats on the water.", boats))
		}
	}
	show(12)
	for _, target := range c.targets {
		require.NoError(t, c.monitor.Forget(t.Context(), target))
	}
	c.round()
	show(15)
	alerts := c.round()
	require.Len(t, alerts, 1)
	require.NoError(t, c.monitor.MarkNoise(t.Context(), c.targets, alerts[0].Edits[0]))
	show(19)
	alerts = c.round()
	require.Len(t, alerts, 1)
	assert.Equal(t, c.targets[3].URL, alerts[0].URL)
	assert.Empty(t, alerts[0].URLs)

	unknown := cif.Edit{Kind: cif.EditAdded, After: "No page says this."}
	require.ErrorIs(t, c.monitor.MarkNoise(t.Context(), c.targets, unknown), cif.ErrNotFound)
}

func TestABannerThatIsNoiseMayComeAndGo(t *testing.T) {
	c := newClub(t, 3, plain)
	banner := func(page int) string { return ciftest.Paragraphs(closedBanner) }
	c.content = banner
	require.NoError(t, c.monitor.MarkNoise(t.Context(), c.targets, c.round()[0].Edits[0]))
	for _, c.content = range []func(int) string{plain, banner} {
		assert.Empty(t, c.round())
		assert.Zero(t, c.waiting())
	}
}

func TestStatus(t *testing.T) {
	c := newClub(t, 0, plain)
	c.targets = []cif.Target{{ID: "club", URL: "https://ann:opensesame@club.example/1"}, {URL: "https://ann:opensesame@club.example/2"}}
	c.round()
	c.content, c.monitor.Notifier = bannerAndOneEdit, notifierFunc(func(cif.Alert) error { return errDead })
	require.ErrorIs(t, c.try(), cif.ErrUndelivered)
	changed := c.now
	c.status = http.StatusNotFound
	require.Error(t, c.try())
	for _, key := range []string{"club", c.targets[1].URL} {
		s, err := c.monitor.Status(t.Context(), cif.Target{ID: key})
		require.NoError(t, err)
		assert.Contains(t, s.URL, "club.example/")
		assert.NotContains(t, s.URL+string(c.values[key]), "opensesame")
		assert.Equal(t, cif.Status{URL: s.URL, LastCheck: c.now, LastChange: changed, Failures: 1, LastFault: cif.FaultStatus, Waiting: 1}, s)
	}
}

func TestAQuietRoundLoadsAndSavesEachPageOnce(t *testing.T) {
	c := newClub(t, 5, plain)
	c.steps = 0
	c.round()
	assert.Equal(t, 2*5, c.steps)
}

func TestARoundIsPoliteToEachHost(t *testing.T) {
	// Each of six pages on two hosts is fetched three times, and an answer takes a second.
	for delay, want := range map[time.Duration]time.Duration{0: 6 * time.Second, time.Minute: 18*time.Second + 17*time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			c := newClub(t, 0, plain)
			for i := range 12 {
				c.targets = append(c.targets, cif.Target{URL: fmt.Sprintf("https://%d.example/%d", i/6, i)})
			}
			c.monitor.Fetcher = fetcherFunc(func(r cif.Request) (cif.Capture, error) {
				time.Sleep(time.Second)
				return c.Fetch(t.Context(), r)
			})
			began, checked := time.Now(), 0
			progress := func(cif.Target, cif.Result, error) { checked++ }
			require.NoError(t, c.monitor.Round(t.Context(), c.targets, cif.RoundOptions{Workers: 12, Delay: delay, Progress: progress}))
			assert.InDelta(t, want, time.Since(began), float64(time.Second))
			assert.Equal(t, 12, checked)
		})
	}
}

func TestACancelledRoundLeavesItsAlertsToTheNext(t *testing.T) {
	c := newClub(t, 5, plain)
	c.content = bannerAndOneEdit
	ctx, cancel := context.WithCancel(t.Context())
	err := c.monitor.Round(ctx, c.targets, cif.RoundOptions{Workers: 1, Progress: func(cif.Target, cif.Result, error) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, c.alerts)
	assert.Equal(t, 1, c.waiting())
	assert.Len(t, c.round()[0].URLs, 5)
}

// BenchmarkRound has pages of about 20 KB on loopback, and their records in files.
func BenchmarkRound(b *testing.B) {
	var text strings.Builder
	for g := ciftest.NewGenerator(1); text.Len() < 20_000; {
		text.WriteString(ciftest.Paragraphs(g.Sentence() + " " + g.Sentence() + " " + g.Sentence()))
	}
	for _, size := range []struct{ pages, workers int }{{200, 8}, {2000, 8}, {2000, 64}} {
		b.Run(fmt.Sprintf("pages=%d/workers=%d", size.pages, size.workers), func(b *testing.B) {
			var banner atomic.Value
			banner.Store("")
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprint(w, clubPage(pageNumber(r.URL.Path), banner.Load().(string)+text.String()))
			}))
			defer server.Close()
			store, err := filestore.Open(b.TempDir())
			require.NoError(b, err)
			sent := 0
			m := &cif.Monitor{
				Fetcher: httpfetch.New(httpfetch.Options{AllowPrivate: true, PerHost: -1}), Store: store,
				Notifier: notifierFunc(func(cif.Alert) error { sent++; return nil }),
			}
			var targets []cif.Target
			for i := range size.pages {
				targets = append(targets, cif.Target{URL: fmt.Sprint(server.URL, "/", i)})
			}
			round := func() { require.NoError(b, m.Round(b.Context(), targets, cif.RoundOptions{Workers: size.workers})) }
			round()
			for g := ciftest.NewGenerator(2); b.Loop(); {
				sent = 0
				measureRound(b, "quiet", round)
				banner.Store(banner.Load().(string) + ciftest.Paragraphs(g.Edit()))
				measureRound(b, "banner", round)
				require.Equal(b, 1, sent)
			}
		})
	}
}

// measureRound reports the time of a round, and the most that a collection during it found live.
func measureRound(b *testing.B, name string, round func()) {
	runtime.GC()
	began, done, peak := time.Now(), make(chan struct{}), make(chan uint64)
	go func() {
		live, most := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0)
		for {
			metrics.Read(live)
			most = max(most, live[0].Value.Uint64())
			select {
			case <-done:
				peak <- most
				return
			case <-time.After(time.Millisecond):
			}
		}
	}()
	round()
	close(done)
	b.ReportMetric(time.Since(began).Seconds(), name+"-s")
	b.ReportMetric(float64(<-peak)/1e6, name+"-peak-MB")
}
