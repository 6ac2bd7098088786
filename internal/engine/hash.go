package engine

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/judge"
	"github.com/cif/cif/internal/memory"
)

// StableHash is the capture's stable hash under what was known before it.
func (c *Comparison) StableHash() [32]byte { return c.engine.Model.hash(c, &c.engine.Params) }

// stableHash is the hash of the accepted version with the edits applied, and so
// blind to all that is excused. Slots whose place is not fixed are summed
// instead of listed.
func (c *Comparison) stableHash() [32]byte {
	if len(c.Edits) == 0 && c.before.Visits > 0 {
		return c.before.Stable
	}
	listed := make([]byte, 0, 8*(len(c.verdicts)+1))
	var summed uint64
	for k, verdict := range c.verdicts {
		slot, was := &c.page.Slots[k], c.page.Changes[k].Was
		key, counts := c.hashKey(slot, was, verdict)
		run := memory.RunTopic(slot.Run)
		isShuffled := slot.Run != 0 && (c.visit.Muted(run) || c.visit.IsNoise(run))
		placeVaries := was.Cyclic(&c.visit) || isShuffled || verdict.IsDrawn || c.next.Feed
		switch {
		case !counts:
		case placeVaries && !verdict.Moved:
			summed += form.Mix(key, 1)
		default:
			listed = binary.LittleEndian.AppendUint64(listed, key)
		}
	}
	hash := sha256.Sum256(binary.LittleEndian.AppendUint64(listed, summed))
	if hash == c.before.Stable { // there are edits, so it must differ
		return sha256.Sum256(hash[:])
	}
	return hash
}

// hashKey returns what a slot adds to the stable hash, if anything.
func (c *Comparison) hashKey(slot, was *memory.Slot, verdict judge.Verdict) (key uint64, counts bool) {
	accepted := was.Accepted()
	if was.Is(memory.Prose) && accepted.Hash == slot.Now.Hash {
		return accepted.Hash, slot.IsContent() || verdict.Moved
	}
	if !verdict.IsEdit() {
		return was.KeyOf(accepted, &c.visit), accepted.Present() && slot.IsContent() && !accepted.Blank
	}
	key = was.KeyOf(&slot.Now, &c.visit)
	if verdict.Edited && (slot.Is(memory.Pinned) || key == accepted.Key()) {
		key = slot.Now.Hash // the edit is in what the key leaves out
	}
	return key, slot.Now.Present()
}
