package pack

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

type sample struct {
	count  int
	hash   uint64
	weight float64
	on     bool
	names  []string
}

func (s *sample) code(c *Codec) {
	Int(c, &s.count)
	Hash(c, &s.hash, 3)
	c.Float(&s.weight)
	c.Flags(&s.on)
	Slice(c, &s.names, c.String)
}

func TestValuesComeBackAndNoPrefixIsWhole(t *testing.T) {
	want := sample{-300, 0xabcdef, 0.1, true, []string{"oar", ""}}
	w := NewWriter(0)
	want.code(w)
	for size := range len(w.Bytes()) + 1 {
		var got sample
		r := NewReader(w.Bytes()[:size], Version)
		got.code(r)
		assert.Equal(t, size == len(w.Bytes()), r.Whole(), size)
		if r.Whole() {
			assert.Equal(t, want, got)
		}
	}
}

func TestALengthPastTheDataAllocatesNothing(t *testing.T) {
	var names []string
	r := NewReader([]byte{0xff, 0xff, 0xff, 0x7f}, Version)
	Slice(r, &names, r.String)
	assert.False(t, r.Whole())
	assert.Nil(t, names)
}
