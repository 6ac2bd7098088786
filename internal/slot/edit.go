package slot

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/cif/cif/internal/form"
)

// A Kind is a kind of edit. The zero Kind is none.
type Kind uint8

// The kinds of edit.
const (
	Added Kind = 1 + iota
	Removed
	Modified
	Moved
)

func kindOf(before, after *value) Kind {
	switch {
	case !before.present():
		return Added
	case !after.present():
		return Removed
	}
	return Modified
}

// An Edit is one block that differs from the accepted version.
type Edit struct {
	Kind                  Kind
	Before, After         string
	BeforeSize, AfterSize int
	Section               uint32
	// Key names the slot, wherever it moves.
	Key uint32
	// Block is the position of the block in the visit, or -1.
	Block int
	// Rewritten marks a modified block that kept few of its words.
	Rewritten bool
	// Protected marks an edit of a price or of availability.
	Protected bool
	// Structural marks the first block of a section that came, went or moved.
	Structural bool

	hash uint64 // of an added or removed block
}

func (s *Step) listEdits() {
	count := 0
	for k := range s.marks {
		count += int(min(s.marks[k].edit, 1))
	}
	s.Edits = make([]Edit, 0, count)
	for k := range s.marks {
		mk, sl := &s.marks[k], &s.next.slots[k]
		if mk.edit == 0 {
			continue
		}
		if sl.id == 0 {
			sl.id = max(uint32(form.Mix(sl.now.hash^sl.accepted().hash<<1, uint64(s.count)<<32|uint64(k))), 1)
		}
		before, after := sl.accepted(), &sl.now
		if mk.edit == Moved {
			before = after
		}
		rewritten := mk.edit == Modified && form.Likeness(&before.Reading, &after.Reading) < alike
		if rewritten && mk.guessed {
			s.addEdit(k, Removed, before, &value{})
			s.addEdit(k, Added, &value{}, after)
			continue
		}
		s.addEdit(k, mk.edit, before, after)
		s.Edits[len(s.Edits)-1].Rewritten = rewritten
	}
	s.Edits = joinMoves(s.Edits)
}

func (s *Step) addEdit(k int, kind Kind, before, after *value) {
	sl, x, y := &s.next.slots[k], before.Get(), after.Get()
	s.Edits = append(s.Edits, Edit{
		Kind: kind, Before: before.text, After: after.text, BeforeSize: int(before.size), AfterSize: int(after.size),
		Section: sl.Section, Key: sl.id, Block: int(s.marks[k].block), hash: before.hash | after.hash,
		Protected:  x.Prices != y.Prices && (x.Currency == y.Currency || kind != Modified) || x.Stock != y.Stock,
		Structural: sl.is(Opens) && s.wholeSection(k),
	})
}

// wholeSection reports whether the edit at k takes its section along.
func (s *Step) wholeSection(k int) bool {
	kind, slots := s.marks[k].edit, s.next.slots
	if kind == Modified || kind == Moved {
		return kind == Moved && slots[k].is(Heading)
	}
	for k++; k < len(slots) && !slots[k].is(Opens); k++ {
		if s.marks[k].edit != kind && slots[k].now.present() && slots[k].isContent() {
			return kind == Removed && s.marks[k].edit == Added
		}
	}
	return true
}

// joinMoves makes one move of a block that is removed here and added there.
func joinMoves(edits []Edit) []Edit {
	var removed map[uint64][]int
	for i, e := range edits {
		if e.Kind == Removed {
			if removed == nil {
				removed = map[uint64][]int{}
			}
			removed[e.hash] = append(removed[e.hash], i)
		}
	}
	for i := range edits {
		if e := &edits[i]; e.Kind == Added && len(removed[e.hash]) > 0 {
			e.Kind, e.Before, e.BeforeSize = Moved, e.After, e.AfterSize
			edits[removed[e.hash][0]].Kind = 0
			removed[e.hash] = removed[e.hash][1:]
		}
	}
	return slices.DeleteFunc(edits, func(e Edit) bool { return e.Kind == 0 })
}

// stableHash is the hash of the accepted version with the step's edits applied,
// and so blind to all that is excused. Slots whose place is not fixed are
// summed instead of listed.
func (s *Step) stableHash(m *Model) [32]byte {
	if len(s.Edits) == 0 && m.visits > 0 {
		return m.stable
	}
	keys := make([]byte, 0, 8*len(s.marks)+8)
	var loose uint64
	for k := range s.marks {
		mk, sl := &s.marks[k], &s.next.slots[k]
		v := &sl.now
		if mk.edit == 0 {
			v = mk.was.accepted()
		}
		if !v.present() || !sl.isContent() && mk.edit == 0 || v.Blank && mk.edit == 0 {
			continue
		}
		key, past := v.key(), mk.was.past
		if past != nil {
			key = past.key(v, s.cfg)
		}
		if mk.edit != 0 && mk.edit != Moved && (sl.is(Pinned) || key == mk.was.accepted().key()) {
			key = v.hash // the edit is in what the key leaves out
		}
		if mk.edit != Moved && (past != nil && past.cyclic || mk.was.order.muted() || s.next.feed) {
			loose += form.Mix(key, 1)
		} else {
			keys = binary.LittleEndian.AppendUint64(keys, key)
		}
	}
	hash := sha256.Sum256(binary.LittleEndian.AppendUint64(keys, loose))
	if hash == m.stable {
		return sha256.Sum256(hash[:])
	}
	return hash
}
