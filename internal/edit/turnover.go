package edit

import (
	"slices"

	"github.com/cif/cif/internal/match"
)

// A Turnover is the text that went and came with no likeness between them.
type Turnover struct {
	// Lost and Gained are in bytes, and LostBlocks counts the blocks that went.
	Lost, Gained, LostBlocks int
}

// Turnover measures the edits that replace text.
func (l *List) Turnover() (t Turnover) {
	for _, e := range l.Edits {
		if e.rewritten || e.Kind == Added || e.Kind == Removed {
			before, after := e.Sizes()
			t.Lost += before
			t.Gained += after
			t.LostBlocks += min(before, 1)
		}
	}
	return t
}

// A redesign loses most of the old text to about as much new, on more than a snippet.
const (
	redesignBlocks, redesignBytes = 5, 200
	// redesignPercent is how much of the old text goes, and of the new is new.
	redesignPercent = 60
	// mostShrinkage is how many times smaller the new text may be. A page that
	// shrinks more has lost its content, and has not been redesigned.
	mostShrinkage = 4
)

// IsRedesign reports whether most of the stable text was replaced at once.
func (l *List) IsRedesign() bool {
	t := l.Turnover()
	moreThanSnippet := t.LostBlocks >= redesignBlocks && t.Lost >= redesignBytes
	mostlyLost := 100*t.Lost >= redesignPercent*l.AcceptedSize
	mostlyNew := 100*t.Gained >= redesignPercent*l.Size
	replaced := mostlyLost && mostlyNew && mostShrinkage*t.Gained >= t.Lost
	return !l.IsFeed && moreThanSnippet && replaced && !l.onlyListsTurned()
}

// IsStructural reports whether sections came, went or moved.
func (l *List) IsStructural() bool {
	return !l.IsFeed && slices.ContainsFunc(l.Edits, func(e Edit) bool { return e.structural })
}

// onlyListsTurned reports whether most of the edits are entries that came to or
// went from a list that is still there. A list under another heading has another
// key, and is still there if one as long has taken its place.
func (l *List) onlyListsTurned() bool {
	type lengths struct{ accepted, now int }
	lists := map[uint32]lengths{}
	for r, record := range l.Records {
		length := lists[record.List]
		if l.Presence[r+1]&match.InAccepted != 0 {
			length.accepted++
		}
		if l.Presence[r+1]&match.InNow != 0 {
			length.now++
		}
		lists[record.List] = length
	}
	exists := map[lengths]bool{}
	for _, length := range lists {
		exists[length] = true
	}
	inLists, total := 0, 0
	for _, e := range l.Edits {
		total += int(e.beforeSize + e.afterSize)
		r := l.Slots[e.slot].Record
		if r == 0 {
			continue
		}
		length := lists[l.Records[r-1].List]
		lasts := min(length.accepted, length.now) > 0
		wasSwapped := exists[lengths{length.now, length.accepted}]
		if lasts || wasSwapped {
			inLists += int(e.beforeSize + e.afterSize)
		}
	}
	return 2*inLists > total
}
