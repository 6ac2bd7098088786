package memory

import "github.com/cif/cif/internal/pack"

// The first format kept counts and streaks in place of evidence. This file reads
// them, and turns each into a starting score that mutes what it muted, for about as long.

const (
	// inheritedFlips is the score of a muted cycle or order. Two returns muted one, which
	// is too few to silence an entry that returns to a list.
	inheritedFlips = MuteFrom + longCyclic - 1
	// Three changes running muted words or an identifier, and two an order.
	firstChaoticStreak, firstShuffledStreak = 3, 2
	// firstFigureRepeats is how many differing repeats muted a figure.
	firstFigureRepeats = 2
	// inheritedNovelty is the score of what was muted as chaotic. It outlasts two
	// still visits, as the highest score of the default window does.
	inheritedNovelty = 24
)

func startingAt(score int, visit int32) Evidence {
	return Evidence{score: int16(score), at: max(visit, 1)}
}

// flipsFrom returns the evidence of a thing that flipped so often up to a visit.
func flipsFrom(flips int, muted bool, at int32) Evidence {
	if muted {
		return startingAt(inheritedFlips, at)
	}
	return startingAt(min(flipping.start+flips*flipping.changed, MuteFrom-1), at)
}

func (r *oldReader) firstOrder(stored bool) (o oldOrder) {
	if !stored {
		return o
	}
	var at int32
	var streak uint8
	r.visit(&at)
	pack.Int(r.Codec, &streak)
	r.Flags(&o.told, &o.pending)
	if streak > 0 {
		o.Evidence = flipsFrom(int(streak), streak >= firstShuffledStreak, at)
	}
	return o
}

func (r *oldReader) firstHistory(s *Slot) {
	h := s.Past
	var settled, cyclic, chaotic, told, numbered, priced bool
	r.Flags(&settled, &cyclic, &chaotic, &h.framed, &told, &numbered, &priced)
	r.accepted(h, &s.Now, settled)
	r.visit(&h.changedAt)
	r.firstVariants(s, cyclic)
	if chaotic {
		streak, at := r.firstStreak()
		r.put(s.topic(Renews), r.noveltyFrom(streak, streak >= firstChaoticStreak, at))
		r.frame(&h.frame)
		r.tokens(h, settled)
	}
	if numbered {
		r.eachNumeral(s, r.firstNumeral)
	}
	r.rarities(h, priced, told)
}

func (r *oldReader) firstVariants(s *Slot, cyclic bool) {
	h := s.Past
	var returns uint8
	pack.Int(r.Codec, &returns)
	r.states(&h.known)
	for i := range h.known {
		isVariant := h.known[i].unreported // which is what that flag meant
		h.known[i].unreported = cyclic && !isVariant
	}
	if len(h.known) > 0 {
		h.returned = cyclic || returns > 0
		r.put(s.topic(Flips), flipsFrom(1, cyclic, h.changedAt))
	}
}

func (r *oldReader) firstNumeral(s *Slot, i int) (isID bool) {
	streak, at := r.firstStreak()
	var repeats uint8
	pack.Int(r.Codec, &repeats)
	r.Flags(&isID)
	muted := isID && (streak >= firstChaoticStreak || repeats > 0) || repeats >= firstFigureRepeats
	if isID || muted {
		r.put(s.token(i, Renews), r.noveltyFrom(streak, muted, at))
	}
	return isID
}

func (r *oldReader) firstStreak() (streak uint8, at int32) {
	pack.Int(r.Codec, &streak)
	if streak > 0 {
		r.visit(&at)
	}
	return streak, at
}

func (r *oldReader) noveltyFrom(streak uint8, muted bool, at int32) Evidence {
	switch {
	case muted:
		return startingAt(inheritedNovelty, r.visits)
	case streak == 0:
		return Evidence{}
	}
	return startingAt(renewing.start+int(streak)*renewing.changed, at)
}
