package webhook_test

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/webhook"
)

func TestWhatEachStatusMeansForTwoAlerts(t *testing.T) {
	for status, want := range map[int]struct {
		rejected bool
		requests int32
	}{
		400: {true, 2}, 422: {true, 2}, 413: {true, 4}, 410: {true, 2},
		401: {false, 2}, 404: {false, 2}, 429: {false, 2}, 500: {false, 2},
	} {
		var requests atomic.Int32
		n := newNotifier(t, webhook.Options{}, func(w http.ResponseWriter, _ body) {
			requests.Add(1)
			w.WriteHeader(status)
		})
		for range 2 {
			err := n.Notify(t.Context(), changeOf("$5", "$6"))
			require.Error(t, err)
			assert.Equal(t, want.rejected, errors.Is(err, cif.ErrRejected), status)
		}
		assert.Equal(t, want.requests, requests.Load(), status)
	}
}

func TestAReceiverWithALowLimitGetsASmallerBody(t *testing.T) {
	n := newNotifier(t, webhook.Options{}, func(w http.ResponseWriter, b body) {
		if b.size > 4096 {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		}
		assert.NotEmpty(t, b.Data.Result.Diff.Changed)
	})
	assert.NoError(t, n.Notify(t.Context(), repricedTable(500)))
}

func TestRetryAfterIsObeyed(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"3600":      time.Hour,
		"999999999": 24 * time.Hour,
		time.Now().Add(2 * time.Hour).UTC().Format(http.TimeFormat): 2 * time.Hour,
	} {
		var requests atomic.Int32
		n := newNotifier(t, webhook.Options{}, func(w http.ResponseWriter, _ body) {
			requests.Add(1)
			w.Header().Set("Retry-After", header)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		for range 2 {
			var busy *webhook.BusyError
			require.ErrorAs(t, n.Notify(t.Context(), cif.Alert{}), &busy)
			assert.WithinDuration(t, time.Now().Add(want), busy.Until, time.Minute)
		}
		assert.EqualValues(t, 1, requests.Load())
	}
}

func TestDeliveriesGoOnAfterThePause(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	n := newNotifier(t, webhook.Options{}, func(w http.ResponseWriter, _ body) {
		if requests.Add(1) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	var busy *webhook.BusyError
	require.ErrorAs(t, n.Notify(t.Context(), cif.Alert{}), &busy)
	time.Sleep(time.Until(busy.Until))
	assert.NoError(t, n.Notify(t.Context(), cif.Alert{}))
}
