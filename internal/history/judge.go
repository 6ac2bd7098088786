package history

import (
	"time"

	"github.com/cif/cif/internal/reason"
)

// Config holds the caller's choices.
type Config struct {
	Off reason.Set
	// CalmAfter is the number of still visits after which a cyclic slot or a
	// shuffled list is stable again. A chaotic slot needs half as many.
	CalmAfter int32
}

// A Visit is the occasion on which slots are judged.
type Visit struct {
	*Config
	// Number counts the visits from 1. A repeat has that of the visit before.
	Number int32
	At     time.Time
	// Repeat marks a fetch made right after the last one.
	Repeat bool
	// Learns is off where changes are no evidence, as in a feed.
	Learns bool
	// Allow is what the page as a whole leaves room for.
	Allow Permits
}

// Permits say which kinds of muting apply.
type Permits struct{ Cyclic, Chaotic bool }

// A Verdict is what a slot makes of its block.
type Verdict struct {
	// Edit says that the block differs from the accepted one, with no excuse.
	Edit bool
	// Ignored is the reason why a difference from the last capture is no edit.
	Ignored reason.Reason
}

// JudgeStill judges a slot whose text is as on the last visit. It may still
// differ from the accepted text, and its excuse may have run out.
func (s *Slot) JudgeStill(guessed bool, v *Visit) Verdict {
	s.Now.Values = s.Now.Stale(v.At)
	switch h := s.Past; {
	case h == nil:
	case h.resting(&s.Now) && h.forgettable(v.Number, v.CalmAfter):
		s.Past = nil
	case !h.resting(&s.Now) || h.accepted.Values != s.Now.Values:
		s.ownHistory(nil, v.Number).calm(v.Number, v.Config)
		_, excused := s.excuse(guessed, v)
		return Verdict{Edit: !excused}
	}
	return Verdict{}
}

// JudgeChange judges a slot that held another block on the last visit, and
// learns from that. text is the present block's.
func (s *Slot) JudgeChange(was *Block, text string, guessed bool, v *Visit) (verdict Verdict) {
	byForm := s.noiseSince(was)
	if byForm != reason.None {
		s.Now.Values = s.Now.Tick(was.Get())
	}
	if byForm != reason.None && s.Past == nil {
		return Verdict{Ignored: byForm}
	}
	s.Now.Values = s.Now.Doubt(was.Get())
	h := s.ownHistory(was, v.Number)
	h.calm(v.Number, v.Config)
	c := change{was: was, now: &s.Now, wasTokens: h.chaos.tokens, visit: v.Number, repeat: v.Repeat, guessed: guessed}
	h.chaos.tokens = nil
	if s.Now.Present() && (s.Now.Size <= smallSlot || h.told.words) {
		h.chaos.tokens = tokenize(text)
	}
	// A repeat teaches before it is judged, and any other visit after.
	learns := byForm == reason.None && v.Learns
	if learns && c.repeat {
		h.learn(c, v.Config)
	}
	why, excused := s.excuse(guessed, v)
	switch {
	case !excused:
		verdict.Edit = true
	case byForm != reason.None:
		verdict.Ignored = byForm
	case why != reason.None:
		verdict.Ignored = why
	default: // back at the accepted text, from a variant or from an edit that was never reported
		verdict.Ignored = h.excuse(was, &s.Now, c.wasTokens, v.Allow, v.Config)
		if verdict.Ignored == reason.None {
			verdict.Ignored = reason.BelowThreshold
		}
	}
	if learns && !c.repeat {
		h.learn(c, v.Config)
	}
	return verdict
}

// excuse reports whether a slot with a history of its own holds no edit, and by
// what rule if it differs from the accepted block.
func (s *Slot) excuse(guessed bool, v *Visit) (reason.Reason, bool) {
	h := s.Past
	if h.accepted.Hash == s.Now.Hash {
		h.accepted.Reading, h.chaos.acceptedTokens = s.Now.Reading, h.chaos.tokens
		return reason.None, true
	}
	if s.Is(Pinned) {
		return reason.None, false
	}
	why := s.noiseSince(&h.accepted)
	if why == reason.None && !v.Off.Has(reason.Currency) && h.switchCurrency(&s.Now) {
		why = reason.Currency
	}
	if why != reason.None {
		h.accept(&s.Now)
		return why, true
	}
	allow := v.Allow
	allow.Chaotic = allow.Chaotic && !guessed && !s.Is(Headline) && h.accepted.Present()
	why = h.excuse(&h.accepted, &s.Now, h.chaos.acceptedTokens, allow, v.Config)
	return why, why != reason.None
}

// noiseSince is sameForm for a slot, which may be one that the caller wants to hear.
func (s *Slot) noiseSince(old *Block) reason.Reason {
	why := sameForm(old, &s.Now)
	if s.Is(Pinned) || why == reason.Counter && s.Is(Sole) {
		return reason.None
	}
	return why
}

// Chaotic reports whether the slot's words are muted, or about to be on a repeat.
func (s *Slot) Chaotic(repeat bool) bool {
	return s.Past != nil && s.Past.chaos.streak > 0 && (s.Past.chaos.muted() || repeat)
}

// Cyclic reports whether the slot goes back and forth between known states.
func (s *Slot) Cyclic() bool { return s.Past != nil && s.Past.cyclic }

// KeyOf returns a block's key without the numerals that are noise in this slot.
func (s *Slot) KeyOf(b *Block) uint64 {
	if s.Past == nil {
		return b.Key()
	}
	return s.Past.key(b)
}
