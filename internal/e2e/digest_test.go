package e2e

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/webhook"
)

func (d *doomed) DigestPeriod() time.Duration {
	return d.Notifier.(cif.DigestNotifier).DigestPeriod()
}

func (d *doomed) NotifyDigest(ctx context.Context, digest cif.Digest) error {
	d.moment()
	defer d.moment()
	return d.Notifier.(cif.DigestNotifier).NotifyDigest(ctx, digest)
}

func askForDigests(t *testing.T, m *cif.Monitor, hook string) {
	notifier, err := webhook.New(hook, webhook.Options{Secret: secret, AllowPrivate: true, Digest: time.Hour})
	require.NoError(t, err)
	m.Notifier, m.Refetches = notifier, -1
}

// TestAKilledProcessLosesNoHeldAlert starts with a held alert on each of three
// pages. The first page then has a major change, the second another minor one, and
// a digest is due.
func TestAKilledProcessLosesNoHeldAlert(t *testing.T) {
	targetsAt := func(site string) []cif.Target {
		return []cif.Target{{URL: site + "/a"}, {URL: site + "/b"}, {URL: site + "/c"}}
	}
	check := func(m *cif.Monitor, targets ...cif.Target) {
		for _, target := range targets {
			_, err := m.Check(t.Context(), target)
			require.NoError(t, err)
		}
	}
	later := time.Now().Add(2 * time.Hour)
	if n, err := strconv.Atoi(os.Getenv("DIE_AT")); err == nil {
		d := &doomed{*newMonitor(t, os.Getenv("STATE"), os.Getenv("HOOK")), n}
		askForDigests(t, &d.Monitor, os.Getenv("HOOK"))
		monitor := &cif.Monitor{Fetcher: d, Store: d, Notifier: d, Refetches: -1}
		targets := targetsAt(os.Getenv("SITE"))
		check(monitor, targets[:2]...)
		require.NoError(t, monitor.SendDigest(t.Context(), targets, later))
		return
	}
	const moments = 16 // after two fetches, and around five saves and two deliveries
	for n := 1; n <= moments+1; n++ {
		r := newRig(t)
		askForDigests(t, r.monitor, r.hook)
		targets := targetsAt(r.target.URL)
		r.serve(fixed("<p>£64<h2>Opening Hours</h2>"))
		check(r.monitor, targets[0])
		r.serve(fixed("<p>£69<h2>Opening Hours</h2>"))
		check(r.monitor, targets[1:]...)
		r.serve(fixed("<p>£64<h2>Opening hours</h2>"))
		check(r.monitor, targets[0])
		r.serve(fixed("<p>£69<h2>Opening hours</h2>"))
		check(r.monitor, targets[1:]...)
		require.Empty(t, r.changes())
		r.serve(fixed("<p>£69<h2>OPENING HOURS</h2>"))

		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "DIE_AT="+strconv.Itoa(n), "STATE="+r.dir, "HOOK="+r.hook, "SITE="+r.target.URL)
		require.Equal(t, n <= moments, child.Run() != nil, "killed at moment %d", n)
		check(r.monitor, targets[:2]...)
		require.NoError(t, r.monitor.SendDigest(t.Context(), targets, later))

		// The receiver drops a message whose ID it has seen.
		majors := slices.CompactFunc(r.changes(), func(a, b cif.Alert) bool { return a.ID == b.ID })
		require.Len(t, majors, 1, n)
		require.Len(t, majors[0].Earlier, 1, n)
		assert.Equal(t, "Opening hours", majors[0].Earlier[0].Edits[0].After, n)
		var digests []cif.Digest
		r.locked(func() { digests = r.digests })
		require.NotEmpty(t, digests, n)
		var edits []string
		for _, a := range digests[0].Alerts {
			edits = append(edits, a.URL[len(r.target.URL):]+" "+a.Edits[0].After)
		}
		assert.Equal(t, []string{"/b Opening hours", "/b OPENING HOURS", "/c Opening hours"}, edits, n)
		assert.LessOrEqual(t, len(digests), 2, n)
		for _, again := range digests[1:] {
			assert.Subset(t, digests[0].Alerts, again.Alerts, n)
			assert.Equal(t, len(again.Alerts) == len(edits), again.ID == digests[0].ID, n)
		}
		for _, target := range targets {
			left, err := r.monitor.Outbox(t.Context(), target)
			require.NoError(t, err)
			assert.Empty(t, left, n)
		}
	}
}
