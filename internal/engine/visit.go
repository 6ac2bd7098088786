package engine

import (
	"time"

	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// A Visit is one usable capture.
type Visit struct {
	// Document is nil if the capture is the last one over again.
	Document *document.Document
	// Former is the same capture in the edition of the knowledge, if that is an
	// earlier one. It is judged, and Document then takes its place unjudged.
	Former *document.Document
	At     time.Time
	// Repeat marks a fetch made right after the last one.
	Repeat bool
	// Review marks a repeat that has been learned from, and is judged once more in
	// the light of those that followed it.
	Review bool
	// WasAbsent says that the page was known not to be there, so that a first
	// capture is news.
	WasAbsent bool
}

// watches reports whether a section is in the caller's scope.
func (e *Engine) watches(s *document.Section) bool {
	return (s.ID.Type() <= layout.Announcement || e.WholePage) && s.Blocks[0].Flags&page.Excluded == 0
}

// fill makes a slot for each block of the document, with its place and no history.
func (c *Comparison) fill() *match.Input {
	count := 0
	for i := range c.doc.Sections {
		count += len(c.doc.Sections[i].Blocks)
	}
	in := &match.Input{New: make([]memory.Slot, 0, count), Texts: make([]string, 0, count)}
	c.blocks = make([]*page.Block, 0, count)
	for i := range c.doc.Sections {
		s, shared := &c.doc.Sections[i], c.sectionRole(i)
		for k := range s.Blocks {
			b := &s.Blocks[k]
			slot := memory.Slot{
				Now:   memory.Block{Hash: b.Hash, Size: int32(len(b.Text)), Target: b.TargetHash},
				Place: memory.Place{Section: uint32(s.ID), Role: blockRole(s, k, shared)},
				Field: memory.FieldOf(b), Distance: s.Distances[k],
			}
			if c.engine.KeepText {
				slot.Now.Text = b.Text
			}
			in.New, in.Texts, c.blocks = append(in.New, slot), append(in.Texts, b.Text), append(c.blocks, b)
		}
	}
	if count == 1 && c.doc.Selected {
		in.New[0].Role |= memory.Wanted
	}
	if c.doc.Feed {
		c.identifyItems(in.New)
	} else {
		in.NewRecords = c.listRecords(in.New)
	}
	return in
}

func (c *Comparison) sectionRole(i int) memory.Role {
	switch {
	case c.doc.Hashed, c.before.Sections.Pinned(&c.sections, i):
		return memory.Watched | memory.Pinned
	case c.sections.Sections[i].Watched:
		return memory.Watched
	}
	return 0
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
func (c *Comparison) read(in *match.Input) {
	twins, stays := findTwins(in)
	in.Old = readProse(in.Old, c.engine.lastReader(c.before), func(i int) bool { return !stays[i] })
	ids := make([]uint64, len(in.Old)+len(in.New))
	in.OldID, in.NewID = ids[:len(in.Old)], ids[len(in.Old):]
	for i := range in.Old {
		in.OldID[i] = in.Old[i].Now.ID()
	}
	reader, recent := c.reader(), recentReadings{}
	for j, i := range twins {
		slot := &in.New[j]
		if i != match.None {
			slot.Now.Reading, in.NewID[j] = in.Old[i].Now.Reading, in.OldID[i]
			slot.Role |= in.Old[i].Role & memory.Prose
		}
		needsReading := !slot.Now.IsRead() && !awaitsReading(slot) || slot.Now.DependsOnVisit()
		if slot.Is(memory.Watched) && needsReading {
			slot.Now.Reading = recent.read(reader, c.blocks[j])
		}
		if i == match.None {
			in.NewID[j] = slot.Now.ID()
		}
	}
	c.markAllowances(in.New)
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

// findTwins returns for each new block an old one with its text, or match.None,
// and for each old block whether it is such a twin.
func findTwins(in *match.Input) (twins []int, stays []bool) {
	identities := make([]uint64, len(in.Old))
	for i := range in.Old {
		identities[i] = identity(in.Old[i].Now.Hash, in.Old[i].Is(memory.Watched))
	}
	index := align.NewIndex(identities)
	twins, stays = make([]int, len(in.New)), make([]bool, len(in.Old))
	for j := range in.New {
		hash, watched := in.New[j].Now.Hash, in.New[j].Is(memory.Watched)
		i := index.Find(identity(hash, watched))
		if i == match.None {
			i = index.Find(identity(hash, !watched))
		}
		twins[j] = i
		if i != match.None {
			stays[i] = true
		}
	}
	return twins, stays
}

// identity tells a block in the content from its twin in a menu.
func identity(hash uint64, watched bool) uint64 {
	const watchedBit = 1 << 63
	if watched {
		return hash | watchedBit
	}
	return hash
}
