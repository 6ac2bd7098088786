package site_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/site"
)

// urlset serves the pages, and returns their sitemap.
func (s *server) urlset(paths ...string) string {
	xml := `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`
	for _, path := range paths {
		if strings.HasPrefix(path, "/") {
			s.set(path, "<html><body><h1>About "+path+"</h1><p>We open on Monday.</p></body></html>")
			path = s.URL + path
		}
		xml += "<url><loc>\n" + path + "\n</loc></url>"
	}
	return xml + "</urlset>"
}

func index(urls ...string) string {
	return "<sitemapindex><sitemap><loc>" + strings.Join(urls, "</loc></sitemap><sitemap><loc>") + "</loc></sitemap></sitemapindex>"
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	fmt.Fprint(w, text)
	w.Close()
	return packed.String()
}

func (s *server) paths(targets []cif.Target) (paths []string) {
	for _, t := range targets {
		paths = append(paths, strings.TrimPrefix(t.URL, s.URL))
	}
	return paths
}

func (s *server) site() site.Site { return site.Site{Target: cif.Target{URL: s.URL}} }

func round(t *testing.T, m *cif.Monitor, s site.Site) error {
	return site.Check(t.Context(), m, s, cif.RoundOptions{})
}

func TestPagesComeFromSitemaps(t *testing.T) {
	s, other := newServer(t), newServer(t)
	m, _ := newMonitor(t)
	s.set("/robots.txt", "Disallow: /a\nUser-agent: *\nCrawl-delay: 10s\nDisallow: /private\nSitemap: "+s.URL+"/index.xml\nSitemap: "+other.URL+"/map.xml")
	s.set("/index.xml", index(s.URL+"/index.xml", s.URL+"/one.xml.gz", s.URL+"/two.txt", other.URL+"/map.xml"))
	s.set("/one.xml.gz", gzipped(s.urlset("/a", "/a#top", "/private/x", other.URL+"/b", "/docs/a", "/docs/b.pdf", "/docsx")))
	s.set("/two.txt", s.URL+"/q?a=1&b=2\n")
	for want, one := range map[string]site.Site{
		"/a /docs/a /docs/b.pdf /docsx /q?a=1&b=2": {},
		"/docs/a":             {Include: []string{"/docs/"}, Exclude: []string{"*.pdf$"}},
		"/docs/a /docs/b.pdf": {Target: cif.Target{URL: "/docs"}},
	} {
		one.Target.URL = s.URL + one.Target.URL
		pages, err := site.Pages(t.Context(), m.Fetcher, one)
		require.NoError(t, err)
		assert.Equal(t, strings.Fields(want), s.paths(pages))
	}
	assert.Nil(t, other.header("/map.xml"))
}

// A cannedFetcher unpacks nothing.
type cannedFetcher string

func (f cannedFetcher) Fetch(context.Context, cif.Request) (cif.Capture, error) {
	return cif.Capture{Body: []byte(f)}, nil
}

func TestSitemapsAreBounded(t *testing.T) {
	s := newServer(t)
	m, _ := newMonitor(t)
	s.set("/sitemap.xml", index("/0"))
	for i := range 10 {
		s.set(fmt.Sprint("/", i), index(fmt.Sprint("/", i+1)))
	}
	_, err := site.Pages(t.Context(), m.Fetcher, s.site())
	require.ErrorIs(t, err, cif.ErrLimit)
	assert.Nil(t, s.header("/3"))

	_, err = site.Pages(t.Context(), cannedFetcher(gzipped(strings.Repeat(" ", 51<<20))), s.site())
	require.ErrorIs(t, err, cif.ErrLimit)
}

func TestNewAndVanishedPagesAreReportedOnce(t *testing.T) {
	s := newServer(t)
	m, in := newMonitor(t)
	s.set("/sitemap.xml", s.urlset("/a", "/b"))
	require.NoError(t, round(t, m, s.site()))
	assert.Empty(t, in.alerts)
	for range 4 { // however often a page comes and goes
		s.set("/sitemap.xml", s.urlset("/a", "/c"))
		require.NoError(t, round(t, m, s.site()))
		require.NoError(t, round(t, m, s.site()))
		require.Len(t, in.alerts, 1)
		assert.Contains(t, in.alerts[0].Result.Headline, "/c")
		t.Log(in.alerts[0].Result.Headline)
		assert.Equal(t, []string{"added " + s.URL + "/c", "removed " + s.URL + "/b"}, in.edits())
		s.set("/sitemap.xml", s.urlset("/a", "/b"))
		require.NoError(t, round(t, m, s.site()))
		assert.Len(t, in.edits(), 2)
	}
	pages, err := site.Stored(t.Context(), m, s.site())
	require.NoError(t, err)
	assert.Equal(t, []string{"/a", "/b"}, s.paths(pages))
}

