package match

import (
	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// fill makes a slot for each block of the document, with its place and no history.
func (p *builder) fill() *input {
	count := 0
	for i := range p.Doc.Sections {
		count += len(p.Doc.Sections[i].Blocks)
	}
	in := &input{New: make([]memory.Slot, 0, count), Texts: make([]string, 0, count)}
	p.blocks = make([]*page.Block, 0, count)
	for i := range p.Doc.Sections {
		s, shared := &p.Doc.Sections[i], p.capture.Roles[i]
		for k := range s.Blocks {
			b := &s.Blocks[k]
			slot := memory.Slot{
				Now:   p.blockOf(b),
				Place: memory.Place{Section: uint32(s.ID), Role: blockRole(s, k, shared)},
				Field: memory.FieldOf(b), Distance: s.Distances[k],
			}
			in.New, in.Texts, p.blocks = append(in.New, slot), append(in.Texts, b.Text), append(p.blocks, b)
		}
	}
	if count == 1 && p.Doc.Selected {
		in.New[0].Role |= memory.Wanted
	}
	if p.Doc.Feed {
		p.identifyItems(in.New)
	} else {
		in.NewRecords = p.listRecords(in.New)
	}
	return in
}

func (p *builder) blockOf(b *page.Block) memory.Block {
	block := memory.Block{Hash: b.Hash, Size: int32(len(b.Text)), Target: b.TargetHash}
	if p.capture.KeepText {
		block.Text = b.Text
	}
	return block
}

// blockRole returns the role of block k of a section that has the given one.
func blockRole(s *document.Section, k int, role memory.Role) memory.Role {
	b := &s.Blocks[k]
	add := func(r memory.Role, applies bool) {
		if applies {
			role |= r
		}
	}
	add(memory.Watched|memory.Rotates, role == 0 && s.Embedded[k])
	add(memory.Excluded, b.Flags&page.Excluded != 0)
	add(memory.Timer, b.Flags&page.Timer != 0)
	add(memory.Keyed, b.Flags&page.Keyed != 0)
	add(memory.Opens, k == 0)
	return role | memory.HeadingRole(b.Heading)
}

// read gives the new blocks their readings, and both sides their IDs. Only
// watched text that is new gets read, and that which tells the time: the rest has
// its reading from the last visit.
func (p *builder) read(in *input) {
	twins, stays := findTwins(in)
	in.Old = readProse(in.Old, p.capture.LastReader, func(i int) bool { return !stays[i] })
	ids := make([]uint64, len(in.Old)+len(in.New))
	in.OldID, in.NewID = ids[:len(in.Old)], ids[len(in.Old):]
	for i := range in.Old {
		in.OldID[i] = in.Old[i].Now.ID()
	}
	reader, recent := p.capture.Reader, recentReadings{}
	for j, i := range twins {
		slot := &in.New[j]
		if i != None {
			slot.Now.Reading, in.NewID[j] = in.Old[i].Now.Reading, in.OldID[i]
			slot.Role |= in.Old[i].Role & memory.Prose
		}
		needsReading := !slot.Now.IsRead() && !awaitsReading(slot) || slot.Now.DependsOnVisit()
		if slot.Is(memory.Watched) && needsReading {
			slot.Now.Reading = recent.read(reader, p.blocks[j])
		}
		if i == None {
			in.NewID[j] = slot.Now.ID()
		}
	}
	p.markAllowances(in.New)
}

// recentReadings spares the reading of a text that a list repeats, such as "In stock".
// A block's hash gives its place, where it displaces the one before.
type recentReadings [256]struct {
	block   *page.Block
	reading form.Reading
}

func (r *recentReadings) read(reader *form.Reader, b *page.Block) form.Reading {
	last := &r[b.Hash%uint64(len(r))]
	isRepeated := last.block != nil && last.block.Text == b.Text && last.block.Flags == b.Flags
	if !isRepeated {
		last.block, last.reading = b, reader.Read(b.Text, b.Flags)
	}
	return last.reading
}

// findTwins returns for each new block an old one with its text, or None,
// and for each old block whether it is such a twin.
func findTwins(in *input) (twins []int, stays []bool) {
	identities := make([]uint64, len(in.Old))
	for i := range in.Old {
		identities[i] = twinID(in.Old[i].Now.Hash, in.Old[i].Is(memory.Watched))
	}
	index := align.NewIndex(identities)
	twins, stays = make([]int, len(in.New)), make([]bool, len(in.Old))
	for j := range in.New {
		hash, watched := in.New[j].Now.Hash, in.New[j].Is(memory.Watched)
		i := index.Find(twinID(hash, watched))
		if i == None {
			i = index.Find(twinID(hash, !watched))
		}
		twins[j] = i
		if i != None {
			stays[i] = true
		}
	}
	return twins, stays
}

// twinID tells a block in the content from its twin in a menu.
func twinID(hash uint64, watched bool) uint64 {
	const watchedBit = 1 << 63
	if watched {
		return hash | watchedBit
	}
	return hash
}
