package match

import (
	"cmp"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

// identifyItems gives each item of a feed the identities by which an edit of it
// is known: its link, if no other item has that, and its id with its title.
// An id alone will not do, since feeds regenerate and reuse them.
func (p *builder) identifyItems(slots []memory.Slot) {
	for _, s := range p.Doc.Sections {
		for k := range s.Blocks {
			p.items = append(p.items, &p.Doc.Items[s.First+k])
		}
	}
	links := map[string]int{}
	for _, item := range p.items {
		links[item.Link]++
	}
	reader := p.capture.Reader
	for i, item := range p.items {
		known := &slots[i].Item
		if item.Link != "" && links[item.Link] == 1 {
			known.Identities[0] = uint32(page.Hash(page.CleanTarget(item.Link)))
		} else if item.ID != "" && item.Published != "" {
			known.Identities[0] = uint32(page.Hash(item.ID + "\n" + item.Published))
		}
		known.Identities[1] = uint32(page.Hash(cmp.Or(item.ID, item.Published) + "\n" + item.Title))
		known.Published = reader.Minute(item.Published)
	}
}
