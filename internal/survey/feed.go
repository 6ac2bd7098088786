package survey

import (
	"math"

	"github.com/cif/cif/internal/match"
)

// A feedWindow is what stayed of a feed since the last visit.
type feedWindow struct {
	// first and last are the old positions of the items that stayed, and oldest and
	// newest the range of their times. A time that has changed is the fetch's, and tells no age.
	first, last    int
	oldest, newest uint32
	// pushesDown says that a new item stands above one that stayed, and pushesUp
	// that one stands below them all.
	pushesDown, pushesUp bool
	// isStale says that items have come back, as they do in a cache's older copy.
	isStale bool
}

func (s *Survey) findWindow() *feedWindow {
	w := &feedWindow{first: math.MaxInt, last: -1, oldest: math.MaxUint32}
	for k := range s.Changes {
		m, slot := &s.Changes[k], &s.Slots[k]
		switch {
		case !slot.Now.Present():
		case m.Was.Now.Present():
			w.first, w.last = min(w.first, int(m.From)), max(w.last, int(m.From))
			w.pushesDown, w.pushesUp = w.pushesDown || w.pushesUp, false
			if published := m.Was.Item.Published; published != 0 && published == slot.Item.Published {
				w.oldest, w.newest = min(w.oldest, published), max(w.newest, published)
			}
		case s.dropped.Has(slot.Now.Key()):
			w.isStale = true
		default:
			w.pushesUp = true // until an item that stayed follows
		}
	}
	return w
}

// withdrawn reports whether an item has left while older ones stay. Where times
// do not tell, that is any item but one that new items at the other end push out.
func (w *feedWindow) withdrawn(m *match.Change) bool {
	published, position := m.Was.Item.Published, int(m.From)
	allAtOnce := w.oldest == w.newest && published == w.newest
	noneStayed := w.last < 0
	switch {
	case w.isStale:
		return false
	case published != 0 && noneStayed: // a feed of the last hour may be empty
		return false
	case published != 0 && w.newest != 0 && !allAtOnce:
		return published > w.oldest
	case position < w.first:
		return !w.pushesUp
	case position > w.last:
		return !w.pushesDown
	}
	return true
}

// RollsOverFeed reports whether the item of slot k drops off the end of a feed, or comes
// back after it did.
func (s *Survey) RollsOverFeed(k int) bool {
	slot, change := &s.Slots[k], &s.Changes[k]
	switch {
	case !s.IsFeed || slot.Now.Present() == change.Was.Now.Present():
		return false
	case slot.Now.Present():
		return s.dropped.Has(slot.Now.Key())
	case s.window == nil:
		s.window = s.findWindow()
	}
	return !s.window.withdrawn(change)
}
