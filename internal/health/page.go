package health

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/cif/cif/internal/layout"
	"github.com/cif/cif/internal/markup"
	"github.com/cif/cif/internal/page"
)

// A Page is what a capture shows by itself.
type Page struct {
	// Size is the length of the main content, and Total that of all text in the body.
	Size, Total int
	Scripted    bool
	Ending      markup.Ending
	// Data is set for JSON and XML, whose content is keys and values.
	Data bool

	Title string

	// headline is the first heading of the content.
	headline string
	// content is the blocks of the main content, if they are no more than brief.
	content []string
	// actions are those of them that hold a field or a button, or are a link.
	actions []string
	// hash is that of the content, and tail that of the last blocks of the page.
	hash, tail   uint32
	last         uint32 // the hash of the very last block
	placeholders placeholders
	// framed says that the page has a site's menus around it.
	framed, endsInFooter  bool
	asksPassword, reloads bool
}

// brief is the most content, in bytes, of a page that stands in for another.
const brief = 900

// tailBlocks are enough that the end of a page is not found in its middle too.
const tailBlocks = 3

// Describe sums up a whole, labelled page. isData says that it is JSON, XML or the like.
func Describe(p *page.Page, labels layout.Labels, ending markup.Ending, isData bool) *Page {
	d := &Page{Size: labels.ContentSize, Total: len(p.Text), Scripted: p.Scripted, Ending: ending, Data: isData}
	for i := range p.Blocks {
		d.addBlock(&p.Blocks[i], labels.Types[i])
	}
	for _, b := range p.Blocks[max(len(p.Blocks)-tailBlocks, 0):] {
		d.tail, d.last = extend(d.tail, b.Hash), extend(0, b.Hash)
	}
	if !isData {
		d.reloads = p.Reloads
		d.asksPassword = slices.ContainsFunc(p.Passwords, func(at int32) bool { return touchesContent(labels, at) })
	}
	if !isData && !p.FromNoscript { // a shell never stops loading
		d.placeholders = findPlaceholders(p, labels)
	}
	return d
}

func (p *Page) addBlock(b *page.Block, label layout.Type) {
	p.endsInFooter = label == layout.Footer
	switch {
	case b.Flags&page.Title != 0:
		p.Title = b.Text
		p.Total -= len(b.Text) + len("\n")
	case label == layout.Navigation:
		p.framed = p.framed || b.Linked > 0
	case label == layout.Content:
		p.addContent(b)
	}
}

func (p *Page) addContent(b *page.Block) {
	p.hash = extend(p.hash, b.Hash)
	if p.headline == "" && b.Heading != 0 {
		p.headline = b.Text
	}
	if p.Size == 0 || p.Size > brief {
		return
	}
	p.content = append(p.content, strings.TrimSpace(b.Text))
	if b.Flags&page.Control != 0 || int(b.Linked) == len(b.Text) {
		p.actions = append(p.actions, b.Text)
	}
}

// touchesContent reports whether a block of the content is next to the place
// that has so many blocks before it.
func touchesContent(labels layout.Labels, at int32) bool {
	beside := labels.Types[max(at-1, 0):min(int(at)+1, len(labels.Types))]
	return slices.Contains(beside, layout.Content)
}

// extend adds a block to a hash. The result is not zero.
func extend(hash uint32, block uint64) uint32 {
	return (bits.RotateLeft32(hash, 5)*31 + uint32(block)) | 1
}

func (p *Page) headlineHash() uint32 { return extend(0, page.Hash(p.headline)) }

// kind is the same for all edits of a page, and differs between one error page
// and another, or two downloads that stop at different places.
func (p *Page) kind() uint32 {
	if p.Ending != markup.Complete {
		return p.last
	}
	return extend(p.headlineHash(), page.Hash(p.Title))
}
