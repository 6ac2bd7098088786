package page_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/cif/cif/internal/page"
)

func TestTextThatLooksTheSameIsTheSame(t *testing.T) {
	for text, want := range map[string]string{
		"\r\n  a\u00a0\u2003b\t c ": "a b c\n",
		"zero\u200bwidth\u00ad":     "zerowidth\n",
		"cafe\u0301":                "café\n",
		"bad\xffbyte\x1b":           "bad\ufffdbyte\n",
		" \u00a0":                   "",
	} {
		w := page.NewWriter(1)
		w.Write(text)
		p, err := w.Page()
		require.NoError(t, err)
		assert.Equal(t, want, p.Text)
	}
}

func TestAWriterRefusesBlocksPastItsLimit(t *testing.T) {
	w := page.NewWriter(2)
	w.Lines("a\r\nb\rc")
	_, err := w.Page()
	assert.ErrorIs(t, err, page.ErrTooManyBlocks)
}

func TestCleanTarget(t *testing.T) {
	for address, want := range map[string]string{
		"/a;jsessionid=1?id=7&utm_source=x#top": "/a?id=7#top",
		"/watch?v=abc":                          "/watch?v=abc",
		"/logo.png?v=123":                       "/logo.png",
		"/cdn-cgi/l/email-protection#10715072":  "mailto:a@b",
		"javascript:void(0)":                    "",
	} {
		assert.Equal(t, want, page.CleanTarget(address))
	}
}

func FuzzWriter(f *testing.F) {
	f.Add("plain words,  two spaces\tand a tab at the end of a long line ")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r < ' ' && r != '\t' && r != '\n' }) {
			t.Skip()
		}
		w := page.NewWriter(1)
		w.Write(text)
		p, err := w.Page()
		require.NoError(t, err)
		require.Equal(t, strings.Join(strings.Fields(text), " "), strings.TrimSuffix(p.Text, "\n"))
	})
}

func TestEveryCharacterIsWrittenInItsNormalForm(t *testing.T) {
	for r := 'À'; r <= 0xffef; r++ {
		if !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsSymbol(r) {
			continue
		}
		for _, text := range []string{string(r), norm.NFD.String(string(r))} {
			w := page.NewWriter(1)
			w.Write(text)
			p, err := w.Page()
			w.Release()
			if err != nil || p.Text != norm.NFC.String(text)+"\n" {
				t.Fatalf("%+q is written as %+q, with the error %v", text, p.Text, err)
			}
		}
	}
}
