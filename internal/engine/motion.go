package engine

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/page"
)

// A count that grows or a word that flips is noise on a card, and news in a row of
// data. So a slot has a motion only if its record is of a kind that allows it.

// A recordContent sums up the blocks of a record.
type recordContent struct {
	blocks int
	// details counts those that have kept still or have values, other than its title.
	details int
	// hasPriceLine says that one of them is a price.
	hasPriceLine bool
}

// recordContents returns that of each record, by its number.
func (c *Comparison) recordContents() []recordContent {
	all := make([]recordContent, len(c.lists.presence))
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		if slot.Record == 0 || !slot.Now.Present() {
			continue
		}
		own := &all[slot.Record]
		own.blocks++
		if slot.Is(history.Title) {
			continue
		}
		if slot.Now.Values != nil || slot.Now.Hash == c.marks[k].was.Now.Hash {
			own.details++
		}
		own.hasPriceLine = own.hasPriceLine || isPriceLine(&slot.Now)
	}
	return all
}

// leastDetails is how many a card has whose state is only one of the things it tells.
const leastDetails = 2

// motionOf returns the slot's motion, if its record is of a kind in which that may
// be noise. A count or a badge is so only beside something that it is about: in a
// row of figures or of data, it is the point. So is a state that is nearly all
// that a record says of its title.
func (c *Comparison) motionOf(k int, content recordContent, isBadged bool) history.Motion {
	slot := &c.next.slots[k]
	was, now, record := &c.marks[k].was.Now, &slot.Now, &c.next.records[slot.Record-1]
	besidePrice := content.hasPriceLine && !isPriceLine(now)
	isCard := (record.Link != 0 || c.isLinkedRow(k) || besidePrice) && !slot.Is(history.Keyed)
	isState := content.details < leastDetails && !content.hasPriceLine && was.Present() && now.Present()
	motion := c.motionOfText(k)
	switch {
	case motion == history.CountGrows && c.isPricedLine(k):
		return motion
	case motion == history.CountGrows && content.blocks == 1 && c.isRowOfFigures(k):
		return history.NoMotion
	case (motion == history.CountGrows || motion == history.TimeMoves) && c.isInCard(slot):
		return motion
	case record.Loose:
		return history.NoMotion
	case isBadged && isCard:
		return history.BadgeFlips
	case motion == history.CountGrows && !isCard, motion == history.BadgeFlips && (!isCard || isState):
		return history.NoMotion
	}
	return motion
}

// motionOfText returns the motion of slot k in whatever record. A field that is known
// to move may do so less exactly: a new entry gathers its first views fast.
func (c *Comparison) motionOfText(k int) history.Motion {
	was, now := &c.marks[k].was.Now, &c.next.slots[k].Now
	switch motion := history.MotionOf(was, now, &c.visit); {
	case motion != history.NoMotion:
		return motion
	case c.hasLearned(k, history.TimeMoves) && history.RoughlyInStep(was, now, &c.visit):
		return history.TimeMoves
	case c.hasLearned(k, history.CountGrows) && history.OnlyCountsRose(was, now):
		return history.CountGrows
	}
	return history.NoMotion
}

// renewsKey reports whether all that changed in slot k is the id of its record, or an
// id in an address of data. Both are for programs.
func (c *Comparison) renewsKey(k int) bool {
	slot, m := &c.next.slots[k], &c.marks[k]
	if !slot.Now.Present() || m.was.Record == 0 {
		return false
	}
	value := page.KeyedValue(c.blocks[m.block].Text)
	if slot.Is(history.Keyed) && strings.HasPrefix(value, "http") && !strings.ContainsAny(value, " \t") {
		return m.motion == history.IDRenews
	}
	id := c.next.records[slot.Record-1].ID
	if id == 0 || id == c.before.records[m.was.Record-1].ID {
		return false
	}
	isRowOfID := c.isRow(k) && (m.motion == history.IDRenews || history.OnlyFirstFigureDiffers(&m.was.Now, &slot.Now))
	return isRowOfID || shortHash(value) == id
}

// isPricedLine reports whether slot k is a card on one line: it has a price, and no
// cell of it is a bare figure, as a column of data is.
func (c *Comparison) isPricedLine(k int) bool {
	slot := &c.next.slots[k]
	if slot.Now.Get().Prices == 0 || slot.Is(history.Keyed) || c.marks[k].block == match.None {
		return false
	}
	for cell := range strings.SplitSeq(c.blocks[c.marks[k].block].Text, "\t") {
		if isBareFigure(cell) {
			return false
		}
	}
	return true
}

func isBareFigure(cell string) bool {
	return cell != "" && strings.Trim(cell, "0123456789.,;|\" ") == ""
}

// isRowOfFigures reports whether slot k is a row that has only a name and its figures.
func (c *Comparison) isRowOfFigures(k int) bool {
	names, figures := 0, 0
	for cell := range strings.SplitSeq(c.blocks[c.marks[k].block].Text, "\t") {
		if isBareFigure(cell) {
			figures++
		} else if cell != "" {
			names++
		}
	}
	return names == 1 && figures > 0 && !slices.ContainsFunc(c.next.slots[k].Now.Numerals, form.Numeral.IsTime)
}

// hasLearned reports whether the list of slot k mutes a motion of its field.
func (c *Comparison) hasLearned(k int, motion history.Motion) bool {
	topic := c.fieldOf(k)
	topic.Motion = motion
	return c.mutes(topic)
}

// cardBlocks is the most blocks in a record whose inner lists are its details, and no data.
const cardBlocks = 16

// isInCard reports whether a slot's record is inside a small one with a link.
func (c *Comparison) isInCard(slot *history.Slot) bool {
	blocks := c.blocksOfRecords()
	r := c.next.records[slot.Record-1].Parent
	for ; r != 0 && blocks[r] <= cardBlocks; r = c.next.records[r-1].Parent {
		if c.next.records[r-1].Link != 0 {
			return !slot.Is(history.Keyed)
		}
	}
	return false
}

// markMotions gives each of the changed slots its motion.
func (c *Comparison) markMotions(changed []int, contents []recordContent, badged map[int]bool) {
	for _, k := range changed {
		slot, m := &c.next.slots[k], &c.marks[k]
		m.motion = c.motionOf(k, contents[slot.Record], badged[k])
		if m.motion == history.NoMotion && history.CountsTime(&m.was.Now, &slot.Now, &c.visit) {
			m.motion = history.CountTicks
		}
	}
	c.markRenewedKeys(changed)
}

// markRenewedKeys gives the motion KeyRenews to the fields that have it in all records.
// In fewer, an id that is replaced is learned as any other.
func (c *Comparison) markRenewedKeys(changed []int) {
	renewed := map[history.Topic][]int{}
	for _, k := range changed {
		if c.renewsKey(k) {
			renewed[c.fieldOf(k)] = append(renewed[c.fieldOf(k)], k)
		}
	}
	if len(renewed) == 0 {
		return
	}
	holders := c.fieldHolders()
	for field, slots := range renewed {
		if len(slots) < max(leastMoved, holders[field]) {
			continue
		}
		for _, k := range slots {
			c.marks[k].motion = history.KeyRenews
		}
	}
}
