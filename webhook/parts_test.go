package webhook_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/webhook"
)

func TestEveryAlertArrivesInSomePart(t *testing.T) {
	var alerts []cif.Alert
	for i := range 60 {
		a := minorOn(i/2, fmt.Sprint("edit", i, "x", strings.Repeat(" word", 100)))
		a.ID = fmt.Sprint("chk_", i)
		alerts = append(alerts, a)
	}
	for range 50 { // too large for any message
		alerts[7].Edits = append(alerts[7].Edits, alerts[7].Edits[0])
	}
	major := changeOf("five", "six")
	major.Earlier = alerts
	senders := map[string]func(*webhook.Notifier) error{
		"digest": func(n *webhook.Notifier) error {
			return n.NotifyDigest(t.Context(), cif.Digest{ID: "dig_1", Alerts: alerts})
		},
		"earlier": func(n *webhook.Notifier) error { return n.Notify(t.Context(), major) },
	}
	for name, send := range senders {
		for limit, opts := range map[int]webhook.Options{20_000: {}, 4000: {}, 2200: inSlack} {
			t.Run(fmt.Sprint(name, limit), func(t *testing.T) {
				bodies, requests, failAt := map[string]string{}, 0, 0
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					body, _ := io.ReadAll(r.Body)
					requests++
					switch {
					case len(body) > limit:
						w.WriteHeader(http.StatusRequestEntityTooLarge)
					case requests == failAt:
						w.WriteHeader(http.StatusBadGateway)
					default:
						bodies[r.Header.Get("Webhook-Id")] = string(body)
					}
				}))
				defer server.Close()
				opts.AllowPrivate = true
				n, err := webhook.New(server.URL, opts)
				require.NoError(t, err)
				require.NoError(t, send(n))
				all, parts := fmt.Sprint(bodies), len(bodies)
				for i := range alerts {
					require.True(t, strings.Contains(all, fmt.Sprint("edit", i, "x")), "alert %d", i)
				}
				assert.Less(t, parts, len(alerts)/2)

				requests, failAt = 0, requests
				require.Error(t, send(n), "the last part fails")
				assert.Len(t, bodies, parts, "the IDs are the same")
			})
		}
	}
}
