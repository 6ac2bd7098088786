package e2e

import (
	"compress/gzip"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func TestANoisyPageIsQuietUntilItsPriceChanges(t *testing.T) {
	r, price, random := newRig(t), "£64", rand.New(rand.NewPCG(1, 1))
	r.monitor.Refetches = 6
	r.serve(func() string {
		return fmt.Sprintf(`<p>%s</p><p>%s</p><p>%d views · generated at %s</p><input type=hidden value=%x>`,
			[]string{"Row further", "Made to last a lifetime"}[random.IntN(2)], price, 1+2*random.IntN(999), time.Now().Format(time.RFC3339Nano), random.Int())
	})
	for range 30 {
		assert.False(t, r.check().Changed)
	}
	r.locked(func() { price = "£69" })
	r.check()
	require.Len(t, r.changes(), 1)
	assert.Equal(t, priceRise, r.changes()[0].Result.Diff.Changed)
}

func TestAnUnmodifiedPageIsNotSentAgain(t *testing.T) {
	r, price, sent := newRig(t), "£64", 0
	r.handle(func(w http.ResponseWriter, req *http.Request) {
		r.locked(func() {
			if w.Header().Set("ETag", strconv.QuoteToASCII(price)); req.Header.Get("If-None-Match") == strconv.QuoteToASCII(price) {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			sent++
			fmt.Fprint(w, shop("<p>"+price))
		})
	})
	first := r.check()
	for range 2 {
		assert.Equal(t, first.ContentHash, r.check().ContentHash)
	}
	r.locked(func() { price = "£69"; assert.Equal(t, 1, sent) })
	assert.Equal(t, priceRise, r.check().Diff.Changed)
}

func TestFailuresLeaveTheStateWhole(t *testing.T) {
	r := newRig(t)
	r.serve(fixed("<p>£64"))
	r.check()
	field := func() []byte {
		state, err := r.monitor.State(t.Context(), r.target)
		require.NoError(t, err)
		data, err := state.Field().MarshalJSON()
		require.NoError(t, err)
		return data
	}
	before := field()
	for name, handler := range map[string]http.HandlerFunc{
		"429":        func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Slow down", http.StatusTooManyRequests) },
		"500":        func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Oops", http.StatusInternalServerError) },
		"a time-out": func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() },
		"a cut body": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			fmt.Fprint(w, shop(""))
		},
		"a compression bomb": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			z, zeros := gzip.NewWriter(w), make([]byte, 1<<20)
			for range 200 {
				if _, err := z.Write(zeros); err != nil || z.Flush() != nil {
					return
				}
			}
		},
	} {
		r.handle(handler)
		result, _ := r.monitor.Check(t.Context(), r.target)
		assert.Equal(t, cif.TypeUnusable, result.Type, name)
		assert.Equal(t, before, field(), name)
	}
	r.locked(func() { assert.Len(t, r.alerts, 1, "one notice for the run") })
	r.serve(fixed("<p>£69"))
	assert.Equal(t, priceRise, r.check().Diff.Changed)
}

func TestAWebhookThatIsDownGetsTheAlertLater(t *testing.T) {
	r := newRig(t)
	r.serve(fixed("<p>£64"))
	r.check()
	r.serve(fixed("<p>£69"))
	r.locked(func() { r.hookDown = true })
	result, err := r.monitor.Check(t.Context(), r.target)
	require.ErrorIs(t, err, cif.ErrUndelivered)
	r.locked(func() { r.hookDown = false })
	assert.False(t, r.check().Changed)
	require.Len(t, r.changes(), 1)
	assert.Equal(t, result.CheckID, r.changes()[0].ID)
}

// doomed kills its process at the nth of the moments before and after each call.
type doomed struct {
	cif.Monitor
	n int
}

func (d *doomed) moment() {
	if d.n--; d.n == 0 {
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	}
}

func (d *doomed) Fetch(ctx context.Context, r cif.Request) (cif.Capture, error) {
	defer d.moment()
	return d.Fetcher.Fetch(ctx, r)
}

func (d *doomed) Load(ctx context.Context, key string) ([]byte, int64, error) {
	return d.Store.Load(ctx, key)
}

func (d *doomed) Save(ctx context.Context, key string, value []byte, version int64) error {
	d.moment()
	defer d.moment()
	return d.Store.Save(ctx, key, value, version)
}

func (d *doomed) Notify(ctx context.Context, a cif.Alert) error {
	d.moment()
	defer d.moment()
	return d.Notifier.Notify(ctx, a)
}

func TestAKilledProcessLosesNothing(t *testing.T) {
	if n, err := strconv.Atoi(os.Getenv("DIE_AT")); err == nil {
		d := &doomed{*newMonitor(t, os.Getenv("STATE"), os.Getenv("HOOK")), n}
		_, err := (&cif.Monitor{Fetcher: d, Store: d, Notifier: d}).Check(t.Context(), cif.Target{URL: os.Getenv("PAGE")})
		require.NoError(t, err)
		return
	}
	const moments = 7 // after the fetch, and around two saves and the delivery
	for n := 1; n <= moments+1; n++ {
		r := newRig(t)
		r.serve(fixed("<p>£64"))
		r.check()
		r.serve(fixed("<p>£69"))
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "DIE_AT="+strconv.Itoa(n), "STATE="+r.dir, "HOOK="+r.hook, "PAGE="+r.target.URL)
		require.Equal(t, n <= moments, child.Run() != nil, "killed at moment %d", n)
		r.check()
		r.check()
		alerts := r.changes()
		require.NotEmpty(t, alerts, n)
		assert.LessOrEqual(t, len(alerts), 2, n)
		for _, a := range alerts {
			assert.Equal(t, alerts[0].ID, a.ID, n)
			assert.Equal(t, priceRise, a.Result.Diff.Changed, n)
		}
	}
}
