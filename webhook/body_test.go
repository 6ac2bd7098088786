package webhook_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/webhook"
)

// A body is what a receiver makes of either format.
type body struct {
	Type      string
	Timestamp time.Time
	Data      cif.Alert
	Omitted   []omission
	Text      string

	size   int
	header http.Header
}

type omission struct {
	Path         string
	Items, Bytes int
}

// newNotifier returns a notifier whose receiver calls answer with each body.
func newNotifier(t *testing.T, opts webhook.Options, answer func(http.ResponseWriter, body)) *webhook.Notifier {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		b := body{size: len(data), header: r.Header}
		assert.NoError(t, json.Unmarshal(data, &b))
		answer(w, b)
	}))
	t.Cleanup(server.Close)
	opts.AllowPrivate = true
	n, err := webhook.New(server.URL, opts)
	require.NoError(t, err)
	return n
}

func post(t *testing.T, opts webhook.Options, a cif.Alert) body {
	received := make(chan body, 1)
	n := newNotifier(t, opts, func(_ http.ResponseWriter, b body) { received <- b })
	require.NoError(t, n.Notify(t.Context(), a))
	return <-received
}

// changeOf returns an alert with as many modified blocks as pairs of texts.
func changeOf(pairs ...string) cif.Alert {
	r := cif.Result{Changed: true, Type: cif.TypeContentChange, ContentHash: strings.Repeat("a", 64)}
	for i := 0; i < len(pairs); i += 2 {
		r.Diff.Changed = append(r.Diff.Changed, cif.Change{Before: pairs[i], After: pairs[i+1]})
		r.Edits = append(r.Edits, cif.Edit{Kind: cif.EditModified, Before: pairs[i], After: pairs[i+1]})
		r.Blocks.Modified++
	}
	return cif.Alert{ID: "chk_1", URL: "https://example.com/", Result: r, Edits: r.Edits}
}

func repricedTable(rows int) cif.Alert {
	var pairs []string
	for i := range rows {
		pairs = append(pairs, fmt.Sprintf("Item %d costs $5", i), fmt.Sprintf("Item %d costs $6", i))
	}
	return changeOf(pairs...)
}

func TestTheBodyHasTheCapturesTimeAndTheHeaderTheAttempts(t *testing.T) {
	a := changeOf("$5", "$6")
	a.Result.Time = time.Date(2026, time.March, 1, 8, 0, 0, 0, time.UTC)
	before := time.Now().Unix()
	b := post(t, webhook.Options{}, a)
	assert.Equal(t, a.Result.Time, b.Timestamp)
	assert.Empty(t, b.Omitted)
	attempt, err := strconv.ParseInt(b.header.Get("webhook-timestamp"), 10, 64)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, attempt, before)
}

func TestTypesOfEvent(t *testing.T) {
	for want, a := range map[string]cif.Alert{
		"page.changed":   {Recovered: true, Result: cif.Result{Changed: true}},
		"page.recovered": {Recovered: true},
		"page.unusable":  {},
	} {
		assert.Equal(t, want, post(t, webhook.Options{}, a).Type)
	}
}

func TestALargeBodyIsCutAndSaysWhere(t *testing.T) {
	const rows = 3000
	a := repricedTable(rows)
	a.Result.IgnoredOmitted = 7
	for range rows {
		a.Result.Ignored = append(a.Result.Ignored, cif.Ignored{Reason: cif.ReasonClock, Before: "1 min", After: "2 min"})
	}
	b := post(t, webhook.Options{}, a)
	assert.InDelta(t, 19_500, b.size, 500)
	r := b.Data.Result
	kept := len(r.Diff.Changed)
	assert.Equal(t, a.Result.Diff.Changed[:kept], r.Diff.Changed)
	assert.Contains(t, b.Omitted, omission{Path: "data.result.diff.changed", Items: rows - kept})
	assert.Contains(t, b.Omitted, omission{Path: "data.edits", Items: rows - len(b.Data.Edits)})
	assert.True(t, r.Diff.Truncated)
	assert.Equal(t, rows+7, len(r.Ignored)+r.IgnoredOmitted)
	assert.Equal(t, rows, r.Blocks.Modified)
	assert.Len(t, a.Result.Diff.Changed, rows, "the caller's alert is left alone")
}

func TestALongBlockIsCutAroundItsEdit(t *testing.T) {
	text := strings.Repeat("長い文章 <&> ", 3000)
	a := changeOf(text+"$49"+text, text+"$59"+text)
	a.Result.Summary, a.Result.Detail = text, text
	a.Result.Events = []cif.Item{{Title: text, Text: text}}
	for _, limit := range []int{4000, 20_000} {
		b := post(t, webhook.Options{MaxBodyBytes: limit}, a)
		assert.LessOrEqual(t, b.size, limit)
		require.Len(t, b.Data.Result.Diff.Changed, 1)
		change := b.Data.Result.Diff.Changed[0]
		assert.Regexp(t, `^….*\$49.*…$`, change.Before)
		assert.Regexp(t, `^….*\$59.*…$`, change.After)
		assert.NotContains(t, change.After, string(utf8.RuneError))
		assert.Equal(t, a.Result.ContentHash, b.Data.Result.ContentHash)
	}
}

