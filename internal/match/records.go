package match

import (
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// A recordMatcher pairs the records of two captures.
type recordMatcher struct {
	before, after *side
	// lasting holds the keys of the lists that both captures have.
	lasting map[uint32]bool
	// waiting are pairs, by the new record, whose inner records have yet to be paired.
	waiting []int32
	// byChance holds the chanceLists of the siblings that are being paired.
	byChance map[uint32]bool
	// newIDs holds those of their lists whose ids are made anew for each fetch.
	newIDs map[uint32]bool
}

// pairRecords pairs records, and says among which blocks each one's are matched.
func pairRecords(in *input) (before, after *side) {
	before, after = newSide(in.Old, in.OldID, in.OldRecords), newSide(in.New, in.NewID, in.NewRecords)
	m := &recordMatcher{before: before, after: after, lasting: lastingLists(in), waiting: []int32{0}}
	m.pairInside()
	m.pairStrays()
	m.pairInside()
	findGroups(before, after)
	return before, after
}

func lastingLists(in *input) map[uint32]bool {
	lasting := map[uint32]bool{}
	for i := range in.OldRecords {
		if i == 0 || in.OldRecords[i].List != in.OldRecords[i-1].List {
			lasting[in.OldRecords[i].List] = false
		}
	}
	for j := range in.NewRecords {
		if j > 0 && in.NewRecords[j].List == in.NewRecords[j-1].List {
			continue
		}
		if _, known := lasting[in.NewRecords[j].List]; known {
			lasting[in.NewRecords[j].List] = true
		}
	}
	return lasting
}

func (m *recordMatcher) pair(old, now int32) {
	m.before.partners[old], m.after.partners[now] = now, old
	m.waiting = append(m.waiting, now)
}

// pairInside pairs the records inside each pair, and so on inwards.
func (m *recordMatcher) pairInside() {
	for len(m.waiting) > 0 {
		now := m.waiting[len(m.waiting)-1]
		m.waiting = m.waiting[:len(m.waiting)-1]
		olds, news := m.before.children.of(m.after.partners[now]), m.after.children.of(now)
		if len(olds) > 0 && len(news) > 0 {
			m.pairSiblings(siblings{olds, news})
		}
	}
}

// siblings are records of both captures that may be each other's partners.
type siblings struct{ olds, news []int32 }

// pairSiblings pairs the records of the lists that stand in one place.
func (m *recordMatcher) pairSiblings(g siblings) {
	if slices.EqualFunc(g.olds, g.news, m.unchanged) {
		for k, old := range g.olds {
			m.pair(old, g.news[k])
		}
		return
	}
	m.newIDs = nil
	passes := [...]func(){
		func() { m.pairInOrder(g, byContentAndLink) },
		func() { m.pairAnywhere(g, byContentAndLink) },
		func() { m.byChance = m.chanceLists(g) },
		func() { m.pairDistinct(g, byIDAndTitle, anyPair) },
		func() { m.pairDistinct(g, byLinkAndTitle, anyPair) },
		func() { m.pairDistinct(g, byContent, anyPair) }, // it may have taken the link of one that has gone
		func() { m.pairDistinct(g, byTargets, bothLinked) },
		func() { m.pairDistinct(g, byLink, idOrTitleAgrees) },
		func() { m.pairAnywhere(g, byContent) },
		func() { m.pairDistinct(g, byTitle, m.titleSuffices(g)) },
		func() { m.pairDistinct(g, byID, linkOrTitleAgrees) },
		func() { m.pairByOtherValues(g) },
		func() { m.pairBySharedText(g) },
		func() { m.pairInPlace(g) },
		func() { m.pairAcrossLists(g) },
	}
	for _, pass := range passes {
		if !m.before.anyUnpaired(g.olds) || !m.after.anyUnpaired(g.news) {
			return
		}
		pass()
	}
}

// pairAcrossLists pairs the equal records that are left in one outer record, whose
// lists are known only by their order, and so may trade keys.
func (m *recordMatcher) pairAcrossLists(g siblings) {
	if m.after.parent(g.news[0]) == 0 {
		return
	}
	lasting := m.lasting
	m.lasting = nil
	m.pairAnywhere(g, byContent)
	m.lasting = lasting
}

// unchanged reports whether two records that have no partner are the same.
func (m *recordMatcher) unchanged(old, now int32) bool {
	a, b := m.before.record(old), m.after.record(now)
	return m.bothUnpaired(old, now) && m.before.content[old] == m.after.content[now] && a.List == b.List && a.Link == b.Link
}

func (s *side) anyUnpaired(records []int32) bool {
	return slices.ContainsFunc(records, func(r int32) bool { return s.partners[r] == 0 })
}

// pairStrays pairs the records that are left inside records which have no
// partner, as when an entry passes from one day's group to the next.
func (m *recordMatcher) pairStrays() {
	strays := func(s *side) (left []int32) {
		for r := int32(1); int(r) < len(s.holder); r++ {
			if s.holder[r] == r && s.partners[r] == 0 && !s.isDetailOfUnpaired(r) {
				left = append(left, r)
			}
		}
		return left
	}
	g := siblings{strays(m.before), strays(m.after)}
	if len(g.olds) == 0 || len(g.news) == 0 {
		return
	}
	m.byChance = m.chanceLists(g)
	m.pairDistinct(g, byIDAndTitle, anyPair)
	m.pairDistinct(g, byLinkAndTitle, anyPair)
	if m.forgetEmptiedLists() {
		m.pairDistinct(g, byLinkAndTitle, anyPair)
	}
}

// isDetailOfUnpaired reports whether a record is a part of an element of data that
// came or went, as a tag is. Other elements have the same, and it passes to none.
func (s *side) isDetailOfUnpaired(r int32) bool {
	parent := s.parent(r)
	if parent == 0 || s.partners[parent] != 0 {
		return false
	}
	return s.record(parent).ID != 0 && len(s.own.of(r)) <= mostByChance
}

// forgetEmptiedLists counts the lists that have kept no record as ones that did not
// last, and reports whether there were any. The list under "Today" is then the one
// that is now under "Yesterday".
func (m *recordMatcher) forgetEmptiedLists() (found bool) {
	keeps := map[uint32]bool{}
	for r, partner := range m.after.partners {
		if partner != 0 {
			keeps[m.after.record(int32(r)).List] = true
		}
	}
	for list, lasts := range m.lasting {
		if lasts && !keeps[list] {
			m.lasting[list], found = false, true
		}
	}
	return found
}

// listOf returns the list within which a record looks for its partner. Lists that
// only one capture has count as one, since their markup may have changed.
func (m *recordMatcher) listOf(s *side, r int32) uint64 {
	if list := s.record(r).List; m.lasting[list] {
		return uint64(list)
	}
	return 0
}

// hashes returns each record's identity within its list. One that has none gets
// a hash that no other has.
func (m *recordMatcher) hashes(s *side, records []int32, id identity) []uint64 {
	hashes := make([]uint64, len(records))
	lastList, list := uint32(0), uint64(0)
	for k, r := range records {
		if key := s.record(r).List; key != lastList {
			lastList, list = key, m.listOf(s, r)
		}
		hash := id(s, r)
		switch {
		case hash != 0:
			hashes[k] = form.Mix(hash, list)
		case s == m.before:
			hashes[k] = form.Mix(uint64(r), 1<<32)
		default:
			hashes[k] = form.Mix(uint64(r), 1<<33)
		}
	}
	return hashes
}

func (m *recordMatcher) bothUnpaired(old, now int32) bool {
	return m.before.partners[old] == 0 && m.after.partners[now] == 0
}

// pairInOrder pairs the records with equal identities that have kept their order.
func (m *recordMatcher) pairInOrder(g siblings, id identity) {
	for k, at := range align.InOrder(m.hashes(m.before, g.olds, id), m.hashes(m.after, g.news, id)) {
		if at != None && m.bothUnpaired(g.olds[at], g.news[k]) {
			m.pair(g.olds[at], g.news[k])
		}
	}
}

// pairAnywhere pairs the records with equal identities, first with first.
func (m *recordMatcher) pairAnywhere(g siblings, id identity) {
	olds, news := m.before.unpaired(g.olds), m.after.unpaired(g.news)
	waiting := make(map[uint64][]int32, len(olds))
	for k, hash := range m.hashes(m.before, olds, id) {
		waiting[hash] = append(waiting[hash], olds[k])
	}
	for k, hash := range m.hashes(m.after, news, id) {
		if twins := waiting[hash]; len(twins) > 0 {
			m.pair(twins[0], news[k])
			waiting[hash] = twins[1:]
		}
	}
}

// pairDistinct pairs the records with an identity that no sibling shares, if
// nothing else says that they are two.
func (m *recordMatcher) pairDistinct(g siblings, id identity, agree func(old, now *memory.Record) bool) {
	for k, at := range align.Unique(m.hashes(m.before, g.olds, id), m.hashes(m.after, g.news, id)) {
		if at == None {
			continue
		}
		old, now := g.olds[at], g.news[k]
		if m.bothUnpaired(old, now) && agree(m.before.record(old), m.after.record(now)) && !m.agreeByChance(old, now) {
			m.pair(old, now)
		}
	}
}
