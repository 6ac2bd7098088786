package memory

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/pack"
	"github.com/cif/cif/internal/reason"
)

// blockParts say which parts of a block are stored.
type blockParts struct{ present, read, valued, linked bool }

func partsOf(b *Block) blockParts {
	isPlain := b.Values == nil && b.Skeleton == b.Hash
	return blockParts{present: b.Present(), read: b.IsRead(), valued: b.IsRead() && !isPlain, linked: b.Target != 0}
}

func (c coder) anyBlock(b *Block) {
	parts := partsOf(b)
	c.Flags(&parts.present, &parts.read, &parts.valued, &parts.linked)
	c.block(b, parts)
}

func (c coder) block(b *Block, parts blockParts) {
	if !parts.present {
		return
	}
	pack.Hash(c.Codec, &b.Hash, 6)
	pack.Int(c.Codec, &b.Size)
	c.Require(b.Hash != 0 && b.Size > 0)
	if parts.linked {
		pack.Hash(c.Codec, &b.Target, 3)
	}
	if !parts.read {
		return
	}
	pack.Hash(c.Codec, &b.Sketch, 4)
	pack.Int(c.Codec, &b.Words)
	if parts.valued {
		c.reading(&b.Reading)
	} else if c.Reading() {
		b.Skeleton = b.Hash
	}
}

func (c coder) reading(r *form.Reading) {
	pack.Hash(c.Codec, &r.Skeleton, 6)
	v := r.Get()
	valued, priced, stocked := r.Values != nil, v.Prices != 0, v.Stock != 0
	noisy, timed := v.Noise != form.Values{}.Noise, v.ReadAt != 0
	anchored := v.Anchor != form.Anchor{}
	c.Flags(&valued, &priced, &stocked, &noisy, &timed, &r.Blank, &anchored)
	v = pack.Optional(c.Codec, &r.Values, valued)
	if v == nil {
		return
	}
	pack.Slice(c.Codec, &v.Numerals, c.numeral)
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
	if anchored {
		c.anchor(&v.Anchor)
	}
}

func (c coder) anchor(a *form.Anchor) {
	for _, minutes := range [...]*int32{&a.At, &a.Lead, &a.Unit, &a.Since} {
		unsigned := uint32(*minutes)
		pack.Int(c.Codec, &unsigned)
		if c.Reading() {
			*minutes = int32(unsigned)
		}
	}
}

// kindBits is the room for a numeral's kind in the byte that also holds its
// measure. The first version had no measures, and so left the rest zero.
const kindBits = 3

func (c coder) numeral(n *form.Numeral) {
	pack.Hash(c.Codec, &n.Hash, 4)
	both := uint8(n.Measure)<<kindBits | uint8(n.Kind)
	pack.Int(c.Codec, &both)
	if c.Reading() {
		n.Measure, n.Kind = form.Measure(both>>kindBits), form.NumeralKind(both&(1<<kindBits-1))
	}
	if n.Kind == form.Clock {
		pack.Int(c.Codec, &n.Offset)
	}
	if n.Measure == form.Unmeasured {
		return
	}
	pack.Int(c.Codec, &n.Value)
	other := uint32(n.Other ^ n.Value) // zero for most
	pack.Int(c.Codec, &other)
	if c.Reading() {
		n.Other = n.Value ^ int32(other)
	}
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
	if !c.isFirstVersion() {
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
