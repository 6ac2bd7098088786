package monitor_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestAccessGoesWithEveryRequestAndNowhereElse(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.monitor.Refetches = 2
	w.target.Access = &cif.Access{Headers: map[string]string{"X-Api-Key": "hunter2"}}
	requests := 0
	w.monitor.Fetcher = fetcherFunc(func(r cif.Request) (cif.Capture, error) {
		requests++
		assert.Equal(t, w.target.Access, r.Access)
		c := ciftest.Capture(w.fetched())
		c.Validators.ETag = "1"
		return c, nil
	})
	w.check()
	assert.Equal(t, 3, requests)
	w.down = errors.New("down")
	require.ErrorIs(t, w.charge("£6"), cif.ErrUndelivered)
	record, _ := w.record()
	assert.Contains(t, string(record), `"outbox"`)
	assert.NotContains(t, string(record), "hunter2")
}

func TestAFetcherThatQuotesTheAccessIsRedacted(t *testing.T) {
	const secret = "hunter2"
	for name, access := range map[string]cif.Access{
		"a header":        {Headers: map[string]string{"X-Api-Key": secret}},
		"a token":         {Headers: map[string]string{"Authorization": "Bearer " + secret}},
		"a cookie header": {Headers: map[string]string{"Cookie": "a=1; session=" + secret}},
		"a cookie":        {Cookies: map[string]string{"session": secret}},
		"a form":          {Body: "user=ann&password=" + secret},
		"JSON":            {Body: `{"logins": [{"password": "` + secret + `"}]}`},
		"a proxy":         {Proxy: "http://ann:" + secret + "@proxy.example"},
		"a step":          {Steps: []cif.Step{{Fill: "#password", Value: secret}}},
	} {
		w := newWorld(t, "<p>£5")
		w.target.Access = &access
		w.check()
		cause := errors.New("the password " + secret + " is wrong")
		failing := fetcherFunc(func(cif.Request) (cif.Capture, error) { return cif.Capture{}, cause })
		w.monitor.Fetcher, w.monitor.Renderer = failing, failing
		err := w.charge("£5")
		require.ErrorIs(t, err, cause, name)
		require.EqualError(t, err, "the password REDACTED is wrong", name)
		require.Len(t, w.alerts, 1, name)
		assert.Equal(t, err.Error(), w.alerts[0].Result.Detail, name)
	}
}

func TestWhatIsNoSecretStaysInAnError(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.target.Access = &cif.Access{
		Headers: map[string]string{"Origin": "https://example.com", "accept": "text/html"},
		Cookies: map[string]string{"language": "en"},
	}
	w.failure = errors.New("https://example.com/en sent no text/html")
	assert.EqualError(t, w.charge("£5"), w.failure.Error())
}

func TestStepsNeedTheRenderer(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.target.Access = &cif.Access{Steps: []cif.Step{{Click: "#accept"}}}
	assert.Equal(t, cif.Usage{Renders: 1}, w.check().Usage)
	w.monitor.Renderer = nil
	assert.ErrorIs(t, w.charge("£5"), cif.ErrOption)
}

func TestAScreenshotIsAskedForWithTheTargetsSelectors(t *testing.T) {
	for selector, want := range map[cif.Selector]cif.Request{
		{Expr: "main"}:                          {Watch: "main"},
		{Kind: cif.SelectXPath, Expr: "//main"}: {WatchXPath: "//main"},
	} {
		w := newWorld(t, "<p>£5")
		w.monitor.Engines = ciftest.Engines
		w.target.Options = cif.Options{Visual: cif.VisualAlways, Selector: selector, IgnoreSelectors: []string{".ad", "#clock"}}
		var asked cif.Request
		w.monitor.Renderer = fetcherFunc(func(r cif.Request) (cif.Capture, error) {
			asked = r
			return cif.Capture{}, errors.New("no browser")
		})
		require.Error(t, w.charge("£5"))
		want.URL, want.Screenshot, want.Ignore = w.target.URL, true, ".ad, #clock"
		assert.Equal(t, want, asked)
	}
}

type archiverFunc func(cif.Capture, cif.Result) error

func (f archiverFunc) Archive(_ context.Context, _ string, c cif.Capture, r cif.Result) error {
	return f(c, r)
}

func TestTheArchiveGetsEachVersionAndCatchesUp(t *testing.T) {
	w := newWorld(t, "<p>£4")
	w.monitor.Fetcher = fetcherFunc(func(r cif.Request) (cif.Capture, error) {
		c := ciftest.Capture(w.fetched())
		c.Validators.ETag = w.fetched()
		if r.Validators == c.Validators {
			return cif.Capture{Status: http.StatusNotModified}, nil
		}
		return c, nil
	})
	w.check()
	var archived []string
	var full error
	w.monitor.Archiver = archiverFunc(func(c cif.Capture, r cif.Result) error {
		assert.NotEmpty(t, r.CheckID)
		if full == nil {
			archived = append(archived, string(c.Body))
		}
		return full
	})
	for _, fee := range []string{"£4", "£4", "£5", "£5<!-- other bytes -->"} {
		require.NoError(t, w.charge(fee))
	}
	full = errors.New("disk full")
	require.ErrorIs(t, w.charge("£6"), cif.ErrUnarchived)
	assert.Equal(t, []string{"£5", "£6"}, w.deliveredFees(), "the alert does not wait")
	full = nil
	w.check()
	w.check()
	assert.Equal(t, []string{ciftest.Site("<p>£4"), ciftest.Site("<p>£5"), ciftest.Site("<p>£6")}, archived)

	w.target.Render = true
	for range 3 {
		w.check()
	}
	assert.Equal(t, []string{w.rendered()}, archived[3:], "the baseline from the new source")
}
