package webhook_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/webhook"
)

// secretHook returns a notifier whose URL has a token in its path and one in its query.
func secretHook(t *testing.T, format webhook.Format, handler http.HandlerFunc) *webhook.Notifier {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	n, err := webhook.New(server.URL+"/in/pathToken?t=queryToken", webhook.Options{AllowPrivate: true, Format: format})
	require.NoError(t, err)
	return n
}

func TestTheErrorHasTheReceiversReason(t *testing.T) {
	for answer, want := range map[string]string{
		"":                                            "",
		"no_such_channel\r\n":                         `: no_such_channel`,
		"a\x1b[2J\x00\u202eb\xff":                     `: a [2J b`,
		"Cannot POST /in/pathToken?t=queryToken":      `: Cannot POST REDACTED`,
		`\/in\/pathToken and queryToken`:              `: \/in\/REDACTED and REDACTED`,
		strings.Repeat("é", 9000):                     `: ` + strings.Repeat("é", 100) + `…`,
		"a" + strings.Repeat(" ", 4088) + "pathToken": `: a`,
	} {
		n := secretHook(t, "", func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = fmt.Fprint(w, answer)
		})
		err := n.Notify(t.Context(), cif.Alert{})
		require.ErrorIs(t, err, cif.ErrRejected)
		assert.EqualError(t, err, "webhook: status 400"+want)
	}
}

func TestAReceiverThatWasGoneIsAskedAgain(t *testing.T) {
	var requests atomic.Int32
	n := secretHook(t, "", func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusGone)
		}
	})
	require.ErrorIs(t, n.Notify(t.Context(), cif.Alert{}), cif.ErrRejected)
	assert.NoError(t, n.Notify(t.Context(), cif.Alert{}))
}

// An alert may have waited in a caller's own queue since an older release.
func TestABodyHasNoCredentialsOfTheURL(t *testing.T) {
	const address = "https://ann:hunter2@example.com/?api_key=hunter2"
	for _, format := range []webhook.Format{webhook.FormatStandard, webhook.FormatSlack} {
		n := secretHook(t, format, func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			assert.Contains(t, string(body), "example.com/?api_key=REDACTED")
			assert.NotContains(t, string(body), "hunter2")
		})
		edits := []cif.Edit{{Kind: cif.EditAdded, After: "Oars", Record: &cif.Record{Title: "Oars", Link: address + "#oars"}}}
		result := cif.Result{Type: cif.TypeUnusable, MonitorID: address, Detail: "no route to " + address, DiffEdits: edits}
		require.NoError(t, n.Notify(t.Context(), cif.Alert{URL: address, Result: result, Edits: edits}))
		assert.Equal(t, address+"#oars", edits[0].Record.Link, "the caller's alert")
	}
}
