package engine

import (
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
)

// A slot may get a block that is no version of the one it had, but another thing in
// the same place. That is reported as a removal and an addition.

// isReplacement reports whether the block of slot k kept few of its words, and
// is another thing in the same place: a guess, a heading for what was none, or
// another line of a list.
func (c *Comparison) isReplacement(k int) bool {
	slot, m := &c.next.slots[k], &c.marks[k]
	if memory.Likeness(slot.Accepted(), &slot.Now) >= memory.Alike {
		return false
	}
	if m.guessed || m.was.Now.Present() && m.was.Is(memory.Heading) != slot.Is(memory.Heading) {
		return true
	}
	return c.isLine(slot) && namesAThing(slot.Accepted()) && namesAThing(&slot.Now)
}

// describingWords is the fewest in a line that describes a thing, and does not only name it.
const describingWords = 5

// isOtherOffer reports whether slot k is a line of a list with another price, and with
// more new words than a light edit brings. Dishes share many, such as "with" and "and".
func (c *Comparison) isOtherOffer(k int) bool {
	slot := &c.next.slots[k]
	before, after := slot.Accepted(), &slot.Now
	x, y := before.Get().Prices, after.Get().Prices
	isRepriced := x != 0 && y != 0 && x != y
	isLong := min(before.Words, after.Words) >= describingWords
	return isRepriced && isLong && c.isLine(slot) && memory.Likeness(before, after) < memory.NearlySame
}

// opensOtherEntry reports whether slot k is a linked title with other words and another
// address. A listing that has one entry is no list, and so has no record to say that.
func (c *Comparison) opensOtherEntry(k int) bool {
	slot, block := &c.next.slots[k], c.marks[k].block
	if slot.Record != 0 || block == match.None || c.next.Feed {
		return false
	}
	before, after := slot.Accepted(), &slot.Now
	isLinkedTitle := slot.Is(memory.Heading) && 2*c.blocks[block].Linked > after.Size
	return isLinkedTitle && before.Target != after.Target && before.Skeleton != after.Skeleton
}

// loneEntryBlocks is the most blocks that such an entry is taken to have.
const loneEntryBlocks = 12

// endOfLoneEntry returns the position after the entry whose title is at k.
func (c *Comparison) endOfLoneEntry(k int) int {
	end, limit := k+1, min(k+loneEntryBlocks, len(c.next.slots))
	for end < limit && !c.next.slots[end].Is(memory.Heading|memory.Opens) {
		end++
	}
	return end
}

// isLine reports whether a slot is all of its record, which has no link and no id.
func (c *Comparison) isLine(slot *memory.Slot) bool {
	return slot.Record != 0 && c.next.records[slot.Record-1].Loose
}

// namesAThing reports whether a line is more than a state or a value.
func namesAThing(b *memory.Block) bool {
	return match.IsDistinctive(b) || b.Words > 0 && b.Get().Prices != 0
}
