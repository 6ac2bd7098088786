package cif

import "github.com/cif/cif/internal/worddiff"

// A Span is a stretch of an edited block.
type Span struct {
	// Kind is [EditAdded], [EditRemoved], or empty for text that stayed.
	Kind EditKind
	Text string
}

// Spans compares the block word by word. The spans that are not added join up
// to Before, and those that are not removed to After. A number such as
// "1,299.00" is one word, and so is each character of a script without spaces.
func (e Edit) Spans() []Span {
	var spans []Span
	add := func(kind EditKind, text string) {
		if text != "" {
			spans = append(spans, Span{kind, text})
		}
	}
	for _, step := range worddiff.Compare(e.Before, e.After) {
		add("", step.Kept)
		add(EditRemoved, step.Removed)
		add(EditAdded, step.Added)
	}
	return spans
}
