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

// result writes a comparison out, with its edits as the diff or else as ignored.
func (s *settings) result(c *engine.Comparison, report bool) Result {
	r := newResult(TypeUnchanged)
	limit := s.opts.Limits.withDefaults().MaxDiffBytes
	r.Score, r.Layers.DOM, r.EstimatedChangePercentage = c.Score, c.Score, c.Percentage
	ignored := make([]Ignored, 0, len(c.Ignored))
	if report && len(c.Edits) > 0 {
		r.Changed, r.Type, r.SectionsChanged = true, changeType(c), sectionNames(c)
		r.setEdits(c.Edits, limit)
	} else {
		why := ReasonBelowThreshold
		if c.Hidden {
			why = ReasonSectionModel
		}
		for _, e := range c.Edits {
			ignored = append(ignored, Ignored{Reason: why, Before: e.Before, After: e.After})
		}
	}
	for _, i := range c.Ignored {
		ignored = append(ignored, Ignored{Reason: Reason(i.Reason.String()), Before: i.Before, After: i.After})
	}
	r.setIgnored(ignored, limit)
	return r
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

func (r *Result) setEdits(edits []engine.Edit, limit int) {
	counts := [...]*int{engine.Added: &r.Blocks.Added, engine.Removed: &r.Blocks.Removed, engine.Modified: &r.Blocks.Modified, engine.Moved: &r.Blocks.Moved}
	r.Edits = make([]Edit, len(edits))
	for i, e := range edits {
		r.Edits[i] = newEdit(e)
		*counts[e.Kind]++
		if e.Item != nil {
			r.Events = append(r.Events, Item(*e.Item))
		}
	}
	r.Diff.fill(r.Edits, limit)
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
