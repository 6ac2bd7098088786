package httpfetch

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

func TestOnlyIdempotentRequestsAreRepeated(t *testing.T) {
	for method, want := range map[string]int{"GET": 3, "PUT": 3, "": 1, "post": 1, "PATCH": 1, "ORDER": 1} {
		for _, answer := range []string{"500", "429 1", "broken"} {
			synctest.Test(t, func(t *testing.T) {
				f, s := scripted(Options{}, answer, answer, answer)
				_, err := f.Fetch(t.Context(), cif.Request{URL: "http://127.0.0.1/", Access: &cif.Access{Method: method, Body: "buy=1"}})
				assert.Equal(t, answer == "broken", err != nil)
				assert.Len(t, s.times, want, "%q answered by %s", method, answer)
			})
		}
	}
}

func TestADeadlineKeepsTheLastAnswer(t *testing.T) {
	const deadline = 5 * time.Second
	for name, c := range map[string]struct {
		opts    Options
		answers []string
		within  time.Duration
	}{
		"the wait is too long":     {Options{}, []string{"503 10"}, 0},
		"the host's turn is later": {Options{PerHost: 0.1}, []string{"503 1"}, time.Second},
		"the next attempt hangs":   {Options{}, []string{"503 1", "hangs"}, deadline},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), deadline)
			defer cancel()
			f, s := scripted(c.opts, c.answers...)
			got, err := f.Fetch(ctx, cif.Request{URL: "http://127.0.0.1/"})
			assert.NoError(t, err, name)
			assert.Equal(t, http.StatusServiceUnavailable, got.Status, name)
			assert.LessOrEqual(t, time.Since(s.start), c.within, name)
		})
	}
}

func TestAFetchWithNoAnswerEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		f, _ := scripted(Options{}, "hangs", "503 10")
		_, err := f.Fetch(ctx, cif.Request{URL: "http://127.0.0.1/"})
		require.ErrorIs(t, err, context.DeadlineExceeded)

		ctx, cancel = context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		_, err = f.Fetch(ctx, cif.Request{URL: "http://127.0.0.1/"})
		require.ErrorIs(t, err, context.Canceled, "a caller who cancels wants no answer")
	})
}
