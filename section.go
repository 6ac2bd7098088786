package cif

import (
	"encoding/hex"
	"time"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/document"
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
	sections := make([]Section, len(d.doc.Content.Sections))
	for i := range sections {
		part := &d.doc.Content.Sections[i]
		sections[i] = Section{
			ID: part.ID.String(), Type: SectionType(part.ID.Type().String()), Heading: part.Heading,
			Hash: hex.EncodeToString(part.Sum[:]), Time: d.doc.Capture.Time, doc: d, part: part,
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

// partsOf passes over sections that were made by hand.
func partsOf(sections []Section) (parts []detect.Part) {
	for _, s := range sections {
		if s.part != nil {
			parts = append(parts, detect.Part{Doc: s.doc.doc, Section: s.part, Time: s.Time})
		}
	}
	return parts
}
