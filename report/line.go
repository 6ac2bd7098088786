package report

import (
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/headline"
)

// A lineStyle is how one format writes an entry as a line.
type lineStyle struct {
	// escape keeps a page's words from being markup.
	escape func(string) string
	// removed and added mark the words that differ.
	removed, added mark
	// marksBlocks says that whole blocks and values get the marks too.
	marksBlocks bool
	// link writes the address of a new record.
	link func(string) string
}

// A mark is what stands around some words.
type mark struct{ open, close string }

// line writes an entry, without its kind and heading.
func (s *lineStyle) line(n *entry) string {
	parts := make([]string, len(n.parts))
	for i, part := range n.parts {
		var text string
		switch {
		case n.isNewValue(part):
			text = s.block(cif.EditRemoved, part.Before) + arrow + s.block(cif.EditAdded, part.After)
		case part.Kind == cif.EditModified:
			text = s.words(part)
		default:
			text = s.block(part.Kind, textOf(part))
		}
		parts[i] = headline.JoinFilled(": ", s.escape(n.partLabel(part)), text)
	}
	separator := " · " // between blocks
	if n.kind == cif.EditModified {
		separator = "; " // between cells
	}
	line := headline.JoinFilled(": ", s.escape(n.label()), strings.Join(parts, separator))
	if n.key != "" {
		line = "(key " + s.escape(n.key) + ") " + line
	}
	if link := n.newLink(); link != "" {
		line += " " + s.link(link)
	}
	return line
}

func (s *lineStyle) block(kind cif.EditKind, text string) string {
	if !s.marksBlocks {
		kind = ""
	}
	return s.marked(kind, clean(text))
}

// words writes a modified block with the words that differ marked.
func (s *lineStyle) words(e cif.Edit) string {
	var b strings.Builder
	for _, span := range spans(e) {
		b.WriteString(s.marked(span.Kind, span.Text))
	}
	return b.String()
}

// marked escapes a clean text, and marks it by its kind. Spaces stay outside the
// marks, where Markdown needs them.
func (s *lineStyle) marked(kind cif.EditKind, text string) string {
	core := strings.TrimSpace(text)
	if core == "" {
		return text
	}
	var m mark
	switch kind {
	case cif.EditRemoved:
		m = s.removed
	case cif.EditAdded:
		m = s.added
	}
	lead, trail, _ := strings.Cut(text, core)
	return lead + m.open + s.escape(core) + m.close + trail
}
