package engine

import (
	"cmp"

	"github.com/cif/cif/internal/memory"
)

// A list learns two things as a whole: that a field moves in all its records, and
// that the records themselves are drawn anew for each request.

// listFacts is what a comparison has found out about lists and their records.
type listFacts struct {
	presence  []presence           // by the number of the record
	turnovers map[uint32]*turnover // by the key of the list
	lessonAt  map[memory.Topic]int // the position of each topic's lesson

	// These are made when first needed.
	blocks    []int32         // by the number of the record
	oneOfMany []bool          // the same
	boards    map[uint32]bool // by the key of the list
	headers   [][]string      // by block
}

// lesson returns what is known of a topic, or nil.
func (c *Comparison) lesson(t memory.Topic) *memory.Lesson {
	if i, found := c.lists.lessonAt[t]; found {
		return &c.next.lessons[i]
	}
	return nil
}

func (c *Comparison) mutes(t memory.Topic) bool {
	l := c.lesson(t)
	return l != nil && l.Muted(&c.visit)
}

func (c *Comparison) openLessons() {
	c.next.lessons = memory.Remembered(c.before.lessons, &c.visit)
	c.lists.lessonAt = make(map[memory.Topic]int, len(c.next.lessons))
	for i := range c.next.lessons {
		c.lists.lessonAt[c.next.lessons[i].Topic] = i
	}
}

// A showing is a topic that a capture gives evidence for.
type showing struct {
	memory.Topic
	mayMute bool
}

// learnLists adds the evidence of this capture.
func (c *Comparison) learnLists(shown []showing) {
	if !c.visit.Learns {
		return
	}
	for _, s := range shown {
		if c.lesson(s.Topic) == nil {
			c.lists.lessonAt[s.Topic] = len(c.next.lessons)
			c.next.lessons = append(c.next.lessons, memory.Lesson{Topic: s.Topic})
		}
		c.lesson(s.Topic).Learn(s.mayMute, &c.visit)
	}
	if c.visit.Repeat {
		for i := range c.next.lessons {
			c.next.lessons[i].Confirm(&c.visit)
		}
	}
}

func compareTopics(a, b memory.Topic) int {
	return cmp.Or(cmp.Compare(a.List, b.List), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Motion, b.Motion))
}
