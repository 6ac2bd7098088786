// Package report shows results and fields to people: as a web page, as Markdown,
// as a unified diff, and for a terminal.
//
// Whatever a page says stays text in every format: its markup, Markdown and
// terminal escapes have no effect. The layout of the output may change.
package report

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/cif/cif"
)

// Headline says in a few words what a result is.
func Headline(r cif.Result) string {
	switch {
	case r.Type == cif.TypeInitial:
		return "Baseline stored"
	case r.Type == cif.TypeUnusable:
		why := strings.ReplaceAll(string(r.Fault), "_", " ")
		if r.Detail != "" {
			why += " (" + r.Detail + ")"
		}
		return clean("Unusable capture: " + why)
	case r.Type == cif.TypeRebaselined:
		return "Baseline renewed"
	case r.Type == cif.TypeRedesign:
		return "The page changed: it was redesigned"
	case r.Changed:
		return "The page changed"
	}
	return "No change"
}

// tally counts a result's edits in words.
func tally(r cif.Result) string {
	var parts []string
	for i, n := range [...]int{r.Blocks.Modified, r.Blocks.Added, r.Blocks.Removed, r.Blocks.Moved} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, [...]string{"modified", "added", "removed", "moved"}[i]))
		}
	}
	if r.Visual != nil {
		parts = append(parts, fmt.Sprintf("%.3g%% of the screenshot", 100*r.Visual.Share))
	}
	return strings.Join(parts, ", ")
}

const truncatedNote = "The diff is cut short."

// edits returns what to show: the edits in the page's order if the result has
// them and they fit the cap, and else its diff.
func edits(r cif.Result) []cif.Edit {
	if len(r.Edits) > 0 && !r.Diff.Truncated {
		return r.Edits
	}
	var all []cif.Edit
	for _, c := range r.Diff.Changed {
		all = append(all, cif.Edit{Kind: cif.EditModified, Before: c.Before, After: c.After})
	}
	for _, text := range r.Diff.Added {
		all = append(all, cif.Edit{Kind: cif.EditAdded, After: text})
	}
	for _, text := range r.Diff.Removed {
		all = append(all, cif.Edit{Kind: cif.EditRemoved, Before: text})
	}
	for _, text := range r.Diff.Moved {
		all = append(all, cif.Edit{Kind: cif.EditMoved, Before: text, After: text})
	}
	return all
}

// clean makes text one line without controls, with a bar between cells.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return '\ufffd'
		}
		return r
	}, strings.ReplaceAll(text, "\t", " | "))
}

// markSpans writes an edit word by word, with the given marks around what was
// removed and added. Spaces stay outside the marks.
func markSpans(e cif.Edit, escape func(string) string, removed, added [2]string) string {
	var b strings.Builder
	for _, span := range e.Spans() {
		text := clean(span.Text)
		marks := map[cif.EditKind][2]string{cif.EditRemoved: removed, cif.EditAdded: added}[span.Kind]
		lead, core := text[:len(text)-len(strings.TrimLeft(text, " "))], strings.TrimSpace(text)
		if b.WriteString(lead); core != "" {
			b.WriteString(marks[0] + escape(core) + marks[1] + text[len(lead)+len(core):])
		}
	}
	return b.String()
}
