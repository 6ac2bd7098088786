package edit

import (
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/match"
)

// A listEnd is what has happened to a list, and what follows the last entry that stayed.
type listEnd struct {
	stayed, came, went int
	// returned holds the numbers of the entries there that have been on the page before.
	returned []int32
}

// demoteSlides makes minor the entries that only slide back from the next page.
// They are not new, so they are no events.
func (l *List) demoteSlides() {
	if l.IsFeed {
		return
	}
	wholes, slid := l.Wholes(), l.slidBack()
	for i := range l.Edits {
		e := &l.Edits[i]
		if e.Kind == Added && e.Record != nil && slid[wholes[l.Slots[e.slot].Record]] {
			e.Minor, e.Certain, e.Category = grade.Recurring, true, Move
			e.Record.IsEvent = false
		}
	}
}

// slidBack marks, by their numbers, the entries that are back unchanged at the end
// of a list that keeps its length, as a page of a longer one does.
func (l *List) slidBack() map[int32]bool {
	slid := map[int32]bool{}
	for _, end := range l.listEnds() {
		if end.stayed == 0 || end.came != end.went {
			continue
		}
		for _, r := range end.returned {
			slid[r] = true
		}
	}
	return slid
}

// listEnds returns that of each list, by its key and the record around it.
func (l *List) listEnds() map[[2]uint32]*listEnd {
	ends := map[[2]uint32]*listEnd{}
	hasNews, counted := l.wholesWithNews(), make([]bool, len(l.Presence))
	for k := range l.Slots {
		for r := l.Slots[k].Record; r != 0 && !counted[r]; r = l.Records[r-1].Parent {
			counted[r] = true
			record := &l.Records[r-1]
			key := [2]uint32{record.List, uint32(record.Parent)}
			if ends[key] == nil {
				ends[key] = &listEnd{}
			}
			ends[key].add(r, l.Presence[r], record.IsEntry() && !hasNews[r])
		}
	}
	return ends
}

func (end *listEnd) add(r int32, p match.Presence, isKnown bool) {
	switch {
	case p.Went(match.InAccepted):
		end.went++
	case p.Came(match.InAccepted):
		end.came++
		if isKnown {
			end.returned = append(end.returned, r)
		}
	case p&match.InNow != 0:
		end.stayed++
		end.returned = nil
	}
}

// wholesWithNews marks, by their numbers, the records that came with a text that they
// have not had before, or in a place that the caller has asked for.
func (l *List) wholesWithNews() []bool {
	wholes, hasNews := l.Wholes(), make([]bool, len(l.Presence))
	for i := range l.Edits {
		e := &l.Edits[i]
		slot := &l.Slots[e.slot]
		if e.Kind == Added && (l.isAskedFor(e) || !l.Changes[e.slot].Was.Recurs(&slot.Now, l.visit)) {
			hasNews[wholes[slot.Record]] = true
		}
	}
	return hasNews
}
