package read

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/page"
)

// A child is a box among its siblings.
type child struct {
	*box
	// run is the position in listFinder.runs of the run whose record the box
	// starts, or noRun. So many siblings that follow belong to the record too.
	run, followers int
}

// A run is like siblings that may be a list.
type run struct {
	sample, latest *box // its first and last member
	members        int
	size           int  // bytes of text
	sameClass      bool // all members have the sample's
	// unlinked counts the members with no link, and sections those that start
	// with a heading which is no link.
	unlinked, sections int

	header *box // the row that names a table's columns
	isLed  bool // each record is a term or a heading, and what follows it
	list   int32

	areReleases bool // each record starts with the name of a version
}

const (
	noRun, noList = -1, -1

	// mostOpenRuns bounds the kinds of siblings that are told apart at once.
	mostOpenRuns = 8
	// mostKinds is the most kinds of boxes in a card. The parts of a page have
	// more, and then their shapes are too full to compare.
	mostKinds = 32
	// proseSection is the mean length, in bytes, from which headed siblings are
	// the sections of a text and not the cards of a list.
	proseSection = 400
	// longestLine is the greatest mean length of records that are one unlinked
	// block each. Longer ones are paragraphs.
	longestLine = 120
	// leastUnmarked is the least members of a run whose likeness may be chance.
	leastUnmarked = 3
	// layoutRow is the least blocks in a row that holds a page and not data.
	layoutRow = 12
	// smallCard is the most blocks in a card that has no room for a list of its own.
	smallCard = 6
	// longColumn is more blocks than two cards side by side have each.
	longColumn = 30
)

// findRuns returns the children of a box, with those marked that start a record.
// The box is in the given record, or in page.NoRecord.
func (f *listFinder) findRuns(parent *box, record int32) []child {
	start := len(f.children)
	for i := parent.firstChild; i != 0; i = f.boxes[i].next {
		f.addChild(&f.boxes[i])
	}
	children := f.children[start:]
	switch {
	case len(children) == 0, f.isRowOfItems(parent) && f.fills(parent, record):
	case has(children, atom.Tr):
		f.markRows(children)
	case has(children, atom.Li):
		f.markAll(children, atom.Li)
	case has(children, atom.Option):
		f.markAll(children, atom.Option)
	case has(children, atom.Dt):
		f.markLed(children, atom.Dt)
	case len(children) > 1 && !f.markHeaded(children) && !f.markReleases(children):
		f.markAlike(children, record)
	}
	return children
}

func has(children []child, a atom.Atom) bool {
	return slices.ContainsFunc(children, func(c child) bool { return c.atom == a })
}

// addChild adds a box, or its cards if it is a row of a grid: cards flow from
// row to row, and so are one list.
func (f *listFinder) addChild(b *box) {
	if b.blocks() == 0 {
		return
	}
	row := f.gridRow(b)
	if row == nil {
		f.children = append(page.Roomy(f.children), child{box: b, run: noRun})
		return
	}
	for i := row.firstChild; i != 0; i = f.boxes[i].next {
		f.children = append(f.children, child{box: &f.boxes[i], run: noRun})
	}
}

// gridRow returns the div that is b or that b wraps, if it holds like cards and nothing else.
func (f *listFinder) gridRow(b *box) *box {
	if b.atom != atom.Div || b.firstChild == 0 {
		return nil
	}
	first := &f.boxes[b.firstChild]
	if first.next == 0 && first.atom == atom.Div && first.blocks() == b.blocks() && first.firstChild != 0 {
		b, first = first, &f.boxes[first.firstChild]
	}
	if first.next == 0 {
		return nil
	}
	var covered int32
	for i := b.firstChild; i != 0; i = f.boxes[i].next {
		card := &f.boxes[i]
		isCard := card.blocks() > 1 && (card.hasHeading || card.hasLink())
		if !isCard || card.class != first.class || !alike(card, first) {
			return nil
		}
		covered += card.blocks()
	}
	if covered < b.blocks() {
		return nil
	}
	return b
}

func (f *listFinder) addRun(sample *box) int {
	f.runs = append(f.runs, run{sample: sample, latest: sample, sameClass: true, list: noList})
	return len(f.runs) - 1
}

// markAll makes one list of the children with a name, however few they are.
func (f *listFinder) markAll(children []child, a atom.Atom) (run int) {
	run = noRun
	for i, c := range children {
		if c.atom != a {
			continue
		}
		if run == noRun {
			run = f.addRun(c.box)
		}
		children[i].run = run
	}
	return run
}

// markLed makes a record of each child with a name, and the siblings up to the
// next such child or higher heading.
func (f *listFinder) markLed(children []child, leader atom.Atom) {
	run := f.markAll(children, leader)
	f.runs[run].isLed = true
	var current *child
	for i := range children {
		c := &children[i]
		level := headingLevel(c.atom)
		switch {
		case c.atom == leader:
			current = c
		case level != 0 && level < headingLevel(leader):
			current = nil
		case current != nil:
			current.followers++
		}
	}
}

// markHeaded finds records that have no wrapper, and reports whether it did.
// Their headings are links, or else they are short and all equally long. Other
// headings divide a text.
func (f *listFinder) markHeaded(children []child) bool {
	for _, leader := range [...]atom.Atom{atom.H2, atom.H3, atom.H4} {
		var first, previous *box
		headings, linked, isRegular := 0, 0, true
		var stride int32
		for _, c := range children {
			if c.atom != leader {
				continue
			}
			headings++
			if c.hasLink() {
				linked++
			}
			if first == nil {
				first = c.box
			} else {
				isRegular = isRegular && (stride == 0 || stride == c.first-previous.first)
				stride = c.first - previous.first
			}
			previous = c.box
		}
		areStories := headings > 1 && linked == headings
		areEntries := headings >= leastUnmarked && isRegular && stride >= leastUnmarked &&
			f.size(first.first, previous.first) < (headings-1)*proseSection/2
		if areStories || areEntries {
			f.markLed(children, leader)
			return true
		}
	}
	return false
}

// size returns the length of the blocks from first up to end.
func (f *listFinder) size(first, end int32) int {
	return int(f.offsets[end] - f.offsets[first])
}
