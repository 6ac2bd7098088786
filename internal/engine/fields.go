package engine

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/history"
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
	changed := c.changedFields()
	if changed == nil {
		return nil
	}
	contents, badged := c.recordContents(), c.inlineBadges(changed)
	c.markStatuses(changed, contents)
	c.markRenumbered(changed)
	changed = slices.DeleteFunc(changed, func(k int) bool { return c.marks[k].isRenumbered })
	c.markMotions(changed, contents, badged)
	tallies := c.tallyMotions(changed, badged)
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

// changedFields returns the slots of lasting records that differ from the last capture.
func (c *Comparison) changedFields() (changed []int) {
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		if c.marks[k].was.Now.Hash != slot.Now.Hash && (c.isLastingField(slot) || c.isLastingLine(k)) {
			changed = append(changed, k)
		}
	}
	return changed
}

func (c *Comparison) tallyMotions(changed []int, badged map[int]bool) map[history.Topic]fieldTally {
	tallies := map[history.Topic]fieldTally{}
	for _, k := range changed {
		was, now, topic := &c.marks[k].was.Now, &c.next.slots[k].Now, c.fieldTopic(k)
		fell := topic.Motion == history.NoMotion && history.CountFell(was, now)
		if fell {
			topic.Motion = history.CountGrows
		}
		if topic.Motion == history.NoMotion {
			continue
		}
		t := tallies[topic]
		t.add(was, now, fell, badged[k])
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
	mayBeMuted := slot.IsContent() && !slot.Is(history.Pinned)
	return lasts && mayBeMuted && (c.isPricedLine(k) || c.isInCard(slot))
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
	if m.motion == history.CountGrows && c.isLinkedRow(k) && c.next.slots[k].Now.Prices == 0 && c.onlyTalliesGrew(k) {
		return m.motion
	}
	return history.NoMotion
}
