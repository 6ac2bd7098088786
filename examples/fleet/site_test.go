package main

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

// A shop is a site of four pages in a sitemap, which share a heading and a fee.
type shop struct{ heading, fee atomic.Value }

func newShop() *shop {
	s := &shop{}
	s.heading.Store("Opening hours")
	s.fee.Store("£5")
	return s
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/robots.txt":
		fmt.Fprintf(w, "Sitemap: http://%s/sitemap.xml\n", r.Host)
	case "/sitemap.xml":
		fmt.Fprint(w, `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
		for _, name := range []string{"oars", "sails", "ropes", "flags"} {
			fmt.Fprintf(w, "<url><loc>http://%s/%s</loc></url>", r.Host, name)
		}
		fmt.Fprint(w, "</urlset>")
	default:
		fmt.Fprintf(w, "<h1>All about %s</h1><p>Delivery costs %s.<h2>%s</h2>", r.URL.Path[1:], s.fee.Load(), s.heading.Load())
	}
}

// checkOnce makes every target due, and waits until each has been checked.
func (f *smallFleet) checkOnce() {
	const checks = "SELECT count(*) FROM river_job WHERE " + checked
	want := f.number(checks) + f.number("SELECT count(*) FROM fleet_target")
	f.exec("UPDATE fleet_target SET due = now()")
	f.soon("a check of each target", func() bool { return f.number(checks) >= want })
}

// workOnDemand starts a worker, and checks each target for the first time.
func (f *smallFleet) workOnDemand(flags ...string) {
	f.exec("UPDATE fleet_target SET due = now() + every")
	f.work(flags...)
	f.checkOnce()
}

func TestAnEditThatASitesPagesShareIsOneAlert(t *testing.T) {
	s := newShop()
	f := newSmallFleet(t, s.ServeHTTP, `[{"id": "shop", "url": "http://SITE/", "every": "1000h", "site": true, "exclude": ["/flags"]}]`)
	f.workOnDemand()
	s.fee.Store("£6")
	f.checkOnce()
	assert.ElementsMatch(t, []string{f.site.URL + "/oars", f.site.URL + "/sails", f.site.URL + "/ropes"}, f.waitForAlerts(1)[0].URLs)
	assert.Equal(t, 1, f.number("SELECT count(*) FROM river_job WHERE kind = 'deliver'"))

	require.NoError(t, f.command("remove", "shop").Run())
	assert.Zero(t, f.number("SELECT count(*) FROM cif_state"))
}

func TestOneDigestCoversPagesAndSites(t *testing.T) {
	s := newShop()
	f := newSmallFleet(t, s.ServeHTTP, `[
		{"url": "http://SITE/anchors", "every": "1000h"},
		{"url": "http://SITE/", "every": "1000h", "site": true, "include": ["/oars"]}]`)
	f.workOnDemand("-digest=24h")
	s.heading.Store("Opening Hours")
	f.checkOnce()
	assert.Zero(t, f.number("SELECT count(*) FROM river_job WHERE kind <> 'check'"), "minor changes wait")

	f.exec("UPDATE fleet_digest SET began = began - interval '1 day'")
	digest := f.waitForAlerts(1)[0]
	assert.ElementsMatch(t, []string{f.site.URL + "/anchors", f.site.URL + "/oars"}, digest.URLs)
	assert.Contains(t, f.lastBody.Load(), `"type":"digest"`)
	assert.Contains(t, f.lastBody.Load(), `"after":"Opening Hours"`)

	f.waitForJob("kind = 'digest' AND state = 'completed'")
	f.exec("UPDATE fleet_digest SET began = began - interval '1 day'")
	f.soon("a second period", func() bool {
		return f.number("SELECT count(*) FROM river_job WHERE kind = 'digest' AND state = 'completed'") == 2
	})
	assert.Equal(t, 1, f.number("SELECT count(*) FROM river_job WHERE kind = 'deliver'"), "nothing is left to send")
}

func TestASecretComesFromTheWorkersEnvironment(t *testing.T) {
	var price atomic.Int32
	f := newSmallFleet(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Api-Key") != "hunter2" {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, "<p>Oars: $", price.Load())
	}, `[{"url": "http://SITE/", "every": "1000h", "access": {"headers": {"X-Api-Key": "${SHOP_KEY}"}}}]`)
	t.Setenv("SHOP_KEY", "hunter2")
	f.workOnDemand()
	price.Store(1)
	f.checkOnce()
	assert.True(t, f.waitForAlerts(1)[0].Result.Changed)
	assert.Zero(t, f.number("SELECT count(*) FROM fleet_target WHERE target LIKE '%hunter2%'"))
}

func TestAVariableThatIsNotSetIsNotified(t *testing.T) {
	for _, isSite := range []bool{false, true} {
		var requests atomic.Int32
		f := newSmallFleet(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) },
			fmt.Sprintf(`[{"url": "http://SITE/", "every": "1s", "site": %t, "access": {"headers": {"X-Api-Key": "${SHOP_KEY}"}}}]`, isSite))
		f.work()
		notice := f.waitForAlerts(1)[0].Result
		assert.Equal(t, cif.FaultCheckFailed, notice.Fault)
		assert.Contains(t, notice.Detail, "SHOP_KEY")
		assert.Zero(t, requests.Load())
	}
}

func TestATargetCannotSendTheFleetsOwnSecrets(t *testing.T) {
	var requests atomic.Int32
	f := newSmallFleet(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) },
		`[{"url": "http://SITE/", "every": "1s", "access": {"headers": {"X-Api-Key": "${DATABASE_URL}"}}}]`)
	f.work()
	assert.Contains(t, f.waitForAlerts(1)[0].Result.Detail, "DATABASE_URL")
	assert.Zero(t, requests.Load())
}

func TestRowsAndJobsOfTheLastReleaseStillRun(t *testing.T) {
	f := newSmallFleet(t, newShop().ServeHTTP, "http://SITE/oars 1000h")
	f.exec(fmt.Sprintf(`
		DROP TABLE fleet_digest;
		UPDATE fleet_target SET url = 'oars', target = '{"id":"oars","url":"%s/oars"}', due = now() + every;
		INSERT INTO river_job (kind, queue, max_attempts, args) VALUES
			('check', 'default', 25, '{"url": "oars"}'),
			('deliver', 'alerts', 1000, jsonb_build_object('id', 'chk_1', 'alert', encode('{"id":"chk_1"}', 'base64')))`, f.site.URL))
	f.work("-digest=1h")
	assert.Equal(t, "chk_1", f.waitForAlerts(1)[0].ID)
	f.waitForJob("kind = 'check' AND state = 'completed'")
	assert.Equal(t, 1, f.number("SELECT count(*) FROM cif_state WHERE key = 'oars'"))
}
