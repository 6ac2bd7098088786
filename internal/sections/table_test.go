package sections

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif/internal/pack"
)

// titled is a watched section, by the hashes of its heading and its text.
func titled(heading uint32, text uint64) Summary {
	return Summary{Watched: true, heading: heading, state: state{hash: text}}
}

func observe(captures ...[]Summary) (t Table) {
	for _, capture := range captures {
		m := t.Match(capture)
		t = t.Observe(&m, time.Time{}, usual)
	}
	return t
}

func TestASectionIsFollowedByTextHeadingAndPlace(t *testing.T) {
	table := observe([]Summary{titled(1, 10), titled(2, 20), titled(3, 30), titled(4, 40)})
	m := table.Match([]Summary{titled(9, 30), titled(8, 80), titled(7, 70), titled(1, 11)})
	assert.Equal(t, []int{2, 3, none, 0}, m.entryOf)
}

func TestATableSurvivesItsCodec(t *testing.T) {
	table := observe([]Summary{titled(1, 10), titled(2, 20)}, []Summary{titled(1, 11)})
	w := pack.NewWriter(0)
	table.Code(w)
	var loaded Table
	r := pack.NewReader(w.Bytes(), pack.Version)
	loaded.Code(r)
	require.True(t, r.Whole())
	stats := loaded.Stats(usual)
	assert.Equal(t, table.Stats(usual), stats)
	assert.Equal(t, Chaotic, stats[0].Class)
	assert.True(t, stats[1].Missing)
	assert.True(t, loaded.LastTime().IsZero())
}
