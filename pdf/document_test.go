package pdf

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLinesAreJoinedAsTheyWereTyped(t *testing.T) {
	for want, lines := range map[string][]string{
		"some information":                 {"some infor-", "mation"},
		"soft break":                       {"soft bre\u00ad", "ak"},
		"third-party or third-party":       {"third-party or third-", "party"},
		"an e-mail":                        {"an e-", "mail"},
		"the Anglo-Saxon":                  {"the Anglo-", "Saxon"},
		"state-of-the-art":                 {"state-of-", "the-art"},
		"pages 10-12":                      {"pages 10-", "12"},
		"this - that":                      {"this -", "that"},
		"and/or":                           {"and/", "or"},
		"see https://example.com/terms":    {"see https://example.com/", "terms"},
		"see https://example.com/ The end": {"see https://example.com/", "The end"},
		"利用規約に同意する":                        {"利用規約に", "同意する"},
	} {
		assert.Equal(t, []string{want}, joinLines([][]string{lines}))
	}
}

func TestGlyphsAreSpelledAsLetters(t *testing.T) {
	assert.Equal(t, "office", spell([]rune("o\ufb03ce")))
	assert.Equal(t, "m² ½", spell([]rune("m² ½")), "other compatibility forms have a meaning")
	assert.Equal(t, "😀", spell([]rune{0xd83d, 0xde00}))
}

// scatter returns pages with one word for every few bytes, placed by those bytes.
func scatter(places []byte, words []string) []page {
	const bytesPerWord, newPage = 4, 240
	paper := page{corners: [2]point{{0, 0}, {255, 255}}}
	pages := []page{paper}
	for i := 0; len(places) >= bytesPerWord && len(words) > 0; i++ {
		x, y, size, way := float64(places[0]), float64(places[1]), float64(places[2]%16), places[3]
		places = places[bytesPerWord:]
		if way >= newPage {
			pages = append(pages, paper)
		}
		w := word{text: words[i%len(words)], left: x, right: x + size, baseline: y, size: size, angle: int(way/128) * 90}
		last := &pages[len(pages)-1]
		last.words = append(last.words, w)
	}
	return pages
}

// FuzzDocument checks that every letter is in a paragraph or a running head,
// however the words lie. Only page numbers, which need a digit, may go.
func FuzzDocument(f *testing.F) {
	f.Add([]byte("\x10\xf0\x0a\x00\x20\xf0\x0a\x00\x10\x80\x0a\x00\x10\x08\x07\x00\x10\xf0\x0a\xf0\x10\x80\x00\x80"), "Terms of hi- re Page 1")
	f.Add([]byte("\x10\x90\x0a\x00\xa0\x90\x0a\x00\x10\x84\x0a\x00\x10\x10\x05\x00"), "boat price שלום * 規約")
	f.Fuzz(func(t *testing.T, places []byte, text string) {
		pages := scatter(places, strings.Fields(strings.ToValidUTF8(text, "")))
		d := readDocument(pages)
		if strings.ContainsFunc(text, unicode.IsDigit) {
			return
		}
		kept := strings.Join(d.heads, "")
		for _, p := range d.paragraphs {
			kept += p.text
		}
		for _, p := range pages {
			for _, w := range p.words {
				for part := range strings.FieldsFuncSeq(w.text, isBoundary) {
					require.Contains(t, kept, part)
				}
			}
		}
	})
}
