package memory

import (
	"strings"

	"github.com/cif/cif/internal/reason"
)

// Clues are what the engine knows of a changed slot besides its blocks.
type Clues struct {
	// Text is the present block's.
	Text string
	// Guessed says that the block may belong in another slot.
	Guessed bool
	// Shared is the slot's motion, if its list has learned that as noise.
	Shared Motion
	// IsThePoint says that the block is what the page is for, however often it is replaced.
	IsThePoint bool
	// IsStatus says that the block is the state of one record among several.
	IsStatus bool
}

// A Verdict is what a slot makes of its block.
type Verdict struct {
	// Edit says that the block differs from the accepted one, with no excuse.
	Edit bool
	// Ignored is the reason why a difference from the last capture is no edit.
	Ignored reason.Reason
}

// Rests reports whether JudgeStill would find no edit in the slot, and learn
// nothing of it or its order.
func (s *Slot) Rests(v *Visit) bool {
	if s.Order.Seen() || s.Order.Pending || s.Now.Stale(v.At) != s.Now.Values {
		return false
	}
	h := s.Past
	if h == nil || !s.Is(Watched|Mattered) && s.Now.Present() {
		return true
	}
	settled := h.accepted.Hash == s.Now.Hash && h.accepted.Values == s.Now.Values
	return settled && !v.Repeat && h.tokens == nil && !h.forgettable(v)
}

// JudgeStill judges a slot whose text is as on the last capture. It may still
// differ from the accepted text, and its excuse may have run out.
func (s *Slot) JudgeStill(v *Visit) Verdict {
	s.Now.Values = s.Now.Stale(v.At)
	h := s.Past
	if h == nil {
		return Verdict{}
	}
	settled := h.accepted.Hash == s.Now.Hash
	if settled && h.forgettable(v) && !s.Is(Mattered) {
		s.Past = nil
		return Verdict{}
	}
	confirms := v.Repeat && v.Learns && h.changedAt == v.Number
	dropsTokens := h.tokens != nil && !h.needsTokens(v)
	if settled && !confirms && !dropsTokens && h.accepted.Values == s.Now.Values {
		return Verdict{}
	}
	h = s.ownHistory(nil, v)
	if confirms {
		h.confirm(v)
	}
	if dropsTokens {
		h.tokens, h.acceptedTokens = nil, nil
	}
	_, excused := s.excuse(false, v)
	return Verdict{Edit: !excused}
}

// JudgeChange judges a slot that held another block on the last capture, and
// learns from that.
func (s *Slot) JudgeChange(was *Block, clues Clues, v *Visit) Verdict {
	c := change{Clues: clues, was: was, now: &s.Now}
	c.IsThePoint = c.IsThePoint || s.Is(Headline)
	plain := s.plainNoise(&c, v)
	if plain != reason.None && s.Past == nil {
		return Verdict{Ignored: plain}
	}
	s.Now.Values = s.Now.Doubt(was.Get())
	h := s.ownHistory(was, v)
	if s.Now.Present() && (s.Now.Size <= smallBlock || h.told.words) {
		c.nowTokens = tokenize(clues.Text)
	}
	c.wasTokens, h.tokens = h.tokens, c.nowTokens
	if plain != reason.None && h.accepted.Hash == was.Hash {
		h.accept(&s.Now)
	}
	if v.Learns && sameShape(was, &s.Now) && !h.unmuted && !v.Off.Has(reason.Clock) {
		h.numerals.learnTimes(&c, v)
	}

	// What differs between back-to-back fetches is evidence for this very
	// verdict. A change between visits is evidence only for the next.
	learns := v.Learns && (plain == reason.None || c.Shared != NoMotion)
	if learns && v.Repeat {
		h.learn(&c, v)
	}
	verdict := s.verdict(&c, plain, v)
	if learns && !v.Repeat {
		h.learn(&c, v)
	}
	if !verdict.Edit {
		h.variants.markReported(h.key(&s.Now, v))
	}
	h.gone = Block{}
	if !s.Now.Present() && (h.variants.muted(v) || h.told.any()) {
		h.gone = Block{Hash: was.Hash, Text: strings.Clone(was.Text), Size: was.Size}
	}
	return verdict
}

// plainNoise returns the reason why a change is noise with no history of the
// slot: by its form, by the clock, or by what its list has learned.
func (s *Slot) plainNoise(c *change, v *Visit) reason.Reason {
	if why := s.formNoise(c.was); why != reason.None {
		s.Now.Values = s.Now.Tick(c.was.Get())
		return why
	}
	if s.Is(Pinned) || s.Past != nil && s.Past.unmuted {
		return reason.None
	}
	if c.onlyTimePassed(v) {
		return reason.Clock
	}
	if back := (change{was: c.now, now: c.was}); v.Review && back.onlyTimePassed(v.reversed()) {
		return reason.Clock
	}
	return c.Shared.Reason()
}

