package match

import (
	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// Some servers make their records' ids anew for each fetch. Another id then
// does not make another record.

// leastRenewed is the fewest records that show this of their list.
const leastRenewed = 2

// A majority counts the records of a list, and those of them that have been renewed.
type majority struct{ records, renewed int }

func (c majority) holds() bool { return c.renewed >= leastRenewed && 2*c.renewed > c.records }

// pairByOtherValues pairs the records of lists that have kept none of their ids,
// if most of them have kept all their other values.
func (m *recordMatcher) pairByOtherValues(g siblings) {
	g = m.withoutLastingIDs(g)
	if len(g.olds) < leastRenewed || len(g.news) < leastRenewed {
		return
	}
	byValues := byFields(m.lastingFields(g))
	counts := map[uint32]majority{}
	for k, at := range align.Unique(m.hashes(m.before, g.olds, byValues), m.hashes(m.after, g.news, byValues)) {
		now := m.after.record(g.news[k])
		count := counts[now.List]
		count.records++
		if at != None && onlyIDsDiffer(m.before.record(g.olds[at]), now) {
			count.renewed++
		}
		counts[now.List] = count
	}
	m.newIDs = map[uint32]bool{}
	for list, count := range counts {
		m.newIDs[list] = count.holds()
	}
	m.pairDistinct(g, byValues, func(old, now *memory.Record) bool {
		return m.newIDs[now.List] && onlyIDsDiffer(old, now)
	})
}

// onlyIDsDiffer reports whether two records have the same link and title, unless that is their id.
func onlyIDsDiffer(a, b *memory.Record) bool {
	isNamedByID := a.Title == a.ID && b.Title == b.ID
	return !differ(a.Link, b.Link) && (isNamedByID || !differ(a.Title, b.Title))
}

// withoutLastingIDs returns the records with ids, in the lists that have kept none of those.
func (m *recordMatcher) withoutLastingIDs(g siblings) siblings {
	had, keeps := map[uint32]bool{}, map[uint32]bool{}
	for _, r := range g.olds {
		if old := m.before.record(r); old.ID != 0 && m.before.content[r] != 0 {
			had[old.Key()] = true
		}
	}
	for _, r := range g.news {
		if now := m.after.record(r); had[now.Key()] {
			keeps[now.List] = true
		}
	}
	renewed := func(s *side, records []int32) (found []int32) {
		for _, r := range records {
			if record := s.record(r); record.ID != 0 && !keeps[record.List] && s.content[r] != 0 {
				found = append(found, r)
			}
		}
		return found
	}
	return siblings{renewed(m.before, g.olds), renewed(m.after, g.news)}
}

// lastingFields returns the fields that have a value which the last capture had too.
func (m *recordMatcher) lastingFields(g siblings) map[uint32]bool {
	had := map[uint64]bool{}
	for _, r := range g.olds {
		for _, i := range m.before.own.of(r) {
			had[m.before.ids[i]] = true
		}
	}
	lasting := map[uint32]bool{}
	for _, r := range g.news {
		for _, j := range m.after.own.of(r) {
			if had[m.after.ids[j]] {
				lasting[m.after.slots[j].Field] = true
			}
		}
	}
	return lasting
}

// byFields knows a record by its values in some fields, if those are half of its blocks or more.
func byFields(fields map[uint32]bool) identity {
	return func(s *side, r int32) (hash uint64) {
		blocks, used := 0, 0
		for _, i := range s.own.of(r) {
			if s.ids[i] == 0 {
				continue
			}
			blocks++
			if fields[s.slots[i].Field] {
				hash = form.Mix(hash, s.ids[i])
				used++
			}
		}
		if 2*used < blocks {
			return 0
		}
		return hash
	}
}