func TestAFilterOrRobotsMakesNoPageComeOrGo(t *testing.T) {
	s := newServer(t)
	m, in := newMonitor(t)
	s.set("/sitemap.xml", s.urlset("/a", "/b", "/c"))
	one := s.site()
	for _, path := range []string{"/a", "/b", "/c"} {
		one.Exclude = []string{path}
		s.set("/robots.txt", "User-agent: *\nDisallow: "+strings.ReplaceAll(path, "a", "c"))
		require.NoError(t, round(t, m, one))
	}
	assert.Empty(t, in.alerts)
}

func TestNoPageVanishesBecauseASitemapFailed(t *testing.T) {
	other := newServer(t)
	other.set("/map.xml", "<urlset/>")
	for _, fault := range [][2]string{
		{"/two.xml", "status 503"}, {"/two.xml", "status 404"}, {"/two.xml", ""}, {"/two.xml", "<html><p>Sorry</p></html>"},
		{"/two.xml", "<urlset><url><loc>/a</loc></url>"}, {"/two.xml", "redirect " + other.URL + "/map.xml"},
		{"/sitemap.xml", "<urlset></urlset>"}, {"/robots.txt", "status 500"}, {"/robots.txt", "status 429"},
	} {
		t.Run(fault[0]+" "+fault[1], func(t *testing.T) {
			s := newServer(t)
			m, in := newMonitor(t)
			s.set("/sitemap.xml", index("/one.xml", "/two.xml"))
			s.set("/one.xml", s.urlset("/a"))
			s.set("/two.xml", s.urlset("/b"))
			require.NoError(t, round(t, m, s.site()))
			s.set(fault[0], fault[1])
			s.replace("/b", "Monday", "Friday")
			require.Error(t, round(t, m, s.site()))
			assert.Equal(t, []string{"modified We open on Monday. We open on Friday."}, in.edits())
			require.Error(t, round(t, m, s.site()))
			require.Len(t, in.alerts, 1)
			assert.Equal(t, cif.FaultCheckFailed, in.alerts[0].Result.Fault)
		})
	}
}

func TestTheLimitIsNotPassedInSilence(t *testing.T) {
	s := newServer(t)
	m, in := newMonitor(t)
	one := s.site()
	one.MaxPages = 2
	s.set("/sitemap.xml", s.urlset("/b", "/c"))
	require.NoError(t, round(t, m, one))
	s.set("/sitemap.xml", s.urlset("/a", "/b", "/c"))
	require.ErrorIs(t, round(t, m, one), cif.ErrLimit)
	assert.Equal(t, []string{"added " + s.URL + "/a"}, in.edits())
	assert.Nil(t, s.header("/a"))
	pages, err := site.Pages(t.Context(), m.Fetcher, one)
	require.ErrorIs(t, err, cif.ErrLimit)
	assert.Len(t, pages, 2)
}

func TestWaitingAlertsOutliveTheirPageAndTheProcess(t *testing.T) {
	s := newServer(t)
	m, in := newMonitor(t)
	s.set("/sitemap.xml", s.urlset("/a", "/b"))
	require.NoError(t, round(t, m, s.site()))
	in.err = errors.New("down")
	s.replace("/b", "Monday", "Friday")
	require.ErrorIs(t, round(t, m, s.site()), cif.ErrUndelivered)
	s.set("/sitemap.xml", s.urlset("/a"))
	for range 2 {
		require.ErrorIs(t, round(t, m, s.site()), cif.ErrUndelivered)
	}
	restarted, in := newMonitor(t)
	restarted.Store = m.Store
	for range 2 {
		require.NoError(t, round(t, restarted, s.site()))
	}
	assert.ElementsMatch(t, []string{"removed " + s.URL + "/b", "modified We open on Monday. We open on Friday."}, in.edits())
}

func TestAnotherSiteGetsNoAccessAndIsNotJudged(t *testing.T) {
	s, other := newServer(t), newServer(t)
	m, in := newMonitor(t)
	one := s.site()
	one.Target.Access = &cif.Access{Headers: map[string]string{"X-Key": "open-sesame"}}
	s.set("/sitemap.xml", s.urlset("/a", other.URL+"/listed"))
	require.NoError(t, round(t, m, one))
	other.urlset("/moved")
	s.set("/a", "redirect "+other.URL+"/moved")
	require.ErrorContains(t, round(t, m, one), "leaves the site")
	assert.Empty(t, in.edits())
	assert.Equal(t, "open-sesame", s.header("/sitemap.xml").Get("X-Key"))
	assert.Equal(t, "open-sesame", s.header("/a").Get("X-Key"))
	assert.Nil(t, other.header("/moved"))
	assert.Nil(t, other.header("/listed"))
}
