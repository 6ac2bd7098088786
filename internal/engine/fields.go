package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/history"
	"github.com/cif/cif/internal/match"
)

// fieldOf returns the list and field of slot k, with no motion.
func (c *Comparison) fieldOf(k int) history.Topic {
	slot := &c.next.slots[k]
	return history.Topic{List: c.next.records[slot.Record-1].List, Field: slot.Field}
}

// fieldTopic returns the topic of a slot's motion on this visit.
func (c *Comparison) fieldTopic(k int) history.Topic {
	topic := c.fieldOf(k)
	topic.Motion = c.marks[k].motion
	return topic
}

// A fieldTally counts the records in which a field showed one motion.
type fieldTally struct {
	moved, came, went int
	// fell counts those in which a count went down.
	fell int
	// inLine says that the field is a line with more in it than a badge.
	inLine bool
}

// leastMoved is the fewest records that show a motion to be their list's.
const leastMoved = 3

// flippingPart is how many of a badge's holders must lose or change it on one
// visit, as a divisor. News reaches fewer of them at a time.
const flippingPart = 3

// shows reports whether the tally is evidence for a motion of a field that so many
// records now have.
func (t fieldTally) shows(motion history.Motion, holders int) bool {
	switch motion {
	case history.IDRenews: // what a machine does to one record's id, it does to the next one's
		return t.moved > 0
	case history.CountGrows:
		return t.moved >= leastMoved && t.fell == 0
	case history.CountTicks: // time passes for all alike
		return t.moved >= max(leastMoved, holders)
	case history.BadgeFlips: // a badge that is news, such as "Sold", stays on most that have it
		replaced, hadIt := t.moved-t.came-t.went, holders-t.came+t.went
		if t.inLine { // those that keep it cannot be counted, so it must go about as often as it comes
			hadIt = t.came
		}
		wanders := t.came > 0 && t.went > 0 && flippingPart*t.went >= hadIt
		return t.moved >= leastMoved && (wanders || flippingPart*replaced >= holders)
	}
	return t.moved >= leastMoved
}

// goesOn reports whether the tally bears out a motion that is already muted.
func (t fieldTally) goesOn(motion history.Motion) bool {
	if motion == history.BadgeFlips {
		return t.came > 0 && t.went > 0
	}
	return t.moved > 0 && motion != history.CountTicks
}

// surveyFields finds each slot's motion, and returns those that are their list's.
func (c *Comparison) surveyFields() (shown []showing) {
	tallies := c.tallyFields()
	if len(tallies) == 0 {
		return nil
	}
	holders := c.fieldHolders()
	for _, topic := range slices.SortedFunc(maps.Keys(tallies), compareTopics) {
		t := tallies[topic]
		keepsMoving := t.goesOn(topic.Motion) && c.mutes(topic)
		if keepsMoving || t.shows(topic.Motion, holders[history.Topic{List: topic.List, Field: topic.Field}]) {
			shown = append(shown, showing{topic, true})
		} else if topic.Motion == history.BadgeFlips && t.goesOn(topic.Motion) {
			c.holdLesson(topic)
		}
	}
	return shown
}

func (c *Comparison) tallyFields() map[history.Topic]fieldTally {
	var changed []int
	for k := range c.next.slots {
		if slot := &c.next.slots[k]; c.marks[k].was.Now.Hash != slot.Now.Hash && (c.isLastingField(slot) || c.isLastingLine(k)) {
			changed = append(changed, k)
		}
	}
	if changed == nil {
		return nil
	}
	tallies := map[history.Topic]fieldTally{}
	contents, badged := c.recordContents(), c.inlineBadges(changed)
	c.markStatuses(changed, contents)
	c.markRenumbered(changed)
	for _, k := range changed {
		slot, m := &c.next.slots[k], &c.marks[k]
		if m.isRenumbered {
			continue
		}
		was := &m.was.Now
		m.motion = c.motionOf(k, contents[slot.Record], badged[k])
		if m.motion == history.NoMotion && history.CountsTime(was, &slot.Now, &c.visit) {
			m.motion = history.CountTicks
		}
		topic, fell := c.fieldTopic(k), m.motion == history.NoMotion && history.CountFell(was, &slot.Now)
		if fell {
			topic.Motion = history.CountGrows
		}
		if topic.Motion == history.NoMotion {
			continue
		}
		t := tallies[topic]
		t.add(was, &slot.Now, fell, badged[k])
		tallies[topic] = t
	}
	return tallies
}

