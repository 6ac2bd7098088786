package monitor_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

type notifierFunc func(cif.Alert) error

func (f notifierFunc) Notify(_ context.Context, a cif.Alert) error { return f(a) }

// refuse makes the world's notifier fail on the alerts about some fees.
func (w *world) refuse(err error, fees ...string) {
	w.monitor.Notifier = notifierFunc(func(a cif.Alert) error {
		for _, fee := range fees {
			if newFee(a) == fee {
				return err
			}
		}
		return w.Notify(ciftest.Background, a)
	})
}

// charge shows a fee and checks it, whatever becomes of the alert.
func (w *world) charge(fee string) error {
	w.serve("<p>" + fee)
	_, err := w.monitor.Check(ciftest.Background, w.target)
	return err
}

func (w *world) outbox() []cif.PendingAlert {
	pending, err := w.monitor.Outbox(ciftest.Background, w.target)
	require.NoError(w.t, err)
	return pending
}

func newFee(a cif.Alert) string {
	if !a.Result.Changed {
		return "notice"
	}
	return a.Result.Diff.Changed[0].After
}

func (w *world) deliveredFees() (fees []string) {
	for _, a := range w.alerts {
		fees = append(fees, newFee(a))
	}
	return fees
}

func TestARejectedAlertIsSetAside(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.check()
	w.refuse(fmt.Errorf("too large: %w", cif.ErrRejected), "£6", "£7")
	for _, fee := range []string{"£6", "£7"} {
		err := w.charge(fee)
		require.ErrorIs(t, err, cif.ErrUndelivered)
		require.ErrorIs(t, err, cif.ErrRejected)
	}
	require.ErrorIs(t, w.charge("£8"), cif.ErrRejected)
	assert.Equal(t, []string{"£8"}, w.deliveredFees())

	pending := w.outbox()
	require.Len(t, pending, 2)
	assert.True(t, pending[0].Rejected)
	assert.Equal(t, 2, pending[0].Attempts, "once more after the receiver took another")
	assert.Contains(t, pending[0].LastError, "too large")
	assert.Len(t, pending[0].Result.Edits, 1)

	require.ErrorIs(t, w.monitor.Retry(ciftest.Background, w.target, pending[0].ID), cif.ErrRejected)
	w.refuse(nil)
	require.NoError(t, w.monitor.Retry(ciftest.Background, w.target, pending[0].ID))
	require.NoError(t, w.monitor.Drop(ciftest.Background, w.target, pending[1].ID))
	assert.Equal(t, []string{"£8", "£6"}, w.deliveredFees())
	assert.Empty(t, w.outbox())
	require.ErrorIs(t, w.monitor.Drop(ciftest.Background, w.target, pending[1].ID), cif.ErrNotFound)
	assert.False(t, w.check().Changed, "the state has come through")
}

func TestAlertsThatAlwaysFailBlockNoOthers(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.check()
	w.refuse(errors.New("status 500"), "£6", "£7")
	for _, fee := range []string{"£6", "£7", "£8", "£9"} {
		require.ErrorIs(t, w.charge(fee), cif.ErrUndelivered)
	}
	assert.Equal(t, []string{"£8", "£9"}, w.deliveredFees())
	w.refuse(nil)
	w.check()
	assert.Equal(t, []string{"£8", "£9", "£6", "£7"}, w.deliveredFees())
}

func TestALongOutageCostsTwoTriesACheckAndKeepsTheOrder(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.check()
	tries := 0
	w.monitor.Notifier = notifierFunc(func(cif.Alert) error {
		tries++
		return errors.New("down")
	})
	var fees []string
	for n := range 10 {
		fees = append(fees, fmt.Sprint("£", 6+n))
		tries = 0
		require.ErrorIs(t, w.charge(fees[n]), cif.ErrUndelivered)
		assert.LessOrEqual(t, tries, 2)
	}
	w.refuse(nil)
	w.check()
	assert.Equal(t, fees, w.deliveredFees())
}

func TestAFullOutboxCountsWhatItDrops(t *testing.T) {
	for limit, want := range map[int][]string{1: {"£12", "notice"}, 3: {"£11", "£12", "notice"}} {
		w := newWorld(t, "<p>£5")
		w.monitor.MaxOutbox = limit
		w.check()
		w.down = errors.New("down")
		for fee := 6; fee <= 12; fee++ {
			w.failure = nil
			require.Error(t, w.charge(fmt.Sprint("£", fee)))
			w.failure = errors.New("no route")
			require.Error(t, w.charge(""))
		}
		w.down = nil
		require.NoError(t, w.monitor.Deliver(ciftest.Background, w.target))
		require.Equal(t, want, w.deliveredFees())
		changes := len(want) - 1
		assert.Equal(t, 7-changes, w.alerts[0].Dropped)
	}
}

func TestOldAlertsGiveUpHugeEdits(t *testing.T) {
	long := strings.Repeat("word ", 120_000)
	w := newWorld(t, "<p>£5 "+long)
	w.check()
	w.down = errors.New("down")
	for _, fee := range []string{"£6 ", "£7 "} {
		require.ErrorIs(t, w.charge(fee+long), cif.ErrUndelivered)
	}
	pending := w.outbox()
	require.Len(t, pending, 2)
	assert.Empty(t, pending[0].Edits)
	assert.NotEmpty(t, pending[0].Result.Diff.Changed)
	assert.NotEmpty(t, pending[1].Edits)
}
