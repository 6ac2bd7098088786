package monitor_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestWhatEditsShareIsNotStoredForEach(t *testing.T) {
	const edits, line = 1000, "<p>Berth %d is let to a %s</p>"
	long := strings.Repeat("x", 100_000)
	card := func(link, content string) string {
		return `<ul><li><h3><a href="/a">Yard</a></h3><p>Closed</p></li><li><h3><a href="/b">Slip</a></h3><p>Open</p></li>` +
			`<li><h3><a href="/` + link + `">Moorings</a></h3><div>` + content + `</div></li></ul>`
	}
	for name, page := range map[string]func(word string) string{
		"a link":         func(word string) string { return card(long, ciftest.Numbered(edits, line, word)) },
		"a shorter link": func(word string) string { return card(long[:2000], ciftest.Numbered(edits, line, word)) },
		"nested links": func(word string) string {
			return strings.Repeat("<ul><li>", 100) + card(long, word) + strings.Repeat("</li><li><a href=/c>Next</a> berth</li></ul>", 100)
		},
		"a base": func(word string) string {
			return `<base href="https://example.com/` + long + `/"><ul>` +
				ciftest.Numbered(edits, `<li><h3><a href="%[1]d">Berth %[1]d</a></h3><p>Let to a %[2]s</p></li>`, word) + "</ul>"
		},
		"headings": func(word string) string {
			return ciftest.Numbered(7, "<h%[1]d>%[2]s</h%[1]d>", strings.Repeat("Quay ", 39)) + ciftest.Numbered(edits, line, word)
		},
		"a column": func(word string) string {
			return "<table><tr><th>Berth<th>" + long + ciftest.Numbered(edits, "<tr><td>Berth %d<td>%s", word) + "</table>"
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, page("sloop"))
			w.answerFrom(w.target.URL)
			w.check()
			w.down = errors.New("down")
			w.serve(page("ketch"))
			r, err := w.monitor.Check(ciftest.Background, w.target)
			require.ErrorIs(t, err, cif.ErrUndelivered)
			assert.Len(t, w.outbox()[0].Edits, len(r.Edits))

			allowed := 4*len(w.fetched()) + 1500*len(r.Edits)
			record, _ := w.record()
			result, err := json.Marshal(r)
			require.NoError(t, err)
			t.Logf("page %d, edits %d, record %d, result %d", len(w.fetched()), len(r.Edits), len(record), len(result))
			assert.Less(t, len(record), allowed)
			assert.Less(t, len(result), allowed)
		})
	}
}
