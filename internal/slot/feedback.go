package slot

import (
	"slices"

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

func (f *feedback) covers(a, b *value, aTokens, bTokens []uint32) bool {
	if !f.any() {
		return false
	}
	if !a.present() || !b.present() {
		return f.presence && a.key()+b.key() == f.key
	}
	x, y := a.Get(), b.Get()
	if !f.prices && offerDiffers(x, y) {
		return false
	}
	return f.words && f.frame.holds(aTokens, bTokens) ||
		a.Skeleton == b.Skeleton && len(x.Numerals) == len(y.Numerals) && changedNumerals(x, y)&^f.numerals == 0
}

// MarkNoise returns a model that mutes the smallest thing that explains an
// edit, or false if the edit's slot is gone. The model must hold text.
func (m *Model) MarkNoise(cfg *Config, e Edit) (*Model, bool) {
	at := slices.IndexFunc(m.slots, func(s slot) bool { return s.id == e.Key })
	if at < 0 || e.Key == 0 {
		return nil, false
	}
	next := *m
	next.slots = slices.Clone(m.slots)
	s := &next.slots[at]
	if e.Kind == Moved {
		markOrder(next.slots, at)
		return &next, true
	}
	h := s.ownHistory(&s.now, m.visits)
	reader := form.Reader{Patterns: cfg.Patterns, Off: cfg.Off}
	before, after := reader.Read(e.Before, s.Role.flags()), reader.Read(e.After, s.Role.flags())
	x, y := before.Get(), after.Get()
	h.told.prices = h.told.prices || offerDiffers(x, y)
	switch {
	case e.Kind == Added:
		h.told.presence, h.told.key = true, after.Key(nil)
	case e.Kind == Removed:
		h.told.presence, h.told.key = true, before.Key(nil)
	case before.Skeleton == after.Skeleton && len(x.Numerals) == len(y.Numerals):
		h.told.numerals |= changedNumerals(x, y)
	default:
		f := frameOf(tokenize(e.Before), tokenize(e.After))
		if h.told.words {
			f = f.min(h.told.frame)
		}
		h.told.words, h.told.frame = true, f
		h.chaos.tokens, h.chaos.acceptedTokens = tokenize(s.now.text), tokenize(h.accepted.text)
	}
	return &next, true
}

// markOrder mutes the order of a slot and of those around it that were last
// reordered with it or, if that is forgotten, that share its section.
func markOrder(slots []slot, at int) {
	first := slots[at]
	together := func(i int) bool {
		if first.order.streak == 0 {
			return slots[i].Section == first.Section
		}
		return slots[i].order.streak > 0 && slots[i].order.at == first.order.at
	}
	for i := at; i < len(slots) && together(i); i++ {
		slots[i].order.told = true
	}
	for i := at - 1; i >= 0 && together(i); i-- {
		slots[i].order.told = true
	}
}

// Pin returns a model in which a section's blocks are watched and never muted.
func (m *Model) Pin(section uint32) *Model {
	next := *m
	next.slots = slices.Clone(m.slots)
	for i := range next.slots {
		if s := &next.slots[i]; s.Section == section && !s.is(Excluded) {
			s.Role = s.Role&^Rotates | Watched | Pinned
		}
	}
	return &next
}
