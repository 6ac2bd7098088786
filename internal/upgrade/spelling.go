package upgrade

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
)

// A spelling writes new block j as another reader may have, with the same words.
type spelling func(j int) string

// marks are what readers write beside a page's words, by the first page.Reading that does.
// To a baseline of that reading a new mark is news: a button has been disabled. A mark
// that is missing here is not adopted, and alerts as a doubt. "$1" is the text that it holds.
var marks = []struct {
	since uint8
	mark  *regexp.Regexp
}{
	{2, regexp.MustCompile(`\[struck out: ([^\]]*)\]`)},
	{2, regexp.MustCompile(` ?\[(?:disabled|link|button|yes|no|collapsed|icon[: ][^\]]*)\]`)},
	{3, regexp.MustCompile(`\[(?:indent|level|number) -?\d+\] `)},
	{3, regexp.MustCompile(` ?\[(?:file|value|hidden): [^\]]*\]`)},
}

// From these readings on, a cell's place in its row is its column, and a repeated title is read once.
// To a later baseline either difference may be an edit.
const columnsSince, copiesSince = 2, 2

// From this reading on, the title of an extension does not take the place of an item's own.
const ownTitlesSince = 3

// mostNewFields is how many fields a reader may have added to a feed's items.
const mostNewFields = 12

// spellingsOf returns the ways in which an earlier reading may have written today's blocks.
func spellingsOf(p *match.Page, reading uint8, keysChanged bool) (all []spelling) {
	add := func(spell func(text string) string) {
		all = append(all, func(j int) string { return spell(unmarked(p.Changes[j].Block.Text, reading)) })
	}
	all = append(all, func(j int) string { return p.Changes[j].Block.Text })
	add(strings.TrimSpace)
	add(func(text string) string { return strings.Join(strings.Fields(text), " ") })
	if reading < columnsSince {
		for _, joint := range []string{"\t", ",", ";"} {
			add(func(text string) string {
				return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\t' }), joint)
			})
		}
	}
	if p.IsFeed && reading < ownTitlesSince {
		add(withSecondTitle)
	}
	switch {
	case keysChanged && p.IsFeed:
		for count := range mostNewFields {
			add(func(text string) string { return withoutLastCells(text, count+1) })
		}
	case keysChanged:
		keys := keyed{p}
		all = append(all, keys.withoutPath, keys.withoutKey, keys.withPathOnce)
	}
	return all
}

func unmarked(text string, reading uint8) string {
	for _, m := range marks {
		if m.since > reading && strings.Contains(text, "[") {
			text = m.mark.ReplaceAllString(text, "$1")
		}
	}
	return text
}

// withRepeats returns a short text with each of its phrases twice in turn. A figure
// that stands twice is no copy.
func withRepeats(text string) (all []string) {
	const mostWords = 16
	words := strings.Fields(text)
	if len(words) > mostWords || strings.ContainsFunc(text, unicode.IsDigit) {
		return nil
	}
	for end := range words {
		for start := range end + 1 {
			all = append(all, strings.Join(slices.Concat(words[:end+1], words[start:]), " "))
		}
	}
	return all
}

// withSecondTitle returns a feed's item with the title that ends it in place of its own.
func withSecondTitle(text string) string {
	item, title, found := strings.Cut(text, "\ttitle: ")
	if !found {
		return text
	}
	if at := strings.IndexByte(item, '\t'); at >= 0 {
		return title + item[at:]
	}
	return title
}

func withoutLastCells(text string, count int) string {
	for range count {
		if at := strings.LastIndexByte(text, '\t'); at > 0 {
			text = text[:at]
		}
	}
	return text
}

// keyed spells the blocks of a page that have a key and a value.
type keyed struct{ *match.Page }

// cut returns the text of block j, and its key or "".
func (p keyed) cut(j int) (text, key string) {
	text = p.Changes[j].Block.Text
	if key, _, found := strings.Cut(text, ": "); found && p.Slots[j].Is(memory.Keyed) {
		return text, key
	}
	return text, ""
}

// withoutPath leaves the last name of the key.
func (p keyed) withoutPath(j int) string {
	text, key := p.cut(j)
	return text[strings.LastIndexAny(key, "./> ")+1:]
}

func (p keyed) withoutKey(j int) string {
	text, key := p.cut(j)
	return strings.TrimPrefix(text, key+": ")
}

// withPathOnce writes the path of an array's element before its first field alone.
func (p keyed) withPathOnce(j int) string {
	const element = "[]."
	text, key := p.cut(j)
	at := strings.LastIndex(key, element)
	if at < 0 {
		return text
	}
	path, field := text[:at+len(element)], text[at+len(element):]
	if j > 0 && p.Slots[j-1].Record == p.Slots[j].Record && strings.HasPrefix(p.Changes[j-1].Block.Text, path) {
		return field
	}
	return strings.TrimSuffix(path, ".") + "\t" + field
}
