package memory_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/pack"
)

var config = memory.NewConfig(0, 20)

// follow runs a script on a scale, and returns whether the next visit would be
// muted after each step. A visit brings a (c)hange or keeps (s)till, and a repeat
// (D)iffers or (A)grees.
func follow(scale *memory.Scale, script string) (e memory.Evidence, muted string) {
	number := int32(1)
	for _, step := range script {
		repeat := step == 'D' || step == 'A'
		if !repeat {
			number++
		}
		v := &memory.Visit{Config: &config, Number: number, Repeat: repeat}
		switch step {
		case 'c', 'D':
			e.Change(scale, v)
		case 'A':
			e.Confirm(scale, v)
		}
		mark := "."
		if e.Muted(scale, &memory.Visit{Number: number + 1}) {
			mark = "m"
		}
		muted += mark
	}
	return e, muted
}

func TestScales(t *testing.T) {
	for _, c := range []struct {
		why          string
		scale        *memory.Scale
		script, want string
	}{
		{"two flips mute a new page, until it keeps still", &memory.Flips, "ccs", ".m."},
		{"an old page takes four", &memory.Flips, "sssscccc", ".......m"},
		{"episodes never add up", &memory.Flips, "sssccssssccssssccssss", "....................."},
		{"repeats that differ mute at once", &memory.Flips, "ssssD", "....m"},
		{"changes that repeats confirm never do", &memory.Flips, "cAAcAAcAAcAAcAA", "..............."},
		{"three new values running mute", &memory.Novelty, "ccc", "..m"},
		{"a value that holds sets that back far", &memory.Novelty, "ccsccccc", ".......m"},
		{"one pair of repeats may straddle an edit", &memory.Novelty, "DD", ".m"},
	} {
		_, muted := follow(c.scale, c.script)
		assert.Equal(t, c.want, muted, c.why)
	}
}

func TestAMuteOutlastsItsCauseOnlySoLong(t *testing.T) {
	e, _ := follow(&memory.Flips, "cccccccccccccccccccccccccccccc")
	const last = 31
	assert.True(t, e.Muted(&memory.Flips, &memory.Visit{Number: last + 17}))
	assert.False(t, e.Muted(&memory.Flips, &memory.Visit{Number: last + 18}))
}

func TestEvidenceIsStoredWhole(t *testing.T) {
	for _, script := range []string{"", "cAAcAA", "ccccss"} {
		e, _ := follow(&memory.Novelty, script)
		writer := pack.NewWriter(0)
		e.Code(writer, 9)
		var loaded memory.Evidence
		reader := pack.NewReader(writer.Bytes(), pack.Version)
		loaded.Code(reader, 9)
		assert.True(t, reader.Whole(), script)
		assert.Equal(t, e, loaded, script)
	}
}
