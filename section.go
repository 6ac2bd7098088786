package cif

import (
	"encoding/hex"
	"slices"
	"time"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/engine"
)

// A Section is a run of blocks with one purpose. Get sections from [Sectionize]:
// one made by hand has no blocks, and a [Field] passes over it.
type Section struct {
	// ID is the type and the place among sections of that type, as in
	// "pricing:nth-of-type(1)". It holds for one capture.
	ID      string
	Type    SectionType
	Heading string
	// Hash is a SHA-256 hash over the blocks, in hexadecimal.
	Hash string
	// Time is the capture's.
	Time time.Time

	doc  *Document
	part *document.Section
}

// A SectionType says what a section is for.
type SectionType string

// The main content. All but testimonials and content are strategic: the
// section model keeps them whole for longer.
const (
	SectionHero         SectionType = "hero"
	SectionFeatures     SectionType = "features"
	SectionPricing      SectionType = "pricing"
	SectionCTA          SectionType = "cta"
	SectionEnterprise   SectionType = "enterprise"
	SectionTestimonials SectionType = "testimonials"
	SectionContent      SectionType = "content"
)

// SectionAnnouncement is a bar above the content. It is watched, and strategic.
const SectionAnnouncement SectionType = "announcement"

// Chrome, which only [ScopePage] watches.
const (
	SectionNavigation SectionType = "navigation"
	SectionFooter     SectionType = "footer"
	SectionSidebar    SectionType = "sidebar"
	SectionAd         SectionType = "ad"
	SectionConsent    SectionType = "consent"
)

// Sectionize divides a document into sections, in the page's order. It needs
// no history. Every block is in exactly one section.
func Sectionize(d *Document) []Section {
	sections := make([]Section, len(d.content.Sections))
	for i := range sections {
		part := &d.content.Sections[i]
		sections[i] = Section{
			ID: part.ID.String(), Type: SectionType(part.ID.Type().String()), Heading: part.Heading,
			Hash: hex.EncodeToString(part.Sum[:]), Time: d.capture.Time, doc: d, part: part,
		}
	}
	return sections
}

// Blocks returns the section's blocks.
func (s Section) Blocks() []Block {
	if s.part == nil {
		return nil
	}
	return s.doc.export(s.part.Blocks)
}

// visitOf returns sections as the engine takes them, to compare with known. They
// are usually all of one document, but the caller may have picked some.
func visitOf(sections []Section, known *engine.Knowledge) engine.Visit {
	sections = slices.DeleteFunc(slices.Clone(sections), func(s Section) bool { return s.part == nil })
	if len(sections) == 0 {
		return engine.Visit{Document: &document.Document{Feed: known.Feed}}
	}
	last := sections[len(sections)-1]
	v := last.doc.inDialectOf(known).visit()
	v.At = last.Time
	whole := slices.EqualFunc(sections, v.Document.Sections, func(s Section, part document.Section) bool {
		return s.doc == last.doc && s.part.ID == part.ID
	})
	if whole {
		return v
	}
	picked := *v.Document
	picked.Sections = make([]document.Section, len(sections))
	for i, s := range sections {
		picked.Sections[i] = *s.part
		picked.Feed = picked.Feed && s.doc == last.doc
	}
	v.Document = &picked
	return v
}
