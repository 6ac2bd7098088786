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
	{"time taken", "Страница сгенерирована за 5 мс", "5 мс"},
	{"age", "vor etwa einer Stunde", "vor etwa einer Stunde"},
	{"age", "3時間前", "3時間前"},
	{"age", "Updated 2 hr. ago", "2 hr. ago"},
	{"age", "a month ago", "a month ago"},
	{"age", "1 day, 2 hours ago", "1 day, 2 hours ago"},
	{"age", "Frissítve 5 perccel ezelőtt", "5 perccel ezelőtt"},
	{"age", "5 mins. ago", "5 mins. ago"},
	{"age", "3 ч. назад", "3 ч. назад"},
	{"countdown", "2 hrs. left", "2 hrs"},
	{"tally", "Popular: 56 views today", "56 views"},
	{"popularity", "Schon 80-mal angesehen", "80-mal angesehen"},
	{"popularity", "Read by 1,032 people", "Read by 1,032 people"},
	{"recently", "Publié hier", "hier"},
	{"countdown", "Auction ends in 40m", "40m"},
	{"countdown", "3 days left", "3 days"},
	{"countdown", "До конца акции 20 ч 41 мин", "20 ч 41 мин"},
	{"popularity", "Vandaag al 9 keer verkocht", "9 keer verkocht"},
	{"popularity", "本日中に8個売れました", "8個売れ"},
	{"tally", "14 respuestas", "14 respuestas"},
	{"timer", "2d 05h 10m 33s", "2d 05h 10m 33s"},
	{"crowd", "9 shoppers are looking at this", "9 shoppers"},
	{"crowd", "Gerade sehen sich 5 Personen diesen Artikel an", "5 Personen"},
	{"crowd", "12人がこの商品を見ています", "12人"},
	{"popularity", "12 sold today", "12 sold"},
	{"popularity", "Vu 80 fois", "Vu 80 fois"},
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
		"40 m left",
		"noch 40 m",
		"Lot 12 sold",
		"450 sold of 500",
		"Up to 10 users online",
		"A table for 4 people",
		"Sleeps 4 people, reading lamp",
		"3 users online at once",
		"Takes 5 mins. Ago Ltd makes it",
		"Last viewed 3 March",
		"3日前まで",
	} {
		_, noise := first(value.Cell{}, text, 0)
		assert.Empty(t, noise, text)
	}
}

func TestARoundCountMayBeAQuota(t *testing.T) {
	round, _ := first(value.Cell{}, "5,000 views", 0)
	assert.EqualValues(t, 5000, round.Quota)
	small, _ := first(value.Cell{}, "10 comments", 0)
	assert.EqualValues(t, 10, small.Quota)
	inByline, _ := first(value.Cell{}, "By Ann · 10 comments", 0)
	assert.Zero(t, inByline.Quota)
	odd, _ := first(value.Cell{}, "5,012 views", 0)
	assert.Zero(t, odd.Quota)
}

func TestOneLanguagesWordDoesNotMuteAnothersContent(t *testing.T) {
	for _, c := range []struct{ text, noiseIn, contentIn string }{
		{"Hier", "fr", "de"},
		{"-5 min", "fr", "en"},
		{"Now", "en", "pl"},
	} {
		_, noise := first(value.Cell{Language: c.noiseIn}, c.text, 0)
		assert.Equal(t, c.text, noise)
		for _, language := range []string{c.contentIn, ""} {
			_, noise = first(value.Cell{Language: language}, c.text, 0)
			assert.Empty(t, noise, "%q in %q", c.text, language)
		}
	}
	for _, text := range []string{"Livraison en 10-15 min", "10 -15 min", "3 jam left", "vor 2 ans", "Hyr för 3 dagar"} {
		_, noise := first(value.Cell{Language: "fr"}, text, 0)
		assert.Empty(t, noise, text)
	}
}

func TestAPromisedTimeIsNoTiming(t *testing.T) {
	for text, want := range map[string]string{
		`processingTimeMS: 3`:              "3",
		`took: 14`:                         "14",
		`meta.response_time: "12 ms"`:      "12 ms",
		`elapsed_ms: 3.5`:                  "3.5",
		`response_time: "4 hours"`:         "",
		`response_time: "2 business days"`: "",
		`response_time_hours: 4`:           "",
		`sla.response_time: 200`:           "",
	} {
		_, noise := first(value.Cell{Record: true}, text, 0)
		assert.Equal(t, want, noise, text)
	}
}

func FuzzAt(f *testing.F) {
	for _, c := range noisy {
		f.Add(c.text, "en", false)
	}
	f.Fuzz(func(t *testing.T, text, language string, isData bool) {
		c := value.Cell{Language: language, Record: isData}
		c.Split(text)
		for i := range c.Terms {
			if match, end := At(&c, i, 0); end != 0 && (end <= i || end > len(c.Terms)) {
				t.Fatalf("%s ends at %d, from %d of %d", match.Rule, end, i, len(c.Terms))
			}
		}
	})
}
