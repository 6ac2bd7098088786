// Package layout tells a page's content from the chrome around it, and divides
// both into sections. It labels and never deletes, and in doubt says content.
//
// All blocks start as content. The rules of the table "passes" run in order,
// and none changes a label that an earlier one has given.
package layout

import (
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/page"
)

// Labels say what each block of a page is.
type Labels struct {
	// Types holds Content or a kind of chrome for each block.
	Types []Type
	// Embedded marks the links of chrome that stand amid the content.
	Embedded []bool
	// Distances say how far each block is from the core of the page.
	Distances []grade.Distance
	// ContentSize is the length of the content. If it is zero, the page is all
	// chrome, and is labelled as content for want of any other.
	ContentSize int
}

// AllContent returns the labels of so many blocks that have no chrome.
func AllContent(blocks int) Labels {
	return Labels{Types: make([]Type, blocks), Embedded: make([]bool, blocks), Distances: make([]grade.Distance, blocks)}
}

// passes go from the strongest evidence, the markup's own word, to the weakest,
// a place on the page.
var passes = [...]struct {
	name  string
	run   func(*labeller)
	needs grade.Distance
}{
	{"notices", (*labeller).keepNotices, unasked},
	{"regions", (*labeller).labelRegions, unasked},
	{"named suggestions", (*labeller).labelNamedSuggestions, confident},
	{"outside main", (*labeller).labelOutsideMain, unasked},
	{"after the footer", (*labeller).labelAfterFooter, likely},
	{"top menus", (*labeller).labelTopMenus, likely},
	{"legal footer", (*labeller).labelLegalFooter, unasked},
}

// Label tells a page's content from its chrome. It leaves p as it is, and takes over the distances.
func Label(p *page.Page, distances []grade.Distance) Labels { return newLabeller(p, distances).run() }

func (l *labeller) run() Labels {
	for _, pass := range passes {
		l.rule, l.needs = pass.name, pass.needs
		pass.run(l)
	}
	labels := Labels{Types: l.labels, Embedded: make([]bool, len(l.labels)), Distances: l.distances}
	for i := range l.all.end {
		if l.demoted[i] {
			l.distances[i] = min(l.distances[i]+demotion, grade.Farthest)
		}
		switch {
		case l.Blocks[i].Flags&page.Title != 0:
			l.labels[i] = Navigation
		case l.labels[i] == Content:
			labels.ContentSize += len(l.Blocks[i].Text)
		default:
			labels.Embedded[i] = l.isEmbedded(i)
		}
	}
	if labels.ContentSize == 0 {
		clear(l.labels)
	}
	return labels
}

// isEmbedded reports whether a block of chrome is a link amid the content: a
// suggestion to read on, or an entry in a table of contents. The price and the
// stock of a suggested product are news of another page.
func (l *labeller) isEmbedded(i int32) bool {
	b := &l.Blocks[i]
	if !l.main.holds(i) || b.FirstTarget == b.EndTarget {
		return false
	}
	target := l.Targets[b.FirstTarget]
	isSuggestion := l.labels[i] == Sidebar && i > l.headline && !l.tellsOfGoods(b)
	isContentsEntry := l.labels[i] == Navigation && len(target) > 1 && target[0] == '#'
	return isSuggestion || isContentsEntry
}
