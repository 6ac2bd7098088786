package targetfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/cif/cif"
)

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	const file = "[\r\n" + `{"URL": "https://a.example/", "every": "15m", "options": {"selector": {"expr": "#café"}}},
		{"id": "b", "url": "https://a.example/", "access": {"cookies": {"session": "1"}}}]`
	want := []Entry{
		{cif.Target{URL: "https://a.example/", Options: cif.Options{Selector: cif.Selector{Expr: "#café"}}}, "15m"},
		{cif.Target{ID: "b", URL: "https://a.example/", Access: &cif.Access{Cookies: map[string]string{"session": "1"}}}, ""},
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	require.NoError(t, err)
	for _, saved := range []string{file, "\ufeff" + file, wide} {
		entries, err := Parse([]byte(saved), nil)
		require.NoError(t, err)
		assert.Equal(t, want, entries)
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	for file, want := range map[string]string{
		"":                                       "line 1",
		"[]":                                     "a list of targets",
		`{"url": "https://a.example/"}`:          "a list of targets",
		"[\n{\"url\": \"https://a.example/\"},]": "line 2",
		"[{\"note\": \"caf\xe9\"}]":              "not UTF-8",
		`[{"url": "a.example"}]`:                 `target 1: its "url"`,
		`[{"url": "https://a.example/", "options": {"when": ["cheap"]}}]`:        `"cheap"`,
		`[{"url": "https://a.example/", "css": "p"}]`:                            `unknown field "css"`,
		`[{"url": "https://a.example/"}, {"url": "https://a.example/"}]`:         "targets 1 and 2",
		`[{"url": "http://a.example/", "options": {"selector": {"expr": "["}}}]`: "target 1: cif: bad option: Selector",
	} {
		_, err := Parse([]byte(file), nil)
		assert.ErrorContains(t, err, want)
	}
}
