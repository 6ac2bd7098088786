package memory

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
)

// A History is what a slot has held, once it has changed. What that amounts to is in the [Table].
// Its small fields stand together, since each block of a page may have one.
type History struct {
	accepted Block
	// gone is the block that last left the slot, kept to name the slot if it is muted.
	gone Block
	// The tokens of the slot's block and of its accepted block, while they may be needed.
	tokens, acceptedTokens tokens

	// known are its states, the most recently seen last.
	known     []state
	changedAt int32
	// pool is the place under which it shares the evidence that it flips, or zero.
	pool uint32
	// frame holds the words that keep being replaced, if framed is set.
	frame frame
	// ids has a bit for each numeral that has been an identifier.
	ids    uint32
	framed bool
	// returned says that it has come back to a known state.
	returned bool
	// unmuted says that the caller has undone a mute here, so nothing is learned.
	unmuted bool
	// isShared says that a [Rewrite] made it.
	isShared bool

	// currencies holds the last accepted block in each other currency.
	currencies []Block
	told       feedback
}

func (h *History) clone() *History {
	c := *h
	c.isShared = false
	c.known, c.currencies = slices.Clone(h.known), slices.Clone(h.currencies)
	return &c
}

// accept makes b the accepted block. It copies the text, which would otherwise
// keep its whole page in memory.
func (h *History) accept(b *Block) {
	h.accepted, h.acceptedTokens = *b, h.tokens
	h.accepted.Text = strings.Clone(b.Text)
}

// topic returns the claim that the slot as a whole has a behaviour.
func (s *Slot) topic(b Behaviour) Topic {
	t := Topic{Scope: OfSlot, Behaviour: b, Place: s.ID}
	if b == Flips && s.Past != nil && s.Past.pool != 0 {
		t.Place = s.Past.pool
	}
	return t
}

// isForgettable reports whether the slot's history has nothing more to say.
func (s *Slot) isForgettable(v *Visit) bool {
	h := s.Past
	kept := h.currencies != nil || h.told.any() || h.unmuted || s.Is(Mattered)
	return v.Number-h.changedAt > v.Memory && !kept
}

// needsTokens reports whether a slot that keeps still may yet be excused by its words.
func (s *Slot) needsTokens(v *Visit) bool {
	return v.Number-s.Past.changedAt <= 1 || s.Past.told.words || s.renewsWords(v) || v.Muted(s.topic(Reorders))
}

// KeyOf returns a block's key without the numerals that are noise in this slot.
func (s *Slot) KeyOf(b *Block, v *Visit) uint64 {
	muted := s.mutedNumerals(b, v)
	if muted == 0 || !b.IsRead() {
		return b.Key()
	}
	return b.Reading.Key(func(i int, n form.Numeral) bool { return tracksVisit(i, n) || muted>>i&1 != 0 })
}

// ChangedOn reports whether the slot last changed on the visit with that number.
func (s *Slot) ChangedOn(visit int32) bool { return s.Past != nil && s.Past.changedAt == visit }

// Rests reports whether another look at the same block finds no edit in the slot, and changes nothing.
func (s *Slot) Rests(v *Visit) bool {
	if s.MoveIsHeld || s.Now.Stale(v.At) != s.Now.Values {
		return false
	}
	h := s.Past
	if h == nil || !s.Is(Watched|Mattered) && s.Now.Present() {
		return true
	}
	settled := h.accepted.Hash == s.Now.Hash && h.accepted.Values == s.Now.Values
	return settled && h.tokens == nil && !s.isForgettable(v)
}

// KeepStill ages the history of a slot whose text is as on the last capture.
func (s *Slot) KeepStill(v *Visit) {
	s.Now.Values = s.Now.Stale(v.At)
	h := s.Past
	if h == nil {
		return
	}
	settled := h.accepted.Hash == s.Now.Hash
	if settled && s.isForgettable(v) {
		s.Past = nil
		return
	}
	dropsTokens := h.tokens != nil && !s.needsTokens(v)
	if settled && !dropsTokens && h.accepted.Values == s.Now.Values {
		return
	}
	h = s.ownHistory(nil, v)
	if dropsTokens {
		h.tokens, h.acceptedTokens = nil, nil
	}
	if settled {
		h.accepted.Reading, h.acceptedTokens = s.Now.Reading, h.tokens
	}
}