func (t *fieldTally) add(was, now *history.Block, fell, isBadged bool) {
	t.inLine = t.inLine || isBadged
	switch {
	case fell:
		t.fell++
		return
	case !was.Present(), isBadged && now.Size > was.Size:
		t.came++
	case !now.Present(), isBadged:
		t.went++
	}
	t.moved++
}

// isLastingField reports whether a slot is in a record that was there on the last
// visit too, and is not what names it.
func (c *Comparison) isLastingField(slot *history.Slot) bool {
	lasts := slot.Record != 0 && c.lists.presence[slot.Record].lasts()
	return lasts && slot.IsContent() && !slot.Is(history.Pinned|history.Title)
}

// isLastingLine reports whether slot k is a line with a price, whose title and fields
// cannot be told apart, or a line of a card. Only a count or a time may move in it.
func (c *Comparison) isLastingLine(k int) bool {
	slot := &c.next.slots[k]
	lasts := c.isLine(slot) && c.lists.presence[slot.Record].lasts()
	return lasts && slot.IsContent() && !slot.Is(history.Pinned) && (c.isPricedLine(k) || c.isInCard(slot))
}

// cardBlocks is the most blocks in a record whose inner lists are its details, and no data.
const cardBlocks = 16

// isInCard reports whether a slot's record is inside a small one with a link.
func (c *Comparison) isInCard(slot *history.Slot) bool {
	if c.lists.blocks == nil {
		c.lists.blocks = c.blocksOfRecords()
	}
	r := c.next.records[slot.Record-1].Parent
	for ; r != 0 && c.lists.blocks[r] <= cardBlocks; r = c.next.records[r-1].Parent {
		if c.next.records[r-1].Link != 0 {
			return !slot.Is(history.Keyed)
		}
	}
	return false
}

// blocksOfRecords counts those of each record and the records in it, by its number.
func (c *Comparison) blocksOfRecords() []int32 {
	counts := make([]int32, len(c.next.records)+1)
	for k := range c.next.slots {
		if slot := &c.next.slots[k]; slot.Now.Present() {
			counts[slot.Record]++
		}
	}
	for r := len(c.next.records); r > 0; r-- {
		counts[c.next.records[r-1].Parent] += counts[r]
	}
	return counts
}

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
	isCard := (record.Link != 0 || besidePrice) && !slot.Is(history.Keyed)
	isState := content.details < leastDetails && !content.hasPriceLine && was.Present() && now.Present()
	motion := history.MotionOf(was, now, &c.visit)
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
	case motion == history.NoMotion && c.isStamped(k) && history.RoughlyInStep(was, now, &c.visit):
		return history.TimeMoves
	}
	return motion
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

// isStamped reports whether a slot's list has learned that its field moves with the visits.
func (c *Comparison) isStamped(k int) bool {
	topic := c.fieldOf(k)
	topic.Motion = history.TimeMoves
	return c.mutes(topic)
}

// fieldHolders counts the lasting records that have each field.
func (c *Comparison) fieldHolders() map[history.Topic]int {
	sizes := map[history.Topic]int{}
	for k := range c.next.slots {
		if slot := &c.next.slots[k]; slot.Now.Present() && c.isLastingField(slot) {
			sizes[c.fieldOf(k)]++
		}
	}
	return sizes
}

// sharedMotion returns the motion of slot k if its list has learned that as noise,
// or its table says that it is.
func (c *Comparison) sharedMotion(k int) history.Motion {
	m := &c.marks[k]
	if m.motion != history.NoMotion && c.mutes(c.fieldTopic(k)) {
		m.muteKey = c.fieldTopic(k).Key()
		return m.motion
	}
	isLinkedRow := m.motion == history.CountGrows && c.blocks[m.block].Linked > 0
	if isLinkedRow && c.next.slots[k].Now.Prices == 0 && c.onlyTalliesGrew(k) {
		return m.motion
	}
	return history.NoMotion
}