// onlyTimePassed reports whether all that changed are times which plainly moved
// with the visit. It notes those.
func (c *change) onlyTimePassed(v *Visit) bool {
	x, y := c.was.Get(), c.now.Get()
	if sameShape(c.was, c.now) && !offerDiffers(x, y) {
		_, c.sureTimes = timesInStep(x, y, v)
		if changed := changedNumerals(x, y); changed != 0 && changed&^c.sureTimes == 0 {
			return true
		}
	}
	return dayGotItsDate(c.was, c.now, v)
}

// formNoise is sameForm for a slot, which may be one that the caller wants to hear.
func (s *Slot) formNoise(old *Block) reason.Reason {
	why := sameForm(old, &s.Now)
	if s.Is(Pinned) || why == reason.Counter && s.Is(Wanted) {
		return reason.None
	}
	return why
}

func (s *Slot) verdict(c *change, plain reason.Reason, v *Visit) Verdict {
	why, excused := s.excuse(c.Guessed, v)
	switch {
	case !excused:
		return Verdict{Edit: true}
	case plain != reason.None:
		return Verdict{Ignored: plain}
	case why != reason.None:
		return Verdict{Ignored: why}
	}
	// It is back at the accepted text: from a variant, or from an edit that was never reported.
	why = s.Past.explain(c.was, &s.Now, c.wasTokens, false, v)
	if why != reason.None {
		return Verdict{Ignored: why}
	}
	if v.Repeat {
		return Verdict{Ignored: reason.Cyclic}
	}
	return Verdict{Ignored: reason.BelowThreshold}
}

// excuse reports whether a slot with a history of its own holds no edit, and by
// what rule if it differs from the accepted block.
func (s *Slot) excuse(guessed bool, v *Visit) (reason.Reason, bool) {
	h := s.Past
	if h.accepted.Hash == s.Now.Hash {
		h.accepted.Reading, h.acceptedTokens = s.Now.Reading, h.tokens
		return reason.None, true
	}
	if s.Is(Pinned) {
		return reason.None, false
	}
	why := s.formNoise(&h.accepted)
	if why == reason.None && !v.Off.Has(reason.Currency) && !h.unmuted && h.switchCurrency(&s.Now) {
		why = reason.Currency
	}
	if why == reason.None {
		why = h.explain(&h.accepted, &s.Now, h.acceptedTokens, guessed, v)
	}
	// A block that is muted by evidence stays apart from the accepted one, so that
	// it is reported if it settles. Noise of a known kind has nothing to settle on.
	byEvidence := why == reason.Cyclic || why == reason.Chaotic || why == reason.Order || why == reason.Feedback
	if why != reason.None && !byEvidence {
		h.accept(&s.Now)
	}
	return why, why != reason.None
}

// KeepsReplacingWords reports whether the slot's words are muted as novel, or
// would be after one more change.
func (s *Slot) KeepsReplacingWords(v *Visit) bool {
	return s.Past != nil && s.Past.words.Score(&Novelty, v)+Novelty.Changed >= MuteFrom
}

// Cyclic reports whether the slot is muted as going between known states.
func (s *Slot) Cyclic(v *Visit) bool { return s.Past != nil && s.Past.variants.muted(v) }

// Proven reports whether back-to-back fetches have shown that the slot varies.
func (s *Slot) Proven(v *Visit) bool { return s.Past != nil && s.Past.variants.proven(v) }

// LongCyclic reports whether the slot has gone back and forth for longer than
// news does, or has been seen to vary by request.
func (s *Slot) LongCyclic(v *Visit) bool {
	const score = 2 * MuteFrom // six flips running on a new page, and eight on an old one
	return s.Cyclic(v) && (s.Proven(v) || s.Past.variants.Score(&Flips, v) >= score)
}

// HasBeenEmpty reports whether being empty is among the slot's known states.
func (s *Slot) HasBeenEmpty() bool { return s.Past != nil && s.Past.variants.find(0) >= 0 }

// ChangedOn reports whether the slot last changed on the visit with that number.
func (s *Slot) ChangedOn(visit int32) bool { return s.Past != nil && s.Past.changedAt == visit }

// Unreported reports whether the slot holds text that the caller has never been shown.
func (s *Slot) Unreported(v *Visit) bool {
	if s.Past == nil || !s.Now.Present() {
		return false
	}
	i := s.Past.variants.find(s.Past.key(&s.Now, v))
	return i < 0 || s.Past.variants.known[i].unreported
}

// KeyOf returns a block's key without the numerals that are noise in this slot.
func (s *Slot) KeyOf(b *Block, v *Visit) uint64 {
	if s.Past == nil {
		return b.Key()
	}
	return s.Past.key(b, v)
}

// Recurs reports whether the slot has held a block before, or has been emptied
// before if there is none.
func (s *Slot) Recurs(b *Block, v *Visit) bool {
	if s.Past == nil {
		return false
	}
	if !b.Present() {
		return s.Past.variants.returned
	}
	return s.Past.variants.find(s.Past.key(b, v)) >= 0
}
