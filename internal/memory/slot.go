// Package memory holds what each place of a page has done, and its codec.
//
// A [Slot] is a place with the block that fills it now, and its [History] is what it
// held before. One [Table] has all evidence that something is noise. Package judge
// decides what that earns.
//
// All of it rests on hashes. Text is carried along only to be shown, so slots
// without text give the same verdicts.
package memory

import (
	"cmp"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/reason"
)

// A Slot is a place in a page, and what is known of it.
type Slot struct {
	// Now is the block of the last capture. It is zero while the slot is empty.
	Now Block
	Place
	// Past is nil if the slot has not changed lately.
	Past *History
	// ID names the slot, wherever it moves. It is zero until the caller is shown one.
	ID   uint32
	Item Item
	// Run names the blocks that it was last reordered with, or is zero. MoveIsHeld says
	// that it has moved, and the caller has not been told.
	Run        uint32
	MoveIsHeld bool
	// Distance is that of its last block from the core of the page.
	Distance grade.Distance
	// Record is the number of the innermost record that the block is in, from 1,
	// or zero. Field names its place in that record.
	Record int32
	Field  uint32
}

// An Item is what a slot knows of a feed's item.
type Item struct {
	// Identities are two hashes that name it, either of which will do.
	Identities [2]uint32
	// Published is its time in Unix minutes, or zero.
	Published uint32
}

// fieldBytes is how much of a field's hash a slot keeps. It need only tell apart
// the fields of one record.
const fieldBytes = 2

// FieldOf returns what a slot keeps of a block's field.
func FieldOf(b *page.Block) uint32 { return b.Field & (1<<(8*fieldBytes) - 1) }

// A Place is what the layout says about a block.
type Place struct {
	// Section is the document.SectionID of the block's section.
	Section uint32
	Role    Role
}

// A Role is a set of facts about a place. States store its bits.
type Role uint32

// The roles.
const (
	Watched  Role = 1 << iota // in the caller's scope
	Pinned                    // never to be muted
	Excluded                  // matched by an ignore selector
	Opens                     // first in its section
	Heading
	Headline // the page's main heading
	Timer    // page.Timer
	Keyed    // made of keys and values
	// Rotates marks a watched link in a list of chrome. Such links come, go and
	// move as noise; only new words on the same link are an edit.
	Rotates
	// Wanted marks a block whose counts are what the caller came for: the only one
	// that a selector picks, or a line of a price plan.
	Wanted
	Ranked // in a list that the markup numbers
	Title  // names the record that it is in
	// Prose marks a long paragraph that is as it was on the first visit. It need
	// not have been read.
	Prose

	// The bits from levelShift on hold the level of a heading.
	levelShift = iota
)

// More roles.
const (
	// Mattered marks a place of which the caller has said that its edits matter.
	Mattered Role = 1 << (levelShift + 3 + iota)
	// Masked marks one whose last difference was ignored for its form.
	Masked
	// Hidden marks text that the page does not show. Such slots come last.
	Hidden
	// Respelled marks, during one comparison, a stored block that has been put into today's reading.
	Respelled
)

// levelMask covers the levels 1 to 6.
const levelMask = 7

// HeadingRole returns the role of a heading of the given level, or of none.
func HeadingRole(level uint8) Role {
	role := Role(level) << levelShift
	if level > 0 {
		role |= Heading
	}
	if level == 1 {
		role |= Headline
	}
	return role
}

// Level returns that of a heading, or zero for another block. The first format
// version did not store it, and its lesser headings count as level 2.
func (p *Place) Level() int {
	level := int(p.Role >> levelShift & levelMask)
	switch {
	case level > 0 || !p.Is(Heading):
		return level
	case p.Is(Headline):
		return 1
	}
	return 2
}

// Is reports whether the place has any of the roles.
func (p *Place) Is(r Role) bool { return p.Role&r != 0 }

// IsContent reports whether any change in the place may be an edit.
func (p *Place) IsContent() bool { return p.IsInScope() || p.Is(Mattered) }

// IsAnnouncement reports whether the place is in a bar above the content.
func (p *Place) IsAnnouncement() bool {
	return document.SectionID(p.Section).Type() == layout.Announcement
}

// NoteMask notes the reason for which the place's last difference was ignored, or None for an edit.
func (p *Place) NoteMask(why reason.Reason) {
	p.Role &^= Masked
	if isForm := reason.None < why && why <= reason.PriceFormat; isForm || why == reason.Target {
		p.Role |= Masked
	}
}

// IsInScope is IsContent by the page's layout and the options alone.
func (p *Place) IsInScope() bool { return p.Role&(Watched|Rotates) == Watched }

// KeepWishes takes over what feedback needs from the place that the slot had before.
func (p *Place) KeepWishes(was Place) {
	p.Role |= was.Role & (Mattered | Masked)
	if was.Is(Mattered) {
		p.Role |= was.Role & Pinned
	}
}

// Flags returns those flags of the place's block that bear on how it is read.
func (p *Place) Flags() (f page.Flags) {
	if p.Is(Timer) {
		f |= page.Timer
	}
	if p.Is(Keyed) {
		f |= page.Keyed
	}
	return f
}

// Accepted returns the block that the caller was last told of.
func (s *Slot) Accepted() *Block {
	if s.Past == nil {
		return &s.Now
	}
	return &s.Past.accepted
}

// Differs reports whether the slot's block is not the accepted one.
func (s *Slot) Differs() bool { return s.Accepted().Hash != s.Now.Hash }

// Text returns that by which a person would know the slot: its block's, or else
// the last that it is known to have held.
func (s *Slot) Text() string {
	if s.Now.Present() || s.Past == nil {
		return s.Now.Text
	}
	return cmp.Or(s.Past.accepted.Text, s.Past.gone.Text)
}

// Report notes that the caller has been shown the slot's edit, and with accept
// makes the present block the accepted one. The slot has been judged on this
// visit, and so has a history of its own or of a [Rewrite].
func (s *Slot) Report(accept bool, v *Visit) {
	if s.Past == nil {
		return
	}
	if s.Past.isShared {
		if accept {
			s.Past = nil
		}
		return
	}
	s.Past.markReported(s.KeyOf(&s.Now, v))
	if accept {
		s.Past.accept(&s.Now)
	}
}

// Remember gives the slot a history of its own, so that its accepted block outlasts
// changes which are not judged.
func (s *Slot) Remember(v *Visit) { s.ownHistory(&s.Now, v) }

// ownHistory gives the slot a history that no other shares. A new one starts
// from the given block.
func (s *Slot) ownHistory(accepted *Block, v *Visit) *History {
	if s.Past == nil {
		s.Past = &History{changedAt: v.Number}
		s.Past.accept(accepted)
	} else {
		s.Past = s.Past.clone()
	}
	return s.Past
}

// spare reports whether the slot is empty and only waits for its block to
// return, and since which visit.
func (s *Slot) spare() (since int32, spare bool) {
	if s.Now.Present() || s.Past.accepted.Present() || s.Past.told.any() || s.Past.unmuted || s.Is(Mattered) {
		return 0, false
	}
	return s.Past.changedAt, true
}
