package cif_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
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
	require.ErrorIs(t, w.monitor.Deliver(background, w.target), cif.ErrRejected)
	assert.Equal(t, 1, w.outbox()[0].Attempts, "nothing says yet that the receiver is mended")

	w.down = nil
	require.NoError(t, w.charge("£8"))
	assert.Equal(t, []string{"£8", "£6", "£7"}, w.deliveredFees())
	assert.Empty(t, w.outbox())
}
