// Package history knows what each slot of a page has done, and whether that
// earns it silence.
//
// A slot is a place in the page together with the block that fills it now.
// Every decision rests on hashes. Text is carried along only to be shown, so
// slots without text give the same verdicts.
package history

import "github.com/cif/cif/internal/page"

// A Slot is a place in a page, and what is known of it.
type Slot struct {
	// Now is the block of the last capture. It is zero while the slot is empty.
	Now Block
	Place
	// Past is nil if the slot has not changed lately.
	Past *History
	// ID names the slot, wherever it moves. It is zero until the caller is shown one.
	ID uint32
	// Item holds two identities of a feed's item, either of which will do.
	Item  [2]uint32
	Order Order
}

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
	// Sole marks the one block that a selector picks. If that is a counter, it is
	// what the caller came for.
	Sole
)

// Is reports whether the place has any of the roles.
func (p *Place) Is(r Role) bool { return p.Role&r != 0 }

// IsContent reports whether any change in the place may be an edit.
func (p *Place) IsContent() bool { return p.Role&(Watched|Rotates) == Watched }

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

// Accept makes the present block the accepted one. The slot has been judged on
// this visit, and so has a history that no other shares.
func (s *Slot) Accept() {
	if s.Past != nil {
		s.Past.accept(&s.Now)
	}
}

// ownHistory gives the slot a history that no other shares. A new one starts
// from the given block.
func (s *Slot) ownHistory(accepted *Block, visit int32) *History {
	if s.Past == nil {
		s.Past = &History{changedAt: visit}
		s.Past.accept(accepted)
	} else {
		s.Past = s.Past.clone()
	}
	return s.Past
}

// Spare reports whether the slot is empty and only waits for its block to
// return, and since which visit.
func (s *Slot) Spare() (since int32, spare bool) {
	if s.Now.Present() || s.Past.accepted.Present() || s.Past.told.any() {
		return 0, false
	}
	return s.Past.changedAt, true
}

// Adopt takes the present block in place of was, as another reading of the same
// bytes. A difference from the accepted block that was there before remains.
func (s *Slot) Adopt(was *Block) {
	if s.Past == nil || was.Hash == s.Now.Hash {
		return
	}
	if !s.Now.Present() || !was.Present() {
		s.Past = nil
		return
	}
	unreported := s.Past.accepted.Hash != was.Hash && !s.Cyclic() && !s.Chaotic(false)
	h := s.ownHistory(nil, 0)
	h.chaos.tokens = nil
	if !unreported {
		h.accept(&s.Now)
	}
}
