package engine

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// surveyRotations measures the turnover of each list, and returns the lists that
// look drawn by chance.
func (c *Comparison) surveyRotations() []showing {
	turnovers := c.turnovers()
	c.lists.turnovers = turnovers
	var drawn []uint32
	drawnSize := 0
	for _, list := range slices.Sorted(maps.Keys(turnovers)) {
		t := turnovers[list]
		topic := memory.Topic{List: list}
		if t.looksDrawn() || t.came+t.went > 0 && c.mutes(topic) {
			drawn, drawnSize = append(drawn, list), drawnSize+t.size
		}
	}
	c.markMinorLists(drawnSize)
	shown := make([]showing, len(drawn))
	for i, list := range drawn {
		shown[i] = showing{memory.Topic{List: list}, turnovers[list].isMinor}
	}
	return shown
}

// decideRotations excuses all that differs in the lists that are drawn anew.
func (c *Comparison) decideRotations() {
	keys := c.rotationKeys()
	if keys == nil {
		return
	}
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		key := keys[slot.Record]
		if key == 0 || slot.Is(memory.Pinned|memory.Mattered) || !slot.IsContent() && c.marks[k].edit == 0 {
			continue
		}
		if k > 0 && keys[c.next.slots[k-1].Record] == 0 && c.isLabel(k-1, keys) {
			c.excuseInRotation(k-1, key)
		}
		c.excuseInRotation(k, key)
	}
}

// rotationKeys returns the key of the mute that covers each record, by its number.
// It returns nil if no list is muted.
func (c *Comparison) rotationKeys() []uint32 {
	isRotation := func(l memory.Lesson) bool { return l.Motion == memory.NoMotion && l.Muted(&c.visit) }
	if !slices.ContainsFunc(c.next.lessons, isRotation) {
		return nil
	}
	keys := make([]uint32, len(c.next.records)+1)
	for r, record := range c.next.records {
		topic := memory.Topic{List: record.List}
		keys[r+1] = keys[record.Parent]
		if t := c.lists.turnovers[record.List]; c.mutes(topic) && (t == nil || t.isMinor) {
			keys[r+1] = topic.Key()
		}
	}
	return keys
}

func (c *Comparison) excuseInRotation(k int, key uint32) {
	slot, m := &c.next.slots[k], &c.marks[k]
	m.inRotation = true
	if m.edit == Moved || m.was.Now.Hash != slot.Now.Hash {
		m.ignored, m.muteKey = reason.Chaotic, key
	}
	m.edit, slot.Order.Pending = 0, false
}

// labelWords is the most words in the label of a list.
const labelWords = 3

// isLabel reports whether slot k holds a few plain words, such as "See more", that
// are there just when the muted list after them is.
func (c *Comparison) isLabel(k int, keys []uint32) bool {
	slot, edit := &c.next.slots[k], c.marks[k].edit
	if edit != Added && edit != Removed || slot.Is(memory.Pinned|memory.Mattered) {
		return false
	}
	listIsThere := false
	for next := k + 1; next < len(c.next.slots) && keys[c.next.slots[next].Record] != 0; next++ {
		listIsThere = listIsThere || c.next.slots[next].Now.Present()
	}
	words := slot.Accepted()
	if edit == Added {
		words = &slot.Now
	}
	return words.Values == nil && words.Words <= labelWords && listIsThere == slot.Now.Present()
}
