package site_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
)

var jobs = []string{"Baker", "Welder", "Nurse", "Pilot", "Tailor", "Chemist", "Gardener", "Plumber", "Editor"}

// A board is the markup of a list, and of an item with its title twice.
type board struct{ list, item string }

var boards = map[string]board{
	"list":  {`<ul>%s</ul>`, `<li><a href="/job/%s">%s</a></li>`},
	"table": {`<table><tr><th>Role</th><th>Place</th></tr>%s</table>`, `<tr><td><a href="/job/%s">%s</a></td><td>Leeds</td></tr>`},
	"cards": {`%s`, `<article class="job"><h2><a href="job/%s">%s</a></h2><p>Full time</p></article>`},
}

func (b board) serve(s *server, titles []string) {
	pages := slices.Collect(slices.Chunk(titles, 3))
	path := func(i int) string { return strings.TrimSuffix(fmt.Sprintf("/jobs?page=%d", i+1), "?page=1") }
	for i, page := range pages {
		var items, pager string
		for _, title := range page {
			items += fmt.Sprintf(b.item, title, title)
		}
		for n := range pages {
			if n == i {
				pager += fmt.Sprintf(`<b>%d</b> `, n+1)
			} else {
				pager += fmt.Sprintf(`<a href="%s">%d</a> `, path(n), n+1)
			}
		}
		if i+1 < len(pages) {
			pager += fmt.Sprintf(`<a class="more" rel="next" href="%s">Next</a>`, path(i+1))
		}
		s.set(path(i), fmt.Sprintf(`<!doctype html><title>Jobs</title><nav><a href="/">Home</a></nav><main><h1>Open roles</h1>
			%s<p>Page %d of %d</p><div>%s</div></main><footer>Acme Ltd</footer>`, fmt.Sprintf(b.list, items), i+1, len(pages), pager))
	}
}

func (s *server) replace(path, old, with string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[path] = strings.ReplaceAll(s.files[path], old, with)
}

func mustCheck(t *testing.T, m *cif.Monitor, target cif.Target) cif.Result {
	t.Helper()
	r, err := m.Check(t.Context(), target)
	require.NoError(t, err)
	require.NotEqual(t, cif.TypeUnusable, r.Type, r.Detail)
	return r
}

func TestAFilledJobIsOneRemoval(t *testing.T) {
	for name, b := range boards {
		for _, count := range []int{9, 8, 7} { // of seven, the last page goes too
			t.Run(fmt.Sprint(name, count), func(t *testing.T) {
				s := newServer(t)
				m, in := newMonitor(t)
				target := cif.Target{URL: s.URL + "/jobs", Pages: 5}
				b.serve(s, jobs[:count])
				mustCheck(t, m, target)
				b.serve(s, slices.Delete(slices.Clone(jobs[:count]), 1, 2))
				r := mustCheck(t, m, target)
				require.NotEmpty(t, r.Edits)
				for _, e := range r.Edits {
					assert.Equal(t, cif.EditRemoved, e.Kind, in.edits())
					require.NotNil(t, e.Record, e.Before)
					assert.Equal(t, "Welder", e.Record.Title)
				}
			})
		}
	}
}

func TestAFailedPartRemovesNothing(t *testing.T) {
	other := newServer(t)
	boards["list"].serve(other, jobs)
	for name, part := range map[string]string{
		"503": "status 503", "404": "status 404", "empty": "", "back": "redirect /jobs", "away": "redirect " + other.URL + "/jobs",
		"bot check":       `<html><title>Just a moment...</title><body>Checking your browser before accessing the site.</body></html>`,
		"in the template": `<!doctype html><title>Jobs</title><nav><a href="/">Home</a></nav><main><h1>Hm</h1><p>Our hamsters rest.</p></main><footer>Acme Ltd</footer>`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t)
			m, in := newMonitor(t)
			target := cif.Target{URL: s.URL + "/jobs", Pages: 3}
			boards["list"].serve(s, jobs)
			mustCheck(t, m, target)
			s.set("/jobs?page=2", part)
			for range 4 {
				_, err := m.Check(t.Context(), target)
				require.ErrorContains(t, err, "page 2 of the list")
			}
			boards["list"].serve(s, jobs)
			mustCheck(t, m, target)
			assert.Empty(t, in.edits())
		})
	}
}

func TestTheFirstPartsETagHidesNoEditInTheSecond(t *testing.T) {
	s := newServer(t)
	m, in := newMonitor(t)
	boards["list"].serve(s, jobs)
	target := cif.Target{URL: s.URL + "/jobs", Pages: 2, Next: "a.more"}
	s.replace("/jobs", `rel="next"`, "")
	mustCheck(t, m, target)
	s.replace("/jobs?page=2", ">Tailor", ">Senior Tailor")
	mustCheck(t, m, target)
	assert.Equal(t, []string{"modified Tailor Senior Tailor"}, in.edits())
	assert.Nil(t, s.header("/jobs?page=3"), "past the limit")
}

func TestAListEndsAtALoopAnotherSiteOrRobots(t *testing.T) {
	other := newServer(t)
	for _, next := range []string{"/jobs", "/jobs?page=2#top", other.URL + "/jobs", "/private"} {
		s := newServer(t)
		m, _ := newMonitor(t)
		boards["list"].serve(s, jobs)
		s.set("/robots.txt", "User-agent: *\nDisallow: /private")
		s.replace("/jobs?page=2", `rel="next" href="/jobs?page=3"`, `rel="next" href="`+next+`"`)
		m.Refetches = -1
		r := mustCheck(t, m, cif.Target{URL: s.URL + "/jobs", Pages: 50})
		assert.Equal(t, 3, r.Usage.Fetches, "two parts and robots.txt, with a link to %s", next)
	}
	assert.Nil(t, other.header("/jobs"))
}

func TestANewRuleInRobotsRemovesNothing(t *testing.T) {
	s := newServer(t)
	m, in := newMonitor(t)
	target := cif.Target{URL: s.URL + "/jobs", Pages: 3}
	boards["list"].serve(s, jobs)
	mustCheck(t, m, target)
	for _, robots := range []string{"User-agent: cif\nDisallow: /*?page=", "status 503"} {
		s.set("/robots.txt", robots)
		_, err := m.Check(t.Context(), target)
		require.ErrorContains(t, err, "robots.txt")
	}
	assert.Empty(t, in.edits())
}

func TestMistakesInAListsFields(t *testing.T) {
	s := newServer(t)
	m, _ := newMonitor(t)
	for _, target := range []cif.Target{{Pages: -1}, {Next: "a"}, {Pages: 2, Next: "a["}} {
		target.URL = s.URL
		_, err := m.Check(t.Context(), target)
		require.ErrorContains(t, err, "Target.")
	}
	assert.Nil(t, s.header("/"))
}
