package history

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/reason"
)

// Code writes or reads slots, without their text. visits is the number of the last visit.
func Code(c *pack.Codec, slots *[]Slot, visits int32) {
	k := coder{c, visits}
	var last Place
	pack.Slice(c, slots, func(s *Slot) {
		k.slot(s, last)
		last = s.Place
	})
}

type coder struct {
	*pack.Codec
	visits int32
}

// visit codes a visit's number as its age, which stays small however old the model.
func (c coder) visit(at *int32) {
	age := c.visits - *at
	if pack.Int(c.Codec, &age); c.Reading() {
		*at = c.visits - age
	}
}

func (c coder) slot(s *Slot, last Place) {
	placed, hasPast, named := s.Place != last, s.Past != nil, s.ID != 0
	ordered, isItem := s.Order != Order{}, s.Item != [2]uint32{}
	shape := shapeOf(&s.Now)
	c.Flags(&placed, &shape.present, &shape.read, &shape.valued, &shape.linked, &hasPast, &named, &ordered, &isItem)
	if placed {
		pack.Int(c.Codec, &s.Section)
		pack.Int(c.Codec, &s.Role)
	} else if c.Reading() {
		s.Place = last
	}
	c.value(&s.Now, shape)
	if named {
		pack.Hash(c.Codec, &s.ID, 4)
	}
	if ordered {
		c.visit(&s.Order.at)
		pack.Int(c.Codec, &s.Order.streak)
		c.Flags(&s.Order.Told, &s.Order.Pending)
	}
	if isItem {
		pack.Hash(c.Codec, &s.Item[0], 4)
		pack.Hash(c.Codec, &s.Item[1], 4)
	}
	if h := pack.Optional(c.Codec, &s.Past, hasPast); h != nil {
		c.history(h, &s.Now)
	}
	c.Require(shape.present || hasPast)
}

// A shape says which parts of a value are stored.
type shape struct{ present, read, valued, linked bool }

func shapeOf(v *Block) shape {
	return shape{v.Present(), v.Skeleton != 0, v.Skeleton != 0 && (v.Values != nil || v.Skeleton != v.Hash), v.Target != 0}
}

func (c coder) value(v *Block, s shape) {
	if !s.present {
		return
	}
	pack.Hash(c.Codec, &v.Hash, 6)
	pack.Int(c.Codec, &v.Size)
	c.Require(v.Hash != 0 && v.Size > 0)
	if s.linked {
		pack.Hash(c.Codec, &v.Target, 3)
	}
	if !s.read {
		return
	}
	pack.Hash(c.Codec, &v.Sketch, 4)
	pack.Int(c.Codec, &v.Words)
	if s.valued {
		c.reading(&v.Reading)
	} else if c.Reading() {
		v.Skeleton = v.Hash
	}
}

func (c coder) reading(r *form.Reading) {
	pack.Hash(c.Codec, &r.Skeleton, 6)
	v := r.Get()
	valued, priced, stocked := r.Values != nil, v.Prices != 0, v.Stock != 0
	noisy, timed := v.Noise != form.Values{}.Noise, v.ReadAt != 0
	c.Flags(&valued, &priced, &stocked, &noisy, &timed, &r.Blank)
	if v = pack.Optional(c.Codec, &r.Values, valued); v == nil {
		return
	}
	pack.Slice(c.Codec, &v.Numerals, func(n *form.Numeral) {
		pack.Hash(c.Codec, &n.Hash, 4)
		if pack.Int(c.Codec, &n.Kind); n.Kind == form.Clock {
			pack.Int(c.Codec, &n.Offset)
		}
	})
	c.Require(len(v.Numerals) <= form.MaxNumerals)
	if priced {
		pack.Hash(c.Codec, &v.Prices, 4)
		pack.Hash(c.Codec, &v.Currency, 4)
	}
	if stocked {
		pack.Hash(c.Codec, &v.Stock, 4)
	}
	if noisy {
		c.noise(v)
		pack.Int(c.Codec, &v.Quota)
	}
	if timed {
		pack.Int(c.Codec, &v.ReadAt)
		c.Flags(&v.Ticking)
	}
}

func (c coder) anyValue(v *Block) {
	s := shapeOf(v)
	c.Flags(&s.present, &s.read, &s.valued, &s.linked)
	c.value(v, s)
}

func (c coder) history(h *History, now *Block) {
	settled := h.accepted.Hash == now.Hash
	chaotic := h.chaos.streak > 0 || h.chaos.frame != frame{} || h.chaos.tokens != nil || h.chaos.acceptedTokens != nil
	told, numbered, priced := h.told.any(), h.numerals != nil, h.currencies != nil
	c.Flags(&settled, &h.cyclic, &chaotic, &h.chaos.framed, &told, &numbered, &priced)
	if !settled {
		c.anyValue(&h.accepted)
	} else if c.Reading() {
		h.accepted = *now
	}
	c.visit(&h.changedAt)
	pack.Int(c.Codec, &h.returns)
	pack.Slice(c.Codec, &h.known, func(s *state) {
		pack.Hash(c.Codec, &s.key, 8)
		c.visit(&s.seenAt)
		c.Flags(&s.variant)
	})
	if chaotic {
		c.run(&h.chaos.run)
		c.frame(&h.chaos.frame)
		c.tokens(&h.chaos.tokens)
		if !settled {
			c.tokens(&h.chaos.acceptedTokens)
		} else if c.Reading() {
			h.chaos.acceptedTokens = h.chaos.tokens
		}
	}
	if numbered {
		pack.Slice(c.Codec, &h.numerals, func(n *numeralChaos) {
			c.run(&n.run)
			pack.Int(c.Codec, &n.repeats)
			c.Flags(&n.id)
		})
	}
	if priced {
		pack.Slice(c.Codec, &h.currencies, c.anyValue)
	}
	if t := &h.told; told {
		pack.Int(c.Codec, &t.numerals)
		c.Flags(&t.prices, &t.presence, &t.words)
		c.frame(&t.frame)
		pack.Int(c.Codec, &t.key)
	}
}

func (c coder) run(r *run) {
	if pack.Int(c.Codec, &r.streak); r.streak > 0 {
		c.visit(&r.at)
	}
}

func (c coder) frame(f *frame) {
	pack.Int(c.Codec, &f.head)
	pack.Int(c.Codec, &f.tail)
	c.Require(uint(f.head) < 1<<30 && uint(f.tail) < 1<<30)
}

func (c coder) tokens(tokens *[]uint32) {
	pack.Slice(c.Codec, tokens, func(t *uint32) { pack.Hash(c.Codec, t, 4) })
}

// storedForms are the forms of noise in the order in which states hold their
// digests. A new form goes at the end.
var storedForms = [...]reason.Reason{
	reason.None, reason.Pattern, reason.Clock, reason.Countdown, reason.Counter,
	reason.GenerationTime, reason.RequestID, reason.Visitor,
}

// firstVersionForms is how many of storedForms the first version had.
const firstVersionForms = 8

// noise codes the digest of each form. The first version stored all that it
// had, and later ones say which they store.
func (c coder) noise(v *form.Values) {
	stored := uint32(1<<firstVersionForms - 1)
	if c.Version() > pack.FirstVersion {
		stored = 0
		for i, why := range storedForms {
			if v.Noise[why] != 0 {
				stored |= 1 << i
			}
		}
		pack.Int(c.Codec, &stored)
	}
	for i, why := range storedForms {
		if stored>>i&1 != 0 {
			c.Array(v.Noise[why : why+1])
		}
	}
}
