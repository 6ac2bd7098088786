// Package layout tells a page's content from the chrome around it, and divides
// both into sections. It labels and never deletes, and in doubt says content.
package layout

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/page"
)

// A Type is the label of a block or a section.
type Type uint8

// The types. Their numbers are stored in states.
const (
	Content Type = iota
	Hero
	Features
	Pricing
	CTA
	Enterprise
	Testimonials
	Announcement
	Navigation
	Footer
	Sidebar
	Ad
	Consent
	NumTypes
)

var typeNames = [NumTypes]string{
	"content", "hero", "features", "pricing", "cta", "enterprise", "testimonials", "announcement",
	"navigation", "footer", "sidebar", "ad", "consent",
}

func (t Type) String() string { return typeNames[t] }

// Main reports whether the type is part of the main content.
func (t Type) Main() bool { return t < Announcement }

// Strategic reports whether the type carries a company's offer.
func (t Type) Strategic() bool { return t != Content && t != Testimonials && t <= Announcement }

// A span is the blocks from first up to end.
type span struct{ first, end int32 }

func (s span) holds(i int32) bool { return s.first <= i && i < s.end }
func (s span) covers(t span) bool { return s.first <= t.first && t.end <= s.end }

type labeller struct {
	*page.Page
	labels []Type
	sums   []measure // of the blocks before each
	all    span
	// main is what the page declares as its content, and may be empty.
	main     span
	declared bool
	footer   span  // the largest
	headline int32 // the first h1 that is no logo, or -1
}

// A measure is an amount of text, in bytes, and how much of it is in links.
type measure struct{ size, linked int32 }

func (m measure) prose() int32 { return m.size - m.linked }

// linkDense reports whether half of the text or more is links.
func (m measure) linkDense() bool { return 2*m.linked >= m.size }

func (l *labeller) measure(s span) measure {
	return measure{l.sums[s.end].size - l.sums[s.first].size, l.sums[s.end].linked - l.sums[s.first].linked}
}

// Labels say what each block of a page is.
type Labels struct {
	// Types holds Content or a kind of chrome for each block.
	Types []Type
	// Embedded marks the links of chrome that stand amid the content.
	Embedded []bool
	// ContentSize is the length of the content. If it is zero, the page is all
	// chrome, and is labelled as content for want of any other.
	ContentSize int
}

// AllContent returns the labels of so many blocks that have no chrome.
func AllContent(blocks int) Labels {
	return Labels{Types: make([]Type, blocks), Embedded: make([]bool, blocks)}
}

// Label tells a page's content from its chrome. It leaves p as it is.
func Label(p *page.Page) Labels {
	labels := AllContent(len(p.Blocks))
	n := int32(len(p.Blocks))
	l := labeller{Page: p, labels: labels.Types, sums: make([]measure, n+1), all: span{0, n}, headline: -1}
	for i := range p.Blocks {
		b := &p.Blocks[i]
		l.sums[i+1] = measure{l.sums[i].size + int32(len(b.Text)), l.sums[i].linked + b.Linked}
	}
	l.findMain()
	l.labelRegions()
	l.labelByHeading()
	if l.trustsMain() {
		l.labelOutsideMain()
	}
	l.labelAfterFooter()
	l.labelEdges()
	for i := range p.Blocks {
		switch {
		case p.Blocks[i].Flags&page.Title != 0:
			l.labels[i] = Navigation
		case l.labels[i] == Content:
			labels.ContentSize += len(p.Blocks[i].Text)
		case l.embedded(int32(i)):
			labels.Embedded[i] = true
		}
	}
	if labels.ContentSize == 0 {
		clear(l.labels)
	}
	return labels
}

// embedded reports whether a block of chrome is a link amid the content: a
// suggestion to read on, or an entry in a table of contents.
func (l *labeller) embedded(i int32) bool {
	b := &l.Blocks[i]
	if !l.main.holds(i) || b.FirstTarget == b.EndTarget {
		return false
	}
	target := l.Targets[b.FirstTarget]
	return l.labels[i] == Sidebar && i > l.headline || l.labels[i] == Navigation && len(target) > 1 && target[0] == '#'
}

func (l *labeller) findMain() {
	for i := range l.Regions {
		if r := &l.Regions[i]; (r.Atom == atom.Main || r.Role == "main") && r.First < r.End {
			if !l.declared {
				l.main, l.declared = span{r.First, r.End}, true
			}
			l.main = span{min(l.main.first, r.First), max(l.main.end, r.End)}
		}
	}
	isHeadline := func(b page.Block) bool { return b.Heading == 1 && b.Linked == 0 }
	if i := slices.IndexFunc(l.Blocks[l.main.first:l.main.end], isHeadline); i >= 0 {
		l.headline = l.main.first + int32(i)
	} else {
		l.headline = int32(slices.IndexFunc(l.Blocks, isHeadline))
	}
}

// set labels the blocks of s that are still content.
func (l *labeller) set(s span, t Type) {
	for i := s.first; i < s.end; i++ {
		if l.labels[i] == Content {
			l.labels[i] = t
		}
	}
}

// content measures the blocks of s that are still content.
func (l *labeller) content(s span) (m measure) {
	for i := s.first; i < s.end; i++ {
		if l.labels[i] == Content {
			m.size, m.linked = m.size+int32(len(l.Blocks[i].Text)), m.linked+l.Blocks[i].Linked
		}
	}
	return m
}

func (l *labeller) any(s span, f func(*page.Block) bool) bool {
	for i := s.first; i < s.end; i++ {
		if f(&l.Blocks[i]) {
			return true
		}
	}
	return false
}
