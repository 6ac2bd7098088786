package match

import (
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/memory"
)

// None stands for a partner that is lacking.
const None = align.None

// input is the two captures.
type input struct {
	// Old are the slots of the last capture, and New has one for each block of this.
	Old, New []memory.Slot
	// Blocks with the same ID are the same but for noise. An empty slot has 0.
	OldID, NewID []uint64
	// OldRecords and NewRecords are those that the slots refer to.
	OldRecords, NewRecords []memory.Record
	// Texts are those of the new blocks.
	Texts []string
	// Reflows lets the same words match though they are split into other blocks.
	Reflows bool
}

// pairing say which slot each block fills.
type pairing struct {
	// OldOf gives each block's slot, and NewOf each slot's block, or None.
	OldOf, NewOf []int
	// Ties says for each block how it found its slot.
	Ties []Tie
	// NewRecordOf gives, by its number, the number that an old record has now, or
	// 0. It is nil for a feed, and if all slots keep their blocks.
	NewRecordOf []int32

	reflowed map[int]bool // slots whose words are now in other blocks
}

// A Tie says how a block found its slot.
type Tie uint8

// The ties.
const (
	Equal   Tie = iota // by its text
	Edited             // by likeness, history or a place that left no choice
	Stray              // by its text, but it is a datum that has left its neighbours
	Guessed            // by place, among several
	Reflow             // it has no slot, but its words were there in other blocks
)

func newPairs(olds, news int) pairing {
	unpaired := slices.Repeat([]int{None}, olds+news)
	return pairing{NewOf: unpaired[:olds], OldOf: unpaired[olds:], Ties: make([]Tie, news)}
}

// Emptied reports whether nothing in the capture stands for slot i.
func (p *pairing) Emptied(i int) bool { return p.NewOf[i] == None && !p.reflowed[i] }

func (p *pairing) unplaced(j int) bool { return p.OldOf[j] == None && p.Ties[j] != Reflow }

func (p *pairing) pair(i, j int, t Tie) { p.NewOf[i], p.OldOf[j], p.Ties[j] = j, i, t }

func (p *pairing) reflow(i int) {
	if p.reflowed == nil {
		p.reflowed = map[int]bool{}
	}
	p.reflowed[i] = true
}

// pairPage pairs the blocks of a page.
func pairPage(in *input) pairing {
	pairs := newPairs(len(in.Old), len(in.New))
	if slices.Equal(in.OldID, in.NewID) && linksStay(in) {
		for j := range in.New {
			pairs.pair(j, j, Equal)
		}
		return pairs
	}
	before, after := pairRecords(in)
	pairs.NewRecordOf = before.partners
	olds, news := before.groups(), after.groups()
	for r, partner := range after.partners {
		isOutside := r == 0
		if isOutside || partner != 0 {
			pairs.pairGroup(in, olds.of(partner), news.of(int32(r)))
		}
	}
	pairs.pairAcross(in, before, after)
	return pairs
}

// findsOtherRecords reports whether most of the old lists are gone, or the same text has more or fewer records.
func findsOtherRecords(in *input) bool {
	filled := appendWhere(nil, 0, len(in.Old), func(i int) bool { return in.Old[i].Now.Present() })
	sameText := slices.EqualFunc(filled, in.New, func(i int, s memory.Slot) bool { return in.Old[i].Now.Hash == s.Now.Hash })
	if sameText && len(in.OldRecords) != len(in.NewRecords) {
		return true
	}
	lists, lasting := lastingLists(in), 0
	for _, lasts := range lists {
		if lasts {
			lasting++
		}
	}
	return 2*lasting <= len(lists)
}

// pairWithoutRecords pairs the blocks of two readings that find different records.
func pairWithoutRecords(in *input) pairing {
	all := func(int) bool { return true }
	pairs := newPairs(len(in.Old), len(in.New))
	pairs.NewRecordOf = make([]int32, len(in.OldRecords)+1)
	pairs.pairGroup(in, appendWhere(nil, 0, len(in.Old), all), appendWhere(nil, 0, len(in.New), all))
	return pairs
}

