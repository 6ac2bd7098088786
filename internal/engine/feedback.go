package engine

import (
	"slices"
	"time"

	"github.com/cif/cif/internal/history"
)

// MarkNoise returns knowledge that mutes the smallest thing that explains an
// edit, or false if the edit's slot is gone. k must hold text.
func (e *Engine) MarkNoise(k *Knowledge, edit Edit) (*Knowledge, bool) {
	at := slices.IndexFunc(k.slots, func(s history.Slot) bool { return s.ID == edit.Key })
	if at < 0 || edit.Key == 0 {
		return nil, false
	}
	next := *k
	next.slots = slices.Clone(k.slots)
	if edit.Kind == Moved {
		history.MarkOrder(next.slots, at)
	} else {
		next.slots[at].MarkNoise(edit.Before, edit.After, e.reader(time.Time{}), k.visits)
	}
	return &next, true
}

// Pin returns knowledge in which the blocks of the named section are watched
// and never muted, or false if the last capture had no such section.
func (k *Knowledge) Pin(section string) (*Knowledge, bool) {
	table, id, found := k.Sections.Pin(section)
	if !found {
		return nil, false
	}
	next := *k
	next.Sections, next.slots = table, slices.Clone(k.slots)
	for i := range next.slots {
		if s := &next.slots[i]; s.Section == uint32(id) && !s.Is(history.Excluded) {
			s.Role = s.Role&^history.Rotates | history.Watched | history.Pinned
		}
	}
	return &next, true
}

// Inherit returns knowledge that starts with what another page of the same site has learned.
func (k *Knowledge) Inherit(sibling *Knowledge) *Knowledge {
	next := *k
	next.slots = history.Inherit(k.slots, sibling.slots, k.visits)
	return &next
}
