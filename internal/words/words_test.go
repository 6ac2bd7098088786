package words_test

import (
	"strings"
	"testing"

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
