package match

import "github.com/cif/cif/internal/memory"

// In a list such as a playlist, a link or a title recurs, and so names no record.
// If the list has also turned over, one that both captures have once is chance.

// A list has turned over if it has leastTurned records, and more than a part of
// them, as a divisor, have an identity that is new.
const leastTurned, turnedPart = 4, 3

// A recurrence sums up the identities of the records of one list.
type recurrence struct {
	// records counts the new ones, and known those with the identity or the text of an old one.
	records, known int
	recurs         bool
}

// chanceLists returns the lists in which an identity may agree by chance.
func (m *recordMatcher) chanceLists(g siblings) map[uint32]bool {
	if len(m.after.unpaired(g.news)) < leastTurned {
		return nil
	}
	olds, news := m.before.countIdentities(g.olds), m.after.countIdentities(g.news)
	wasThere := make(map[uint32]bool, len(olds))
	hadText := make(map[uint64]bool, len(olds))
	all := map[uint32]recurrence{}
	for _, r := range g.olds {
		record := m.before.record(r)
		wasThere[record.Key()] = wasThere[record.Key()] || m.before.content[r] != 0
		hadText[m.before.content[r]] = true
		if olds[record.Key()] > 1 {
			all[record.List] = recurrence{recurs: true}
		}
	}
	for _, r := range g.news {
		record := m.after.record(r)
		list := all[record.List]
		list.records++
		if wasThere[record.Key()] || hadText[m.after.content[r]] {
			list.known++
		}
		list.recurs = list.recurs || news[record.Key()] > 1
		all[record.List] = list
	}
	lists := map[uint32]bool{}
	for key, list := range all {
		lists[key] = list.recurs && list.records >= leastTurned && turnedPart*(list.records-list.known) > list.records
	}
	return lists
}

// countIdentities counts the records that have each key, those that are only remembered too.
func (s *side) countIdentities(records []int32) map[uint32]int {
	counts := make(map[uint32]int, len(records))
	for _, r := range records {
		counts[s.record(r).Key()]++
	}
	return counts
}

// agreeByChance reports whether the text of two records does not bear out that they
// are one. In such a list it must be nearly the same. In any other, rows with no id
// must share their title, their first figure or half of their words.
func (m *recordMatcher) agreeByChance(old, now int32) bool {
	if m.before.content[old] == 0 {
		return false
	}
	isOtherRow, isUnlike := false, false
	if i, j := m.before.namingSlot(old), m.after.namingSlot(now); i != None && j != None {
		a, b := &m.before.slots[i].Now, &m.after.slots[j].Now
		isOtherRow, isUnlike = differInWordsAndFigures(a, b), memory.Likeness(a, b) < memory.Alike
	}
	record := m.after.record(now)
	if m.byChance[record.List] {
		return isOtherRow || !m.nearlySame(old, now)
	}
	return isOtherRow && isUnlike && record.ID == 0 && record.Title != m.before.record(old).Title
}
