package lexicon_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/lexicon"
)

func TestTheTablesAreUpToDate(t *testing.T) {
	tables, err := lexicon.Compile(os.DirFS("."))
	require.NoError(t, err)
	require.NotEmpty(t, tables)
	for name, want := range tables {
		got, err := os.ReadFile(filepath.Join("compiled", name))
		require.NoError(t, err)
		assert.True(t, bytes.Equal(want, got), "%s is stale: run go generate", name)
	}
}

func TestAFaultInAFileIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"[mnoth 3]\nmarch":             `words/en.txt: no class or list is named "mnoth"`,
		"march":                        `words/en.txt: no class or list is named ""`,
		"[month the third one]\nmarch": `words/en.txt: the value "the third one" is too long`,
	} {
		_, err := lexicon.Compile(fstest.MapFS{"words/en.txt": {Data: []byte(text)}})
		assert.EqualError(t, err, want)
	}
}

// find returns the phrase made of the tokens, or the zero Phrase.
func find(tokens ...string) (phrase lexicon.Phrase) {
	for _, token := range tokens {
		next, known := phrase.Next(lexicon.Fold(token))
		if !known {
			return lexicon.Phrase{}
		}
		phrase = next
	}
	return phrase
}

func TestPhrases(t *testing.T) {
	assert.Equal(t, lexicon.Stock, find("Sold", "OUT").Classes()&lexicon.Stock)
	assert.Equal(t, lexicon.Request, find("requestId").Classes(), "joined, as in a key")
	assert.Equal(t, "3", find("MÄRZ").Value(lexicon.Month))
	assert.Empty(t, find("März").Value(lexicon.Currency))
	assert.Zero(t, find("fully").Classes(), "only the start of a phrase")
	assert.NotZero(t, find("fully"))
	assert.Zero(t, find("oarlock"))
}

func TestLists(t *testing.T) {
	assert.True(t, lexicon.Placeholders.Has("Loading, please wait"), "a comma within a phrase")
	assert.False(t, lexicon.Placeholders.Has("Loading bay"))
	assert.True(t, lexicon.ConsentAnswers.StartsWordOf("Alle Akzeptieren"))
	assert.False(t, lexicon.ConsentAnswers.StartsWordOf("Book"))
	assert.True(t, lexicon.Failures.Within("oops, page not found"))
	assert.False(t, lexicon.Failures.Starts("oops, page not found"))
}
