package monitor_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/testenv"
	"github.com/cif/cif/webhook"
)

// A digestWorld asks for a digest each hour, and counts its saves.
type digestWorld struct {
	*world
	cif.Store
	digests      []cif.Digest
	saves, edits int
	fee          string
}

func newDigestWorld(t *testing.T) *digestWorld {
	w := &digestWorld{world: newWorld(t, ""), fee: "£5"}
	w.Store = w.monitor.Store
	w.monitor.Notifier, w.monitor.Store = w, w
	w.show()
	w.check()
	return w
}

func (w *digestWorld) Save(ctx context.Context, key string, value []byte, version int64) error {
	w.saves++
	return w.Store.Save(ctx, key, value, version)
}

func (w *digestWorld) DigestPeriod() time.Duration { return time.Hour }

func (w *digestWorld) NotifyDigest(_ context.Context, d cif.Digest) error {
	if w.down == nil {
		w.digests = append(w.digests, d)
	}
	return w.down
}

// show serves the fee, under a heading whose letter case differs for each edit.
func (w *digestWorld) show() {
	heading := []byte("openinghours")
	for i := range heading {
		heading[i] -= byte(w.edits>>i&1) * ('a' - 'A')
	}
	w.serve(fmt.Sprintf("<p>%s<h2>%s</h2>", w.fee, heading))
}

func (w *digestWorld) minorEdit() cif.Result {
	w.edits++
	w.show()
	r, _ := w.monitor.Check(ciftest.Background, w.target)
	require.Equal(w.t, cif.Minor, r.Importance)
	return r
}

func (w *digestWorld) majorEdit(fee string) error {
	w.fee = fee
	w.show()
	_, err := w.monitor.Check(ciftest.Background, w.target)
	return err
}

func (w *digestWorld) sendAfter(wait time.Duration, others ...cif.Target) error {
	now := w.outbox()[0].HeldSince.Add(wait)
	return w.monitor.SendDigest(ciftest.Background, append(others, w.target), now)
}

func TestOneDigestCoversAllTargets(t *testing.T) {
	w := newDigestWorld(t)
	w.monitor.Summarizer = w
	first, damaged := w.target, cif.Target{ID: "damaged"}
	a := w.minorEdit()
	w.target = cif.Target{URL: "https://example.com/b?api_key=opensesame"}
	w.check()
	b := w.minorEdit()
	require.NoError(t, w.sendAfter(time.Minute, first))
	w.down = errors.New("down for opensesame")
	err := w.sendAfter(time.Hour, first)
	require.ErrorIs(t, err, cif.ErrUndelivered)
	assert.NotContains(t, err.Error(), "opensesame")
	assert.Empty(t, w.digests)

	w.down = nil
	require.NoError(t, w.Save(ciftest.Background, damaged.ID, []byte("{"), 0))
	require.ErrorIs(t, w.sendAfter(time.Hour, damaged, first, first), cif.ErrDamagedState)
	require.Len(t, w.digests, 1)
	got := w.digests[0].Alerts
	require.Len(t, got, 2)
	assert.Equal(t, []string{a.CheckID, b.CheckID}, []string{got[0].ID, got[1].ID})
	assert.Equal(t, a.Edits, got[0].Result.Edits)
	assert.Equal(t, "Now Openinghours", got[0].Result.Summary)
	assert.NotContains(t, fmt.Sprint(got), "opensesame")
	assert.Empty(t, w.outbox())
	assert.Empty(t, w.alerts)
}

func TestHeldAlertsCostNoDelivery(t *testing.T) {
	w := newDigestWorld(t)
	w.down, w.saves = errors.New("down"), 0
	w.minorEdit()
	w.check()
	require.NoError(t, w.monitor.Deliver(ciftest.Background, w.target))
	require.NoError(t, w.sendAfter(time.Minute))
	assert.Equal(t, 2, w.saves, "one for each check")
}

func TestAMajorAlertTakesAlongOlderHeldOnesFromAFullOutbox(t *testing.T) {
	w := newDigestWorld(t)
	w.monitor.MaxOutbox, w.down = 1, errors.New("down")
	var held []string
	for _, fee := range []string{"£6", "£7", "£8"} {
		held = append(held, w.minorEdit().CheckID)
		require.ErrorIs(t, w.majorEdit(fee), cif.ErrUndelivered)
	}
	newer := w.minorEdit()
	w.down = nil
	w.check()
	require.Equal(t, []string{"£8"}, w.deliveredFees())
	assert.Equal(t, 2, w.alerts[0].Dropped)
	var taken []string
	for _, a := range w.alerts[0].Earlier {
		taken = append(taken, a.ID)
	}
	assert.Equal(t, held, taken)
	require.Len(t, w.outbox(), 1)
	require.NoError(t, w.monitor.Retry(ciftest.Background, w.target, newer.CheckID))
	assert.Equal(t, newer.CheckID, w.alerts[1].ID)
}

func TestANotifierThatAsksForNoDigestGetsEveryAlert(t *testing.T) {
	w := newDigestWorld(t)
	w.minorEdit()
	w.monitor.Notifier = w.world
	w.minorEdit()
	require.Len(t, w.alerts, 2)
	assert.Equal(t, cif.Minor, w.alerts[0].Result.Importance)
	assert.Empty(t, w.outbox())
}

func TestHeldAlertsThatPileUpAreSentEarly(t *testing.T) {
	testenv.Long(t)
	w := newDigestWorld(t)
	w.target.Options.Disable = []cif.Reason{cif.ReasonChaotic, cif.ReasonCyclic}
	for range 300 {
		w.minorEdit()
	}
	require.Len(t, w.digests, 1)
	assert.Len(t, w.digests[0].Alerts, 300)
	assert.Empty(t, w.outbox())
}

func TestAFailedDigestIsNotedInItsAlerts(t *testing.T) {
	w := newDigestWorld(t)
	w.minorEdit()
	w.down = cif.ErrRejected
	for attempts := 1; attempts <= 2; attempts++ {
		require.ErrorIs(t, w.sendAfter(time.Hour), cif.ErrUndelivered)
		held := w.outbox()[0]
		assert.Equal(t, attempts, held.Attempts)
		assert.Equal(t, w.down.Error(), held.LastError)
		assert.False(t, held.Rejected)
	}
}

func TestPartsThatArrivedAreNotSentAgain(t *testing.T) {
	for _, withMajor := range []bool{false, true} {
		w := newDigestWorld(t)
		w.target.Options.Disable = []cif.Reason{cif.ReasonChaotic, cif.ReasonCyclic}
		for range 20 {
			w.minorEdit()
		}
		requests := 0
		server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, _ *http.Request) {
			if requests++; requests%2 == 0 {
				rw.WriteHeader(http.StatusTooManyRequests)
			}
		}))
		t.Cleanup(server.Close)
		var err error
		w.monitor.Notifier, err = webhook.New(server.URL, webhook.Options{AllowPrivate: true, MaxBodyBytes: 4000, Digest: time.Hour})
		require.NoError(t, err)
		if withMajor {
			require.ErrorIs(t, w.majorEdit("£6"), cif.ErrUndelivered)
			require.Len(t, w.outbox(), 20)
		} else {
			require.ErrorIs(t, w.sendAfter(time.Hour), cif.ErrUndelivered)
		}
		for left := w.outbox(); len(left) > 0; left = w.outbox() {
			assert.Contains(t, left[0].LastError, "429")
			err = w.sendAfter(0)
			require.Less(t, len(w.outbox()), len(left))
		}
		require.NoError(t, err)
	}
}
