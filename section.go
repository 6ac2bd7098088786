package cif

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"time"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/layout"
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

	part *part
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

// What only [ScopePage] watches: announcement bars, which are strategic, and chrome.
const (
	SectionAnnouncement SectionType = "announcement"
	SectionNavigation   SectionType = "navigation"
	SectionFooter       SectionType = "footer"
	SectionSidebar      SectionType = "sidebar"
	SectionAd           SectionType = "ad"
	SectionConsent      SectionType = "consent"
)

// Sectionize divides a document into sections, in the page's order. It needs
// no history. Every block is in exactly one section.
func Sectionize(d *Document) []Section {
	sections := make([]Section, len(d.parts))
	for i := range d.parts {
		p := &d.parts[i]
		sections[i] = Section{
			ID: p.id.String(), Type: SectionType(p.Type.String()), Heading: p.Heading,
			Hash: hex.EncodeToString(p.sum[:]), Time: d.time, part: p,
		}
	}
	return sections
}

// Blocks returns the section's blocks.
func (s Section) Blocks() []Block {
	if s.part == nil {
		return nil
	}
	return s.part.doc.blocks(s.part.First, s.part.End)
}

// A part is a section as the engine handles it, without strings to build.
type part struct {
	layout.Section
	doc *Document
	id  sectionID
	sum [32]byte
}

// A sectionID packs a section's place among those of its type, and that type.
type sectionID uint32

const typeBits = 4

func (id sectionID) kind() layout.Type { return layout.Type(id&(1<<typeBits-1)) % layout.NumTypes }

func (id sectionID) String() string {
	return id.kind().String() + ":nth-of-type(" + strconv.Itoa(int(id>>typeBits)) + ")"
}

// divide sets the document's parts. Blocks past the labels are content.
func (d *Document) divide(labels layout.Labels) {
	rest := layout.AllContent(len(d.page.Blocks) - len(labels.Types))
	d.embedded = append(labels.Embedded, rest.Embedded...)
	sections := layout.Sections(d.page.Blocks, append(labels.Types, rest.Types...))
	d.parts = make([]part, len(sections))
	d.text = 1
	var counts [layout.NumTypes]sectionID
	hashes := make([]byte, 0, 1024)
	for i, s := range sections {
		hashes = hashes[:0]
		for k := s.First; k < s.End; k++ {
			b := &d.page.Blocks[k]
			hashes = binary.LittleEndian.AppendUint64(hashes, b.Hash)
			flags := uint64(b.Flags)
			if d.embedded[k] {
				flags |= 1 << 7
			}
			d.text = form.Mix(d.text^b.Hash, uint64(b.TargetHash)<<32|flags<<16|uint64(b.Heading)<<8|uint64(s.Type))
		}
		counts[s.Type]++
		d.parts[i] = part{s, d, counts[s.Type]<<typeBits | sectionID(s.Type), sha256.Sum256(hashes)}
	}
}
