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
		phrase = phrase.Next(lexicon.Fold(token))
		if phrase == 0 {
			break
		}
	}
	return phrase
}

func TestPhrases(t *testing.T) {
	assert.Equal(t, lexicon.Stock, find("Sold", "OUT").Classes()&lexicon.Stock)
	assert.Equal(t, lexicon.Request, find("requestId").Classes(), "joined, as in a key")
	assert.Equal(t, "3", find("MÄRZ").Sense(lexicon.Month, 0).Value)
	assert.Empty(t, find("März").Sense(lexicon.Currency, 0))
	assert.Zero(t, find("fully").Classes(), "only the start of a phrase")
	assert.NotZero(t, find("fully"))
	assert.Zero(t, find("oarlock"))
}

func TestLists(t *testing.T) {
	assert.True(t, lexicon.Placeholders.Has("Loading, please wait"), "a comma within a phrase")
	assert.False(t, lexicon.Placeholders.Has("Loading bay"))
	assert.True(t, lexicon.AdLabels.Has("SPONSORISÉ"), "capitals beyond ASCII")
	assert.True(t, lexicon.ConsentAnswers.StartsWordOf("Alle Akzeptieren"))
	assert.False(t, lexicon.ConsentAnswers.StartsWordOf("Book"))
	assert.True(t, lexicon.Failures.Within("oops, page not found"))
	assert.False(t, lexicon.Failures.Starts("oops, page not found"))
}

func TestThePagesLanguageChoosesTheSense(t *testing.T) {
	month := find("listopada")
	assert.Equal(t, "11", month.Sense(lexicon.Month, lexicon.Language("pl")).Value)
	assert.Equal(t, "10", month.Sense(lexicon.Month, lexicon.Language("HR-hr")).Value)

	yesterday := find("hier").Sense(lexicon.Age, 0)
	assert.True(t, yesterday.HoldsIn(lexicon.Language("fr")))
	assert.False(t, yesterday.HoldsIn(lexicon.Language("de")))
	assert.False(t, yesterday.HoldsIn(lexicon.Language("")))
}

func TestLanguages(t *testing.T) {
	assert.NotZero(t, lexicon.Language("nb"))
	assert.Equal(t, lexicon.Language("no"), lexicon.Language("nb_NO"))
	assert.Zero(t, lexicon.Language("tlh"))
	assert.True(t, lexicon.Language("de").Has(lexicon.DecimalComma))
	assert.False(t, lexicon.Language("en").Has(lexicon.DecimalComma))
}
