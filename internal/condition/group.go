package condition

import (
	"slices"
	"unicode/utf8"

	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/worddiff"
)

// A group is the edits of one record, or one edit outside any.
type group struct {
	key    subjectKey
	record *edit.Record
	// whole is edit.Added or edit.Removed if all of it came or went.
	whole     edit.Kind
	edits     []*edit.Edit
	positions []int // of its edits in the change
}

func groupsOf(edits []edit.Edit) (groups []group) {
	byRecord := map[*edit.Record]int{}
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
func (g *group) cameOrWent(how edit.Kind) bool {
	isOneBlock := g.record == nil || len(g.record.Texts) == 1
	return g.whole == how || slices.ContainsFunc(g.edits, func(e *edit.Edit) bool {
		if e.Kind == edit.Modified {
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
		case e.Kind == edit.Modified && withRemoved:
			texts = append(texts, e.After, e.Before)
		case e.Kind == edit.Added, e.Kind == edit.Modified:
			texts = append(texts, e.After)
		case e.Kind == edit.Removed && withRemoved:
			texts = append(texts, e.Before)
		}
	}
	return texts
}

// versions returns the group's blocks before and after the change. For what was
// removed, after is as it last was.
func (g *group) versions() (before, after []string) {
	switch {
	case g.record == nil && g.whole == edit.Removed:
		return nil, []string{g.edits[0].Before}
	case g.record == nil:
		return []string{g.edits[0].Before}, []string{g.edits[0].After}
	case g.whole != 0:
		return nil, g.record.Texts
	}
	earlier := map[string]string{} // by the new text
	var removed []string
	for _, e := range g.edits {
		if e.Kind == edit.Removed {
			removed = append(removed, e.Before)
		} else if e.Kind != edit.Moved {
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
