package engine

import (
	"cmp"
	"math/bits"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/memory"
)

// gradeEdits says of each edit whether it is minor.
func (c *Comparison) gradeEdits() {
	if len(c.Edits) == 0 || !c.engine.KeepText {
		return
	}
	core, weights := c.findCore(), c.engine.Weights
	isMajor := map[*Record]bool{}
	for i := range c.Edits {
		e := &c.Edits[i]
		e.Signs = c.signsOf(e, core)
		e.Certain = c.isAlwaysMajor(e, core)
		if !e.Certain && weights.Odds(&e.Signs) < c.engine.LeastOdds {
			e.Minor = weights.WhyMinor(&e.Signs)
		} else if e.Record != nil && e.Record.Whole != 0 {
			isMajor[e.Record] = true
		}
	}
	for i := range c.Edits { // a record comes or goes with one grade
		if e := &c.Edits[i]; isMajor[e.Record] {
			e.Minor = ""
		}
	}
}

// matters reports whether the caller has said so of slot k, or of its list.
func (c *Comparison) matters(k int) bool {
	slot := &c.next.slots[k]
	if slot.Is(memory.Mattered) || slot.Record == 0 {
		return slot.Is(memory.Mattered)
	}
	isUnmuted := func(t memory.Topic) bool { return c.lesson(t) != nil && c.lesson(t).Unmuted() }
	return isUnmuted(memory.Topic{List: c.fieldOf(k).List}) || isUnmuted(c.fieldTopic(k))
}

// isAlwaysMajor reports whether an edit is one that no score may demote.
func (c *Comparison) isAlwaysMajor(e *Edit, core *core) bool {
	slot := &c.next.slots[e.slot]
	switch {
	case e.Mattered || slot.Is(memory.Pinned) || c.engine.Selects:
		return true
	case e.Kind == Moved:
		return slot.Is(memory.Ranked) && core.distances[e.slot] <= grade.Even // its order is its content
	}
	isSuggestion := c.doc != nil && c.doc.Offer != nil && c.leadsElsewhere(slot)
	isRepriced := e.Kind == Modified && !isSuggestion && !isAnnouncement(slot)
	isOwnOffer := e.Protected && (isRepriced || core.distances[e.slot] <= grade.Even)
	return isOwnOffer || core.inMainList[slot.Record] && e.Signs[grade.Cosmetic] == 0
}

// leadsElsewhere reports whether a slot is in a record with a page of its own.
func (c *Comparison) leadsElsewhere(slot *memory.Slot) bool {
	return slot.Record != 0 && c.next.records[slot.Record-1].Link != 0
}

// sentenceBits is the binary logarithm of a length from which more says nothing.
const sentenceBits = 8

func (c *Comparison) signsOf(e *Edit, core *core) (s grade.Signs) {
	slot, was := &c.next.slots[e.slot], c.marks[e.slot].was
	text, distance := cmp.Or(e.After, e.Before), core.distances[e.slot]
	cameOrWent := e.Kind == Added || e.Kind == Removed
	s[grade.Always] = 1
	s[grade.Far], s[grade.FarAround] = uint8(distance), uint8(core.distanceAround(int(e.slot)))
	s[grade.Length] = uint8(min(bits.Len(uint(max(e.beforeSize, e.afterSize))), sentenceBits))
	s.Set(grade.OnlyMoved, e.Kind == Moved)
	s.Set(grade.Cosmetic, e.Kind == Modified && !slot.Is(memory.Keyed) && grade.IsCosmetic(e.Before, text))
	s.Set(grade.Recurs, cameOrWent && distance > usualNearest && was.Recurs(&slot.Now, &c.visit))
	s.Set(grade.Figure, e.Kind == Modified && grade.FiguresDiffer(e.Before, text))
	return s
}

func isAnnouncement(slot *memory.Slot) bool {
	return document.SectionID(slot.Section).Type() == layout.Announcement
}
