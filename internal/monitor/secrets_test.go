package monitor_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

const (
	sessionValue = "f00dcafe1234"
	keyedURL     = "https://ann:hunter2@example.com/boats?size=2&api_key=" + sessionValue
	shownURL     = "https://ann:REDACTED@example.com/boats?size=2&api_key=REDACTED"
)

// boatCards lists a boat for each price. Its link is linkFormat with its number.
func boatCards(linkFormat string, prices ...int) string {
	var cards strings.Builder
	for i, price := range prices {
		link := fmt.Sprintf(linkFormat, i)
		fmt.Fprintf(&cards, `<li><h3><a href="%s">Dinghy %c</a></h3><p>£%d</p></li>`, link, 'A'+i, price)
	}
	return "<ul>" + cards.String() + "</ul>"
}

// answerFrom makes the world's pages come from an address, as after a redirect.
func (w *world) answerFrom(address string) {
	w.monitor.Fetcher = fetcherFunc(func(cif.Request) (cif.Capture, error) {
		c := ciftest.Capture(w.fetched())
		c.URL, c.Validators = address, cif.Validators{ETag: "1", URL: address}
		return c, nil
	})
}

func assertNoSecret(t *testing.T, value any) {
	t.Helper()
	data, err := json.Marshal(value)
	require.NoError(t, err)
	assert.NotContains(t, string(data), sessionValue)
	assert.NotContains(t, string(data), "hunter2")
}

func (w *world) assertNoSecretIsStored() {
	w.t.Helper()
	record, _ := w.record()
	require.NotEmpty(w.t, record)
	assertNoSecret(w.t, string(record))
}

func TestTheSecretsOfAURLStayInItsKey(t *testing.T) {
	w := newWorld(t, boatCards("/boat/%d?api_key="+sessionValue, 10, 20, 30))
	w.target.URL = keyedURL
	w.answerFrom(keyedURL)
	w.check()
	w.down = errors.New("no route for " + keyedURL)
	err := w.charge(boatCards("/boat/%d?api_key="+sessionValue, 10, 25, 30))
	require.ErrorIs(t, err, cif.ErrUndelivered)
	assertNoSecret(t, err.Error())
	w.assertNoSecretIsStored()

	w.down = nil
	require.NoError(t, w.monitor.Deliver(ciftest.Background, cif.Target{ID: keyedURL}))
	require.Len(t, w.alerts, 1)
	assertNoSecret(t, w.alerts)
	assert.Equal(t, shownURL, w.alerts[0].URL)
	assert.Equal(t, shownURL, w.alerts[0].Result.MonitorID)
	assert.Equal(t, "https://example.com/boat/1?api_key=REDACTED", w.alerts[0].Edits[0].Record.Link)

	assertNoSecret(t, w.monitor.Drop(ciftest.Background, w.target, "none").Error())
	w.overwriteRecord([]byte("damaged"))
	assertNoSecret(t, w.monitor.Deliver(ciftest.Background, w.target).Error())

	w.target.URL += "5"
	assert.Equal(t, cif.TypeInitial, w.check().Type, "another key is another target")
}

func TestAURLWithASecretIsStillFetchedConditionally(t *testing.T) {
	w := newWorld(t, "<p>£5")
	w.target.URL = keyedURL
	var sent cif.Validators
	w.monitor.Fetcher = fetcherFunc(func(r cif.Request) (cif.Capture, error) {
		assert.Equal(t, keyedURL, r.URL)
		sent = r.Validators
		c := ciftest.Capture(w.fetched())
		c.Validators = cif.Validators{ETag: "1", URL: strings.Replace(keyedURL, "ann:hunter2@", "", 1)}
		return c, nil
	})
	w.check()
	w.check()
	assert.Equal(t, cif.Validators{ETag: "1"}, sent)
	w.assertNoSecretIsStored()
}

func TestAlertsOfAnOlderReleaseAreRedacted(t *testing.T) {
	edits := []cif.Edit{{Kind: cif.EditAdded, After: "Oars", Record: &cif.Record{Link: keyedURL + "#oars"}}}
	old := cif.PendingAlert{LastError: "no " + keyedURL, Alert: cif.Alert{ID: "old", URL: keyedURL, Edits: edits, Result: cif.Result{
		MonitorID: keyedURL, Detail: `Get "` + keyedURL + `": EOF`, DiffEdits: edits, Events: []cif.Item{{Link: keyedURL}},
	}}}
	w := newWorld(t, "<p>£5") // whose URL has none of these secrets any more
	w.check()
	outbox, err := json.Marshal([]cif.PendingAlert{old})
	require.NoError(t, err)
	record, _ := w.record()
	w.overwriteRecord(fmt.Appendf(nil, `{"outbox":%s,%s`, outbox, record[1:]))

	assertNoSecret(t, w.outbox())
	require.NoError(t, w.monitor.Deliver(ciftest.Background, w.target))
	require.Len(t, w.alerts, 1)
	assertNoSecret(t, w.alerts)
	assert.Equal(t, `Get "`+shownURL+`": EOF`, w.alerts[0].Result.Detail)
}

