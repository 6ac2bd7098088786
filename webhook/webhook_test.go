package webhook_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/webhook"
)

func notify(t *testing.T, opts webhook.Options, h http.HandlerFunc) error {
	server := httptest.NewServer(h)
	defer server.Close()
	n, err := webhook.New(server.URL+"/token", opts)
	require.NoError(t, err)
	return n.Notify(t.Context(), cif.Alert{ID: "chk_1", Result: cif.Result{Changed: true}})
}

func TestADeliveryIsSigned(t *testing.T) {
	require.NoError(t, notify(t, webhook.Options{Secret: "whsec_a2V5", AllowPrivate: true}, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mac := hmac.New(sha256.New, []byte("key"))
		fmt.Fprintf(mac, "chk_1.%s.%s", r.Header.Get("webhook-timestamp"), body)
		assert.Equal(t, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), r.Header.Get("webhook-signature"))
		assert.Contains(t, string(body), `"type":"page.changed"`)
	}))
}

func TestFailures(t *testing.T) {
	require.ErrorContains(t, notify(t, webhook.Options{AllowPrivate: true}, http.RedirectHandler("/", http.StatusFound).ServeHTTP), "status 302")
	err := notify(t, webhook.Options{}, func(http.ResponseWriter, *http.Request) { t.Error("it was reached") })
	require.ErrorIs(t, err, webhook.ErrPrivateAddress)
	assert.NotContains(t, err.Error(), "token")
	_, err = webhook.New("https://example.com/", webhook.Options{Secret: "not base64!"})
	require.ErrorContains(t, err, "secret")
	_, err = webhook.New("example.com", webhook.Options{})
	assert.ErrorContains(t, err, "http://")
}
