package match

import (
	"slices"

	"github.com/cif/cif/internal/memory"
)

// A matcher pairs one group of slots with one of blocks: those of a record, or
// those that are in none. Its fields mean what those of an input do.
type matcher struct {
	Old, New     []*memory.Slot
	OldID, NewID []uint64
	Texts        []string
	Reflows      bool
	pairing
}

func newMatcher(in *input, olds, news []int) *matcher {
	slots, ids := make([]*memory.Slot, len(olds)+len(news)), make([]uint64, len(olds)+len(news))
	m := &matcher{
		Old: slots[:len(olds)], New: slots[len(olds):], OldID: ids[:len(olds)], NewID: ids[len(olds):],
		Texts: make([]string, len(news)), Reflows: in.Reflows, pairing: newPairs(len(olds), len(news)),
	}
	for k, i := range olds {
		m.Old[k], m.OldID[k] = &in.Old[i], in.OldID[i]
	}
	for k, j := range news {
		m.New[k], m.NewID[k], m.Texts[k] = &in.New[j], in.NewID[j], in.Texts[j]
	}
	return m
}

// distinctive is the size from which a block is known again anywhere on the page.
const distinctive = 20

// IsDistinctive reports whether a block says enough to be known by its text alone.
func IsDistinctive(b *memory.Block) bool { return b.Size >= distinctive && !b.IsDatum() }

func (m *matcher) pairBlocks() {
	m.pairUnique()
	m.eachGap(m.pairEqual)
	if m.Reflows {
		m.eachGap(m.findReflow)
	}
	m.pairMoved()
	m.eachGap(m.pairBlank)
	m.eachGap(func(g gap) { m.pairRemembered(g, false) })
	m.pairRemembered(m.unpaired(), true)
	m.pairLines()
	m.eachGap(m.pairAlike)
	m.eachGap(m.pairFields)
	m.eachGap(func(g gap) { m.pairByPlace(g, Edited) })
	m.pairByID(Stray)
	m.eachGap(func(g gap) { m.pairByPlace(g, Guessed) })
}

// pairBlank pairs a lone block with the noise that it replaced, as a date does "Today".
func (m *matcher) pairBlank(g gap) {
	filled := slices.DeleteFunc(g.olds, func(i int) bool { return m.OldID[i] == 0 })
	if len(filled) == 1 && len(g.news) == 1 && m.Old[filled[0]].Now.Blank {
		m.pair(filled[0], g.news[0], Edited)
	}
}

// pairFields pairs the blocks of a gap that are the same field of their record.
func (m *matcher) pairFields(g gap) {
	oldField := func(i int) uint64 {
		if m.OldID[i] == 0 {
			return 0
		}
		return uint64(m.Old[i].Field)
	}
	newField := func(j int) uint64 { return uint64(m.New[j].Field) }
	if hasOwnFields(m.New, g.news) {
		m.pairInOrder(g, Edited, oldField, newField)
	}
}

// hasOwnFields reports whether some blocks are fields of a record, and no run of
// paragraphs or items, which all have the same.
func hasOwnFields(slots []*memory.Slot, blocks []int) bool {
	for _, j := range blocks {
		if slots[j].Field == 0 || j > 0 && slots[j-1].Field == slots[j].Field {
			return false
		}
	}
	return true
}
