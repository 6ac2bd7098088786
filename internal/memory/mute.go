package memory

import (
	"slices"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/reason"
)

// Muted returns the foremost reason for which a change of the slot's text may be
// ignored on a visit, through learning or feedback, or None.
func (s *Slot) Muted(v *Visit) reason.Reason {
	h := s.Past
	if h == nil || s.Is(Pinned) {
		return reason.None
	}
	novel, tracking := h.numerals.masks(v)
	switch {
	case h.told.any():
		return reason.Feedback
	case novel != 0 || h.words.muted(v):
		return reason.Chaotic
	case h.shuffle.Muted(&Flips, v):
		return reason.Order
	case h.variants.muted(v):
		return reason.Cyclic
	case tracking != 0:
		return reason.Clock
	case slices.ContainsFunc(h.currencies, func(b Block) bool { return b.Skeleton == s.Now.Skeleton }):
		return reason.Currency
	}
	return reason.None
}

// Unmute forgets what the slot has learned or was told of its text, and keeps it
// from learning more. What it holds now becomes the accepted block, so that the
// next change alerts, and not the call itself.
func (s *Slot) Unmute(v *Visit) {
	s.Past = &History{changedAt: v.Number, unmuted: true, gone: s.gone(), variants: variants{known: s.known()}}
	s.Past.accept(&s.Now)
}

// OrderRun returns the run of slots around one that share its order: those that
// were last reordered with it or, if that is forgotten, that share its section.
func OrderRun(slots []Slot, at int) (first, end int) {
	own := &slots[at]
	together := func(other *Slot) bool {
		switch {
		case !other.Now.Present():
			return true
		case own.Order.Key != 0:
			return other.Order.Key == own.Order.Key
		case own.Order.Told:
			return other.Order.Told
		case own.Order.Seen():
			return other.Order.at == own.Order.at && !other.Order.Told
		}
		return other.Section == own.Section
	}
	first, end = at, at+1
	for first > 0 && together(&slots[first-1]) {
		first--
	}
	for end < len(slots) && together(&slots[end]) {
		end++
	}
	return first, end
}

// Wish makes the slot's edits matter. What it holds now is accepted, so that the
// call itself raises no alert. The slot must hold its text.
func (s *Slot) Wish(reader *form.Reader, v *Visit) {
	if !s.IsContent() {
		s.Past = &History{changedAt: v.Number, gone: s.gone(), variants: variants{known: s.known()}}
		if s.Now.Present() {
			s.Now.Reading = reader.Read(s.Now.Text, s.Flags())
		}
		s.Past.accept(&s.Now)
	}
	s.ownHistory(&s.Now, v).unmuted = true
	s.Role |= Mattered
	if s.Is(Masked) {
		s.Role |= Pinned
	}
}

// Withdraw undoes Wish.
func (s *Slot) Withdraw(v *Visit) {
	s.Role &^= Mattered | Pinned
	s.ownHistory(&s.Now, v).unmuted = false
}

func (s *Slot) gone() Block {
	if s.Past == nil {
		return Block{}
	}
	return s.Past.gone
}

func (s *Slot) known() []state {
	if s.Past == nil {
		return nil
	}
	return slices.Clone(s.Past.variants.known)
}
