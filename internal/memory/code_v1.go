package memory

import "github.com/cif/cif/internal/pack"

// The first format version kept counts and streaks in place of evidence. This
// file reads them, and turns each into a starting score that mutes what it
// muted, for about as long.

const (
	// A cycle or an order stayed muted through ten still visits.
	firstCalmVisits = 10
	// Three changes running muted words or an identifier, and two an order.
	firstChaoticStreak, firstShuffledStreak = 3, 2
	// firstFigureRepeats is how many differing repeats muted a figure.
	firstFigureRepeats = 2
	// inheritedNovelty is the score of what was muted as chaotic. It outlasts two
	// still visits, as the highest score of the default window does.
	inheritedNovelty = 24
)

// flipsFrom returns the evidence of a thing that flipped so often up to a visit.
func flipsFrom(flips int, muted bool, at int32) Evidence {
	if muted {
		return StartingAt(MuteFrom+firstCalmVisits-1, at)
	}
	return StartingAt(min(Flips.Start+flips*Flips.Changed, MuteFrom-1), at)
}

func (c coder) firstOrder(o *Order) {
	var at int32
	var streak uint8
	c.visit(&at)
	pack.Int(c.Codec, &streak)
	c.Flags(&o.Told, &o.Pending)
	if streak > 0 {
		o.Evidence = flipsFrom(int(streak), streak >= firstShuffledStreak, at)
	}
}

func (c coder) firstHistory(h *History, now *Block) {
	var settled, cyclic, chaotic, told, numbered, priced bool
	c.Flags(&settled, &cyclic, &chaotic, &h.words.framed, &told, &numbered, &priced)
	c.accepted(h, now, settled)
	c.visit(&h.changedAt)
	c.firstVariants(&h.variants, cyclic, h.changedAt)
	if chaotic {
		streak, at := c.firstStreak()
		h.words.Evidence = c.noveltyFrom(streak, streak >= firstChaoticStreak, at)
		c.frame(&h.words.frame)
		c.tokens(h, settled)
	}
	if numbered {
		pack.Slice(c.Codec, (*[]numeral)(&h.numerals), c.firstNumeral)
	}
	if priced {
		pack.Slice(c.Codec, &h.currencies, c.anyBlock)
	}
	if told {
		c.feedback(&h.told)
	}
}

func (c coder) firstVariants(r *variants, cyclic bool, changedAt int32) {
	var returns uint8
	pack.Int(c.Codec, &returns)
	pack.Slice(c.Codec, &r.known, func(s *state) {
		var isVariant bool
		pack.Hash(c.Codec, &s.key, 8)
		c.visit(&s.seenAt)
		c.Flags(&isVariant)
		s.unreported = cyclic && !isVariant
	})
	if len(r.known) > 0 {
		r.Evidence, r.returned = flipsFrom(1, cyclic, changedAt), cyclic || returns > 0
	}
}

func (c coder) firstNumeral(n *numeral) {
	streak, at := c.firstStreak()
	var repeats uint8
	pack.Int(c.Codec, &repeats)
	c.Flags(&n.id)
	muted := n.id && (streak >= firstChaoticStreak || repeats > 0) || repeats >= firstFigureRepeats
	if n.id || muted {
		n.Evidence = c.noveltyFrom(streak, muted, at)
	}
}

func (c coder) firstStreak() (streak uint8, at int32) {
	pack.Int(c.Codec, &streak)
	if streak > 0 {
		c.visit(&at)
	}
	return streak, at
}

func (c coder) noveltyFrom(streak uint8, muted bool, at int32) Evidence {
	switch {
	case muted:
		return StartingAt(inheritedNovelty, c.visits)
	case streak == 0:
		return Evidence{}
	}
	return StartingAt(Novelty.Start+int(streak)*Novelty.Changed, at)
}
