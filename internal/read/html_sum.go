package read

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/page"
)

// A sum is a hash of a series of values. Most captures differ from the last one
// only in scripts and tokens, and their sum tells so before any further work.
type sum uint64

func (s *sum) add(value uint64) {
	const odd, otherOdd = 0xa0761d6478bd642f, 0xe7037ed1a0b428db
	high, low := bits.Mul64(uint64(*s)^value^odd, otherOdd)
	*s = sum(high ^ low)
}

func (s *sum) addPair(a, b uint32) { s.add(uint64(a)<<32 | uint64(b)) }

func (s *sum) addRange(first, end int32) { s.addPair(uint32(first), uint32(end)) }

func (s *sum) addText(text string) {
	if text == "" {
		s.add(0)
	} else {
		s.add(xxhash.Sum64String(text))
	}
}

func packed(flags ...bool) (all uint32) {
	for _, flag := range flags {
		all <<= 1
		if flag {
			all |= 1
		}
	}
	return all
}

// sum returns the Sum of HTML that has been read, but for its lists.
func (r *reader) sum() uint64 {
	var s sum
	s.addPair(uint32(r.Ending), packed(r.Whole != nil && r.Whole.Tree != nil && r.Whole.Tree.StatesOffer))
	if part := r.Part; part != nil {
		s.addRange(int32(part.Kept), int32(part.Chrome))
		s.addPair(1, packed(part.Selected, part.Matched, part.Missing))
	}
	for _, o := range r.outlined {
		s.addPage(o.page)
		s.addOutline(&o.sink.outline)
		s.addText(o.sink.base)
		s.addNotes(o.sink.notes)
	}
	return max(uint64(s)&^coversTree, coversTree+1)
}

// coversTree is the bit that tells a [Reading.SumWithTree] from a Sum.
const coversTree = 1

// SumWithTree returns a Sum that also covers the Tree of the whole page, or zero
// if the reading has no Sum.
func (r *Reading) SumWithTree() uint64 {
	if r.sumWithTree == 0 && r.Sum != 0 && r.Whole != nil {
		s := sum(r.Sum)
		s.addTree(r.Whole.Tree)
		r.sumWithTree = uint64(s) | coversTree
	}
	return r.sumWithTree
}

// hasSum reports whether known is either sum of the reading.
func (r *Reading) hasSum(known uint64) bool {
	if known&coversTree != 0 {
		return known == r.SumWithTree()
	}
	return known != 0 && known == r.Sum
}

func (s *sum) addTree(t *page.Tree) {
	s.addText(t.Language)
	s.addRange(int32(len(t.Nodes)), int32(len(t.Runs)))
	for i := range t.Nodes {
		n := &t.Nodes[i]
		s.addPair(uint32(n.Atom), uint32(n.Traits))
		s.addRange(n.Parent, n.End)
		s.addRange(n.FirstRun, n.EndRun)
		names := t.NamesOf(n)
		s.addTexts(names.Class, names.ID, names.Role, names.Name, names.Action, names.Caption)
	}
	for k := range t.Runs {
		run := &t.Runs[k]
		s.addPair(uint32(run.Node), uint32(run.Gap))
		s.addTexts(t.Pieces(run)...)
	}
	s.addTexts(t.LinkedData...)
	for i := range t.Properties {
		p := &t.Properties[i]
		s.addPair(uint32(p.Node), packed(p.OpensScope, p.HasContent, p.IsRDFa))
		s.addTexts(p.Item, p.Meta, p.ScopeType, p.Content, p.Address)
	}
}

// addTexts adds texts of which most may be empty.
func (s *sum) addTexts(texts ...string) {
	for i, text := range texts {
		if text != "" {
			s.add(xxhash.Sum64String(text) + uint64(i))
		}
	}
}

// addPage adds all that the sink writes of a page. Targets count by their hashes.
func (s *sum) addPage(p *page.Page) {
	s.addText(p.Language)
	s.add(p.Look)
	s.addPair(uint32(len(p.Regions)), packed(p.Scripted, p.Reloads, p.FromNoscript))
	for i := range p.Regions {
		r := &p.Regions[i]
		s.addRange(r.First, r.End)
		s.add(uint64(r.Atom))
		s.addText(r.Role)
		s.addText(r.Class)
		s.addText(r.ID)
	}
	s.addBlocks(p.Blocks)
	s.addBlocks(p.Hidden)
	for _, positions := range [...][]int32{p.Passwords, p.Busy} {
		s.add(uint64(len(positions)))
		for _, position := range positions {
			s.add(uint64(position))
		}
	}
}

func (s *sum) addBlocks(blocks []page.Block) {
	s.add(uint64(len(blocks)))
	for i := range blocks {
		b := &blocks[i]
		s.add(b.Hash<<16 | uint64(b.Heading)<<8 | uint64(b.Flags))
		s.addPair(b.Path, b.TargetHash)
		s.addPair(uint32(b.Linked), packed(b.IsAlt)|uint32(b.ShownBefore)<<1)
	}
}

func (s *sum) addNotes(notes []page.Note) {
	for _, n := range notes {
		s.addPair(uint32(n.Block), packed(n.Leads))
		s.addText(n.Text)
	}
}

func (s *sum) addOutline(o *outline) {
	s.addRange(int32(len(o.boxes)), int32(len(o.links)))
	for i := range o.boxes {
		b := &o.boxes[i]
		s.addPair(uint32(b.atom), b.class)
		s.addRange(b.first, b.end)
		s.addRange(b.firstLink, b.endLink)
		s.addRange(b.firstChild, b.next)
		s.add(uint64(packed(b.isHeader, b.hasData, b.spansRows, b.hasBold)))
	}
	for i := range o.links {
		l := &o.links[i]
		s.addText(l.address)
		s.addRange(l.first, l.end)
		s.addRange(l.textStart, l.textEnd)
	}
	s.add(xxhash.Sum64(o.linkText))
}
