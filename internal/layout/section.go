package layout

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/page"
)

// A Section is the blocks from First up to End.
type Section struct {
	Type       Type
	Heading    string
	First, End int
}

// Sections divides labelled blocks. A section starts where the label changes,
// and in the content at a section element or a heading of the top levels.
func Sections(blocks []page.Block, labels []Type) []Section {
	level := sectionLevel(blocks, labels)
	sections := make([]Section, 0, 32)
	for i := range blocks {
		b := &blocks[i]
		titled := b.Heading != 0 && b.Heading <= level
		if i == 0 || labels[i] != labels[i-1] || (b.Flags^blocks[i-1].Flags)&page.Excluded != 0 ||
			labels[i] == Content && (titled || b.Flags&page.Starts != 0) {
			sections = append(sections, Section{Type: labels[i], First: i})
		}
		s := &sections[len(sections)-1]
		if s.End = i + 1; s.Heading == "" && b.Heading != 0 {
			s.Heading = b.Text
		}
	}
	first := true
	for i := range sections {
		if s := &sections[i]; s.Type == Content {
			s.Type, first = classify(s.Heading, blocks[s.First:s.End], first), false
		}
	}
	return sections
}

// sectionLevel returns the lowest level of heading that starts a section: 2,
// or lower if the content has too few such headings.
func sectionLevel(blocks []page.Block, labels []Type) uint8 {
	var count [7]int
	for i := range blocks {
		if labels[i] == Content {
			count[blocks[i].Heading]++
		}
	}
	level := uint8(2)
	for level < 4 && count[level] == 0 && count[1] < 2 {
		level++
	}
	return level
}

// classify names a section of the content.
func classify(heading string, blocks []page.Block, first bool) Type {
	size, priced := 0, false
	for i := range blocks {
		b := &blocks[i]
		size += len(b.Text)
		priced = priced || len(b.Text) < 60 && isPriced(b)
	}
	if priced {
		return Pricing
	}
	if first && blocks[0].Heading == 1 && size < 600 {
		return Hero
	}
	if heading == "" || len(heading) >= 40 {
		return Content
	}
	heading = strings.ToLower(heading)
	for _, t := range typeWords {
		if slices.ContainsFunc(t.phrases, func(phrase string) bool { return strings.Contains(heading, phrase) }) {
			return t.Type
		}
	}
	return Content
}
