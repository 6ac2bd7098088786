package monitor_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

var errNoSuchHook = fmt.Errorf("no such hook: %w", cif.ErrRejected)

func TestRejectedAlertsAreMentionedUntilTheReceiverTakesAnother(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.check()
	w.down = errNoSuchHook
	for _, fee := range []string{"£6", "£7", "£7"} {
		err := w.charge(fee)
		require.ErrorIs(t, err, cif.ErrUndelivered)
		require.ErrorIs(t, err, cif.ErrRejected)
		require.ErrorContains(t, err, "no such hook")
	}
	require.ErrorIs(t, w.monitor.Deliver(ciftest.Background, w.target), cif.ErrRejected)
	assert.Equal(t, 1, w.outbox()[0].Attempts, "nothing says yet that the receiver is mended")

	w.down = nil
	require.NoError(t, w.charge("£8"))
	assert.Equal(t, []string{"£8", "£6", "£7"}, w.deliveredFees())
	assert.Empty(t, w.outbox())
}

func TestARejectedAlertIsTriedAgainAfterADay(t *testing.T) {
	w := newWorld(t, "<p>£5")
	now := ciftest.Start
	w.monitor.Fetcher = fetcherFunc(func(cif.Request) (cif.Capture, error) {
		c := ciftest.Capture(w.fetched())
		c.Time = now
		return c, nil
	})
	w.check()
	w.down = errNoSuchHook
	for hours := range 48 {
		now = ciftest.Start.Add(time.Duration(hours) * time.Hour)
		require.ErrorIs(t, w.charge("£6"), cif.ErrRejected)
		require.Equal(t, 1+hours/24, w.outbox()[0].Attempts, hours)
	}
	w.down, now = nil, ciftest.Start.Add(48*time.Hour)
	require.NoError(t, w.charge("£6"))
	assert.Equal(t, []string{"£6"}, w.deliveredFees())
}

func TestRetrySendsNoOtherRejectedAlert(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.check()
	w.down = errNoSuchHook
	require.Error(t, w.charge("£6"))
	require.Error(t, w.charge("£7"))
	w.down = nil
	for _, alert := range w.outbox() {
		require.NoError(t, w.monitor.Retry(ciftest.Background, w.target, alert.ID))
	}
	assert.Equal(t, []string{"£6", "£7"}, w.deliveredFees())
}
