package monitor_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
	"github.com/cif/cif/internal/testenv"
)

// A run is a monitor that checks an invented page every hour.
type run struct {
	*ciftest.Generator
	monitor cif.Monitor
	// page gives the content for one request.
	page func() string
}

func newRun(seed uint64, refetches int) *run {
	r := &run{Generator: ciftest.NewGenerator(seed)}
	fetch := func(cif.Request) (cif.Capture, error) {
		c := ciftest.Capture(ciftest.Site(r.page()))
		r.Now = r.Now.Add(time.Second)
		c.Time = r.Now
		return c, nil
	}
	r.monitor = cif.Monitor{Fetcher: fetcherFunc(fetch), Store: &memoryStore{}, Refetches: cmp.Or(refetches, -1)}
	return r
}

func (r *run) check(t *testing.T) cif.Result {
	r.Now = r.Now.Add(time.Hour)
	result, err := r.monitor.Check(ciftest.Background, cif.Target{URL: "https://club.example/"})
	require.NoError(t, err)
	return result
}

const longRun, longWarmUp = 200, 40

func TestEpisodesAlwaysAlert(t *testing.T) {
	t.Parallel()
	for _, refetches := range []int{0, 2} {
		for name, states := range map[string][2]string{
			"a status": {"<p>Zivo nuka belo", "<p>Dama keto lira suvo"},
			"a notice": {"", "<p>Dama keto lira suvo remi fatu."},
			"an entry": {ciftest.List(ciftest.Card("Oars"), ciftest.Card("Sails")), ciftest.List(ciftest.Card("Masts"), ciftest.Card("Oars"), ciftest.Card("Sails"))},
		} {
			r, state, left := newRun(1, refetches), 0, 8
			r.page = func() string { return states[state] }
			for check := range longRun {
				left--
				flips := left == 0
				if flips {
					state = 1 - state
					left = []int{6 + r.IntN(12), 1 + r.IntN(3)}[state]
				}
				require.Equal(t, flips, r.check(t).Changed, "%s, %d refetches, check %d", name, refetches, check)
			}
		}
	}
}

func TestNoiseGoesQuietAndHidesNoEdit(t *testing.T) {
	t.Parallel()
	for name, noise := range map[string]func(r *run) string{
		"variants":    func(r *run) string { return ciftest.Paragraphs(r.Content[r.IntN(3)]) },
		"a quotation": func(r *run) string { return ciftest.Paragraphs(r.Sentence()) },
		"a pool": func(r *run) string {
			order := r.Perm(7)
			return ciftest.Paragraphs("Zivo "+ciftest.Goods[order[0]]+" nuka belo dama.", "Zivo "+ciftest.Goods[order[1]]+" nuka belo dama.")
		},
		"tags": func(r *run) (tags string) {
			for _, i := range r.Perm(5) {
				tags += "<span>" + strings.Fields(ciftest.Goods[i])[1] + "</span> "
			}
			return ciftest.Paragraphs(tags)
		},
		"a short id":   func(r *run) string { return fmt.Sprintf("<p>Zivo nuka %07x", r.IntN(1<<28)) },
		"a date ahead": func(r *run) string { return "<p>Zivo nuka " + r.Now.AddDate(0, 0, 9).Format("2 January 2006") },
		"an expiry":    func(r *run) string { return "<p>Zivo nuka " + r.Now.Add(50*time.Hour).Format(time.RFC3339) },
	} {
		for _, refetches := range []int{0, 2} {
			r, word, falseAlerts, fetches := newRun(2, refetches), "first", 0, 0
			for i := range r.Content {
				r.Content[i] = r.Sentence()
			}
			r.page = func() string {
				return noise(r) + "<h2>Rules</h2><p>Members sign the " + word + " book before they launch a boat."
			}
			for check := range longRun {
				edited := check%25 == 24
				if edited {
					word = r.Word()
				}
				result := r.check(t)
				fetches += result.Usage.Fetches
				if edited {
					require.Contains(t, fmt.Sprint(result.Diff), word, "%s, check %d", name, check)
				} else if result.Changed && check >= longWarmUp {
					falseAlerts++
				}
			}
			assert.Zero(t, falseAlerts, "%s, %d refetches", name, refetches)
			assert.LessOrEqual(t, fetches, longRun*3/2, name)
		}
	}
}

