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

func TestBehaviours(t *testing.T) {
	last := time.Date(2026, time.March, 2, 8, 7, 0, 0, time.UTC)
	v := &memory.Visit{Config: &config, Number: 2, Last: last, At: last.Add(24 * time.Hour)}
	for _, c := range []struct {
		was, now string
		want     memory.Behaviour
	}{
		{"(31)", "(33)", memory.Grows},
		{"(1,200)", "(1,350)", memory.Grows},
		{"(31)", "(30)", memory.Behaviour(0)},
		{"(31)", "(310)", memory.Behaviour(0)},
		{"$31", "$33", memory.Behaviour(0)},
		{"5h", "1d", memory.TracksTime},
		{"5h", "6h", memory.Behaviour(0)},
		{"6d", "Feb 24", memory.TracksTime},
		{"By 12 March 2026", "By 13 March 2026", memory.TracksTime},
		{"By 12 March 2026", "By 19 March 2026", memory.Behaviour(0)},
		{"ref a81f3c", "ref 0be27d", memory.Renews},
		{"", "Sold out", memory.Behaviour(0)},
	} {
		assert.Equal(t, c.want, memory.BehaviourOf(block(c.was, v.Last), block(c.now, v.At), v), "%q to %q", c.was, c.now)
	}
}
