package memory

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/page"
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

func (f *feedback) covers(a, b *Block, aTokens, bTokens tokens) bool {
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
	if f.words && f.frame.holds(aTokens, bTokens) {
		return true
	}
	return sameShape(a, b) && changedNumerals(x, y)&^f.numerals == 0
}

// A Mark is an edit that the caller calls noise.
type Mark struct {
	// Key is the ID of its slot.
	Key           uint32
	Before, After string
	IsMove        bool
}

// MarkNoise returns knowledge that mutes the smallest thing that explains each edit. If an
// edit's slot is unknown, it returns nil and that edit's position. k must hold text.
func (k *Knowledge) MarkNoise(marks []Mark, reader *form.Reader) (next *Knowledge, unknown int) {
	next = k.clone()
	positions := make(map[uint32]int, len(marks))
	for i := range next.Slots {
		if id := next.Slots[i].ID; id != 0 {
			positions[id] = i
		}
	}
	for i, mark := range marks {
		at, found := positions[mark.Key]
		if !found {
			return nil, i
		}
		next.Slots[at].withdraw(next.lastVisit())
		if mark.IsMove {
			next.tellOrder(at, isNoise)
		} else {
			next.Slots[at].markNoise(mark.Before, mark.After, reader, next.lastVisit())
		}
	}
	return next, 0
}

// markNoise mutes the slot's going from one text to another. Either may be empty.
func (s *Slot) markNoise(from, to string, reader *form.Reader, v *Visit) {
	h := s.ownHistory(&s.Now, v)
	before, after := Block{Reading: reader.Read(from, s.Flags())}, Block{Reading: reader.Read(to, s.Flags())}
	told := &h.told
	told.prices = told.prices || offerDiffers(before.Get(), after.Get())
	switch {
	case from == "":
		told.presence, told.key = true, after.Key()
	case to == "":
		told.presence, told.key = true, before.Key()
		if !s.Now.Present() && page.Fold(from) == from {
			h.gone = Block{Hash: page.Hash(from), Text: from, Size: int32(len(from))}
		}
	case sameShape(&before, &after):
		told.numerals |= changedNumerals(before.Get(), after.Get())
	default:
		changed := frameOf(tokenize(from), tokenize(to))
		if told.words {
			changed = changed.min(told.frame)
		}
		told.words, told.frame = true, changed
		h.tokens, h.acceptedTokens = tokenize(s.Now.Text), tokenize(h.accepted.Text)
	}
}
