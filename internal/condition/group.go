package condition

import (
	"slices"
	"unicode/utf8"

	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/worddiff"
)

// A group is the edits of one record, or one edit outside any.
type group struct {
	key    subjectKey
	record *engine.Record
	// whole is engine.Added or engine.Removed if all of it came or went.
	whole     engine.Kind
	edits     []*engine.Edit
	positions []int // of its edits in the change
}

func groupsOf(edits []engine.Edit) (groups []group) {
	byRecord := map[*engine.Record]int{}
	for i := range edits {
		e := &edits[i]
		at, known := byRecord[e.Record]
		switch {
		case e.Record == nil:
			at = len(groups)
			groups = append(groups, group{key: blockKeys | subjectKey(e.Key), whole: e.Kind})
		case !known:
			at = len(groups)
			byRecord[e.Record] = at
			groups = append(groups, group{key: recordKeys | subjectKey(e.Record.Key), record: e.Record, whole: e.Record.Whole})
		}
		groups[at].edits = append(groups[at].edits, e)
		groups[at].positions = append(groups[at].positions, i)
	}
	return groups
}

// Lengths of text, in characters, below which it is a label or a badge.
const (
	shortestSentence = 50
	shortestNotice   = 20
)

// cameOrWent reports whether a group counts as added, or as removed. Besides one
// that came or went whole, that is a record that gained or lost a sentence, and
// a text in the place of an unrelated one.
func (g *group) cameOrWent(how engine.Kind) bool {
	isOneBlock := g.record == nil || len(g.record.Texts) == 1
	return g.whole == how || slices.ContainsFunc(g.edits, func(e *engine.Edit) bool {
		if e.Kind == engine.Modified {
			return isOneBlock && isReplacement(e.Before, e.After)
		}
		return e.Kind == how && utf8.RuneCountInString(e.Before+e.After) >= shortestSentence
	})
}

// isReplacement reports whether two texts share only the odd word.
func isReplacement(before, after string) bool {
	const mostKept = 0.25 // of the shorter
	shorter := min(utf8.RuneCountInString(before), utf8.RuneCountInString(after))
	kept := 0
	for _, step := range worddiff.Compare(before, after) {
		kept += utf8.RuneCountInString(step.Kept)
	}
	return shorter >= shortestNotice && float64(kept) <= mostKept*float64(shorter)
}

// newTexts returns the text of the added and modified blocks, and if asked the
// text that went.
func (g *group) newTexts(withRemoved bool) (texts []string) {
	for _, e := range g.edits {
		switch {
		case e.Kind == engine.Modified && withRemoved:
			texts = append(texts, e.After, e.Before)
		case e.Kind == engine.Added, e.Kind == engine.Modified:
			texts = append(texts, e.After)
		case e.Kind == engine.Removed && withRemoved:
			texts = append(texts, e.Before)
		}
	}
	return texts
}

// versions returns the group's blocks before and after the change. For what was
// removed, after is as it last was.
func (g *group) versions() (before, after []string) {
	switch {
	case g.record == nil && g.whole == engine.Removed:
		return nil, []string{g.edits[0].Before}
	case g.record == nil:
		return []string{g.edits[0].Before}, []string{g.edits[0].After}
	case g.whole != 0:
		return nil, g.record.Texts
	}
	earlier := map[string]string{} // by the new text
	var removed []string
	for _, e := range g.edits {
		if e.Kind == engine.Removed {
			removed = append(removed, e.Before)
		} else if e.Kind != engine.Moved {
			earlier[e.After] = e.Before
		}
	}
	for _, text := range g.record.Texts {
		if old, edited := earlier[text]; edited {
			text = old
		}
		before = append(before, text)
	}
	return append(removed, before...), g.record.Texts
}