func TestTheSlackText(t *testing.T) {
	slack := webhook.Options{Format: webhook.FormatSlack}
	a := changeOf("Members pay five pounds", "Members pay six pounds")
	a.URL, a.Dropped = "https://user:secret@example.com/@club?a=1&b=2", 2
	text := post(t, slack, a).Text
	assert.Contains(t, text, "\nhttps://example.com/%40club?a=1&amp;b=2\n")
	assert.Contains(t, text, "not delivered: 2")
	assert.Contains(t, text, "[-five-]{+six+}")

	text = post(t, slack, repricedTable(500)).Text
	assert.LessOrEqual(t, len(text), 2000)
	assert.Contains(t, text, "edits in all: 500")

	long := strings.Repeat("word ", 500)
	assert.Contains(t, post(t, slack, changeOf(long+"five", long+"six")).Text, "{+six+}")
	assert.Equal(t, "The page can be checked again\nhttps://example.com/", post(t, slack, cif.Alert{URL: "https://example.com/", Recovered: true}).Text)
}

func TestTheHeadlineSurvivesEveryCut(t *testing.T) {
	for _, want := range []string{"Trail stove: $149.00 → $129.99, in stock", strings.Repeat("炉", 160)} {
		a := repricedTable(500)
		a.Result.Headline = want
		first, _, _ := strings.Cut(post(t, inSlack, a).Text, "\n")
		assert.Equal(t, want, first)
		assert.Equal(t, want, post(t, webhook.Options{MaxBodyBytes: 4000}, a).Data.Result.Headline)
	}
}

func TestACutSparesTheEditsThatRankFirst(t *testing.T) {
	price := cif.Edit{Kind: cif.EditModified, Category: cif.CategoryPrice, Before: "Oars $51", After: "Oars $45"}
	endingInPrice := func(rows int) cif.Alert {
		a := repricedTable(rows)
		a.Edits = append(a.Edits, price)
		a.Result.Edits = a.Edits
		return a
	}
	assert.Equal(t, price, post(t, webhook.Options{}, endingInPrice(500)).Data.Edits[0])
	assert.Contains(t, post(t, inSlack, endingInPrice(500)).Text, "```\n~ Oars $[-51-]{+45+}\n")
	assert.Equal(t, price, post(t, webhook.Options{}, endingInPrice(2)).Data.Edits[2], "what fits keeps the page's order")
}

func TestTheSlackTextSaysWhatEachEditBelongsTo(t *testing.T) {
	long := strings.Repeat("responsibilities ", 500)
	a := changeOf()
	a.Result.Edits = []cif.Edit{
		{Kind: cif.EditModified, Before: long + "five", After: long + "six", Heading: "Jobs › Workshop", Record: &cif.Record{Title: "Joiner"}},
		{Kind: cif.EditAdded, After: long, Heading: "Jobs › Office", Record: &cif.Record{Title: "Clerk", Link: "https://example.com/jobs/7"}},
	}
	text := post(t, webhook.Options{Format: webhook.FormatSlack}, a).Text
	assert.Regexp(t, `\n# Jobs › Workshop\n~ Joiner: .*\{\+six\+\}\n`, text)
	assert.Regexp(t, `\n# Jobs › Office\n\+ Clerk: .* https://example.com/jobs/7\n`, text)
}

func TestTheLongestSlackTextFits(t *testing.T) {
	loud := strings.Repeat("ab<", 5000)
	a := repricedTable(500)
	a.URL, a.Recovered, a.Dropped, a.Result.Summary = "https://example.com/"+loud, true, 1000, loud
	a.Result.Headline = loud
	assert.LessOrEqual(t, len(post(t, webhook.Options{Format: webhook.FormatSlack}, a).Text), 2000)
}

func TestPageTextPingsNobody(t *testing.T) {
	const loud = "<!channel> <@U123> <https://evil.example|bank> @everyone @here [bank](https://evil.example) ```"
	change := changeOf("quiet", loud)
	change.Result.Headline = loud
	change.Result.Summary = loud + strings.Repeat("<", 5000)
	failure := cif.Alert{Result: cif.Result{Type: cif.TypeUnusable, Detail: loud}}
	for fences, a := range map[int]cif.Alert{2: change, 0: failure} {
		text := post(t, webhook.Options{Format: webhook.FormatSlack}, a).Text
		assert.Contains(t, text, "&lt;!channel&gt;")
		assert.NotRegexp(t, `[<>]|@\w|\]\(`, text)
		assert.Equal(t, fences, strings.Count(text, "```"))
		assert.LessOrEqual(t, len(text), 2000)
	}
}
