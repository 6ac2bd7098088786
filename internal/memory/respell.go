package memory

// Respell returns the slot with a block of a new reading that has its block's words, or some of
// them. The first such block keeps what the slot has learned, and an edit that it holds.
func (s *Slot) Respell(fresh *Slot, isFirst bool) Slot {
	next := *s
	if s.Now.Hash == fresh.Now.Hash {
		return next
	}
	next.Now = fresh.Now
	next.Role |= Respelled
	next.Role &^= Prose
	switch {
	case !isFirst:
		next.Past, next.ID = nil, 0
		next.Role &^= Opens
	case s.Past != nil:
		h := s.Past.clone()
		for i := range h.known {
			if h.known[i].key == s.Now.Key() {
				h.known[i].key = next.Now.Key()
			}
		}
		if !s.Differs() {
			h.accept(&next.Now)
		}
		next.Past = h
	}
	return next
}
