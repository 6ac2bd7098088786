package condition

import "github.com/cif/cif/internal/engine"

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

// newTexts returns the text of the added and modified blocks, and if asked that
// of the removed ones.
func (g *group) newTexts(withRemoved bool) (texts []string) {
	for _, e := range g.edits {
		switch {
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
