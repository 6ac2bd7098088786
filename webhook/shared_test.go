package webhook_test

import (
	"encoding/json"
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

func sharedBy(pages int) cif.Alert {
	a := minorOn(0, "banner")
	for i := range pages {
		a.URLs = append(a.URLs, fmt.Sprint("https://example.com/", i))
	}
	return a
}

func postShared(t *testing.T, opts webhook.Options, a cif.Alert) (b digestBody, raw string) {
	received := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		received <- data
	}))
	defer server.Close()
	opts.AllowPrivate = true
	n, err := webhook.New(server.URL, opts)
	require.NoError(t, err)
	require.NoError(t, n.Notify(t.Context(), a))
	data := <-received
	require.NoError(t, json.Unmarshal(data, &b))
	return b, string(data)
}

func TestEveryFormShowsThePagesOfASharedAlert(t *testing.T) {
	a := sharedBy(3)
	const list = "On 3 pages:\nhttps://example.com/0\nhttps://example.com/1\nhttps://example.com/2\n"
	b, _ := postShared(t, webhook.Options{}, a)
	assert.Equal(t, a.URLs, b.Data.URLs)
	b, _ = postShared(t, inSlack, a)
	assert.Contains(t, b.Text, list)

	alerts := []cif.Alert{a, minorOn(0, "own"), minorOn(7, "other")}
	b = postDigest(t, webhook.Options{}, alerts)
	assert.Len(t, b.Data.URLs, 4)
	assert.Equal(t, a.URLs, b.Data.Alerts[0].URLs)
	b = postDigest(t, inSlack, alerts)
	assert.Contains(t, b.Text, list)
	assert.Contains(t, b.Text, "pages: 4")
}

func TestASharedAlertCountsThePagesThatDoNotFit(t *testing.T) {
	a := sharedBy(2000)
	a.URLs[1] = "https://ann:opensesame@example.com/1"
	b, raw := postShared(t, webhook.Options{}, a)
	assert.Contains(t, raw, fmt.Sprintf(`{"path":"data.urls","items":%d}`, 2000-len(b.Data.URLs)))
	assert.NotContains(t, raw, "opensesame")
	b, _ = postShared(t, inSlack, a)
	assert.Contains(t, b.Text, "On 2000 pages:")
	assert.Contains(t, b.Text, "banner")
	assert.Less(t, len(b.Text), 2000)
}
