package engine

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/lexicon"
)

// A listing may keep one seat among its entries for an advert. So may a shop for its
// deal of the day, and between visits the two behave alike. A seat is therefore
// muted only if what fills it says that it is an advert, or if repeats differ in it.
// An entry that stays in it until the next capture is reported then.

// A seat is a place in a list where one record has replaced another.
type seat struct {
	topic      history.Topic
	went, came int32 // the numbers of the records
}

// steadyPart is how much of a list with a seat may leave at once, as a divisor.
const steadyPart = 3

// findSeats returns the seats that look like those of adverts, one at most for each list.
func (c *Comparison) findSeats() (seats []seat) {
	mayHaveSeat := map[uint32]bool{}
	for list, t := range c.lists.turnovers {
		if t.came > 0 && t.went > 0 && steadyPart*t.went <= t.records {
			mayHaveSeat[list] = true
		}
	}
	if len(mayHaveSeat) == 0 {
		return nil
	}
	lineups := c.lineups(mayHaveSeat)
	for _, list := range slices.Sorted(maps.Keys(lineups)) {
		topic := history.Topic{List: list, Motion: history.SeatTurns}
		for old, now := range lineups[list].replacements(c.lists.presence) {
			if c.looksLikeAdvert(topic, old, now) {
				seats = append(seats, seat{topic, old.record, now.record})
				break
			}
		}
	}
	return seats
}

// A lineup is the entries of a list in their order, on the last capture and on this.
type lineup struct{ before, after []standing }

// A standing is a record, with its first and its last slot.
type standing struct {
	record      int32
	first, last int
}

// lineups returns that of each of some lists.
func (c *Comparison) lineups(lists map[uint32]bool) map[uint32]*lineup {
	var before, after []standing
	add := func(to []standing, k int) []standing {
		if record := c.next.slots[k].Record; len(to) == 0 || to[len(to)-1].record != record {
			return append(to, standing{record, k, k})
		}
		to[len(to)-1].last = k
		return to
	}
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		if slot.Record == 0 || !slot.IsContent() {
			continue
		}
		if record := &c.next.records[slot.Record-1]; !lists[record.List] || !record.IsEntry() {
			continue
		}
		if c.marks[k].was.Now.Present() {
			before = add(before, k)
		}
		if slot.Now.Present() {
			after = add(after, k)
		}
	}
	slices.SortStableFunc(before, func(a, b standing) int { return cmp.Compare(c.marks[a.first].from, c.marks[b.first].from) })

	lineups := map[uint32]*lineup{}
	of := func(s standing) *lineup {
		list := c.next.records[s.record-1].List
		lineups[list] = cmp.Or(lineups[list], &lineup{})
		return lineups[list]
	}
	for _, s := range before {
		of(s).before = append(of(s).before, s)
	}
	for _, s := range after {
		of(s).after = append(of(s).after, s)
	}
	return lineups
}

// replacements yields each entry that went with the one that came in its place: after
// the same entry, or else at the same position. One that came beside another is left out.
func (l *lineup) replacements(presence []presence) iter.Seq2[standing, standing] {
	came := func(j int) bool { return 0 <= j && j < len(l.after) && presence[l.after[j].record].came(inLast) }
	following := make(map[int32]int, len(l.after))
	for j, s := range l.after {
		following[s.record] = j + 1
	}
	return func(yield func(old, now standing) bool) {
		for i, old := range l.before {
			if !presence[old.record].went(inLast) {
				continue
			}
			j := i
			if i > 0 {
				if next, stays := following[l.before[i-1].record]; stays && came(next) {
					j = next
				}
			}
			if came(j) && !came(j-1) && !came(j+1) && !yield(old, l.after[j]) {
				return
			}
		}
	}
}

func (c *Comparison) looksLikeAdvert(topic history.Topic, old, now standing) bool {
	if c.visit.Repeat {
		return true
	}
	was, lesson := c.marks[old.first].was, c.lesson(topic)
	wasNewcomer := was.HasBeenEmpty() && was.ChangedOn(c.visit.Number-1)
	if wasNewcomer && lesson != nil && lesson.Proven() {
		return true
	}
	for k := now.first; k <= now.last; k++ {
		if c.next.slots[k].Now.Present() && hasAdLabel(c.blocks[c.marks[k].block].Text) {
			return true
		}
	}
	return false
}

// hasAdLabel reports whether the first or the last word of a line marks an advert.
func hasAdLabel(line string) bool {
	words := strings.Fields(line)
	return len(words) > 0 && (lexicon.AdLabels.Has(words[0]) || lexicon.AdLabels.Has(words[len(words)-1]))
}

// decideSeats excuses the records that come to a muted seat, and those that leave
// it without the caller having been told of them.
func (c *Comparison) decideSeats(seats []seat) {
	keys := map[int32]uint32{}
	for _, s := range seats {
		if !c.mutes(s.topic) {
			continue
		}
		for _, record := range [...]int32{s.went, s.came} {
			if c.lists.presence[record]&inAccepted == 0 {
				keys[record] = s.topic.Key()
			}
		}
	}
	if len(keys) == 0 {
		return
	}
	for k := range c.next.slots {
		if slot := &c.next.slots[k]; keys[slot.Record] != 0 && slot.IsContent() && !slot.Is(history.Pinned) {
			c.excuseInRotation(k, keys[slot.Record])
		}
	}
}
