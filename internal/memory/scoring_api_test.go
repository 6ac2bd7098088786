package memory_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

// A watcher stores and opens its state after each visit, so the list of mutes is that of a stored state.
func TestMuteFromSetsHowLongLearningTakes(t *testing.T) {
	g := ciftest.NewGenerator(1)
	for muteFrom, changes := range map[int]int{0: 3, 8: 3, 12: 5, 40: 19} {
		w := ciftest.Watch(t, cif.Options{MuteFrom: muteFrom})
		w.Alerts(g.Sentence())
		for change := range changes {
			require.Empty(t, w.State.Muted(), "from %d, after %d changes", muteFrom, change)
			require.Equal(t, "!", w.Alerts(g.Sentence()), "from %d, after %d changes", muteFrom, change)
		}
		assert.Len(t, w.State.Muted(), 1, muteFrom)
		assert.Equal(t, ".", w.Alerts(g.Sentence()), muteFrom)
	}
}

func TestAHighMuteFromIsReachedUnderASmallWindow(t *testing.T) {
	opts := cif.Options{MuteFrom: 100, Learning: cif.DefaultLearning()}
	opts.Learning.Window = 5
	w := ciftest.Watch(t, opts)
	var heard string
	for range 30 {
		heard += w.Alerts("Plan the week", "One shared board")
	}
	assert.True(t, strings.HasSuffix(heard, "......"), heard)
}

func TestAStoredFieldKeepsMuteFrom(t *testing.T) {
	variants := []string{"Plan the week", "One shared board"}
	for muteFrom, inherited := range map[int]int{8: 1, 40: 0} {
		sibling := ciftest.Watch(t, cif.Options{MuteFrom: muteFrom})
		for range 4 {
			sibling.Alerts(variants...)
		}
		var field cif.Field
		require.NoError(t, json.Unmarshal(ciftest.Marshal(t, sibling.State.Field()), &field))
		w := ciftest.Watch(t, cif.Options{})
		w.Alerts(variants[0])
		assert.Len(t, w.Det.Inherit(w.State, &field).Muted(), inherited, muteFrom)
	}
}

func TestMuteFromIsChecked(t *testing.T) {
	for _, bad := range []int{-1, 3, 101} {
		_, err := cif.NewDetector(cif.Options{MuteFrom: bad})
		require.ErrorIs(t, err, cif.ErrOption)
		assert.ErrorContains(t, err, "MuteFrom")
	}
}
