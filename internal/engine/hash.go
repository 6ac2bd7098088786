package engine

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// StableHash is the capture's stable hash under what was known before it.
func (c *Comparison) StableHash() [32]byte { return c.engine.Model.hash(c, &c.engine.Params) }

// stableHash is the hash of the accepted version with the edits applied, and so
// blind to all that is excused. Slots whose place is not fixed are summed
// instead of listed.
func (c *Comparison) stableHash() [32]byte {
	if len(c.Edits) == 0 && c.before.visits > 0 {
		return c.before.stable
	}
	listed := make([]byte, 0, 8*(len(c.marks)+1))
	var summed uint64
	for k := range c.marks {
		m := &c.marks[k]
		key, counts := c.hashKey(&c.next.slots[k], m)
		placeVaries := m.was.Cyclic(&c.visit) || m.was.Order.Reason(&c.visit) != reason.None || m.inRotation || c.next.Feed
		switch {
		case !counts:
		case placeVaries && m.edit != Moved:
			summed += form.Mix(key, 1)
		default:
			listed = binary.LittleEndian.AppendUint64(listed, key)
		}
	}
	hash := sha256.Sum256(binary.LittleEndian.AppendUint64(listed, summed))
	if hash == c.before.stable { // there are edits, so it must differ
		return sha256.Sum256(hash[:])
	}
	return hash
}

// hashKey returns what a slot adds to the stable hash, if anything.
func (c *Comparison) hashKey(slot *memory.Slot, m *mark) (key uint64, counts bool) {
	accepted := m.was.Accepted()
	if m.was.Is(memory.Prose) && accepted.Hash == slot.Now.Hash {
		return accepted.Hash, slot.IsContent() || m.edit == Moved
	}
	if m.edit == 0 {
		return m.was.KeyOf(accepted, &c.visit), accepted.Present() && slot.IsContent() && !accepted.Blank
	}
	key = m.was.KeyOf(&slot.Now, &c.visit)
	if m.edit != Moved && (slot.Is(memory.Pinned) || key == accepted.Key()) {
		key = slot.Now.Hash // the edit is in what the key leaves out
	}
	return key, slot.Now.Present()
}
