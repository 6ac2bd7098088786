package noise

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/value"
)

// first returns the first noise in a cell, and its text.
func first(c value.Cell, text string, off reason.Set) (Match, string) {
	c.Split(text)
	for i := range c.Terms {
		if match, end := At(&c, i, off); end > 0 {
			return match, c.Span(i, end)
		}
	}
	return Match{}, ""
}

var noisy = []struct{ rule, text, noise string }{
	{"age", "Posted 3 hours ago by Ann", "3 hours ago"},
	{"age", "vor etwa einer Stunde", "vor etwa einer Stunde"},
	{"age", "3時間前", "3時間前"},
	{"recently", "Updated yesterday", "yesterday"},
	{"countdown", "Sale ends in 2h 5m", "2h 5m"},
	{"countdown", "02:05:10 left", "02:05:10"},
	{"tally", "1.2K views", "1.2K views"},
	{"tally", "Views: 14", "Views: 14"},
	{"audience", "14 people are viewing this", "14"},
	{"time taken", "Page generated in 0.02 seconds", "0.02 seconds"},
	{"time made", "Generated on 2026-03-02 09:00", "2026-03-02 09:00"},
	{"request id", "Request ID: 8f3a-11", "8f3a-11"},
	{"greeting", "Good morning, visitor #12", "Good morning, visitor #12"},
	{"cart count", "Basket: 2 items", ": 2 items"},
}

func TestEachRuleFindsItsNoise(t *testing.T) {
	tested := map[string]bool{}
	for _, c := range noisy {
		match, text := first(value.Cell{}, c.text, 0)
		assert.Equal(t, c.rule, match.Rule, c.text)
		assert.Equal(t, c.noise, text)
		tested[match.Rule] = true

		_, text = first(value.Cell{}, c.text, reason.Set(0).With(match.Reason))
		assert.Empty(t, text, "%s is switched off", match.Reason)
	}
	for _, r := range rules {
		assert.True(t, tested[r.name], "no case for %q", r.name)
	}
}

func TestContentIsNoNoise(t *testing.T) {
	for _, text := range []string{
		"We delete the logs that were written more than 30 days ago, and keep the rest.",
		"Delivery: today",
		"The link expires in 24 hours",
		"Up to 500 views",
		"500 views per month",
		"Request ID: unknown",
		"Cart 12 €",
	} {
		_, noise := first(value.Cell{}, text, 0)
		assert.Empty(t, noise, text)
	}
}

func TestARoundCountMayBeAQuota(t *testing.T) {
	round, _ := first(value.Cell{}, "5,000 views", 0)
	assert.EqualValues(t, 5000, round.Quota)
	odd, _ := first(value.Cell{}, "5,012 views", 0)
	assert.Zero(t, odd.Quota)
}
