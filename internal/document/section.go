package document

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/page"
)

// A Section is a run of blocks with one purpose.
type Section struct {
	ID      SectionID
	Heading string
	// Blocks are the page's, from position First on.
	Blocks []page.Block
	First  int
	// Embedded marks those of Blocks that are links of chrome amid the content.
	Embedded []bool
	// Distances are those of Blocks from the core of the page.
	Distances []grade.Distance
	// Sum is a hash over the blocks.
	Sum [32]byte
}

// A SectionID packs a section's type and its place among those of that type.
// States store it.
type SectionID uint32

const typeBits = 4

// Type returns the section's type.
func (id SectionID) Type() layout.Type { return layout.Type(id&(1<<typeBits-1)) % layout.NumTypes }

// String returns the ID in the form "pricing:nth-of-type(1)".
func (id SectionID) String() string {
	return id.Type().String() + ":nth-of-type(" + strconv.Itoa(int(id>>typeBits)) + ")"
}

// divide returns the sections of blocks. Those past the labels are content.
func divide(blocks []page.Block, labels layout.Labels) []Section {
	rest := layout.AllContent(len(blocks) - len(labels.Types))
	embedded := slices.Concat(labels.Embedded, rest.Embedded)
	distances := slices.Concat(labels.Distances, rest.Distances)
	runs := layout.Sections(blocks, slices.Concat(labels.Types, rest.Types))

	sections := make([]Section, len(runs))
	var counts [layout.NumTypes]SectionID
	hashes := make([]byte, 0, 1024)
	for i, run := range runs {
		counts[run.Type]++
		s := &sections[i]
		s.ID = counts[run.Type]<<typeBits | SectionID(run.Type)
		s.Heading, s.First = run.Heading, run.First
		s.Blocks, s.Embedded = blocks[run.First:run.End], embedded[run.First:run.End]

		s.Distances = distances[run.First:run.End]
		hashes = hashes[:0]
		for k := range s.Blocks {
			hashes = binary.LittleEndian.AppendUint64(hashes, s.Blocks[k].Hash)
		}
		s.Sum = sha256.Sum256(hashes)
	}
	return sections
}

// digest hashes the blocks of sections, and all that is known of them.
func digest(sections []Section, hidden []page.Block) uint64 {
	sum := uint64(1)
	for i := range hidden {
		sum = form.Mix(sum^hidden[i].Hash, uint64(hidden[i].ShownBefore))
	}
	for i := range sections {
		s := &sections[i]
		for k := range s.Blocks {
			sum = form.Mix(sum^s.Blocks[k].Hash, s.facts(k))
		}
	}
	return sum
}

// facts packs all that is known of a block besides its text.
func (s *Section) facts(k int) uint64 {
	const embeddedFlag = 1 << 7
	b := &s.Blocks[k]
	flags := uint64(b.Flags)
	if s.Embedded[k] {
		flags |= embeddedFlag
	}
	return uint64(b.TargetHash)<<32 | uint64(s.Distances[k])<<24 | flags<<16 | uint64(b.Heading)<<8 | uint64(s.ID.Type())
}
