package report

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/headline"
)

const (
	arrow            = " → "
	headingSeparator = edit.HeadingSeparator
	columnSeparator  = ", " // as in [cif.Edit.Column]
	// elsewhere is the heading of edits that have none, after some that have one.
	elsewhere = "Elsewhere"
)

// An entry is what a reader takes for one change: a modified block, or the blocks
// of one record that came, went or moved.
type entry struct {
	kind cif.EditKind
	// heading, and the record's title and link, are clean.
	heading, title, link string
	// parts are the blocks, or the cells that changed in a row. There is at least one.
	parts []cif.Edit
	// showsTitle says that the parts' own text names the record.
	showsTitle bool
	// key is clean, and set if the entry is shown as minor.
	key string
}

// entries returns a result's changes in the page's order.
func entries(r cif.Result) []entry {
	var all []entry
	for edits := shownEdits(r); len(edits) > 0; {
		n := 1
		for n < len(edits) && continues(edits[0], edits[n]) {
			n++
		}
		all, edits = append(all, newEntry(edits[:n])), edits[n:]
	}
	return all
}

// shownEdits returns the edits that fit the cap. A result that was stored in
// format 1 has only its diff.
func shownEdits(r cif.Result) []cif.Edit {
	if len(r.Edits) > 0 && !r.Diff.Truncated {
		return r.Edits
	}
	if len(r.DiffEdits) > 0 {
		return r.DiffEdits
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

// continues reports whether next is a further block of the record that first starts.
func continues(first, next cif.Edit) bool {
	if next.Kind != first.Kind || next.Kind == cif.EditModified {
		return false
	}
	if first.Record == nil || next.Record == nil || *first.Record != *next.Record {
		return false
	}
	// Records may share a title. Another one starts as the first did, or is a row too.
	a, b := textOf(first), textOf(next)
	areRows := strings.Contains(a, "\t") && strings.Count(a, "\t") == strings.Count(b, "\t")
	return a != b && !areRows
}

func newEntry(edits []cif.Edit) entry {
	first := withoutDelimiters(edits[0])
	n := entry{kind: first.Kind, heading: clean(first.Heading), parts: append([]cif.Edit{first}, edits[1:]...)}
	if first.Record == nil {
		return n
	}
	title := first.Record.Title
	n.title, n.link = name(title), clean(first.Record.Link)
	n.heading = cmp.Or(withoutLast(n.heading, clean(title)), arrayNames(textOf(first)))
	if cells := changedCells(first); cells != nil {
		n.parts = cells
		return n
	}
	for i, e := range n.parts {
		n.parts[i] = withoutArrayPath(e)
	}
	if field, found := changedField(n.parts[0]); found {
		n.parts[0] = field
		return n
	}
	n.showsTitle = title != "" && moveToFront(n.parts, title)
	return n
}

// moveToFront puts first the shortest block that holds the title. It reports whether
// there is one.
func moveToFront(blocks []cif.Edit, title string) bool {
	i := -1
	for k, e := range blocks {
		isShorter := i < 0 || len(textOf(e)) < len(textOf(blocks[i]))
		if isShorter && strings.Contains(textOf(e), title) {
			i = k
		}
	}
	if i < 0 {
		return false
	}
	titled := blocks[i]
	copy(blocks[1:], blocks[:i])
	blocks[0] = titled
	return true
}

// withoutLast drops the innermost heading if it is the given title, so that the
// records of one list stand under one heading.
func withoutLast(heading, title string) string {
	if heading == title {
		return ""
	}
	return strings.TrimSuffix(heading, headingSeparator+title)
}

// label names what the entry is in, as far as its text does not. Several cells of
// a row each name their own column.
func (n *entry) label() string {
	title, column := n.title, ""
	if n.showsTitle {
		title = ""
	}
	if len(n.parts) == 1 {
		column = name(n.parts[0].Column)
	}
	return headline.JoinFilled(", ", title, column)
}

// partLabel returns what stands before one of the parts.
func (n *entry) partLabel(part cif.Edit) string {
	if len(n.parts) == 1 {
		return ""
	}
	return name(part.Column)
}

// isNewValue reports whether a part reads best as "label: old → new".
func (n *entry) isNewValue(part cif.Edit) bool {
	return n.kind == cif.EditModified && n.label() != "" && isShort(part)
}

// newLink returns the link of the record that has gained the entry, unless the
// entry's text has it.
func (n *entry) newLink() string {
	hasLink := func(e cif.Edit) bool { return strings.Contains(e.After, n.link) }
	if n.kind != cif.EditAdded || slices.ContainsFunc(n.parts, hasLink) {
		return ""
	}
	return n.link
}

// textOf returns an edit's block as it is now, or as it was when it went.
func textOf(e cif.Edit) string {
	if e.Kind == cif.EditRemoved {
		return e.Before
	}
	return e.After
}

// valueLength is the most characters that the eye compares with no marks to help it.
const valueLength = 32

// isShort reports whether both sides of an edit are a value, and not a sentence.
func isShort(e cif.Edit) bool {
	isValue := func(text string) bool { return text != "" && utf8.RuneCountInString(text) <= valueLength }
	return isValue(e.Before) && isValue(e.After)
}

// spans returns an edit word by word, clean, with long unchanged stretches abridged.
func spans(e cif.Edit) []cif.Span {
	all := e.Spans()
	for i := range all {
		span := &all[i]
		span.Text = clean(span.Text)
		if span.Kind == "" && len(all) > 1 {
			span.Text = abridge(span.Text, i > 0, i < len(all)-1)
		}
	}
	return all
}

const (
	// contextWords is about a sentence.
	contextWords = 30
	// abridgedFrom is the length from which leaving out saves more than it hides.
	abridgedFrom = 3 * contextWords
)

// abridge keeps of unchanged text the ends that border on a change.
func abridge(text string, keepStart, keepEnd bool) string {
	words := strings.Split(text, " ")
	if len(words) <= abridgedFrom {
		return text
	}
	kept := []string{"…"}
	if keepStart {
		kept = slices.Concat(words[:contextWords], kept)
	}
	if keepEnd {
		kept = append(kept, words[len(words)-contextWords:]...)
	}
	return strings.Join(kept, " ")
}
