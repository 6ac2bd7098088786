package history

import (
	"github.com/cif/cif/internal/form"
)

// feedback is what the caller has called noise in a slot. It never expires.
type feedback struct {
	numerals uint32 // by position
	// prices covers prices and availability, and presence coming and going.
	prices, presence bool
	words            bool // those inside frame
	frame            frame
	key              uint64 // the block that comes and goes
}

func (f *feedback) any() bool { return f.numerals != 0 || f.prices || f.presence || f.words }

func (f *feedback) covers(a, b *Block, aTokens, bTokens []uint32) bool {
	if !f.any() {
		return false
	}
	if !a.Present() || !b.Present() {
		return f.presence && a.Key()+b.Key() == f.key
	}
	x, y := a.Get(), b.Get()
	if !f.prices && offerDiffers(x, y) {
		return false
	}
	return f.words && f.frame.holds(aTokens, bTokens) ||
		a.Skeleton == b.Skeleton && len(x.Numerals) == len(y.Numerals) && changedNumerals(x, y)&^f.numerals == 0
}

// MarkNoise mutes the smallest thing that explains the slot's going from one
// text to another. Either may be empty. The slot must hold its text.
func (s *Slot) MarkNoise(from, to string, reader *form.Reader, visit int32) {
	h := s.ownHistory(&s.Now, visit)
	before, after := reader.Read(from, s.Flags()), reader.Read(to, s.Flags())
	x, y := before.Get(), after.Get()
	h.told.prices = h.told.prices || offerDiffers(x, y)
	switch {
	case from == "":
		h.told.presence, h.told.key = true, after.Key(nil)
	case to == "":
		h.told.presence, h.told.key = true, before.Key(nil)
	case before.Skeleton == after.Skeleton && len(x.Numerals) == len(y.Numerals):
		h.told.numerals |= changedNumerals(x, y)
	default:
		f := frameOf(tokenize(from), tokenize(to))
		if h.told.words {
			f = f.min(h.told.frame)
		}
		h.told.words, h.told.frame = true, f
		h.chaos.tokens, h.chaos.acceptedTokens = tokenize(s.Now.Text), tokenize(h.accepted.Text)
	}
}

// MarkOrder mutes the order of a slot and of those around it that were last
// reordered with it or, if that is forgotten, that share its section.
func MarkOrder(slots []Slot, at int) {
	first := slots[at]
	together := func(i int) bool {
		if first.Order.streak == 0 {
			return slots[i].Section == first.Section
		}
		return slots[i].Order.streak > 0 && slots[i].Order.at == first.Order.at
	}
	for i := at; i < len(slots) && together(i); i++ {
		slots[i].Order.Told = true
	}
	for i := at - 1; i >= 0 && together(i); i-- {
		slots[i].Order.Told = true
	}
}
