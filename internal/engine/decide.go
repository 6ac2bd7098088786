package engine

import (
	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/reason"
	"github.com/cif/cif/internal/recent"
)

// An Ignored is a difference and the rule that excuses it.
type Ignored struct {
	Reason        reason.Reason
	Before, After string
}

func (c *Comparison) ignore(why reason.Reason, before, after *history.Block) {
	c.Ignored = append(c.Ignored, Ignored{why, before.Text, after.Text})
}

// whyUnwatched returns the reason for ignoring a slot that is out of scope.
func whyUnwatched(s *history.Slot) reason.Reason {
	if s.Is(history.Excluded) {
		return reason.Selector
	}
	return reason.Chrome
}

// decide finds, slot by slot, what is an edit.
func (c *Comparison) decide() {
	c.visit.Allow = c.survey()
	for k := range c.next.slots {
		slot, m := &c.next.slots[k], &c.marks[k]
		was := &m.was.Now
		if outOfScope(m.was, slot) {
			slot.Past = nil
			if was.Hash != slot.Now.Hash || was.Target != slot.Now.Target {
				c.ignore(whyUnwatched(slot), was, &slot.Now)
			}
			continue
		}
		verdict := c.judge(slot, m)
		if verdict.Ignored != reason.None {
			c.ignore(verdict.Ignored, was, &slot.Now)
		}
		if verdict.Edit {
			m.edit = kindOf(slot.Accepted(), &slot.Now)
		} else if slot.Order.Pending {
			m.edit = Moved
		}
	}
}

// outOfScope reports whether a slot is not watched, or is a rotating link that
// has only been given another address, or none.
func outOfScope(was, now *history.Slot) bool {
	if was.IsContent() || now.IsContent() {
		return false
	}
	bothWatched := was.Is(history.Watched) && now.Is(history.Watched)
	return !bothWatched || was.Now.Target != now.Now.Target
}

func (c *Comparison) judge(slot *history.Slot, m *mark) history.Verdict {
	was := &m.was.Now
	if was.Hash == slot.Now.Hash {
		verdict := slot.JudgeStill(m.guessed, &c.visit)
		if was.Target != slot.Now.Target {
			verdict.Ignored = reason.Target
		}
		return verdict
	}
	if c.next.Feed && c.leavesOrReturns(slot, was) {
		return history.Verdict{Ignored: reason.Dropped}
	}
	text := ""
	if slot.Now.Present() {
		text = c.blocks[m.block].Text
	}
	return slot.JudgeChange(was, text, m.guessed, &c.visit)
}

// leavesOrReturns reports whether an item leaves a feed or comes back to it.
func (c *Comparison) leavesOrReturns(slot *history.Slot, was *history.Block) bool {
	if slot.Now.Present() {
		return !was.Present() && c.next.dropped.Has(slot.Now.Key())
	}
	if !c.ownsDropped {
		c.next.dropped, c.ownsDropped = c.next.dropped.Clone(), true
	}
	c.next.dropped.Add(was.Key(), recent.Limit)
	slot.Past = nil
	return true
}

// survey measures the page, to see what may be muted on it. Nothing may, on a
// page where nothing keeps still; and what fills much of a page is what the
// page exists for, however often it is replaced.
func (c *Comparison) survey() history.Permits {
	chaotic, chaoticSize := 0, 0
	for k := range c.next.slots {
		slot, was := &c.next.slots[k], c.marks[k].was
		if was.IsContent() && c.before.visits > 0 {
			c.acceptedSize += int(was.Accepted().Size)
		}
		if !slot.IsContent() {
			continue
		}
		c.size += int(slot.Now.Size)
		if !c.anchored && slot.Now.Present() && c.before.visits > 0 {
			c.anchored = was.Now.Hash == slot.Now.Hash || was.Now.Key() == slot.Now.Key()
		}
		if slot.Chaotic(c.visit.Repeat) {
			chaotic++
			chaoticSize += int(slot.Now.Size)
		}
	}
	minor := 5*chaoticSize <= c.size || chaotic <= 3 && 2*chaoticSize <= c.size
	return history.Permits{Cyclic: c.anchored, Chaotic: c.anchored && minor}
}
