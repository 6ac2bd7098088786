package engine

import (
	"cmp"
	"math"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/recent"
)

// feedFacts is what a comparison knows of a feed.
type feedFacts struct {
	items  []*document.Item // for each block
	window feedWindow
	// ownsDropped says that the next knowledge has its own set of dropped items.
	ownsDropped bool
}

// identifyItems gives each item of a feed the identities by which an edit of it
// is known: its link, if no other item has that, and its id with its title.
// An id alone will not do, since feeds regenerate and reuse them.
func (c *Comparison) identifyItems(slots []memory.Slot) {
	for _, s := range c.doc.Sections {
		for k := range s.Blocks {
			c.feed.items = append(c.feed.items, &c.doc.Items[s.First+k])
		}
	}
	links := map[string]int{}
	for _, item := range c.feed.items {
		links[item.Link]++
	}
	reader := c.reader()
	for i, item := range c.feed.items {
		known := &slots[i].Item
		if item.Link != "" && links[item.Link] == 1 {
			known.Identities[0] = uint32(page.Hash(page.CleanTarget(item.Link)))
		} else if item.ID != "" && item.Published != "" {
			known.Identities[0] = uint32(page.Hash(item.ID + "\n" + item.Published))
		}
		known.Identities[1] = uint32(page.Hash(cmp.Or(item.ID, item.Published) + "\n" + item.Title))
		known.Published = reader.Minute(item.Published)
	}
}

// A feedWindow is what stayed of a feed since the last visit.
type feedWindow struct {
	// first and last are the old positions of the items that stayed, and oldest and
	// newest the range of their times. A time that has changed is the fetch's, and tells no age.
	first, last    int
	oldest, newest uint32
	// isStale says that items have come back, as they do in a cache's older copy.
	isStale bool
}

func (c *Comparison) feedWindow() feedWindow {
	w := feedWindow{first: math.MaxInt, last: -1, oldest: math.MaxUint32}
	for k := range c.marks {
		m, slot := &c.marks[k], &c.next.slots[k]
		switch {
		case !slot.Now.Present():
		case m.was.Now.Present():
			w.first, w.last = min(w.first, int(m.from)), max(w.last, int(m.from))
			if published := m.was.Item.Published; published != 0 && published == slot.Item.Published {
				w.oldest, w.newest = min(w.oldest, published), max(w.newest, published)
			}
		case c.next.dropped.Has(slot.Now.Key()):
			w.isStale = true
		}
	}
	return w
}

// withdrawn reports whether an item has left while older ones stay. Where
// times do not tell, that is an item from between two that stay.
func (w *feedWindow) withdrawn(m *mark) bool {
	if w.isStale {
		return false
	}
	published := m.was.Item.Published
	allAtOnce := w.oldest == w.newest && published == w.newest
	if published != 0 && w.newest != 0 && !allAtOnce {
		return published > w.oldest
	}
	return w.first < int(m.from) && int(m.from) < w.last
}

// rollsOverFeed reports whether an item drops off the end of a feed, or comes
// back after it did.
func (c *Comparison) rollsOverFeed(slot *memory.Slot, m *mark) bool {
	was := &m.was.Now
	if slot.Now.Present() {
		return !was.Present() && c.next.dropped.Has(slot.Now.Key())
	}
	if c.feed.window.withdrawn(m) {
		return false
	}
	if !c.feed.ownsDropped {
		c.next.dropped, c.feed.ownsDropped = c.next.dropped.Clone(), true
	}
	c.next.dropped.Add(was.Key(), recent.Limit)
	slot.Await(was, &c.visit)
	return true
}
