package upgrade

import (
	"regexp"
	"strings"

	"github.com/cif/cif/internal/page"
)

// A spelling writes a block as another reader may have, with the same words.
type spelling func(*page.Block) string

// marks are what readers write beside a page's words, by the first page.Reading that does.
// To a baseline of that reading a new mark is news: a button has been disabled. A mark
// that is missing here is not adopted, and alerts as a doubt. "$1" is the text that it holds.
var marks = []struct {
	since uint8
	mark  *regexp.Regexp
}{
	{2, regexp.MustCompile(`\[struck out: ([^\]]*)\]`)},
	{2, regexp.MustCompile(` ?\[(?:disabled|link|button|yes|no|collapsed|icon[: ][^\]]*)\]`)},
}

// columnsSince is the first reading in which a cell's place in its row is its column.
const columnsSince = 2

// spellingsOf returns the ways in which an earlier reading may have written today's blocks.
func spellingsOf(reading uint8, keysChanged bool) []spelling {
	unmarked := func(b *page.Block) string {
		text := b.Text
		for _, m := range marks {
			if m.since > reading && strings.Contains(text, "[") {
				text = m.mark.ReplaceAllString(text, "$1")
			}
		}
		return strings.Trim(text, " \t")
	}
	all := []spelling{
		func(b *page.Block) string { return b.Text },
		unmarked,
		func(b *page.Block) string { return strings.Join(strings.Fields(unmarked(b)), " ") },
	}
	if reading < columnsSince {
		for _, joint := range []string{"\t", ",", ";"} {
			all = append(all, func(b *page.Block) string {
				return strings.Join(strings.FieldsFunc(unmarked(b), func(r rune) bool { return r == '\t' }), joint)
			})
		}
	}
	if keysChanged {
		all = append(all, withoutPath, withoutKey)
	}
	return all
}

// withoutPath leaves the last name of a block's key.
func withoutPath(b *page.Block) string {
	key, _, found := strings.Cut(b.Text, ": ")
	if !found || b.Flags&page.Keyed == 0 {
		return b.Text
	}
	return b.Text[strings.LastIndexAny(key, "./> ")+1:]
}

func withoutKey(b *page.Block) string {
	if _, value, found := strings.Cut(b.Text, ": "); found && b.Flags&page.Keyed != 0 {
		return value
	}
	return b.Text
}
