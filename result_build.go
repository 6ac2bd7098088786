package cif

import (
	"cmp"
	"encoding/hex"
	"slices"

	"github.com/cif/cif/internal/engine"
)

// newResult returns a result whose lists are empty, and not null in JSON.
func newResult(t ResultType) Result {
	return Result{
		Type: t, SectionsChanged: []string{}, Ignored: []Ignored{},
		Diff: Diff{Added: []string{}, Removed: []string{}, Changed: []Change{}, Moved: []string{}},
	}
}

// result writes a comparison out. If it reports, the result has a change, whose
// edits are returned for listEdits; if not, they are listed as ignored.
func (s *settings) result(c *engine.Comparison, report bool) (Result, []Edit) {
	r := newResult(TypeUnchanged)
	r.Score, r.Layers.DOM, r.EstimatedChangePercentage = c.Score, c.Score, c.Percentage
	r.Ignored = make([]Ignored, 0, len(c.Ignored))
	edits := make([]Edit, len(c.Edits))
	for i, e := range c.Edits {
		edits[i] = newEdit(e)
	}
	if report && len(edits) > 0 {
		r.Changed, r.Type = true, changeType(c)
	} else {
		why := ReasonBelowThreshold
		if c.Hidden {
			why = ReasonSectionModel
		}
		for _, e := range edits {
			r.Ignored = append(r.Ignored, e.ignoredAs(why))
		}
		edits = nil
	}
	for _, i := range c.Ignored {
		r.Ignored = append(r.Ignored, newIgnored(i))
	}
	return r, edits
}

func newIgnored(i engine.Ignored) Ignored {
	ignored := Ignored{Reason: Reason(i.Reason.String()), Before: i.Before, After: i.After}
	ignored.Section, ignored.Key = i.Section.String(), formatKey(i.Key)
	return ignored
}

func (e Edit) ignoredAs(why Reason) Ignored {
	return Ignored{Reason: why, Before: e.Before, After: e.After, Section: e.Section, Key: e.Key}
}

func changeType(c *engine.Comparison) ResultType {
	switch {
	case c.IsRedesign():
		return TypeRedesign
	case c.IsStructural():
		return TypeStructureChange
	}
	return TypeContentChange
}

func sectionNames(c *engine.Comparison) []string {
	names := make([]string, len(c.Sections))
	for i, id := range c.Sections {
		names[i] = id.String()
	}
	return names
}

func (r *Result) setHashes(content, stable [32]byte) {
	r.ContentHash, r.StableHash = hex.EncodeToString(content[:]), hex.EncodeToString(stable[:])
}

// listEdits completes a result with the edits of a comparison, but for those that
// fail the conditions, and caps its lists.
func (s *settings) listEdits(r *Result, c *engine.Comparison, edits []Edit, failing []bool) {
	counts := [...]*int{engine.Added: &r.Blocks.Added, engine.Removed: &r.Blocks.Removed, engine.Modified: &r.Blocks.Modified, engine.Moved: &r.Blocks.Moved}
	listed, announced := map[string]bool{}, map[*engine.Record]bool{}
	r.Edits = edits[:0] // filtered in place
	for i, e := range edits {
		if failing != nil && failing[i] && !c.Edits[i].Mattered {
			r.Ignored = append(r.Ignored, e.ignoredAs(ReasonCondition))
			continue
		}
		r.Edits = append(r.Edits, e)
		*counts[c.Edits[i].Kind]++
		if item := c.Edits[i].Item; item != nil {
			r.Events = append(r.Events, Item(*item))
		}
		if record := c.Edits[i].Record; record != nil && record.IsEvent && !announced[record] {
			announced[record] = true
			r.Events = append(r.Events, Item{Title: e.Record.Title, Link: e.Record.Link})
		}
		if !listed[e.Section] {
			listed[e.Section] = true
			r.SectionsChanged = append(r.SectionsChanged, e.Section)
		}
	}
	if r.Changed && len(r.Edits) == 0 && r.Visual == nil {
		r.Changed, r.Type = false, TypeUnchanged
	}
	r.grade()
	boundContext(r.Edits)
	limit := s.opts.Limits.withDefaults().MaxDiffBytes
	r.DiffEdits, r.Diff.Truncated = capEdits(r.Edits, limit)
	r.Diff.fill(r.DiffEdits)
	r.setIgnored(r.Ignored, limit)
}

// grade sets the importance of a result. A change of the screenshot alone is major,
// since nothing says what it is about.
func (r *Result) grade() {
	isMajor := func(e Edit) bool { return e.Importance == Major }
	switch {
	case !r.Changed:
		r.Importance = ""
	case len(r.Edits) == 0 || slices.ContainsFunc(r.Edits, isMajor):
		r.Importance = Major
	default:
		r.Importance = Minor
	}
}

// longIgnoredShare is the part of the limit that each side of an ignored block
// may fill, as a divisor.
const longIgnoredShare = 8

// setIgnored keeps as many entries as fit. Changes to chrome and to targets,
// which are many and of least interest, come last.
func (r *Result) setIgnored(all []Ignored, limit int) {
	rank := func(i Ignored) int {
		if i.Reason == ReasonChrome || i.Reason == ReasonTarget {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(all, func(a, b Ignored) int { return cmp.Compare(rank(a), rank(b)) })
	room, kept := limit, 0
	for ; kept < len(all); kept++ {
		i := &all[kept]
		i.Before, i.After = excerpt(i.Before, i.After, limit/longIgnoredShare)
		room -= len(i.Before) + len(i.After)
		if room < 0 && kept > 0 {
			break
		}
	}
	r.Ignored = all[:kept]
	r.IgnoredOmitted += len(all) - kept
}
