package cif

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/cif/cif/internal/slot"
)

// A Diff lists whole blocks as the page wrote them.
type Diff struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	Changed []Change `json:"changed"`
	// Moved holds the blocks that only moved.
	Moved []string `json:"moved"`
	// Truncated says that the diff reached [Limits.MaxDiffBytes]. Moved blocks
	// are the first to go, and very long ones are cut to the part that differs.
	Truncated bool `json:"truncated"`
}

// A Change is a modified block.
type Change struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// BlockDiff compares two documents with no history, under the options that made
// the second. It applies the rules that need no learning: scope, forms of noise
// and the caller's patterns. It does not ask whether the documents are usable.
func BlockDiff(before, after *Document) Result {
	j, first, second := after.judge, before.visit(), after.visit()
	second.repeat = false
	known, _ := j.weigh(&knowledge{}, first).learn(slot.Accept)
	v := j.weigh(known, second)
	r := v.result(v.alerts())
	_, stable := v.learn(v.outcome())
	r.setHashes(after.content.ContentHash(), stable)
	return r
}

func (r *Result) setHashes(content, stable [32]byte) {
	r.ContentHash, r.StableHash = hex.EncodeToString(content[:]), hex.EncodeToString(stable[:])
}

// result writes the verdict out, with its edits as the diff or else as ignored.
func (v *verdict) result(report bool) Result {
	r := newResult(TypeUnchanged)
	limit := v.judge.opts.Limits.withDefaults().MaxDiffBytes
	r.Score, r.Layers.DOM, r.EstimatedChangePercentage = v.score, v.score, v.percentage
	ignored := make([]Ignored, 0, len(v.Ignored))
	if report && len(v.Edits) > 0 {
		r.Changed, r.Type, r.SectionsChanged = true, v.changeType(), v.sectionNames()
		v.listEdits(&r)
		r.Diff.fill(r.Edits, limit)
	} else {
		why := ReasonBelowThreshold
		if v.muted {
			why = ReasonSectionModel
		}
		for _, e := range v.Edits {
			ignored = append(ignored, Ignored{why, e.Before, e.After})
		}
	}
	for _, i := range v.Ignored {
		ignored = append(ignored, Ignored{Reason(i.Reason.String()), i.Before, i.After})
	}
	r.setIgnored(ignored, limit)
	return r
}

func (v *verdict) sectionNames() []string {
	names := make([]string, len(v.sections))
	for i, id := range v.sections {
		names[i] = id.String()
	}
	return names
}

func (v *verdict) listEdits(r *Result) {
	counts := [...]*int{slot.Added: &r.Blocks.Added, slot.Removed: &r.Blocks.Removed, slot.Modified: &r.Blocks.Modified, slot.Moved: &r.Blocks.Moved}
	r.Edits = make([]Edit, len(v.Edits))
	for i, e := range v.Edits {
		r.Edits[i] = newEdit(e)
		*counts[e.Kind]++
		if v.newItems && e.Kind == slot.Added && e.Block >= 0 {
			r.Events = append(r.Events, Item(v.visit.doc.Items[e.Block]))
		}
	}
}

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
	r.Ignored = all[:0]
	for room := limit; len(all) > 0; all = all[1:] {
		i := all[0]
		i.Before, i.After = excerpt(i.Before, i.After, limit/8)
		if room -= len(i.Before) + len(i.After); room < 0 && len(r.Ignored) > 0 {
			break
		}
		r.Ignored = append(r.Ignored, i)
	}
	r.IgnoredOmitted += len(all)
}

func (d *Diff) fill(edits []Edit, limit int) {
	size := func(e Edit) int {
		if e.Kind == EditMoved {
			return len(e.After)
		}
		return len(e.Before) + len(e.After)
	}
	essential := 0
	for _, e := range edits {
		if e.Kind != EditMoved {
			essential += size(e)
		}
	}
	room := limit
	for _, moves := range [...]bool{false, true} {
		for _, e := range edits {
			if (e.Kind == EditMoved) != moves {
				continue
			}
			if whole := size(e); essential > limit || whole > limit {
				e.Before, e.After = excerpt(e.Before, e.After, limit/4)
				d.Truncated = d.Truncated || size(e) != whole
			}
			if size(e) > room && room < limit {
				d.Truncated = true
				continue
			}
			room -= size(e)
			d.add(e)
		}
	}
}

func (d *Diff) add(e Edit) {
	switch e.Kind {
	case EditAdded:
		d.Added = append(d.Added, e.After)
	case EditRemoved:
		d.Removed = append(d.Removed, e.Before)
	case EditModified:
		d.Changed = append(d.Changed, Change{e.Before, e.After})
	case EditMoved:
		d.Moved = append(d.Moved, e.After)
	}
}

// excerpt cuts two texts to about size bytes each, around their first difference.
func excerpt(a, b string, size int) (string, string) {
	if size = max(size, 16); len(a) <= size && len(b) <= size {
		return a, b
	}
	same := 0
	for a != b && same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := max(same-size/4, 0)
	cut := func(s string) string {
		part := strings.ToValidUTF8(s[from:min(from+size, len(s))], "")
		if from > 0 {
			part = "…" + part
		}
		if from+size < len(s) {
			part += "…"
		}
		return part
	}
	return cut(a), cut(b)
}
