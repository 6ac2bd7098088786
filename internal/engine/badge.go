package engine

import (
	"strings"
	"unicode"

	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/page"
)

// A badge may share its block with other text, as one in a table's row does. Only
// the hash of the old text is kept, so a badge is found by trial: it came if the
// block has the old hash without it, and went if the block has that hash with it.

const (
	// longestBadge is the most bytes in such a badge, with the marks that set it off.
	longestBadge = 32
	// longestBadgedLine is the most bytes in a block that is tried.
	longestBadgedLine = 300
)

// A badgeKind tells apart the badges of a page.
type badgeKind struct {
	field history.Topic
	size  int32
}

// inlineBadges returns the slots that differ from the last capture only by a badge
// that came, or by one that went and has come to another record of the list.
func (c *Comparison) inlineBadges(changed []int) map[int]bool {
	found, badges := map[int]bool{}, map[badgeKind]string{}
	for _, k := range changed {
		if growth := c.growthOfLine(k); growth > 0 {
			badge := addedWords(c.blocks[c.marks[k].block].Text, int(growth), c.marks[k].was.Now.Hash)
			if badge != "" {
				found[k], badges[badgeKind{c.fieldOf(k), growth}] = true, badge
			}
		}
	}
	for _, k := range changed {
		if badge := badges[badgeKind{c.fieldOf(k), -c.growthOfLine(k)}]; badge != "" {
			found[k] = lostWords(c.blocks[c.marks[k].block].Text, badge, c.marks[k].was.Now.Hash)
		}
	}
	return found
}

// growthOfLine returns the bytes that slot k has gained, or zero if no badge can explain them.
func (c *Comparison) growthOfLine(k int) int32 {
	was, now := &c.marks[k].was.Now, &c.next.slots[k].Now
	growth := now.Size - was.Size
	isLine := was.Present() && now.Present() && now.Size <= longestBadgedLine
	sameValues := was.Get().Stock == now.Get().Stock && len(was.Get().Numerals) == len(now.Get().Numerals)
	if !isLine || !sameValues || max(growth, -growth) > longestBadge {
		return 0
	}
	return growth
}

// addedWords returns the words of a given size without which text has the old hash, or "".
func addedWords(text string, size int, old uint64) string {
	for start := 0; start+size <= len(text); start++ {
		end := start + size
		if !isWordEdge(text, start) || !isWordEdge(text, end) {
			continue
		}
		words := text[start:end]
		if !strings.ContainsFunc(words, unicode.IsDigit) && page.Hash(text[:start]+text[end:]) == old {
			return words
		}
	}
	return ""
}

// lostWords reports whether text has the old hash with words put back somewhere.
func lostWords(text, words string, old uint64) bool {
	for at := 0; at <= len(text); at++ {
		if isWordEdge(text, at) && page.Hash(text[:at]+words+text[at:]) == old {
			return true
		}
	}
	return false
}

func isWordEdge(text string, at int) bool {
	return at == 0 || at == len(text) || text[at-1] <= ' ' || text[at] <= ' '
}
