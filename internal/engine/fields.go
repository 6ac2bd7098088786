package engine

import (
	"maps"
	"slices"

	"github.com/cif/cif/internal/history"
)

// fieldTopic returns the topic of a slot's motion on this visit.
func (c *Comparison) fieldTopic(k int) history.Topic {
	slot := &c.next.slots[k]
	return history.Topic{List: c.next.records[slot.Record-1].List, Field: slot.Field, Motion: c.marks[k].motion}
}

// A fieldTally counts the records in which a field showed one motion.
type fieldTally struct {
	moved, came, went int
	// fell counts those in which a count went down.
	fell int
}

// leastMoved is the fewest records that show a motion to be their list's.
const leastMoved = 3

// shows reports whether the tally is evidence for a motion of a field that so many
// records now have.
func (t fieldTally) shows(motion history.Motion, holders int) bool {
	switch motion {
	case history.IDRenews: // what a machine does to one record's id, it does to the next one's
		return t.moved > 0
	case history.CountGrows:
		return t.moved >= leastMoved && t.fell == 0
	case history.BadgeFlips: // a badge that is news, such as "Sold", stays on most that have it
		replaced, hadIt := t.moved-t.came-t.went, holders-t.came+t.went
		wanders := t.came > 0 && t.went > 0 && 2*t.went >= hadIt
		return t.moved >= leastMoved && (wanders || leastMoved*replaced >= holders)
	}
	return t.moved >= leastMoved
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
		keepsMoving := t.moved > 0 && topic.Motion != history.BadgeFlips && c.mutes(topic)
		if keepsMoving || t.shows(topic.Motion, holders[history.Topic{List: topic.List, Field: topic.Field}]) {
			shown = append(shown, showing{topic, true})
		}
	}
	return shown
}

func (c *Comparison) tallyFields() map[history.Topic]fieldTally {
	tallies := map[history.Topic]fieldTally{}
	for k := range c.next.slots {
		slot, m := &c.next.slots[k], &c.marks[k]
		was := &m.was.Now
		if was.Hash == slot.Now.Hash || !c.isLastingField(slot) {
			continue
		}
		m.motion = c.motionOf(slot, m)
		topic, fell := c.fieldTopic(k), m.motion == history.NoMotion && history.CountFell(was, &slot.Now)
		if fell {
			topic.Motion = history.CountGrows
		}
		if topic.Motion == history.NoMotion {
			continue
		}
		t := tallies[topic]
		t.add(was, &slot.Now, fell)
		tallies[topic] = t
	}
	return tallies
}

func (t *fieldTally) add(was, now *history.Block, fell bool) {
	switch {
	case fell:
		t.fell++
		return
	case !was.Present():
		t.came++
	case !now.Present():
		t.went++
	}
	t.moved++
}

// isLastingField reports whether a slot is in a record that was there on the last
// visit too, and is not what names it.
func (c *Comparison) isLastingField(slot *history.Slot) bool {
	lasts := slot.Record != 0 && c.presence[slot.Record].lasts()
	return lasts && slot.IsContent() && !slot.Is(history.Pinned|history.Title)
}

// motionOf returns the slot's motion, if its record is of a kind in which that may
// be noise. A count or a badge is so only beside something that it is about: in a
// row of figures or of data, it is the point.
func (c *Comparison) motionOf(slot *history.Slot, m *mark) history.Motion {
	motion := history.MotionOf(&m.was.Now, &slot.Now, &c.visit)
	record := &c.next.records[slot.Record-1]
	isCard := record.Link != 0 && !slot.Is(history.Keyed)
	if (motion == history.CountGrows || motion == history.BadgeFlips) && !isCard {
		return history.NoMotion
	}
	return motion
}

// fieldHolders counts the lasting records that have each field.
func (c *Comparison) fieldHolders() map[history.Topic]int {
	sizes := map[history.Topic]int{}
	for k := range c.next.slots {
		if slot := &c.next.slots[k]; slot.Now.Present() && c.isLastingField(slot) {
			sizes[history.Topic{List: c.next.records[slot.Record-1].List, Field: slot.Field}]++
		}
	}
	return sizes
}

// sharedMotion returns the motion of slot k if its list has learned that as noise.
func (c *Comparison) sharedMotion(k int) history.Motion {
	if m := &c.marks[k]; m.motion != history.NoMotion && c.mutes(c.fieldTopic(k)) {
		m.muteKey = c.fieldTopic(k).Key()
		return m.motion
	}
	return history.NoMotion
}
