package e2e

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/eval"
	"github.com/cif/cif/warc"
)

// doomed kills its process at the nth of the moments before and after each call.
type doomed struct {
	cif.Monitor
	n int
}

func (d *doomed) moment() {
	d.n--
	if d.n == 0 {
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

func (d *doomed) Archive(ctx context.Context, url string, c cif.Capture, r cif.Result) error {
	defer d.moment()
	return d.Archiver.Archive(ctx, url, c, r)
}

// terms make a record large enough that the store writes it as a patch.
var terms = "<p>" + strings.Repeat("Oars are sold in pairs. ", 1000)

// TestAKilledProcessLosesNothing starts with two alerts that wait, of which the
// receiver will refuse one, and then has a third change checked.
func TestAKilledProcessLosesNothing(t *testing.T) {
	n, err := strconv.Atoi(os.Getenv("DIE_AT"))
	if err == nil {
		d := &doomed{*newMonitor(t, os.Getenv("STATE"), os.Getenv("HOOK")), n}
		d.Archiver = newArchiver(t, os.Getenv("STATE"))
		monitor := cif.Monitor{Fetcher: d, Store: d, Notifier: d, Archiver: d}
		_, err := monitor.Check(t.Context(), cif.Target{URL: os.Getenv("PAGE")})
		require.ErrorIs(t, err, cif.ErrRejected)
		return
	}
	const moments = 12 // after the fetch and the archive, and around two saves and three deliveries
	for n := 1; n <= moments+1; n++ {
		r := newRig(t)
		r.monitor.Archiver = newArchiver(t, r.dir)
		r.hookDown = true
		for _, price := range []string{"£61", "£62", "£64"} {
			r.serve(fixed("<p>" + price + terms))
			_, _ = r.monitor.Check(t.Context(), r.target)
		}
		r.serve(fixed("<p>£69" + terms))
		r.locked(func() { r.hookDown, r.refuse = false, refuseChangeTo("£62", http.StatusBadRequest) })

		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "DIE_AT="+strconv.Itoa(n), "STATE="+r.dir, "HOOK="+r.hook, "PAGE="+r.target.URL)
		require.Equal(t, n <= moments, child.Run() != nil, "killed at moment %d", n)
		_, _ = r.monitor.Check(t.Context(), r.target) // it may be the one to meet the refusal
		_, err := r.monitor.Check(t.Context(), r.target)
		require.ErrorIs(t, err, cif.ErrRejected, n)

		ids := map[cif.Change][]string{}
		for _, a := range r.changes() {
			require.Len(t, a.Result.Diff.Changed, 1, n)
			change := a.Result.Diff.Changed[0]
			ids[change] = append(ids[change], a.ID)
		}
		require.Len(t, ids, 2, n)
		require.Contains(t, ids, priceRise[0], n)
		for _, deliveries := range ids {
			assert.LessOrEqual(t, len(deliveries), 2, n)
			assert.Len(t, slices.Compact(deliveries), 1, n)
		}
		setAside, err := r.monitor.Outbox(t.Context(), r.target)
		require.NoError(t, err)
		require.Len(t, setAside, 1, n)
		assert.True(t, setAside[0].Rejected, n)
		archived, err := eval.Load(filepath.Join(r.dir, archiveName))
		require.NoError(t, err)
		assert.Contains(t, string(archived.Snapshots[len(archived.Snapshots)-1].Capture.Body), "£69", n)
	}
}

const archiveName = "pages.warc"

func newArchiver(t *testing.T, dir string) cif.Archiver {
	w, err := warc.Open(filepath.Join(dir, archiveName))
	require.NoError(t, err)
	return w
}
