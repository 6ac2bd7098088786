package slot

import (
	"iter"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/page"
)

// values yields every block that the slot holds.
func (s *slot) values() iter.Seq[*value] {
	return func(yield func(*value) bool) {
		if !yield(&s.now) || s.past == nil || !yield(&s.past.accepted) {
			return
		}
		for i := range s.past.currencies {
			if !yield(&s.past.currencies[i]) {
				return
			}
		}
	}
}

// eachText calls f for each block whose text is stored. An accepted block that
// the slot still holds is not stored twice.
func (m *Model) eachText(f func(*value)) {
	for i := range m.slots {
		s := &m.slots[i]
		for v := range s.values() {
			if v.present() && (v == &s.now || v.hash != s.now.hash) {
				f(v)
			}
		}
	}
}

// AppendText appends the text of the model's blocks, each with a line feed.
func (m *Model) AppendText(text []byte) []byte {
	m.eachText(func(v *value) { text = append(append(text, v.text...), '\n') })
	return text
}

// SetText gives a model that was just read the text of AppendText, and reports
// whether it fits.
func (m *Model) SetText(text string) bool {
	fits := true
	m.eachText(func(v *value) {
		if fits = fits && int(v.size) < len(text) && page.Hash(text[:v.size]) == v.hash; fits {
			v.text, text = text[:v.size], text[v.size+1:]
		}
	})
	for i := range m.slots {
		s := &m.slots[i]
		for v := range s.values() {
			if v.hash == s.now.hash {
				v.text = s.now.text
			}
		}
	}
	return fits && text == ""
}

// Len returns the number of slots.
func (m *Model) Len() int { return len(m.slots) }

// Code writes or reads the model, without text.
func (m *Model) Code(c *pack.Codec) {
	pack.Int(c, &m.visits)
	pack.Hash(c, &m.rules, 8)
	c.Array(m.stable[:])
	c.Flags(&m.feed)
	m.dropped.Code(c)
	k := coder{c, m.visits}
	var last Place
	pack.Slice(c, &m.slots, func(s *slot) {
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

func (c coder) slot(s *slot, last Place) {
	placed, hasPast, named := s.Place != last, s.past != nil, s.id != 0
	ordered, isItem := s.order != order{}, s.item != [2]uint32{}
	shape := shapeOf(&s.now)
	c.Flags(&placed, &shape.present, &shape.read, &shape.valued, &shape.linked, &hasPast, &named, &ordered, &isItem)
	if placed {
		pack.Int(c.Codec, &s.Section)
		pack.Int(c.Codec, &s.Role)
	} else if c.Reading() {
		s.Place = last
	}
	c.value(&s.now, shape)
	if named {
		pack.Hash(c.Codec, &s.id, 4)
	}
	if ordered {
		c.visit(&s.order.at)
		pack.Int(c.Codec, &s.order.streak)
		c.Flags(&s.order.told, &s.order.pending)
	}
	if isItem {
		pack.Hash(c.Codec, &s.item[0], 4)
		pack.Hash(c.Codec, &s.item[1], 4)
	}
	if h := pack.Optional(c.Codec, &s.past, hasPast); h != nil {
		c.history(h, &s.now)
	}
	c.Require(shape.present || hasPast)
}

// A shape says which parts of a value are stored.
type shape struct{ present, read, valued, linked bool }

func shapeOf(v *value) shape {
	return shape{v.present(), v.Skeleton != 0, v.Skeleton != 0 && (v.Values != nil || v.Skeleton != v.hash), v.target != 0}
}

func (c coder) value(v *value, s shape) {
	if !s.present {
		return
	}
	pack.Hash(c.Codec, &v.hash, 6)
	pack.Int(c.Codec, &v.size)
	c.Require(v.hash != 0 && v.size > 0)
	if s.linked {
		pack.Hash(c.Codec, &v.target, 3)
	}
	if !s.read {
		return
	}
	pack.Hash(c.Codec, &v.Sketch, 4)
	pack.Int(c.Codec, &v.Words)
	if s.valued {
		c.reading(&v.Reading)
	} else if c.Reading() {
		v.Skeleton = v.hash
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
		c.Array(v.Noise[:])
		pack.Int(c.Codec, &v.Quota)
	}
	if timed {
		pack.Int(c.Codec, &v.ReadAt)
		c.Flags(&v.Ticking)
	}
}

func (c coder) anyValue(v *value) {
	s := shapeOf(v)
	c.Flags(&s.present, &s.read, &s.valued, &s.linked)
	c.value(v, s)
}

func (c coder) history(h *history, now *value) {
	settled := h.accepted.hash == now.hash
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

// Feed reports whether the last visit was to a feed.
func (m *Model) Feed() bool { return m.feed }