// serveInTurn makes a run answer its next requests with the given contents, and
// all later ones with the last.
func (r *run) serveInTurn(contents ...string) {
	r.page = func() string {
		content := contents[0]
		if len(contents) > 1 {
			contents = contents[1:]
		}
		return content
	}
}

func TestAStaleCopyHidesNoEdit(t *testing.T) {
	t.Parallel()
	const old, edited = "<p>Launch from the north beach", "<p>Launch from the south beach"
	for _, served := range [][]string{{edited, old, old}, {edited, old, edited}, {edited, edited, old}} {
		r := newRun(1, 2)
		r.serveInTurn(old)
		r.check(t)
		r.serveInTurn(served...)
		assert.Equal(t, []cif.Change{{Before: old[3:], After: edited[3:]}}, r.check(t).Diff.Changed, served)
		r.serveInTurn(edited)
		assert.False(t, r.check(t).Changed, served)
	}
}

func TestWhatRefetchesExplainIsListed(t *testing.T) {
	t.Parallel()
	r := newRun(1, 2)
	r.serveInTurn("<p>Zivo nuka belo")
	r.check(t)
	r.serveInTurn("<p>Dama keto lira", "<p>Remi fatu suvo", "<p>Pilo gare mudo")
	result := r.check(t)
	assert.False(t, result.Changed)
	require.Len(t, result.Muted, 1)
	var ignored []string
	for _, i := range result.Ignored {
		assert.Equal(t, cif.ReasonChaotic, i.Reason)
		ignored = append(ignored, i.After)
	}
	assert.Subset(t, ignored, []string{"Dama keto lira", "Remi fatu suvo", "Pilo gare mudo"})
}

// The four invariants of the package hold through a monitor that refetches.
func TestInvariantsHoldThroughAMonitor(t *testing.T) {
	t.Parallel()
	for seed := range uint64(testenv.Size(3, 10)) {
		g, twin := ciftest.NewGenerator(seed), ciftest.NewGenerator(seed)
		var served []string // the blocks of this check's captures
		monitor := func(g *ciftest.Generator, keep *[]string) *cif.Monitor {
			fetch := func(cif.Request) (cif.Capture, error) {
				g.Now = g.Now.Add(time.Second)
				c := g.Capture()
				*keep = append(*keep, ciftest.Texts(ciftest.Normalize(t, c, cif.Options{}).Blocks())...)
				return c, nil
			}
			return &cif.Monitor{Fetcher: fetcherFunc(fetch), Store: &memoryStore{}, Refetches: 2}
		}
		first, second := monitor(g, &served), monitor(twin, &[]string{})
		seen, lastHash := map[string]bool{}, ""
		for n := range 40 {
			edit := ""
			if n > 0 && n%3 == 0 {
				edit, _ = g.Edit(), twin.Edit()
			}
			g.Now, twin.Now, served = g.Now.Add(97*time.Minute), twin.Now.Add(97*time.Minute), nil
			r, err := first.Check(ciftest.Background, cif.Target{URL: "https://club.example/"})
			require.NoError(t, err)
			again, err := second.Check(ciftest.Background, cif.Target{URL: "https://club.example/"})
			require.NoError(t, err)
			where := fmt.Sprintf("seed %d, check %d", seed, n)

			require.Contains(t, fmt.Sprint(r.Diff), edit, where)
			if n > ciftest.WarmUp {
				require.NotContains(t, fmt.Sprint(r.Diff), "Noise", where)
				require.Equal(t, edit != "", r.Changed, where)
				require.Equal(t, edit != "", r.StableHash != lastHash, where)
			}
			listed := fmt.Sprint(r.Edits, r.Ignored)
			for _, text := range served {
				require.True(t, n == 0 || seen[text] || strings.Contains(listed, text), "%s: %q is not listed", where, text)
				seen[text] = true
			}
			again.Duration = r.Duration
			require.Equal(t, r, again, where)
			lastHash = r.StableHash
		}
	}
}