// pairRelabelled pairs the equal blocks that are left, if one of the two readings takes
// them for chrome, which has no records.
func (p *pairing) pairRelabelled(in *input) {
	for _, wasChrome := range [...]bool{true, false} {
		olds := appendWhere(nil, 0, len(in.Old), func(i int) bool { return p.Emptied(i) && in.Old[i].IsInScope() != wasChrome })
		news := appendWhere(nil, 0, len(in.New), func(j int) bool { return p.unplaced(j) && in.New[j].IsInScope() == wasChrome })
		m := newMatcher(in, olds, news)
		m.eachGap(m.pairEqual)
		m.pairByID(Equal)
		p.adopt(m, olds, news)
	}
}

// linksStay reports whether no record can be another one with the same text.
func linksStay(in *input) bool {
	return slices.EqualFunc(in.OldRecords, in.NewRecords, func(a, b memory.Record) bool { return a.Link == b.Link })
}

// pairGroup pairs some slots with some blocks.
func (p *pairing) pairGroup(in *input, olds, news []int) {
	same := func(i, j int) bool { return in.OldID[i] == in.NewID[j] }
	if slices.EqualFunc(olds, news, same) {
		for k, i := range olds {
			p.pair(i, news[k], Equal)
		}
		return
	}
	// Most of a page keeps still. Its ends are paired here, but for a margin that
	// the passes need to place the blocks beside it.
	const margin = 16
	head, tail, most := 0, 0, min(len(olds), len(news))
	for head < most && same(olds[head], news[head]) {
		head++
	}
	for head+tail < most && same(olds[len(olds)-1-tail], news[len(news)-1-tail]) {
		tail++
	}
	head, tail = max(head-margin, 0), max(tail-margin, 0)
	for k := range head {
		p.pair(olds[k], news[k], Equal)
	}
	for k := 1; k <= tail; k++ {
		p.pair(olds[len(olds)-k], news[len(news)-k], Equal)
	}
	olds, news = olds[head:len(olds)-tail], news[head:len(news)-tail]
	m := newMatcher(in, olds, news)
	m.pairBlocks()
	p.adopt(m, olds, news)
}

// adopt takes over what a matcher found among some slots and blocks.
func (p *pairing) adopt(m *matcher, olds, news []int) {
	for k, j := range news {
		p.Ties[j] = m.Ties[k]
		if at := m.OldOf[k]; at != None {
			p.pair(olds[at], j, m.Ties[k])
		}
	}
	for at := range m.reflowed {
		p.reflow(olds[at])
	}
}

// pairAcross pairs the equal blocks that are left, if one was or is in no record.
// The page then has the same text, and only its records end elsewhere.
func (p *pairing) pairAcross(in *input, before, after *side) {
	if len(in.OldRecords)+len(in.NewRecords) == 0 {
		return
	}
	for _, oldIsOutside := range [...]bool{true, false} {
		olds := appendWhere(nil, 0, len(in.Old), func(i int) bool { return p.Emptied(i) && before.mayCross(i, oldIsOutside) })
		news := appendWhere(nil, 0, len(in.New), func(j int) bool { return p.unplaced(j) && after.mayCross(j, !oldIsOutside) })
		m := newMatcher(in, olds, news)
		m.pairByID(Equal)
		p.adopt(m, olds, news)
	}
}

// pairFeed pairs the items of a feed: by their text, and then by either identity.
func pairFeed(in *input) pairing {
	all := func(int) bool { return true }
	m := newMatcher(in, appendWhere(nil, 0, len(in.Old), all), appendWhere(nil, 0, len(in.New), all))
	m.pairByID(Equal)
	for k := range len(memory.Item{}.Identities) {
		oldIdentity := func(i int) uint64 { return uint64(in.Old[i].Item.Identities[k]) }
		newIdentity := func(j int) uint64 { return uint64(in.New[j].Item.Identities[k]) }
		m.pairAnywhere(Edited, oldIdentity, newIdentity)
	}
	return m.pairing
}
