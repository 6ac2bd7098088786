package engine

import (
	"cmp"
	"slices"

	"github.com/cif/cif/internal/memory"
)

// MarkNoise returns knowledge that mutes the smallest thing that explains each
// edit. If an edit's slot is unknown, it returns that edit's position and nil.
// k must hold text.
func (e *Engine) MarkNoise(k *Knowledge, edits []Edit) (next *Knowledge, unknown int) {
	next = new(*k)
	next.slots = slices.Clone(k.slots)
	positions := make(map[uint32]int, len(edits))
	for i := range next.slots {
		if id := next.slots[i].ID; id != 0 {
			positions[id] = i
		}
	}
	reader, visit := e.lastReader(k), &memory.Visit{Config: &e.learning, Number: k.visits}
	for i, edit := range edits {
		at, found := positions[edit.Key]
		if found && next.slots[at].Is(memory.Mattered) {
			next.slots[at].Withdraw(visit)
		}
		switch {
		case !found:
			return nil, i
		case edit.Kind != Moved:
			next.slots[at].MarkNoise(edit.Before, edit.After, reader, visit)
		case !next.slots[at].Order.Told:
			markOrder(next.slots, at)
		}
	}
	return next, 0
}

// markOrder mutes the order of the run that a slot is in.
func markOrder(slots []memory.Slot, at int) {
	key := cmp.Or(slots[at].Order.Key, ^slots[at].ID)
	first, end := memory.OrderRun(slots, at)
	for i := first; i < end; i++ {
		slots[i].Order = memory.Order{Told: true, Key: key}
	}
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
		if s := &next.slots[i]; s.Section == uint32(id) && !s.Is(memory.Excluded) {
			if !s.Is(memory.Watched) && s.Now.Present() {
				s.Past = nil // the call itself raises no alert
			}
			s.Role = s.Role&^memory.Rotates | memory.Watched | memory.Pinned
		}
	}
	return &next, true
}

// Inherit returns knowledge that starts with what another page of the same site has learned.
func (k *Knowledge) Inherit(sibling *Knowledge) *Knowledge {
	next := *k
	next.slots = memory.Inherit(k.slots, &memory.Visit{Number: k.visits}, sibling.slots, sibling.nextVisit())
	next.nameLearners()
	if len(k.lessons) == 0 {
		next.lessons = memory.InheritLessons(sibling.lessons, k.visits)
	}
	return &next
}
