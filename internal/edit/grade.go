package edit

import (
	"cmp"
	"math/bits"

	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/survey"
	"github.com/cif/cif/internal/value"
)

// gradeEdits says of each edit whether it is minor.
func (l *List) gradeEdits() {
	core, weights := l.Core(), l.options.Weights
	isMajor := map[*Record]bool{}
	for i := range l.Edits {
		e := &l.Edits[i]
		e.Signs = l.signsOf(e, core)
		e.Certain = l.isAlwaysMajor(e, core)
		if !e.Certain && weights.Odds(&e.Signs) < l.options.LeastOdds {
			e.Minor = weights.WhyMinor(&e.Signs)
		} else if e.Record != nil && e.Record.Whole != 0 {
			isMajor[e.Record] = true
		}
	}
	for i := range l.Edits { // a record comes or goes with one grade
		if e := &l.Edits[i]; isMajor[e.Record] {
			e.Minor = grade.None
		}
	}
}

// isAskedFor reports whether the caller has picked an edit's place.
func (l *List) isAskedFor(e *Edit) bool {
	return e.Mattered || l.Slots[e.slot].Is(memory.Pinned) || l.options.Selects
}

// isAlwaysMajor reports whether an edit is one that no score may demote.
func (l *List) isAlwaysMajor(e *Edit, core *survey.Core) bool {
	slot := &l.Slots[e.slot]
	switch {
	case l.isAskedFor(e):
		return true
	case e.Kind == Moved:
		return slot.Is(memory.Ranked) && core.Distances[e.slot] <= grade.Even // its order is its content
	}
	isSuggestion := core.IsSuggestion(l.Survey, int(e.slot))
	isRepriced := e.Kind == Modified && !isSuggestion && !slot.IsAnnouncement()
	isOwnOffer := e.Protected && (isRepriced || !isSuggestion && core.Distances[e.slot] <= grade.Even)
	isDateOfEdit := e.Signs[grade.Figure] != 0 && !slot.IsAnnouncement() && value.IsByline(e.After, l.reader.Language)
	return isOwnOffer || isDateOfEdit || core.InMainList[slot.Record] && e.Signs[grade.Cosmetic] == 0
}

// sentenceBits is the binary logarithm of a length from which more says nothing.
const sentenceBits = 8

func (l *List) signsOf(e *Edit, core *survey.Core) (s grade.Signs) {
	slot, was := &l.Slots[e.slot], l.Changes[e.slot].Was
	text, distance := cmp.Or(e.After, e.Before), core.Distances[e.slot]
	cameOrWent := e.Kind == Added || e.Kind == Removed
	s[grade.Always] = 1
	s[grade.Far], s[grade.FarAround] = uint8(distance), uint8(core.DistanceAround(int(e.slot)))
	s[grade.Length] = uint8(min(bits.Len(uint(max(e.beforeSize, e.afterSize))), sentenceBits))
	s.Set(grade.OnlyMoved, e.Kind == Moved)
	s.Set(grade.Cosmetic, e.Kind == Modified && !slot.Is(memory.Keyed) && grade.IsCosmetic(e.Before, text))
	s.Set(grade.Recurs, cameOrWent && distance > survey.UsualNearest && was.Recurs(&slot.Now, l.visit))
	s.Set(grade.Figure, e.Kind == Modified && grade.FiguresDiffer(e.Before, text))
	return s
}
