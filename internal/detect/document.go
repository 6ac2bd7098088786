package detect

import (
	"context"
	"slices"
	"time"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/engine"
	"github.com/cif/cif/internal/memory"
)

// A Document is a capture as a reader sees it: blocks of text, free of markup,
// encoding and white space. It is immutable.
type Document struct {
	Content  *document.Document
	detector *Detector // that made it
	// Capture is kept so that it can be read again, in another dialect.
	Capture     *Capture
	body        uint64 // a quick hash of the raw bytes
	fingerprint uint64
	picture     *picture
	// review marks a capture that a Monitor judges again, after its refetches.
	review bool
}

// occasion returns a visit at the time of the document, without its content.
func (d *Document) occasion() engine.Visit {
	return engine.Visit{At: d.Capture.Time, Repeat: d.Capture.Repeat || d.review, Review: d.review}
}

// visit returns the document as the engine takes it.
func (d *Document) visit() engine.Visit {
	v := d.occasion()
	v.Document = d.Content
	return v
}

// inDialectOf returns a table with the delimiter and the header of the one that is
// known, so that only its cells can differ. It returns any other document as it is.
func (d *Document) inDialectOf(known *memory.Knowledge) *Document {
	if !d.Content.Page.Dialect.Differs(known.Dialect) {
		return d
	}
	// The body has been read once within the limits, so this needs no context.
	ctx, n := context.Background(), d.detector.Normalizer
	src := n.source(ctx, d.Capture)
	src.Dialect = known.Dialect
	content, err := n.read(ctx, src)
	if err != nil {
		return d
	}
	resaved := *d
	resaved.Content = content
	return &resaved
}

// MaxDiffBytes returns that limit of the detector that made the document.
func (d *Document) MaxDiffBytes() int { return d.detector.Limits.MaxDiffBytes }

// HasPicture reports whether a screenshot is attached.
func (d *Document) HasPicture() bool { return d.picture != nil }

// A Part is a section of a document, with the time that the caller gives it.
type Part struct {
	Doc     *Document
	Section *document.Section
	Time    time.Time
}

// VisitOf returns sections as the engine takes them, to compare with known. They
// are usually all of one document, but the caller may have picked some.
func VisitOf(sections []Part, known *memory.Knowledge) engine.Visit {
	if len(sections) == 0 {
		return engine.Visit{Document: &document.Document{Feed: known.Feed}}
	}
	last := sections[len(sections)-1]
	v := last.Doc.inDialectOf(known).visit()
	v.At = last.Time
	whole := slices.EqualFunc(sections, v.Document.Sections, func(s Part, part document.Section) bool {
		return s.Doc == last.Doc && s.Section.ID == part.ID
	})
	if whole {
		return v
	}
	picked := *v.Document
	picked.Sections = make([]document.Section, len(sections))
	for i, s := range sections {
		picked.Sections[i] = *s.Section
		picked.Feed = picked.Feed && s.Doc == last.Doc
	}
	v.Document = &picked
	return v
}
