package survey

import (
	"time"

	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
)

// A turnover is what became of a list's records since the last capture.
type turnover struct {
	records, came, went int
	// newcomers counts the records that came on the visit before, and fleeting
	// those of them that have gone again.
	newcomers, fleeting int
	// returned counts the records that came, and had been there before.
	returned int
	// reports counts those that came, and are more than teasers.
	reports int
	// size is the length of its text.
	size int
	// isDrawn says that it behaves as if drawn by chance, and isMinor that it is not what the page is for.
	isDrawn, isMinor bool
}

// looksDrawn reports whether the list behaves as if drawn by chance. One whose
// entries come back does, and one whose new entries stay is news.
func (t *turnover) looksDrawn() bool {
	if t.came == 0 || t.went == 0 {
		return false
	}
	if 2*t.returned >= t.came {
		return true
	}
	if t.newcomers > 0 && t.fleeting+t.returned == 0 {
		return false
	}
	mostReplaced := 2*t.went >= t.records
	newcomersLeft := t.fleeting > 0 && 2*t.fleeting >= t.newcomers
	return mostReplaced || newcomersLeft
}

// isTeasers reports whether the list points to other pages. One that reports things
// itself, such as dishes or outages, follows the time however often it changes.
func (t *turnover) isTeasers() bool { return 2*t.reports <= t.came }

// An entry is what a record's slots show of it.
type entry struct {
	size                  int
	isContent, isNewcomer bool
	// isReport says that it is new, and tells something itself.
	isReport bool
	// returned says that it is back after an absence.
	returned bool
	// replaced says that it is one line, and now a wholly other one.
	replaced bool
}

// entries returns that of each record, by its number.
func (s *Survey) entries() []entry {
	entries := make([]entry, len(s.Presence))
	for k := len(s.Slots) - 1; k >= 0; k-- {
		slot, was := &s.Slots[k], s.Changes[k].Was
		if slot.Record == 0 || !slot.IsContent() {
			continue
		}
		e := &entries[slot.Record]
		e.size += int(slot.Now.Size)
		e.isContent = true
		e.isReport = e.isReport || was.Now.Hash != slot.Now.Hash && s.reports(k)
		e.isNewcomer = was.Now.Present() && was.ChangedOn(s.visit.Number-1)
		e.returned = !was.Now.Present() && slot.Now.Present() && was.Past != nil
		if s.Records[slot.Record-1].Loose && was.Now.Present() && slot.Now.Present() {
			e.replaced = memory.Likeness(&was.Now, &slot.Now) < memory.Alike && slot.Now.Values == nil
		}
	}
	for r := len(s.Records); r > 0; r-- {
		entries[s.Records[r-1].Parent].include(entries[r])
	}
	return entries
}

// dailyGap is the least time between visits in which a list of the day is replaced each time.
const dailyGap = 12 * time.Hour

// reports says whether slot k holds what no teaser does: a row, or a time since the last
// visit. So does a line with no link, if it has a value or has had a night to change in.
func (s *Survey) reports(k int) bool {
	slot := &s.Slots[k]
	isUnlinked := s.Records[slot.Record-1].Link == 0 && slot.Now.Present()
	mayBeDaily := s.visit.At.Sub(s.visit.Last) >= dailyGap
	return s.IsRow(k) || memory.IsFresh(&slot.Now, s.visit) || isUnlinked && (slot.Now.Values != nil || mayBeDaily)
}

// include adds what a record inside the entry shows.
func (e *entry) include(inner entry) {
	if !e.isContent {
		e.isNewcomer, e.returned = inner.isNewcomer, inner.returned
	}
	e.size += inner.size
	e.isContent = e.isContent || inner.isContent
}

// measureTurnovers returns that of each list, by its key.
func (s *Survey) measureTurnovers() map[uint32]*turnover {
	if len(s.Records) == 0 {
		return nil
	}
	turnovers := map[uint32]*turnover{}
	for r, e := range s.entries()[1:] {
		record := &s.Records[r]
		if !e.isContent {
			continue // an advert's turnover says nothing of the list around it
		}
		if record.Parent != 0 && !s.Presence[record.Parent].Lasts() {
			continue // it came or went with the record around it
		}
		t := turnovers[record.List]
		if t == nil {
			t = &turnover{}
			turnovers[record.List] = t
		}
		t.size += e.size
		t.count(s.Presence[r+1], e)
	}
	return turnovers
}

func (t *turnover) count(p match.Presence, e entry) {
	went := e.replaced || p.Went(match.InLast)
	if p&match.InLast != 0 {
		t.records++
	}
	if e.returned && p.Came(match.InLast) {
		t.returned++
	}
	if e.replaced || p.Came(match.InLast) {
		t.came++
	}
	if e.isReport && (e.replaced || p.Came(match.InLast)) {
		t.reports++
	}
	if went {
		t.went++
	}
	if e.isNewcomer {
		t.newcomers++
	}
	if e.isNewcomer && went {
		t.fleeting++
	}
}

// isReplaced reports whether most of the list's entries have just gone.
func (t *turnover) isReplaced() bool { return t.went > 1 && 2*t.went >= t.records }
