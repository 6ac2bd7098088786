package layout

import (
	"strings"

	"github.com/cif/cif/internal/lexicon"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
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
		changesKind := i == 0 || labels[i] != labels[i-1] || (b.Flags^blocks[i-1].Flags)&page.Excluded != 0
		opensSection := isHeading(b) && b.Heading <= level || b.Flags&page.Starts != 0
		if changesKind || labels[i] == Content && opensSection {
			sections = append(sections, Section{Type: labels[i], First: i})
		}
		s := &sections[len(sections)-1]
		s.End = i + 1
		if s.Heading == "" && isHeading(b) {
			s.Heading = b.Text
		}
	}
	isFirst := true
	for i := range sections {
		s := &sections[i]
		if s.Type == Content {
			s.Type = classify(s.Heading, blocks[s.First:s.End], isFirst)
			isFirst = false
		}
	}
	return sections
}

// Sections start at headings down to usualLevel, and at most down to deepestLevel.
const usualLevel, deepestLevel = 2, 4

// sectionLevel returns the lowest level of heading that starts a section: the
// usual one, or a lower one if the content has too few such headings.
func sectionLevel(blocks []page.Block, labels []Type) uint8 {
	var count [7]int
	for i := range blocks {
		if labels[i] == Content {
			count[blocks[i].Heading]++
		}
	}
	level := uint8(usualLevel)
	for level < deepestLevel && count[level] == 0 && count[1] <= 1 {
		level++
	}
	return level
}

// headingRules name a section by a word in its heading. The first match wins.
var headingRules = [...]struct {
	words lexicon.List
	label Type
}{
	{lexicon.PricingHeadings, Pricing},
	{lexicon.EnterpriseHeadings, Enterprise},
	{lexicon.TestimonialsHeadings, Testimonials},
	{lexicon.FeaturesHeadings, Features},
	{lexicon.ActionHeadings, CTA},
}

// heroSize is more bytes than a headline and its pitch have.
const heroSize = 600

// classify names a section of the content.
func classify(heading string, blocks []page.Block, isFirst bool) Type {
	size := 0
	for i := range blocks {
		b := &blocks[i]
		if len(b.Text) < lineSize && value.HasPrice(b.Text, "") {
			return Pricing
		}
		size += len(b.Text)
	}
	if isFirst && blocks[0].Heading == 1 && size < heroSize {
		return Hero
	}
	if heading == "" || len(heading) >= menuItemSize {
		return Content
	}
	heading = strings.ToLower(heading)
	for _, rule := range headingRules {
		if rule.words.Within(heading) {
			return rule.label
		}
	}
	return Content
}
