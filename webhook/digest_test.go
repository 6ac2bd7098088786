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

type digestBody struct {
	Type, Text string
	Data       struct {
		URLs   []string
		Alerts []cif.Alert
	}
}

func postDigest(t *testing.T, opts webhook.Options, alerts []cif.Alert) digestBody {
	received := make(chan digestBody, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		var b digestBody
		assert.NoError(t, json.Unmarshal(data, &b))
		received <- b
	}))
	defer server.Close()
	opts.AllowPrivate = true
	n, err := webhook.New(server.URL, opts)
	require.NoError(t, err)
	require.NoError(t, n.NotifyDigest(t.Context(), cif.Digest{ID: "dig_1", Alerts: alerts}))
	return <-received
}

func minorOn(page int, text string) cif.Alert {
	a := changeOf("old", text)
	a.URL = fmt.Sprint("https://example.com/", page)
	a.Result.Importance, a.Edits[0].Importance = cif.Minor, cif.Minor
	return a
}

var inSlack = webhook.Options{Format: webhook.FormatSlack}

func TestASmallDigestIsWhole(t *testing.T) {
	alerts := []cif.Alert{minorOn(1, "sale"), minorOn(2, "<!channel>"), minorOn(3, "sale")}
	b := postDigest(t, webhook.Options{}, alerts)
	assert.Equal(t, "digest", b.Type)
	require.Len(t, b.Data.Alerts, 3)
	assert.Equal(t, alerts[1].Edits, b.Data.Alerts[1].Edits)
	assert.Equal(t, "Digest of minor changes (changes: 3, pages: 3)\nhttps://example.com/1\nhttps://example.com/3\n```\n~ [-old-]{+sale+}\n```"+
		"\nhttps://example.com/2\n```\n~ [-old-]{+&lt;!channel&gt;+}\n```", postDigest(t, inSlack, alerts).Text)
}

func TestMajorEditsComeFirst(t *testing.T) {
	a := changeOf("old", "banner", "five", "six")
	a.Edits[0].Importance = cif.Minor
	a.Earlier = []cif.Alert{minorOn(1, "sale")}
	b := post(t, webhook.Options{MaxBodyBytes: 4000}, a)
	assert.LessOrEqual(t, b.size, 4000)
	assert.Equal(t, cif.Major, b.Data.Result.Importance, "an alert without a grade")
	assert.Equal(t, []cif.Edit{a.Edits[1], a.Edits[0]}, b.Data.Edits)
	assert.Equal(t, "sale", b.Data.Earlier[0].Edits[0].After)
	text := post(t, inSlack, a).Text
	assert.LessOrEqual(t, len(text), 2000)
	assert.Regexp(t, `(?s)Importance: major.*six.*Minor:.*banner.*earlier checks:.*sale`, text)
}

func TestADigestHasEachHeadline(t *testing.T) {
	a := minorOn(1, "sale")
	a.Result.Headline = "New: <!channel>\n```"
	assert.Equal(t, a.Result.Headline, postDigest(t, webhook.Options{}, []cif.Alert{a}).Data.Alerts[0].Result.Headline)
	assert.Contains(t, postDigest(t, inSlack, []cif.Alert{a}).Text, "```\nNew: &lt;!channel&gt; ˋˋˋ\n~ [-old-]{+sale+}\n```")
}
