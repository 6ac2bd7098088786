package words_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/words"
)

func TestAll(t *testing.T) {
	initials := map[words.Kind]string{words.Word: "w:", words.Number: "n:", words.Mark: "m:"}
	for text, want := range map[string]string{
		"":               "",
		" Grüße,\tweb7 ": "w:Grüße m:, w:web n:7",
		"$1,299.00.":     "m:$ n:1,299.00 m:.",
		"12:30, 1'000":   "n:12:30 m:, n:1'000",
		"3時間前":           "n:3 w:時 w:間 w:前",
		"३ घंटे":         "n:३ w:घंटे",
		"a\xffb":         "w:a m:\xff w:b",
	} {
		var got []string
		for token := range words.All(text) {
			got = append(got, initials[token.Kind]+text[token.Start:token.End])
		}
		assert.Equal(t, want, strings.Join(got, " "))
	}
}

// FuzzShortcuts holds the functions that read a part of a text to All.
func FuzzShortcuts(f *testing.F) {
	for _, text := range []string{"", "US $1,299.00 or 5 zł ", "価格１２０円です", "ราคา ๑๒ บาท", "a\xff1 é"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		all := slices.Collect(words.All(text))
		if len(all) > 0 && all[len(all)-1].Kind != words.Number {
			last := all[len(all)-1]
			assert.Equal(t, text[last.Start:last.End], words.Last(text))
		}
		numbers := slices.DeleteFunc(all, func(t words.Token) bool { return t.Kind != words.Number })
		assert.True(t, slices.Equal(numbers, slices.Collect(words.Numbers(text))))
		assert.Equal(t, len(numbers) > 0, words.HasNumber(text))
	})
}

func TestTheDigitsOfEveryScriptAreNumbers(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		if words.HasNumber(string(r)) != unicode.IsDigit(r) {
			t.Errorf("HasNumber is wrong about %U", r)
		}
	}
}
