package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/headline"
)

var minorReasons = map[cif.MinorReason]string{
	cif.MinorOutside:   "outside the main content",
	cif.MinorMoved:     "the text only moved",
	cif.MinorCosmetic:  "only letter case, spacing or punctuation",
	cif.MinorScore:     "only a score in the title",
	cif.MinorRecurring: "the text has come and gone before",
}

// whyMinor gives the reason for a minor edit in plain words.
func whyMinor(e cif.Edit) string { return cmp.Or(minorReasons[e.Reason], inWords(e.Reason)) }

// isMajor is true too of an edit that was stored without a grade.
func isMajor(e cif.Edit) bool { return e.Importance != cif.Minor }

// A minorGroup is the entries that are minor for one reason.
type minorGroup struct {
	why     string
	entries []entry
}

func (g minorGroup) title() string { return headline.JoinFilled(": ", "Minor", g.why) }

// byGrade parts a result's entries, each part in the page's order. A record with
// one major block stays whole, among the major entries.
func byGrade(r cif.Result) (major []entry, minor []minorGroup) {
	for _, n := range entries(r) {
		if slices.ContainsFunc(n.parts, isMajor) {
			major = append(major, n)
			continue
		}
		why := whyMinor(n.parts[0])
		i := slices.IndexFunc(minor, func(g minorGroup) bool { return g.why == why })
		if i < 0 {
			i, minor = len(minor), append(minor, minorGroup{why: why})
		}
		n.key = clean(n.parts[0].Key)
		minor[i].entries = append(minor[i].entries, n)
	}
	return major, minor
}

// minorSummary counts the minor entries, as in "2 minor changes".
func minorSummary(groups []minorGroup) string {
	count := 0
	for _, g := range groups {
		count += len(g.entries)
	}
	if count == 1 {
		return "1 minor change"
	}
	return fmt.Sprintf("%d minor changes", count)
}
