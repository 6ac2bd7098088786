package judge

import (
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/reason"
)

// A change is what the rules are asked about. Its methods only read.
type change struct {
	*memory.Difference
	*court
	k int
	// inNews says that its record came or went, and is reported.
	inNews bool
	// move is nil unless it moved on this capture.
	move *match.Move
}

func (c *change) was() *memory.Slot { return c.survey.Changes[c.k].Was }

func always(*change) bool { return true }

func (c *change) isReread() bool        { return c.visit.Rereads && !c.was().Differs() }
func (c *change) isRereadInPlace() bool { return c.visit.Rereads && !c.Slot.MoveIsHeld }
func (c *change) isRespelled() bool     { return c.was().Is(memory.Respelled) && c.keepsText() }

func (c *change) isWishedAddress() bool {
	isExact := c.Slot.Is(memory.Mattered) && c.Slot.Is(memory.Pinned)
	accepted := c.was().Accepted()
	return isExact && accepted.Hash == c.Slot.Now.Hash && accepted.Target != c.Slot.Now.Target
}

func (c *change) isPinned() bool { return c.Slot.Is(memory.Pinned) && c.Slot.Differs() }
func (c *change) isInNews() bool { return c.inNews && c.Slot.Differs() }

// isLeavingAdvert reports whether the caller knew it as a plain entry of a listing.
func (c *change) isLeavingAdvert() bool {
	hasLeft := c.Slot.Record != 0 && c.survey.Presence[c.Slot.Record]&match.InNow == 0
	wasTold := c.Slot.Past != nil && c.Slot.Accepted().Present()
	return c.Slot.IsAdvert() && c.isOutOfScope() && hasLeft && wasTold
}

func (c *change) isOutOfScope() bool      { return c.survey.IsOutOfScope(c.k) }
func (c *change) isExcluded() bool        { return c.Slot.Is(memory.Excluded) && c.isOutOfScope() }
func (c *change) isHidden() bool          { return c.Slot.Is(memory.Hidden) && c.isOutOfScope() }
func (c *change) staysOutOfContent() bool { return !c.Slot.IsContent() && !c.was().IsContent() }

func (c *change) isReflowed() bool { return c.survey.Changes[c.k].Tie == match.Reflow }
func (c *change) keepsText() bool  { return !c.IsNew() && !c.Slot.Differs() }

func (c *change) rollsOverFeed() bool {
	return !c.Slot.Is(memory.Mattered) && c.survey.RollsOverFeed(c.k)
}

func hasForm(why reason.Reason) func(*change) bool {
	return func(c *change) bool { return c.Form() == why }
}

func (c *change) isTimePassing() bool { return c.OnlyTimePassed && c.IsFirstStep() }

func (c *change) isInDrawnList() bool {
	return c.drawn != nil && c.drawn[c.k] != 0 && !c.Slot.Is(memory.Pinned|memory.Mattered)
}

func sharesWithList(b memory.Behaviour) func(*change) bool {
	return func(c *change) bool { return c.SharesWithList(b) }
}

func (c *change) isUndoneAtOnce() bool { return c.IsAccepted() && c.visit.Repeat }

// isSurelyMoved lets a variant stand anywhere, but not an entry of a shuffled list.
func (c *change) isSurelyMoved() bool {
	if c.move == nil {
		return !c.anyMoved
	}
	return c.move.LeftItsRun && (c.move.IsOutOfPlace || c.orderIsMuted())
}

func (c *change) isOnlyOvertaken() bool {
	return c.move != nil && !c.move.IsOutOfPlace && !c.Slot.MoveIsHeld
}

func (c *change) orderIsNoise() bool {
	return c.hasRun() && c.visit.IsNoise(memory.RunTopic(c.Slot.Run))
}
func (c *change) orderIsMuted() bool { return c.hasRun() && c.visit.Muted(memory.RunTopic(c.Slot.Run)) }
func (c *change) hasRun() bool       { return c.Slot.Run != 0 && !c.Slot.Is(memory.Pinned) }
func (c *change) flips() bool        { return !c.Slot.Is(memory.Pinned) && c.Slot.Cyclic(c.visit) }
