package report

import (
	"fmt"
	"strings"

	"github.com/cif/cif"
)

// Text returns a result's edits for a terminal or a log, a line each. With
// colour, changed words are red and green; without, they are [-removed-] and
// {+added+}.
func Text(r cif.Result, colour bool) string {
	removed, added := [2]string{"[-", "-]"}, [2]string{"{+", "+}"}
	if colour {
		removed, added = [2]string{"\x1b[31;9m", "\x1b[0m"}, [2]string{"\x1b[32;1m", "\x1b[0m"}
	}
	signs := map[cif.EditKind]string{cif.EditModified: "~ ", cif.EditAdded: "+ ", cif.EditRemoved: "- ", cif.EditMoved: "> "}
	var b strings.Builder
	for _, e := range edits(r) {
		line := clean(e.After)
		if e.Kind == cif.EditModified || colour {
			line = markSpans(e, func(s string) string { return s }, removed, added)
		} else if e.Kind == cif.EditRemoved {
			line = clean(e.Before)
		}
		b.WriteString(signs[e.Kind] + line + "\n")
	}
	if r.Visual != nil {
		for _, region := range r.Visual.Regions[:min(len(r.Visual.Regions), 20)] {
			fmt.Fprintf(&b, "# %d×%d pixels at %d,%d\n", region.Width, region.Height, region.X, region.Y)
		}
	}
	if r.Diff.Truncated {
		b.WriteString(truncatedNote + "\n")
	}
	return b.String()
}

// Unified returns a result's edits as a unified diff without context, for tools
// that colour one. A block is a line, and lines are numbered within the diff.
func Unified(r cif.Result, name string) string {
	var b strings.Builder
	oldLine, newLine := 0, 0
	for _, e := range edits(r) {
		if b.Len() == 0 {
			fmt.Fprintf(&b, "--- a/%s\n+++ b/%[1]s\n", clean(name))
		}
		removed, added := min(len(e.Before), 1), min(len(e.After), 1)
		oldLine, newLine = oldLine+removed, newLine+added
		fmt.Fprintf(&b, "@@ -%d,%d +%d,%d @@ %s\n", oldLine, removed, newLine, added, clean(strings.TrimSpace(e.Section+" "+string(e.Kind))))
		if e.Kind == cif.EditMoved {
			b.WriteString(" " + clean(e.After) + "\n")
			continue
		}
		b.WriteString(strings.Repeat("-"+clean(e.Before)+"\n", removed) + strings.Repeat("+"+clean(e.After)+"\n", added))
	}
	return b.String()
}

// Markdown returns a result for chat and mail: a headline, the edits with
// changed words marked, and a count of what was ignored.
func Markdown(r cif.Result, title string) string {
	var b strings.Builder
	b.WriteString("**" + escapeMarkdown(Headline(r)) + "**")
	if title != "" {
		b.WriteString(" · " + escapeMarkdown(title))
	}
	for _, paragraph := range []string{r.Summary, tally(r)} {
		if paragraph != "" {
			b.WriteString("\n\n" + escapeMarkdown(paragraph))
		}
	}
	b.WriteString("\n\n")
	labels := map[cif.EditKind]string{cif.EditModified: "Changed", cif.EditAdded: "Added", cif.EditRemoved: "Removed", cif.EditMoved: "Moved"}
	for _, e := range edits(r) {
		b.WriteString("- " + labels[e.Kind] + ": " + markSpans(e, escapeMarkdown, [2]string{"~~", "~~"}, [2]string{"**", "**"}) + "\n")
	}
	if r.Diff.Truncated {
		b.WriteString("\n" + truncatedNote + "\n")
	}
	if summary := ignoredSummary(r); summary != "" {
		b.WriteString("\nIgnored: " + escapeMarkdown(summary) + "\n")
	}
	return strings.ReplaceAll(b.String(), "~~**", "~~ **")
}

// escapeMarkdown puts a backslash before all that could start markup or a link,
// and a word joiner after "@", so that nobody is mentioned.
func escapeMarkdown(text string) string {
	text = strings.TrimSpace(clean(text))
	var b strings.Builder
	for i, r := range text {
		inWord := i+1 < len(text) && text[i+1] > '9'
		startsLine := i < 10 && strings.Trim(text[:i], "0123456789") == "" && strings.ContainsRune("-+=.)", r) && (i == 0 || strings.HasPrefix(text[i+1:], " "))
		if strings.ContainsRune("\\`*_~[]<>&!#|$", r) || r == ':' && strings.HasPrefix(text[i:], "://") || r == '.' && inWord || startsLine {
			b.WriteByte('\\')
		}
		if b.WriteRune(r); r == '@' {
			b.WriteRune('\u2060')
		}
	}
	return b.String()
}

// ignoredSummary counts what was ignored by reason, as in "2 clock, 1 cyclic".
func ignoredSummary(r cif.Result) string {
	counts := map[cif.Reason]int{}
	var order []cif.Reason
	for _, i := range r.Ignored {
		if counts[i.Reason]++; counts[i.Reason] == 1 {
			order = append(order, i.Reason)
		}
	}
	var parts []string
	for _, reason := range order {
		parts = append(parts, fmt.Sprintf("%d %s", counts[reason], strings.ReplaceAll(string(reason), "_", " ")))
	}
	if r.IgnoredOmitted > 0 {
		parts = append(parts, fmt.Sprintf("%d more", r.IgnoredOmitted))
	}
	return strings.Join(parts, ", ")
}
