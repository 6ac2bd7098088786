package memory

// smallBlock is the largest block, in bytes, whose words can be noise. A longer
// one that keeps being replaced is an article.
const smallBlock = 400

// novelWords learns that the words of a slot are new on every request: all of
// them, or those inside a frame that stays, as in "Now playing: …".
type novelWords struct {
	Evidence
	frame  frame
	framed bool // the frame has been measured
}

func (w *novelWords) muted(v *Visit) bool { return w.framed && w.Muted(&Novelty, v) }

// startOver drops the evidence for noise, and keeps that against.
func (w *novelWords) startOver(v *Visit) {
	w.Limit(Novelty.Start, &Novelty, v)
	w.framed = false
}

// chanceTokens is how many tokens at the edge of new words may agree by chance.
// A frame that shrinks by more belongs to a change in another place.
const chanceTokens = 3

// learn records a change of the slot's words.
func (w *novelWords) learn(c *change, novel bool, v *Visit) {
	replacesWords := c.nowTokens != nil && c.was.Present() && c.was.Skeleton != c.now.Skeleton
	switch {
	case !replacesWords || c.Guessed && !w.muted(v):
		if !w.muted(v) {
			w.startOver(v)
		}
		return
	case c.wasTokens == nil: // the first change, whose old words are gone
		w.startOver(v)
	case !w.reframe(c, v):
		return
	}
	if novel {
		w.Change(&Novelty, v)
	} else {
		w.Add(0, &Novelty, v) // a return is neither new nor still
	}
	if !v.NoveltyIsMinor {
		w.Limit(MuteFrom-1, &Novelty, v)
	}
}

// reframe fits the frame to a change, and reports whether the words inside it
// were replaced.
func (w *novelWords) reframe(c *change, v *Visit) bool {
	changed := frameOf(c.wasTokens, c.nowTokens)
	if w.framed {
		both := changed.min(w.frame)
		samePlace := w.frame.head-both.head <= chanceTokens && w.frame.tail-both.tail <= chanceTokens
		if samePlace && both.replaced(c.wasTokens, c.nowTokens) {
			w.frame = both
			return true
		}
		if w.muted(v) && w.frame.holds(c.wasTokens, c.nowTokens) {
			w.Add(0, &Novelty, v) // new words that happen to be like the last
			return false
		}
		w.startOver(v)
	}
	if !changed.replaced(c.wasTokens, c.nowTokens) {
		w.startOver(v)
		return false
	}
	w.frame, w.framed = changed, true
	return true
}

// wordsAroundFigure is the least new words of which a figure is a small part.
const wordsAroundFigure = 3

// covers reports whether two blocks differ only where the words are noise.
func (w *novelWords) covers(a, b tokens, figuresDiffer bool, v *Visit) bool {
	if !w.muted(v) || b == nil {
		return false
	}
	// Without the old words, only a frame of nothing or of a full stop is sure.
	if a == nil && w.frame.head == 0 && w.frame.tail <= 1 {
		a = b
	}
	return w.frame.holds(a, b) && (!figuresDiffer || len(w.frame.words(b)) >= wordsAroundFigure)
}
