package memory_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

func block(text string, at time.Time) *memory.Block {
	if text == "" {
		return &memory.Block{}
	}
	reader := form.Reader{Visit: at, Language: "en"}
	return &memory.Block{Hash: page.Hash(text), Text: text, Size: int32(len(text)), Reading: reader.Read(text, 0)}
}

func TestMotions(t *testing.T) {
	last := time.Date(2026, time.March, 2, 8, 7, 0, 0, time.UTC)
	v := &memory.Visit{Config: &config, Number: 2, Last: last, At: last.Add(24 * time.Hour)}
	for _, c := range []struct {
		was, now string
		want     memory.Motion
	}{
		{"(31)", "(33)", memory.CountGrows},
		{"(1,200)", "(1,350)", memory.CountGrows},
		{"(31)", "(30)", memory.NoMotion},
		{"(31)", "(310)", memory.NoMotion},
		{"$31", "$33", memory.NoMotion},
		{"5h", "1d", memory.TimeMoves},
		{"5h", "6h", memory.NoMotion},
		{"6d", "Feb 24", memory.TimeMoves},
		{"By 12 March 2026", "By 13 March 2026", memory.TimeMoves},
		{"By 12 March 2026", "By 19 March 2026", memory.NoMotion},
		{"ref a81f3c", "ref 0be27d", memory.IDRenews},
		{"", "Sold out", memory.NoMotion},
	} {
		assert.Equal(t, c.want, memory.MotionOf(block(c.was, v.Last), block(c.now, v.At), v), "%q to %q", c.was, c.now)
	}
}

func TestNewTextIsAnEditWhateverTheScore(t *testing.T) {
	var slot memory.Slot
	number := int32(1)
	see := func(text string) bool {
		was := slot.Now
		slot.Now, number = *block(text, time.Time{}), number+1
		v := &memory.Visit{Config: &config, Number: number, Learns: true, Page: memory.Page{Anchored: true}}
		verdict := slot.JudgeChange(&was, memory.Clues{Text: text}, v)
		if verdict.Edit {
			slot.Report(true, v)
		}
		return verdict.Edit
	}
	slot.Now = *block("Row further", time.Time{})
	var edits []bool
	for _, text := range []string{"Made to last", "Row further", "Made to last", "Row further", "Now in oak", "Made to last"} {
		edits = append(edits, see(text))
	}
	assert.Equal(t, []bool{true, true, false, false, true, false}, edits)
}
