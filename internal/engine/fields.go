package engine

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/memory"
)

// fieldOf returns the list and field of slot k, with no motion.
func (c *Comparison) fieldOf(k int) memory.Topic {
	slot := &c.next.slots[k]
	return memory.Topic{List: c.next.records[slot.Record-1].List, Field: slot.Field}
}

// fieldTopic returns the topic of a slot's motion on this visit.
func (c *Comparison) fieldTopic(k int) memory.Topic {
	topic := c.fieldOf(k)
	topic.Motion = c.marks[k].motion
	return topic
}

// A fieldTally counts the records in which a field showed one motion.
type fieldTally struct {
	moved int
	// fell counts those in which a count went down.
	fell int
}

// leastMoved is the fewest records that show a motion to be their list's.
const leastMoved = 3

// shows reports whether the tally is evidence for a motion of a field.
func (t fieldTally) shows(motion memory.Motion) bool {
	if motion == memory.IDRenews { // what a machine does to one record's id, it does to the next one's
		return t.moved > 0
	}
	return t.moved >= leastMoved && t.fell == 0
}

// surveyFields finds each slot's motion, and returns those that are their list's.
func (c *Comparison) surveyFields() (shown []showing) {
	changed := c.changedFields()
	if changed == nil {
		return nil
	}
	contents := c.recordContents()
	c.markStatuses(changed, contents)
	for _, k := range changed {
		c.marks[k].motion = c.motionOf(k, contents[c.next.slots[k].Record])
	}
	tallies := c.tallyMotions(changed)
	for _, topic := range slices.SortedFunc(maps.Keys(tallies), compareTopics) {
		if tallies[topic].shows(topic.Motion) {
			shown = append(shown, showing{topic, true})
		}
	}
	return shown
}

// changedFields returns the slots of lasting records that differ from the last capture.
func (c *Comparison) changedFields() (changed []int) {
	for k := range c.next.slots {
		slot := &c.next.slots[k]
		if c.marks[k].was.Now.Hash != slot.Now.Hash && c.isLastingField(slot) {
			changed = append(changed, k)
		}
	}
	return changed
}

func (c *Comparison) tallyMotions(changed []int) map[memory.Topic]fieldTally {
	tallies := map[memory.Topic]fieldTally{}
	for _, k := range changed {
		was, now, topic := &c.marks[k].was.Now, &c.next.slots[k].Now, c.fieldTopic(k)
		fell := topic.Motion == memory.NoMotion && memory.CountFell(was, now)
		if fell {
			topic.Motion = memory.CountGrows
		}
		if topic.Motion == memory.NoMotion {
			continue
		}
		t := tallies[topic]
		if fell {
			t.fell++
		} else {
			t.moved++
		}
		tallies[topic] = t
	}
	return tallies
}

// isLastingField reports whether a slot is in a record that was there on the last
// visit too, and is not what names it.
func (c *Comparison) isLastingField(slot *memory.Slot) bool {
	lasts := slot.Record != 0 && c.lists.presence[slot.Record].lasts()
	return lasts && slot.IsContent() && !slot.Is(memory.Pinned|memory.Title)
}

// sharedMotion returns the motion of slot k if its list has learned that as noise.
func (c *Comparison) sharedMotion(k int) memory.Motion {
	m := &c.marks[k]
	if m.motion != memory.NoMotion && c.mutes(c.fieldTopic(k)) {
		m.muteKey = c.fieldTopic(k).Key()
		return m.motion
	}
	return memory.NoMotion
}
