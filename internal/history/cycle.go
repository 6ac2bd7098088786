package history

import (
	"slices"

	"github.com/cif/cif/internal/reason"
)

// A cycle learns that a slot goes back and forth between known states.
type cycle struct {
	known   []state // the most recently seen last
	returns uint8
	cyclic  bool
}

// A state is a block that the slot has held, or with key 0 its being empty.
type state struct {
	key     uint64
	seenAt  int32
	variant bool
}

const (
	maxStates = 12
	// briefly is the longest absence, in visits, after which a return is
	// flapping. After a longer one it is a rollback, unless it happens again.
	briefly = 2
)

func (c *cycle) isVariant(key uint64) bool {
	return slices.ContainsFunc(c.known, func(s state) bool { return s.key == key && s.variant })
}

// see notes a state, and returns what was known of it.
func (c *cycle) see(key uint64, visit int32, variant bool) (before state, known bool) {
	if i := slices.IndexFunc(c.known, func(s state) bool { return s.key == key }); i >= 0 {
		before, known = c.known[i], true
		c.known = slices.Delete(c.known, i, i+1)
	}
	c.known = append(c.known[max(len(c.known)+1-maxStates, 0):], state{key, visit, variant || before.variant})
	return before, known
}

// learn records a change of state, and reports whether the new one is novel.
func (c *cycle) learn(was, now uint64, ch change, cfg *Config) (novel bool) {
	enabled := !cfg.Off.Has(reason.Cyclic)
	// What differs between back-to-back fetches needs no return to be a variant.
	proven := ch.repeat && enabled
	c.see(was, ch.visit-1, proven)
	before, known := c.see(now, ch.visit, proven || c.cyclic)
	c.cyclic = c.cyclic || proven
	if !known || !enabled {
		return !known
	}
	if c.returns = min(c.returns+1, 100); ch.visit-before.seenAt-1 <= briefly || c.returns > 1 {
		c.cyclic = true
		for i := range c.known {
			s := &c.known[i]
			s.variant = s.variant || s.seenAt >= before.seenAt || ch.visit-s.seenAt <= cfg.CalmAfter && !ch.repeat
		}
	}
	return false
}

func (c *cycle) endCycle() {
	c.cyclic = false
	for i := range c.known {
		c.known[i].variant = false
	}
}

// Known yields the keys of the blocks that the slot has held.
func (h *History) Known(yield func(key uint64) bool) {
	for _, s := range h.known {
		if !yield(s.key) {
			return
		}
	}
}
