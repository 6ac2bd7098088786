package slot

import (
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/recent"
)

// An Ignored is a difference and the rule that excuses it.
type Ignored struct {
	Reason        reason.Reason
	Before, After string
}

func (s *Step) ignore(why reason.Reason, before, after *value) {
	s.Ignored = append(s.Ignored, Ignored{why, before.text, after.text})
}

func unwatched(sl *slot) reason.Reason {
	if sl.is(Excluded) {
		return reason.Selector
	}
	return reason.Chrome
}

// ownHistory gives the slot a history that no other model shares. A new one
// starts from the given block.
func (s *slot) ownHistory(accepted *value, visit int32) *history {
	if s.past == nil {
		s.past = &history{changedAt: visit}
		s.past.accept(accepted)
	} else {
		s.past = s.past.clone()
	}
	return s.past
}

// judge decides, slot by slot, what is an edit. The first visit has none.
func (s *Step) judge(first bool) {
	allow := s.survey()
	empty := slot{}
	for k := range s.next.slots {
		sl, mk := &s.next.slots[k], &s.marks[k]
		if mk.was == nil {
			if mk.was = &empty; first {
				mk.was = sl
			}
		}
		was := &mk.was.now
		switch {
		case !sl.is(Watched) && !mk.was.is(Watched) || rotated(mk.was, sl):
			if sl.past = nil; was.hash != sl.now.hash || was.target != sl.now.target {
				s.ignore(unwatched(sl), was, &sl.now)
			}
			continue
		case was.hash != sl.now.hash:
			if !s.next.feed || !s.judgeItem(sl, was) {
				s.judgeChange(sl, mk, allow)
			}
		default:
			s.judgeStill(sl, mk, allow)
		}
		if mk.edit == 0 && sl.order.pending {
			mk.edit = Moved
		}
	}
	s.listEdits()
}

// rotated reports whether a slot has only been given another link, or none.
func rotated(was, now *slot) bool {
	return !was.isContent() && !now.isContent() && (was.now.target != now.now.target || !was.is(Watched) || !now.is(Watched))
}

// survey measures the page, to see what may be muted on it. Nothing may, on a
// page where nothing keeps still; and what fills much of a page is what the
// page exists for, however often it is replaced.
func (s *Step) survey() permits {
	chaotic, chaoticSize := 0, 0
	for k := range s.next.slots {
		sl, was := &s.next.slots[k], s.marks[k].was
		if was != nil && was.isContent() {
			s.AcceptedSize += int(was.accepted().size)
		}
		if !sl.isContent() {
			continue
		}
		s.Size += int(sl.now.size)
		s.Anchored = s.Anchored || was != nil && sl.now.present() && (was.now.hash == sl.now.hash || was.now.key() == sl.now.key())
		if sl.past != nil && sl.past.chaos.streak > 0 && (sl.past.chaos.muted(s.cfg) || s.visit.Repeat) {
			chaotic, chaoticSize = chaotic+1, chaoticSize+int(sl.now.size)
		}
	}
	minor := 5*chaoticSize <= s.Size || chaotic <= 3 && 2*chaoticSize <= s.Size
	return permits{cyclic: s.Anchored, chaotic: s.Anchored && minor}
}

// judgeStill handles a slot whose text is as on the last visit. It may still
// differ from the accepted text, and its excuse may have run out.
func (s *Step) judgeStill(sl *slot, mk *mark, allow permits) {
	if mk.was.now.target != sl.now.target {
		s.ignore(reason.Target, &sl.now, &sl.now)
	}
	sl.now.Values = sl.now.Stale(s.visit.At)
	switch h := sl.past; {
	case h == nil:
	case h.resting(&sl.now) && h.forgettable(s.count, s.cfg.CalmAfter):
		sl.past = nil
	case !h.resting(&sl.now) || h.accepted.Values != sl.now.Values:
		h = sl.ownHistory(nil, s.count)
		h.calm(s.count, s.cfg)
		if _, ok := s.excuse(sl, mk, allow); !ok {
			mk.edit = kindOf(&h.accepted, &sl.now)
		}
	}
}

// judgeChange handles a slot whose text differs from the last visit's.
func (s *Step) judgeChange(sl *slot, mk *mark, allow permits) {
	was := &mk.was.now
	byForm := sl.noiseSince(was)
	if byForm != reason.None {
		sl.now.Values = sl.now.Tick(was.Get())
	}
	if byForm != reason.None && sl.past == nil {
		s.ignore(byForm, was, &sl.now)
		return
	}
	sl.now.Values = sl.now.Doubt(was.Get())
	h := sl.ownHistory(was, s.count)
	h.calm(s.count, s.cfg)
	c := change{was: was, now: &sl.now, wasTokens: h.chaos.tokens, visit: s.count, repeat: s.visit.Repeat, guessed: mk.guessed}
	if h.chaos.tokens = nil; sl.now.present() && (sl.now.size <= smallSlot || h.told.words) {
		h.chaos.tokens = tokenize(s.visit.Blocks[mk.block].Text)
	}
	// A repeat teaches before it is judged, and any other visit after.
	learns := byForm == reason.None && !s.next.feed
	if learns && c.repeat {
		h.learn(c, s.cfg)
	}
	why, ok := s.excuse(sl, mk, allow)
	switch {
	case !ok:
		mk.edit = kindOf(&h.accepted, &sl.now)
	case byForm != reason.None:
		s.ignore(byForm, was, &sl.now)
	case why != reason.None:
		s.ignore(why, was, &sl.now)
	default: // back at the accepted text, from a variant or from an edit that was never reported
		if why = h.excuse(was, &sl.now, c.wasTokens, allow, s.cfg); why == reason.None {
			why = reason.BelowThreshold
		}
		s.ignore(why, was, &sl.now)
	}
	if learns && !c.repeat {
		h.learn(c, s.cfg)
	}
}

// excuse reports whether a slot with a history of its own holds no edit, and by
// what rule if it differs from the accepted block.
func (s *Step) excuse(sl *slot, mk *mark, allow permits) (reason.Reason, bool) {
	h := sl.past
	if h.accepted.hash == sl.now.hash {
		h.accepted.Reading, h.chaos.acceptedTokens = sl.now.Reading, h.chaos.tokens
		return reason.None, true
	}
	if sl.is(Pinned) {
		return reason.None, false
	}
	why := sl.noiseSince(&h.accepted)
	if why == reason.None && !s.cfg.Off.Has(reason.Currency) && h.switchCurrency(&sl.now) {
		why = reason.Currency
	}
	if why != reason.None {
		h.accept(&sl.now)
		return why, true
	}
	allow.chaotic = allow.chaotic && !mk.guessed && !sl.is(Headline) && h.accepted.present()
	why = h.excuse(&h.accepted, &sl.now, h.chaos.acceptedTokens, allow, s.cfg)
	return why, why != reason.None
}

// judgeItem excuses an item that leaves a feed or comes back to it.
func (s *Step) judgeItem(sl *slot, was *value) bool {
	switch {
	case !sl.now.present():
		if !s.ownsDropped {
			s.next.dropped, s.ownsDropped = s.next.dropped.Clone(), true
		}
		s.next.dropped.Add(was.key(), recent.Limit)
		sl.past = nil
	case was.present() || !s.next.dropped.Has(sl.now.key()):
		return false
	}
	s.ignore(reason.Dropped, was, &sl.now)
	return true
}