func TestACookieInThePathComesBackNowhere(t *testing.T) {
	const landing = "https://example.com/s/" + sessionValue + "/"
	for _, link := range []string{"boat/%d", "/s/" + sessionValue + "/boat/%d"} {
		for _, storedUnredacted := range []bool{false, true} {
			w := newWorld(t, boatCards(link, 10, 20, 30))
			w.answerFrom(landing)
			if storedUnredacted { // as it is while the monitor knows of no cookie
				w.check()
			}
			w.target.Access = &cif.Access{Cookies: map[string]string{"session": sessionValue}}
			w.monitor.Archiver = archiverFunc(func(c cif.Capture, _ cif.Result) error {
				assertNoSecret(t, []any{c.URL, c.Validators})
				return nil
			})
			w.serve(boatCards(link, 10, 20, 30) + "<!-- other bytes -->")
			assert.False(t, w.check().Changed)
			w.assertNoSecretIsStored()

			w.serve(boatCards(link, 10, 25, 30, 40))
			r := w.check()
			assert.Equal(t, cif.BlockCounts{Modified: 1, Added: 2}, r.Blocks)
			assert.Equal(t, []cif.Item{{Title: "Dinghy D", Link: "https://example.com/s/REDACTED/boat/3", Price: "40", Currency: "GBP"}}, r.Events)
			assertNoSecret(t, w.alerts)
			w.assertNoSecretIsStored()
		}
	}
}

func TestAnEditThatComesWithTheFirstRedactionIsReportedAlone(t *testing.T) {
	w := newWorld(t, boatCards("boat/%d", 10, 20, 30))
	w.answerFrom("https://example.com/s/" + sessionValue + "/")
	w.check()
	w.target.Access = &cif.Access{Cookies: map[string]string{"session": sessionValue}}
	w.serve(boatCards("boat/%d", 10, 25, 30))
	r := w.check()
	assert.Equal(t, cif.BlockCounts{Modified: 1}, r.Blocks)
	assert.Equal(t, []cif.Change{{Before: "£20", After: "£25"}}, r.Diff.Changed)
	assertNoSecret(t, w.alerts)
}

func TestTheRelativeLinksOfAFeedHoldNoCookie(t *testing.T) {
	w := newWorld(t, "")
	w.monitor.Engines = ciftest.Engines
	w.target.Access = &cif.Access{Cookies: map[string]string{"session": sessionValue}}
	items := ""
	w.monitor.Fetcher = fetcherFunc(func(cif.Request) (cif.Capture, error) {
		body := "<rss><channel>" + items + "</channel></rss>"
		return cif.Capture{Body: []byte(body), ContentType: "application/rss+xml", URL: "https://example.com/" + sessionValue + "/"}, nil
	})
	for _, name := range []string{"oars", "sails"} {
		items += "<item><title>New " + name + "</title><link>" + name + "</link></item>"
		w.check()
	}
	require.Len(t, w.alerts, 1)
	assertNoSecret(t, w.alerts)
	w.assertNoSecretIsStored()
}

func TestAnAlertKeepsTheWordsOfALoginButNotItsKeys(t *testing.T) {
	w := newWorld(t, boatCards("/dinghies/%d", 10, 20, 30))
	w.target.URL = keyedURL
	w.target.Access = &cif.Access{Body: "kind=dinghies", Cookies: map[string]string{"store": "London"}}
	w.answerFrom(keyedURL)
	w.check()
	require.NoError(t, w.charge(boatCards("/dinghies/%d", 10, 25, 30)+"<p>London takes the key "+sessionValue))
	require.Len(t, w.alerts, 1)
	assert.Equal(t, "https://example.com/dinghies/1", w.alerts[0].Edits[0].Record.Link)
	assert.Equal(t, []string{"London takes the key REDACTED"}, w.alerts[0].Result.Diff.Added)
}

type quotingStore struct{ cif.Store }

func (quotingStore) Load(_ context.Context, key string) ([]byte, int64, error) {
	return nil, 0, errors.New("no row for " + key)
}

func TestAStoreThatQuotesItsKeyIsRedacted(t *testing.T) {
	m := cif.Monitor{Store: quotingStore{}}
	target := cif.Target{URL: keyedURL}
	require.EqualError(t, m.Deliver(ciftest.Background, target), "cif: loading "+shownURL+": no row for "+shownURL)
	assertNoSecret(t, m.Forget(ciftest.Background, target).Error())
}

func TestAFeedStoredUnredactedAlertsOnlyOnItsEdits(t *testing.T) {
	item := `<item><link>%[1]d</link><title>%[2]s %[1]d</title></item>`
	for more, want := range map[string]cif.BlockCounts{
		"<!-- other bytes -->":        {},
		fmt.Sprintf(item, 9, "Sails"): {Added: 1},
	} {
		w := newWorld(t, "")
		w.monitor.Engines = ciftest.Engines
		w.target.Options.Limits.MaxDiffBytes = 300 // less than the old items would fill
		items := ciftest.Numbered(20, item, "Oars")
		w.monitor.Fetcher = fetcherFunc(func(cif.Request) (cif.Capture, error) {
			body := "<rss><channel>" + items + "</channel></rss>"
			return cif.Capture{Body: []byte(body), ContentType: "application/rss+xml", URL: "https://example.com/" + sessionValue + "/"}, nil
		})
		w.check()
		w.target.Access = &cif.Access{Cookies: map[string]string{"session": sessionValue}}
		items += more
		r := w.check()
		assert.Equal(t, want, r.Blocks)
		assert.Len(t, w.alerts, want.Added)
		assert.Len(t, r.Diff.Added, want.Added)
		assert.Empty(t, r.Diff.Changed)
		assert.Contains(t, ciftest.Reasons(r), cif.ReasonTarget)
		assertNoSecret(t, r)
		w.assertNoSecretIsStored()
	}
}
