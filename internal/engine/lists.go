package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cif/cif/internal/history"
)

// A list learns two things as a whole: that a field moves in all its records, and
// that the records themselves are drawn anew for each request.

// lesson returns what is known of a topic, or nil.
func (c *Comparison) lesson(t history.Topic) *history.Lesson {
	if i, found := c.lessonAt[t]; found {
		return &c.next.lessons[i]
	}
	return nil
}

func (c *Comparison) mutes(t history.Topic) bool {
	l := c.lesson(t)
	return l != nil && l.Muted(&c.visit)
}

func (c *Comparison) openLessons() {
	c.next.lessons = history.Remembered(c.before.lessons, &c.visit)
	c.lessonAt = make(map[history.Topic]int, len(c.next.lessons))
	for i := range c.next.lessons {
		c.lessonAt[c.next.lessons[i].Topic] = i
	}
}

// A showing is a topic that a capture gives evidence for.
type showing struct {
	history.Topic
	mayMute bool
}

// learnLists adds the evidence of this capture.
func (c *Comparison) learnLists(shown []showing) {
	if !c.visit.Learns {
		return
	}
	for _, s := range shown {
		if c.lesson(s.Topic) == nil {
			c.lessonAt[s.Topic] = len(c.next.lessons)
			c.next.lessons = append(c.next.lessons, history.Lesson{Topic: s.Topic})
		}
		c.lesson(s.Topic).Learn(s.mayMute, &c.visit)
	}
	if c.visit.Repeat {
		for i := range c.next.lessons {
			c.next.lessons[i].Confirm(&c.visit)
		}
	}
}

func compareTopics(a, b history.Topic) int {
	return cmp.Or(cmp.Compare(a.List, b.List), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Motion, b.Motion))
}

// fieldTopic returns the topic of a slot's motion on this visit.
func (c *Comparison) fieldTopic(k int) history.Topic {
	slot := &c.next.slots[k]
	return history.Topic{List: c.next.records[slot.Record-1].List, Field: slot.Field, Motion: c.marks[k].motion}
}

// A fieldTally counts the records in which a field showed one motion.
type fieldTally struct{ moved, came, went int }

// leastMoved is the fewest records that show a motion to be their list's.
const leastMoved = 3

// surveyFields finds each slot's motion, and returns those that most records show.
func (c *Comparison) surveyFields() (shown []showing) {
	tallies := map[history.Topic]fieldTally{}
	for k := range c.next.slots {
		slot, m := &c.next.slots[k], &c.marks[k]
		if m.was.Now.Hash == slot.Now.Hash || !c.isLastingField(slot) {
			continue
		}
		if m.motion = c.motionOf(slot, m); m.motion == history.NoMotion {
			continue
		}
		t := tallies[c.fieldTopic(k)]
		t.moved++
		if !m.was.Now.Present() {
			t.came++
		}
		if !slot.Now.Present() {
			t.went++
		}
		tallies[c.fieldTopic(k)] = t
	}
	if len(tallies) == 0 {
		return nil
	}
	sizes := c.fieldSizes()
	for _, topic := range slices.SortedFunc(maps.Keys(tallies), compareTopics) {
		t, size := tallies[topic], sizes[history.Topic{List: topic.List, Field: topic.Field}]
		widespread := t.moved >= leastMoved && 2*t.moved >= size
		switch topic.Motion {
		case history.BadgeFlips:
			widespread = t.moved >= leastMoved && t.came > 0 && t.went > 0
		case history.IDRenews: // what a machine does to one record's id, it does to the next one's
			widespread = true
		}
		if widespread || c.mutes(topic) {
			shown = append(shown, showing{topic, true})
		}
	}
	return shown
}

// isLastingField reports whether a slot is in a record that was there on the last
// visit too, and is not what names it.
func (c *Comparison) isLastingField(slot *history.Slot) bool {
	lasts := slot.Record != 0 && c.presence[slot.Record]&(inLast|inNow) == inLast|inNow
	return lasts && slot.IsContent() && !slot.Is(history.Pinned|history.Title)
}

// labelWords is the most words around a count that make it a label, such as "(31 reviews)".
const labelWords = 3

// motionOf returns the slot's motion, if its record is of a kind in which that may
// be noise. A count or a badge is so only beside something that it is about: in a
// row of figures or of data, it is the point.
func (c *Comparison) motionOf(slot *history.Slot, m *mark) history.Motion {
	motion := history.MotionOf(&m.was.Now, &slot.Now, &c.visit)
	record := &c.next.records[slot.Record-1]
	isCard := record.Link != 0 && !slot.Is(history.Keyed) && slot.Now.Words <= labelWords
	if (motion == history.CountGrows || motion == history.BadgeFlips) && !isCard {
		return history.NoMotion
	}
	return motion
}

// fieldSizes counts the lasting records that have each field.
func (c *Comparison) fieldSizes() map[history.Topic]int {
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
