package memory_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/pack"
)

var (
	config = memory.NewConfig(0, 20)
	flips  = memory.Topic{Scope: memory.OfSlot, Behaviour: memory.Flips, Place: 1}
	renews = memory.Topic{Scope: memory.OfToken, Behaviour: memory.Renews, Place: 1}
)

func isMuted(e memory.Table, topic memory.Topic, visit int32) bool {
	return (&memory.Visit{Evidence: e, Number: visit}).Muted(topic)
}

// follow runs a script on a topic, and returns whether the next visit would be
// muted after each step. A visit brings a (c)hange or keeps (s)till, and a repeat
// (D)iffers or (A)grees.
func follow(topic memory.Topic, script string) (e memory.Table, muted string) {
	e = memory.Table{}
	number := int32(1)
	for _, step := range script {
		repeat := step == 'D' || step == 'A'
		if !repeat {
			number++
		}
		v := &memory.Visit{Config: &config, Evidence: e, Number: number, Repeat: repeat}
		switch step {
		case 'c', 'D':
			v.Observe(topic)
		case 'A':
			v.Confirm()
		}
		mark := "."
		if isMuted(e, topic, number+1) {
			mark = "m"
		}
		muted += mark
	}
	return e, muted
}

func TestScales(t *testing.T) {
	for _, c := range []struct {
		why          string
		topic        memory.Topic
		script, want string
	}{
		{"two flips mute a new page, until it keeps still", flips, "ccs", ".m."},
		{"an old page takes four", flips, "sssscccc", ".......m"},
		{"episodes never add up", flips, "sssccssssccssssccssss", "....................."},
		{"repeats that differ mute at once", flips, "ssssD", "....m"},
		{"changes that repeats confirm never do", flips, "cAAcAAcAAcAAcAA", "..............."},
		{"three new values running mute", renews, "ccc", "..m"},
		{"a value that holds sets that back far", renews, "ccsccccc", ".......m"},
		{"one pair of repeats may straddle an edit", renews, "DD", ".m"},
	} {
		_, muted := follow(c.topic, c.script)
		assert.Equal(t, c.want, muted, c.why)
	}
}

func TestAMuteOutlastsItsCauseOnlySoLong(t *testing.T) {
	e, _ := follow(flips, "cccccccccccccccccccccccccccccc")
	const last = 31
	assert.True(t, isMuted(e, flips, last+17))
	assert.False(t, isMuted(e, flips, last+18))
}

func TestEvidenceIsStoredWhole(t *testing.T) {
	for _, script := range []string{"", "cAAcAA", "ccccss"} {
		e, _ := follow(renews, script)
		writer := pack.NewWriter(0)
		e.Code(writer, 9)
		var loaded memory.Table
		reader := pack.NewReader(writer.Bytes(), pack.Version)
		loaded.Code(reader, 9)
		assert.True(t, reader.Whole(), script)
		assert.Equal(t, e, loaded, script)
	}
}
