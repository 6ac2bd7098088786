package match

import (
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/memory"
)

// These passes are for records whose title was edited or is not distinct, and
// which have no link or id to say that they are two.

func (m *recordMatcher) mayBeOne(old, now int32) bool {
	sameList := m.listOf(m.before, old) == m.listOf(m.after, now)
	a, b := m.before.record(old), m.after.record(now)
	mayAgree := nothingDiffers(a, b) || m.newIDs[b.List] && !differ(a.Link, b.Link)
	return m.bothUnpaired(old, now) && sameList && mayAgree
}

// leastSharedPart is how much of a record must be text that only its partner
// has too, as a divisor.
const leastSharedPart = 3

// pairBySharedText pairs records that share blocks which no other record has.
func (m *recordMatcher) pairBySharedText(g siblings) {
	olds, news := m.before.blocksOf(g.olds), m.after.blocksOf(g.news)
	shared := map[[2]int32]int32{}
	for k, at := range align.Unique(olds.ids, news.ids) {
		if at == None {
			continue
		}
		old, now := olds.records[at], news.records[k]
		if !m.mayBeOne(old, now) {
			continue
		}
		pair := [2]int32{old, now}
		shared[pair] += news.sizes[k]
		if leastSharedPart*shared[pair] >= min(olds.total[old], news.total[now]) {
			m.pair(old, now)
		}
	}
}

// recordBlocks are the distinctive blocks of some records.
type recordBlocks struct {
	ids            []uint64
	records, sizes []int32
	// total is the size of all blocks of each record that has no partner.
	total map[int32]int32
}

func (s *side) blocksOf(records []int32) recordBlocks {
	all := recordBlocks{total: map[int32]int32{}}
	for _, r := range records {
		for _, i := range s.own.of(r) {
			b := &s.slots[i].Now
			if s.partners[r] == 0 {
				all.total[r] += b.Size
			}
			if IsDistinctive(b) {
				all.ids, all.records, all.sizes = append(all.ids, s.ids[i]), append(all.records, r), append(all.sizes, b.Size)
			}
		}
	}
	return all
}

// pairInPlace pairs the records that follow the same one, and are nearly the same.
func (m *recordMatcher) pairInPlace(g siblings) {
	follower, last := map[int32]int32{}, int32(0)
	for _, old := range g.olds {
		if m.before.content[old] != 0 {
			follower[last], last = old, old
		}
	}
	old := follower[0]
	for _, now := range g.news {
		if old != 0 && m.mayBeOne(old, now) && m.nearlySame(old, now) && !m.agreeByChance(old, now) {
			m.pair(old, now)
		}
		if partner := m.after.partners[now]; partner != 0 {
			old = follower[partner]
		} else if old != 0 && m.before.partners[old] == 0 {
			old = follower[old]
		}
	}
}

// nearlySame reports whether two records differ as an edit makes them: under one
// title in at most half of their blocks, or else only in the title.
func (m *recordMatcher) nearlySame(old, now int32) bool {
	olds, news := m.before.own.of(old), m.after.own.of(now)
	sameTitle := m.before.record(old).Title == m.after.record(now).Title
	had := map[uint64]bool{}
	for _, i := range olds {
		had[m.before.ids[i]] = true
	}
	differing := 0
	for _, j := range news {
		if !had[m.after.ids[j]] {
			differing++
		}
	}
	i, j := m.before.namingSlot(old), m.after.namingSlot(now)
	if i == None || j == None {
		return sameTitle
	}
	a, b := &m.before.slots[i].Now, &m.after.slots[j].Now
	if sameTitle {
		return 2*differing <= len(news) || memory.Likeness(a, b) >= memory.Alike && differing == 1
	}
	if differing == 1 && (a.Blank || b.Blank) { // "Today" has become a date
		return true
	}
	if slices.ContainsFunc(news, func(j int) bool { return m.after.ids[j] == m.before.ids[i] }) {
		return 2*differing <= len(news) // another line has become the title
	}
	samePrices := a.Get().Prices == b.Get().Prices
	restSuffices := len(news)-differing > mostByChance
	isRetitled := memory.Likeness(a, b) >= memory.Alike && !differInWordsAndFigures(a, b)
	return differing == 1 && samePrices && (restSuffices || isRetitled)
}

// differInWordsAndFigures reports whether two rows have other words, and another
// first figure. That is often the number by which a row is known.
func differInWordsAndFigures(a, b *memory.Block) bool {
	x, y := a.Get().Numerals, b.Get().Numerals
	return a.Skeleton != b.Skeleton && len(x) > 0 && len(y) > 0 && x[0].Hash != y[0].Hash
}
