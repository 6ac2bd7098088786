package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cif/cif"
)

const (
	arrow            = " → "
	headingSeparator = " › " // as in [cif.Edit.Heading]
)

// An entry is what a reader takes for one change: a modified block, or the blocks
// of one record that came, went or moved. All but its edits are clean.
type entry struct {
	kind    cif.EditKind
	heading string
	// title and link are the record's, and column is the table's.
	title, link, column string
	edits               []cif.Edit
	// showsTitle says that the edits' own text names the record.
	showsTitle bool
}

// entries returns a result's changes in the page's order.
func entries(r cif.Result) []entry {
	var all []entry
	for _, e := range shownEdits(r) {
		if len(all) == 0 || !all[len(all)-1].continuesWith(e) {
			all = append(all, newEntry(e))
		}
		all[len(all)-1].add(e)
	}
	return all
}

// shownEdits returns the edits that fit the cap. A result that was stored by the
// first release has only its diff.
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

func newEntry(e cif.Edit) entry {
	n := entry{kind: e.Kind, heading: clean(e.Heading), column: name(e.Column)}
	if e.Record != nil {
		n.title, n.link = name(e.Record.Title), clean(e.Record.Link)
		n.heading = withoutLast(n.heading, clean(e.Record.Title))
	}
	return n
}

// withoutLast drops the innermost heading if it is the given title, so that the
// records of one list stand under one heading.
func withoutLast(heading, title string) string {
	if heading == title {
		return ""
	}
	return strings.TrimSuffix(heading, headingSeparator+title)
}

// continuesWith reports whether an edit is a further block of the entry's record.
func (n *entry) continuesWith(e cif.Edit) bool {
	first := n.edits[0]
	if e.Kind != n.kind || e.Kind == cif.EditModified {
		return false
	}
	if e.Record == nil || first.Record == nil || *e.Record != *first.Record {
		return false
	}
	return textOf(e) != textOf(first) // or else it starts a record with the same title
}

func (n *entry) add(e cif.Edit) {
	if n.title != "" && n.column != "" {
		e = changedCells(e)
	}
	n.edits = append(n.edits, e)
	n.showsTitle = n.showsTitle || e.Record != nil && strings.Contains(textOf(e), e.Record.Title)
}

// label names what the entry is in, as far as its text does not.
func (n *entry) label() string {
	if n.showsTitle {
		return n.column
	}
	return joinFilled(", ", n.title, n.column)
}

// isNewValue reports whether the entry reads best as "label: old → new".
func (n *entry) isNewValue() bool {
	return n.kind == cif.EditModified && n.label() != "" && isShort(n.edits[0])
}

// textOf returns an edit's block as it is now, or as it was when it went.
func textOf(e cif.Edit) string {
	if e.Kind == cif.EditRemoved {
		return e.Before
	}
	return e.After
}

// changedCells cuts a modified row of a table down to the cells that differ.
func changedCells(e cif.Edit) cif.Edit {
	before, after := strings.Split(e.Before, "\t"), strings.Split(e.After, "\t")
	if e.Kind != cif.EditModified || len(before) != len(after) {
		return e
	}
	var was, now []string
	for i := range before {
		if before[i] != after[i] {
			was, now = append(was, before[i]), append(now, after[i])
		}
	}
	e.Before, e.After = strings.Join(was, "\t"), strings.Join(now, "\t")
	return e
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
