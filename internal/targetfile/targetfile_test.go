package targetfile

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/cif/cif"
)

func TestFilesAsUsersSaveThem(t *testing.T) {
	const yamlList = "# shops\n- URL: https://a.example/é\n- https://b.example/#top\n"
	const jsonList = "[\n\t{\"Url\": \"https:\\/\\/a.example/é\", \"note\": \"\\ud83d\\ude00\", \"access\": null},\n\t{\"url\": \"https://b.example/#top\"}\n]"
	for name, text := range map[string]string{
		"urls.txt": "# shops\n https://a.example/é  # first\nhttps://b.example/#top\n\n",
		"T.YML":    yamlList, "yaml": yamlList, "T.JSON": jsonList, "json": jsonList,
	} {
		windows := strings.ReplaceAll(text, "\n", "\r\n")
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, saved := range []string{text, "\ufeff" + windows, little, big} {
			entries, err := Parse(name, []byte(saved), Entry{}, nil)
			require.NoError(t, err, name)
			require.Len(t, entries, 2, name)
			assert.Equal(t, "https://a.example/é", entries[0].URL, name)
			assert.Equal(t, "https://b.example/#top", entries[1].URL, name)
			assert.Equal(t, 3, entries[1].Line, name)
		}
	}
}

func TestAnEntryOverridesTheDefaults(t *testing.T) {
	defaults := Entry{Every: "1h", Notify: []string{"https://all.example/"}}
	defaults.Options = cif.Options{When: []string{"major"}, Targets: true}
	entries, err := Parse("t.yaml", []byte(`
- &stove
  name: stove
  url: https://a.example/
  every: 0 8 * * *
  notify: https://me.example/
  options: {when: price<50, scope: Page, limits: {max_select_time: 2s}}
  access: {cookies: {Zip: 01234}}
- {<<: *stove, name: copy, options: {limits: {max_select_time: 7}}}
---
- https://b.example/
`), defaults, nil)
	require.NoError(t, err)
	stove := entries[0]
	assert.Equal(t, "stove", stove.Key())
	assert.Equal(t, "0 8 * * *", stove.Every)
	assert.Equal(t, []string{"https://me.example/"}, stove.Notify)
	assert.Equal(t, cif.Options{When: []string{"price<50"}, Targets: true, Scope: cif.ScopePage, Limits: cif.Limits{MaxSelectTime: 2 * time.Second}}, stove.Options)
	assert.Equal(t, map[string]string{"Zip": "01234"}, stove.Access.Cookies)
	assert.Equal(t, stove.URL, entries[1].URL)
	assert.EqualValues(t, 7, entries[1].Options.Limits.MaxSelectTime)
	assert.Equal(t, []string{"major"}, entries[2].Options.When)
}

func TestAMistakeNamesItsLine(t *testing.T) {
	const first = "- url: https://a.example/\n"
	for text, want := range map[string]string{
		"https://a.example/\n\nb.example":            "line 3: a target needs a URL",
		"https://a.example/\nhttps://a.example/":     "line 2: this target and that of line 1",
		"https://a.example/ https://b.example/":      "line 1: a line must hold one URL",
		"https://a.example/\nhttps://a.example/\xe9": "line 2: the file is not UTF-8",
		"# none": "lists no target",
		first + "  options:\n    scope: page\n    wen: major":    `line 4: unknown field "wen"`,
		first + "  every: often":                                 `line 2: "often" is neither`,
		first + "  every: TZ=UTC":                                `line 2: "TZ=UTC" is neither`,
		first + "  every: 0 0 30 2 *":                            "line 2: the day of",
		first + "  include: docs":                                "line 2: the pattern",
		first + "  pages: many":                                  "line 2: expected a number",
		first + "  next: 'a['":                                   "line 2: the link to the next page",
		first + "  options: {when: cheap}":                       "line 2: ",
		first + "  url: https://b.example/":                      `line 2: "url" comes twice`,
		first + "  note: a\n  name: b\n every: 1h\n" + first:     "line 4: ",
		first + "  note: *gone":                                  "line 2: unknown anchor",
		"- &a {<<: *a}":                                          "line 1: this is merged into itself",
		"[\n{\"url\": \"https://a.example/\",\n\"render\": 3}]":  "line 3: expected true or false",
		"[\n{\"url\": \"https://a.example/\"}\n{\"url\": \"\"}]": "line 3: invalid character",
		`{"url": "https://a.example/"}`:                          "line 1: the file must hold a list",
	} {
		entries, err := Parse("targets", []byte(text), Entry{}, nil)
		assert.ErrorContains(t, err, want, text)
		assert.Empty(t, entries)
	}
}

func TestExpandLeavesTheTargetAlone(t *testing.T) {
	getenv := func(name string) (string, bool) { return "s3${cret}", name == "KEY" }
	access := func(value string) *cif.Access {
		return &cif.Access{Body: value, Proxy: value, Headers: map[string]string{"A": value}, Cookies: map[string]string{"b": value}, Steps: []cif.Step{{Value: value}}}
	}
	target := cif.Target{Access: access("${KEY} $KEY $${KEY}")}
	expanded, err := Expand(target, getenv)
	require.NoError(t, err)
	assert.Equal(t, access("s3${cret} $KEY ${KEY}"), expanded.Access)
	assert.Equal(t, access("${KEY} $KEY $${KEY}"), target.Access)

	_, err = Expand(cif.Target{Access: access("${GONE}")}, getenv)
	assert.ErrorContains(t, err, "variable GONE is not set")
}
