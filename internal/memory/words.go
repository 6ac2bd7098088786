package memory

// A slot renews if its words are new on every request: all of them, or those
// inside a frame that stays, as in "Now playing: …". It reorders if they only trade places.

// smallBlock is the largest block, in bytes, whose words can be noise. A longer
// one that keeps being replaced is an article.
const smallBlock = 400

func (s *Slot) renewsWords(v *Visit) bool { return s.Past.framed && v.Muted(s.topic(Renews)) }

// KeepsReplacingWords reports whether the slot's words are muted as novel, or
// would be after one more change.
func (s *Slot) KeepsReplacingWords(v *Visit) bool {
	return s.Past != nil && v.score(s.topic(Renews))+renewing.changed >= v.muteFrom()
}

// startOver drops the evidence for new words, and keeps that against.
func (s *Slot) startOver(v *Visit) {
	v.Limit(s.topic(Renews), renewing.start)
	s.Past.framed = false
}

func (d *Difference) learnWords(novel bool) {
	s, v, topic := d.Slot, d.visit, d.Slot.topic(Renews)
	replacesWords := s.Past.tokens != nil && d.Was.Present() && d.Was.Skeleton != s.Now.Skeleton
	switch {
	case !replacesWords || d.Guessed && !s.renewsWords(v):
		if !s.renewsWords(v) {
			s.startOver(v)
		}
		return
	case d.wasTokens == nil: // the first change, whose old words are gone
		s.startOver(v)
	case !d.reframe():
		return
	}
	if novel {
		v.Observe(topic)
	} else {
		v.Add(topic, 0) // a return is neither new nor still
	}
	if !v.NoveltyIsMinor {
		v.KeepUnmuted(topic)
	}
}

// chanceTokens is how many tokens at the edge of new words may agree by chance.
// A frame that shrinks by more belongs to a change in another place.
const chanceTokens = 3

// reframe fits the frame to a change, and reports whether the words inside it were replaced.
func (d *Difference) reframe() bool {
	s, h, v := d.Slot, d.Slot.Past, d.visit
	changed := frameOf(d.wasTokens, h.tokens)
	if h.framed {
		both := changed.min(h.frame)
		samePlace := h.frame.head-both.head <= chanceTokens && h.frame.tail-both.tail <= chanceTokens
		if samePlace && both.replaced(d.wasTokens, h.tokens) {
			h.frame = both
			return true
		}
		if s.renewsWords(v) && h.frame.holds(d.wasTokens, h.tokens) {
			v.Add(s.topic(Renews), 0) // new words that happen to be like the last
			return false
		}
		s.startOver(v)
	}
	if !changed.replaced(d.wasTokens, h.tokens) {
		s.startOver(v)
		return false
	}
	h.frame, h.framed = changed, true
	return true
}

// wordsAroundFigure is the least new words of which a figure is a small part.
const wordsAroundFigure = 3

// OnlyRenewsWords reports whether all that differs are words which are known to be new each time.
func (d *Difference) OnlyRenewsWords() bool {
	s, h, v := d.Slot, d.Slot.Past, d.visit
	from, old := d.from()
	replacesWords := from.Present() && from.Skeleton != s.Now.Skeleton && !d.Guessed
	isBesideThePoint := v.Anchored && v.NoveltyIsMinor
	if !d.keepsOffer() || !replacesWords || !isBesideThePoint || !s.renewsWords(v) || h.tokens == nil {
		return false
	}
	// Without the old words, only a frame of nothing or of a full stop is sure.
	if old == nil && h.frame.head == 0 && h.frame.tail <= 1 {
		old = h.tokens
	}
	return h.frame.holds(old, h.tokens) && (!s.hasOtherFigures(from, v) || len(h.frame.words(h.tokens)) >= wordsAroundFigure)
}

// leastShuffled is the fewest words that are a list of tags, and not a phrase.
const leastShuffled = 3

// isShuffle reports whether the block's words only changed their order. The old
// words of a first change are gone, so their sketch stands in.
func (d *Difference) isShuffle() bool {
	now := &d.Slot.Now
	if d.Was.Skeleton == now.Skeleton || now.Words < leastShuffled {
		return false
	}
	if d.wasTokens == nil {
		return d.Was.Size == now.Size && d.Was.Sketch == now.Sketch
	}
	return d.Slot.Past.tokens.isShuffleOf(d.wasTokens)
}

// OnlyShufflesWords reports whether the same words come in another order, as they are known to.
func (d *Difference) OnlyShufflesWords() bool {
	_, old := d.from()
	return d.keepsOffer() && d.visit.Muted(d.Slot.topic(Reorders)) && d.Slot.Past.tokens.isShuffleOf(old)
}
