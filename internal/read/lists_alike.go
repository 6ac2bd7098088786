package read

import (
	"math/bits"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/page"
)

// markAlike makes lists of the children that are built alike. A heading between
// them ends a list; an advert or a divider does not.
func (f *listFinder) markAlike(children []child, record int32) {
	firstOpen := len(f.runs)
	for i, c := range children {
		switch {
		case c.hasHeading && c.blocks() == 1 && !c.hasLink():
			firstOpen = len(f.runs)
		case f.mayBeRecord(c.box):
			firstOpen = max(firstOpen, len(f.runs)-mostOpenRuns)
			children[i].run = f.join(c.box, firstOpen)
		}
	}
	for i, c := range children {
		if c.run != noRun && (!f.runs[c.run].isList() || f.areCells(&f.runs[c.run], record)) {
			children[i].run = noRun
		}
	}
}

// areCells reports whether a run is the fields of the record that it fills, as
// the cells of a row of divs are, or the few plain lines of a small card.
func (f *listFinder) areCells(r *run, record int32) bool {
	if record == page.NoRecord {
		return false
	}
	outer := &f.page.Records[record]
	fills := r.sample.first == outer.First && r.latest.end == outer.End
	areDetails := outer.End-outer.First <= smallCard && r.unlinked == r.members
	return (fills || areDetails) && r.sample.blocks() == 1 && r.unlinked > 0
}

func (f *listFinder) mayBeRecord(b *box) bool {
	switch b.atom {
	case atom.Pre, atom.Ol, atom.Select, atom.Main, atom.Nav, atom.Header, atom.Footer:
		return false
	case atom.P: // older pages make one of each entry
		hasLines := leastUnmarked <= b.blocks() && b.blocks() < layoutRow && !b.hasLink()
		return (b.isCardSized() || hasLines) && !isParagraph(f.page.Blocks[b.first:b.end])
	case atom.Ul:
		return f.isRowOfItems(b)
	case atom.Dl: // a small one may hold the fields of one entry
		return b.blocks() < layoutRow
	case atom.Table: // and so may one of labels and values
		return b.blocks() < layoutRow && page.CellCount(f.page.Blocks[b.end-1].Text) <= 2
	}
	return bits.OnesCount64(b.shape) <= mostKinds
}

// isParagraph reports whether some lines have prose, and no linked title above it.
func isParagraph(lines []page.Block) bool {
	hasTitle := int(lines[0].Linked) == len(lines[0].Text)
	return !hasTitle && slices.ContainsFunc(lines, func(b page.Block) bool { return isProse(&b) })
}

// cardLinks is the most links in a card whose markup does not say that it is one.
const cardLinks = 2

func (b *box) isCardSized() bool {
	return b.hasLink() && b.endLink-b.firstLink <= cardLinks && b.blocks() < layoutRow
}

// isRowOfItems reports whether a list may be the cells of one entry, and is no column of links.
func (f *listFinder) isRowOfItems(b *box) bool {
	if b.atom != atom.Ul || b.class == 0 || !b.isCardSized() {
		return false
	}
	var items int32
	for i := b.firstChild; i != 0; i = f.boxes[i].next {
		items++
	}
	return items == b.blocks() && items > 2*(b.endLink-b.firstLink)
}

// fills reports whether a box is all of a record, which may be page.NoRecord.
func (f *listFinder) fills(b *box, record int32) bool {
	return record != page.NoRecord && f.page.Records[record].First == b.first && f.page.Records[record].End == b.end
}

// join adds a box to the first open run that it is like, or to a new one.
func (f *listFinder) join(b *box, firstOpen int) int {
	i := firstOpen
	for i < len(f.runs) && !alike(b, f.runs[i].sample) && !alike(b, f.runs[i].latest) {
		i++
	}
	if i == len(f.runs) {
		f.addRun(b)
	}
	r := &f.runs[i]
	r.latest = b
	r.members++
	r.size += f.size(b.first, b.end)
	r.sameClass = r.sameClass && b.class == r.sample.class
	if !b.hasLink() {
		r.unlinked++
	}
	lead := &f.page.Blocks[b.first]
	if lead.Heading != 0 && lead.Linked == 0 {
		r.sections++
	}
	return i
}

// alike reports whether two boxes have one name, and share most kinds of the
// boxes in them. With one class, a third will do, as a card may lack much.
func alike(a, b *box) bool {
	if a.atom != b.atom {
		return false
	}
	if a.shape == 0 || b.shape == 0 {
		return a.shape == b.shape && a.class == b.class
	}
	shared, all := bits.OnesCount64(a.shape&b.shape), bits.OnesCount64(a.shape|b.shape)
	if a.class == b.class && a.class != 0 {
		return 3*shared >= all
	}
	return 2*shared > all
}

func (r *run) isList() bool {
	areSections := 2*r.sections > r.members && r.size >= r.members*proseSection
	if r.members == 1 || areSections || r.areColumns() {
		return false
	}
	areLines := r.sample.blocks() == 1 && r.latest.blocks() == 1
	if !areLines {
		isNamed := r.sameClass && (r.sample.atom != atom.P || r.sample.class != 0)
		return isNamed || r.members >= leastUnmarked
	}
	areShort := r.size <= r.members*longestLine
	isNamed := r.sameClass && r.sample.class != 0
	return r.members >= leastUnmarked && areShort && (r.unlinked == 0 || isNamed)
}

// areColumns reports whether a run is two parts of the page: both long, or one
// long and one much shorter.
func (r *run) areColumns() bool {
	const pair = 2
	shorter, longer := min(r.sample.blocks(), r.latest.blocks()), max(r.sample.blocks(), r.latest.blocks())
	return r.members == pair && (shorter >= longColumn || longer >= layoutRow && longer > 2*shorter)
}
