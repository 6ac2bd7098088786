package edit

import (
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
)

// A slot may get a block that is no version of the one it had, but another thing in
// the same place. That is reported as a removal and an addition.

// findReplaced marks those slots, and counts them.
func (l *List) findReplaced() (isReplaced []bool, count int) {
	isReplaced = make([]bool, len(l.kinds))
	endOfOtherEntry := 0
	for k, kind := range l.kinds {
		if kind != Modified {
			continue
		}
		if l.opensOtherEntry(k) {
			endOfOtherEntry = l.endOfLoneEntry(k)
		}
		if k < endOfOtherEntry || l.isReplacement(k) || l.isOtherOffer(k) {
			isReplaced[k] = true
			count++
		}
	}
	return isReplaced, count
}

// isReplacement reports whether the block of slot k kept few of its words, and
// is another thing in the same place: a guess, a heading for what was none, or
// another line of a list.
func (l *List) isReplacement(k int) bool {
	slot, m := &l.Slots[k], &l.Changes[k]
	if memory.Likeness(slot.Accepted(), &slot.Now) >= memory.Alike {
		return false
	}
	if m.Tie == match.Guessed || m.Was.Now.Present() && m.Was.Is(memory.Heading) != slot.Is(memory.Heading) {
		return true
	}
	return l.IsLine(slot) && namesAThing(slot.Accepted()) && namesAThing(&slot.Now)
}

// describingWords is the fewest in a line that describes a thing, and does not only name it.
const describingWords = 5

// isOtherOffer reports whether slot k is a line of a list with another price, and with
// more new words than a light edit brings. Dishes share many, such as "with" and "and".
func (l *List) isOtherOffer(k int) bool {
	slot := &l.Slots[k]
	before, after := slot.Accepted(), &slot.Now
	x, y := before.Get().Prices, after.Get().Prices
	isRepriced := x != 0 && y != 0 && x != y
	isLong := min(before.Words, after.Words) >= describingWords
	return isRepriced && isLong && l.IsLine(slot) && memory.Likeness(before, after) < memory.NearlySame
}

// opensOtherEntry reports whether slot k is a linked title with other words and another
// address. A listing that has one entry is no list, and so has no record to say that.
func (l *List) opensOtherEntry(k int) bool {
	slot, block := &l.Slots[k], l.Changes[k].Block
	if slot.Record != 0 || block == nil || l.IsFeed {
		return false
	}
	before, after := slot.Accepted(), &slot.Now
	isLinkedTitle := slot.Is(memory.Heading) && 2*block.Linked > after.Size
	return isLinkedTitle && before.Target != after.Target && before.Skeleton != after.Skeleton
}

// loneEntryBlocks is the most blocks that such an entry is taken to have.
const loneEntryBlocks = 12

// endOfLoneEntry returns the position after the entry whose title is at k.
func (l *List) endOfLoneEntry(k int) int {
	end, limit := k+1, min(k+loneEntryBlocks, len(l.Slots))
	for end < limit && !l.Slots[end].Is(memory.Heading|memory.Opens) {
		end++
	}
	return end
}

// namesAThing reports whether a line is more than a state or a value.
func namesAThing(b *memory.Block) bool {
	return match.IsDistinctive(b) || b.Words > 0 && b.Get().Prices != 0
}
