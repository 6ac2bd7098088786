// Package match pairs the blocks of a capture with the slots of the last one.
// Its passes go from the surest evidence to the weakest, in linear time.
package match

import (
	"slices"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/history"
)

// None stands for a partner that is lacking.
const None = align.None

// Input is the two captures.
type Input struct {
	// Old are the slots of the last capture, and New has one for each block of this.
	Old, New []history.Slot
	// Blocks with the same ID are the same but for noise. An empty slot has 0.
	OldID, NewID []uint64
	// Texts are those of the new blocks.
	Texts []string
	// Reflows lets the same words match though they are split into other blocks.
	Reflows bool
}

// Pairs say which slot each block fills.
type Pairs struct {
	// OldOf gives each block's slot, and NewOf each slot's block, or None.
	OldOf, NewOf []int
	// Ties says for each block how it found its slot.
	Ties []Tie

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

// Emptied reports whether nothing in the capture stands for slot i.
func (p *Pairs) Emptied(i int) bool { return p.NewOf[i] == None && !p.reflowed[i] }

func (p *Pairs) unplaced(j int) bool { return p.OldOf[j] == None && p.Ties[j] != Reflow }

func (p *Pairs) pair(i, j int, t Tie) { p.NewOf[i], p.OldOf[j], p.Ties[j] = j, i, t }

type matcher struct {
	*Input
	Pairs
}

func newMatcher(in *Input) *matcher {
	unpaired := slices.Repeat([]int{None}, len(in.Old)+len(in.New))
	return &matcher{in, Pairs{NewOf: unpaired[:len(in.Old)], OldOf: unpaired[len(in.Old):], Ties: make([]Tie, len(in.New))}}
}

// distinctive is the size from which a block is known again anywhere on the page.
const distinctive = 20

// Page pairs the blocks of a page.
func Page(in *Input) Pairs {
	m := newMatcher(in)
	if slices.Equal(in.OldID, in.NewID) {
		for j := range in.New {
			m.pair(j, j, Equal)
		}
		return m.Pairs
	}
	m.pairUnique()
	m.eachGap(m.pairEqual)
	if in.Reflows {
		m.eachGap(m.findReflow)
	}
	m.pairMoved()
	m.eachGap(func(g gap) { m.pairRemembered(g, 0) })
	m.pairRemembered(m.unpaired(), distinctive)
	m.eachGap(m.pairAlike)
	m.eachGap(func(g gap) { m.pairByPlace(g, Edited) })
	m.pairByID(Stray)
	m.eachGap(func(g gap) { m.pairByPlace(g, Guessed) })
	return m.Pairs
}

// Feed pairs the items of a feed: by their text, and then by either identity.
func Feed(in *Input) Pairs {
	m := newMatcher(in)
	m.pairByID(Equal)
	for k := range len(history.Slot{}.Item) {
		oldIdentity := func(i int) uint64 { return uint64(in.Old[i].Item[k]) }
		newIdentity := func(j int) uint64 { return uint64(in.New[j].Item[k]) }
		m.pairAnywhere(Edited, oldIdentity, newIdentity)
	}
	return m.Pairs
}
