package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/headline"
)

// Unified returns a result's edits as a unified diff without context, for tools
// that colour one. A block is a line, and lines are numbered within the diff. Each
// hunk's header says what the block belongs to. The [Headline]
// comes first, as a comment.
func Unified(r cif.Result, name string) string {
	edits := shownEdits(r)
	if len(edits) == 0 {
		return ""
	}
	var b strings.Builder
	if r.Headline != "" {
		fmt.Fprintln(&b, "#", Headline(r))
	}
	fmt.Fprintf(&b, "--- a/%s\n+++ b/%[1]s\n", clean(name))
	oldLine, newLine := 0, 0
	major := slices.DeleteFunc(slices.Clone(edits), func(e cif.Edit) bool { return !isMajor(e) })
	minor := slices.DeleteFunc(slices.Clone(edits), isMajor)
	for _, e := range slices.Concat(major, minor) {
		oldLines, newLines := min(len(e.Before), 1), min(len(e.After), 1)
		oldLine, newLine = oldLine+oldLines, newLine+newLines
		fmt.Fprintf(&b, "@@ -%d,%d +%d,%d @@ %s\n", oldLine, oldLines, newLine, newLines, hunkTitle(e))
		if e.Kind == cif.EditMoved {
			b.WriteString(" " + clean(e.After) + "\n")
			continue
		}
		if e.Before != "" {
			b.WriteString("-" + clean(e.Before) + "\n")
		}
		if e.After != "" {
			b.WriteString("+" + clean(e.After) + "\n")
		}
	}
	return b.String()
}

func hunkTitle(e cif.Edit) string {
	n := newEntry([]cif.Edit{e})
	place := headline.JoinFilled(headingSeparator, n.heading, n.title, name(e.Column))
	title := headline.JoinFilled(" ", cmp.Or(place, clean(e.Section)), inWords(e.Kind))
	if isMajor(e) {
		return title
	}
	return fmt.Sprintf("%s (minor: %s, key %s)", title, whyMinor(e), clean(e.Key))
}
