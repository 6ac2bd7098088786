package edit

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/reason"
)

// joinMoves makes one move of a block that is removed here and added there.
func joinMoves(edits []Edit) []Edit {
	removed := map[uint64][]int{}
	for i, e := range edits {
		if e.Kind == Removed {
			removed[e.hash] = append(removed[e.hash], i)
		}
	}
	for i := range edits {
		e := &edits[i]
		if twins := removed[e.hash]; e.Kind == Added && len(twins) > 0 && !e.onlyRepeats(&edits[twins[0]]) {
			e.Kind, e.Before, e.beforeSize, e.Item = Moved, e.After, e.afterSize, nil
			if e.Record != nil && e.showsTitle() {
				e.Record.IsEvent = false
			}
			edits[twins[0]].Kind = 0
			removed[e.hash] = twins[1:]
		}
	}
	return slices.DeleteFunc(edits, func(e Edit) bool { return e.Kind == 0 })
}

// onlyRepeats reports whether a new record has a line, such as "Bug fixes", that
// another had which has left. Nothing has moved then.
func (e *Edit) onlyRepeats(removal *Edit) bool {
	came, went := e.Record, removal.Record
	if came == nil || went == nil || came.Whole != Added || went.Whole != Removed {
		return false
	}
	return came.Title != went.Title && !e.showsTitle()
}

// oneMoveToRecord keeps one move of each record that moved whole: that of its
// title, or else its first.
func (l *List) oneMoveToRecord(edits []Edit) []Edit {
	if len(l.Records) == 0 || !slices.ContainsFunc(edits, func(e Edit) bool { return e.Kind == Moved }) {
		return edits
	}
	wholes := l.movedWholes()
	shown := map[int32]*Edit{}
	for i := range edits {
		e := &edits[i]
		record := l.Slots[e.slot].Record
		if e.Kind != Moved || wholes[record] == 0 {
			continue
		}
		first := shown[wholes[record]]
		if first == nil || record == wholes[record] && e.namesBetter(first) {
			shown[wholes[record]] = e
		}
	}
	kept := make([]Edit, 0, len(edits))
	for i := range edits {
		e := &edits[i]
		if whole := wholes[l.Slots[e.slot].Record]; e.Kind != Moved || whole == 0 || shown[whole] == e {
			kept = append(kept, *e)
		}
	}
	return kept
}

// namesBetter reports whether an edit shows its record's title with less around it
// than another does.
func (e *Edit) namesBetter(other *Edit) bool {
	return e.showsTitle() && (!other.showsTitle() || len(e.After) < len(other.After))
}

func (e *Edit) showsTitle() bool { return e.Record != nil && strings.Contains(e.After, e.Record.Title) }

// movedWholes returns, for each record's number, the outermost record around it
// in which no block stayed where it was, or 0.
func (l *List) movedWholes() []int32 {
	stayed := make([]bool, len(l.Records)+1)
	for k := range l.Slots {
		slot, verdict := &l.Slots[k], l.verdicts[k]
		if slot.Now.Present() && slot.IsContent() && !verdict.IsEdit() && verdict.Ignored == reason.None {
			stayed[slot.Record] = true
		}
	}
	for r := len(l.Records); r > 0; r-- {
		parent := l.Records[r-1].Parent
		stayed[parent] = stayed[parent] || stayed[r]
	}
	wholes := make([]int32, len(stayed))
	for r := 1; r < len(wholes); r++ {
		wholes[r] = wholes[l.Records[r-1].Parent]
		if wholes[r] == 0 && !stayed[r] {
			wholes[r] = int32(r)
		}
	}
	return wholes
}
