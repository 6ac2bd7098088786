package webhook

import (
	"cmp"
	"slices"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/report"
)

// forSending returns an alert without credentials, with a grade, and with its
// major edits first, where a cut spares them.
func forSending(a cif.Alert) cif.Alert {
	a = withoutCredentials(a)
	r := &a.Result
	if r.Changed && r.Importance == "" { // an older release stored it
		r.Importance = cif.Major
	}
	a.Edits, r.Edits, r.DiffEdits = majorFirst(a.Edits), majorFirst(r.Edits), majorFirst(r.DiffEdits)
	a.Earlier = allForSending(a.Earlier)
	return a
}

func allForSending(alerts []cif.Alert) (all []cif.Alert) {
	for _, a := range alerts {
		all = append(all, forSending(a))
	}
	return all
}

// ranked returns an alert with its major edits in the order of their categories,
// so that a cut spares those that matter most.
func ranked(a cif.Alert) cif.Alert {
	r := &a.Result
	a.Edits, r.Edits, r.DiffEdits = byRank(a.Edits), byRank(r.Edits), byRank(r.DiffEdits)
	return a
}

func byRank(edits []cif.Edit) []cif.Edit {
	major, minor := byGrade(edits)
	order := func(e cif.Edit) edit.Category { return edit.CategoryNamed(string(e.Category)) }
	slices.SortStableFunc(major, func(a, b cif.Edit) int { return cmp.Compare(order(a), order(b)) })
	return slices.Concat(major, minor)
}

func majorFirst(edits []cif.Edit) []cif.Edit { return slices.Concat(byGrade(edits)) }

func byGrade(edits []cif.Edit) (major, minor []cif.Edit) {
	for _, e := range edits {
		if e.Importance == cif.Minor {
			minor = append(minor, e)
		} else {
			major = append(major, e)
		}
	}
	return major, minor
}

// unfolded returns the report of r with other edits, each in full whatever its grade.
func unfolded(r cif.Result, edits []cif.Edit) string {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Importance, edits[i].Reason = "", ""
	}
	r.Changed, r.Edits, r.DiffEdits = true, edits, edits
	return report.Text(r, false)
}

// gradedLines returns the report of an alert: its major edits, its minor ones, and
// those that it takes along.
func gradedLines(a cif.Alert) string {
	var lines string
	switch major, minor := byGrade(editsOf(a)); {
	case len(minor) == 0:
		lines = report.Text(a.Result, false)
	case len(major) == 0:
		lines = unfolded(a.Result, minor)
	default:
		lines = unfolded(a.Result, major) + "Minor:\n" + unfolded(cif.Result{}, minor)
	}
	if len(a.Earlier) > 0 {
		lines += "Minor, from earlier checks:\n" + minorLines(a.Earlier)
	}
	return lines
}
