package input

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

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
	case len(children) > 1 && !f.markHeaded(children):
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

// markRows makes a list of the rows below a table's header, unless the table is a layout.
func (f *listFinder) markRows(children []child) {
	// Below a cell that spans rows, the tabs of a row no longer tell its columns.
	isShifted := slices.ContainsFunc(children, func(c child) bool { return c.spansRows })
	var header *box
	for len(children) > 1 && isAboveData(children[0].box, children[len(children)-1].box, header) {
		if children[0].atom == atom.Tr {
			header = children[0].box
		}
		children = children[1:]
	}
	if children[0].isHeader {
		return // the table is empty
	}
	total := children[len(children)-1].end - children[0].first
	holdsPage := func(c child) bool { return c.blocks() >= layoutRow && 2*c.blocks() > total }
	if header == nil && slices.ContainsFunc(children, holdsPage) {
		return
	}
	if header == nil && f.startsWithBoldHeader(children) {
		header, children = children[0].box, children[1:]
	}
	run := f.markAll(children, atom.Tr)
	joinRowsOfEntries(children)
	if run != noRun && header != nil && header.blocks() == 1 && !isShifted {
		f.runs[run].header = header
	}
}

// mostEntryRows is the most rows of a table that one entry takes.
const mostEntryRows = 3

// joinRowsOfEntries makes one record of a row and the rows of its details. They
// show by a pattern in the number of cells, which all entries repeat. Rows after
// the last whole entry, such as a link to more, stay as they are.
func joinRowsOfEntries(rows []child) {
	first := rows[0]
	length := 1 + slices.IndexFunc(rows[1:], func(c child) bool { return c.cells == first.cells })
	if length <= 1 || length > mostEntryRows || len(rows) < 2*length {
		return
	}
	headsGroup := first.cells < rows[1].cells && (!first.hasLink() || length > 2)
	if headsGroup {
		return
	}
	rows = rows[:len(rows)-len(rows)%length]
	for i, row := range rows {
		if row.atom != atom.Tr || row.spansRows || row.cells != rows[i%length].cells {
			return
		}
	}
	for entry := range slices.Chunk(rows, length) {
		entry[0].followers = length - 1
	}
}

// startsWithBoldHeader reports whether the first of rows is a header that is
// made of td: bold words, with no figure, above a row that is not bold.
func (f *listFinder) startsWithBoldHeader(rows []child) bool {
	if len(rows) == 1 || !rows[0].hasBold || rows[1].hasBold || rows[0].blocks() != 1 {
		return false
	}
	text := f.page.Blocks[rows[0].first].Text
	return strings.Contains(text, "\t") && !strings.ContainsFunc(text, unicode.IsDigit)
}

// isAboveData reports whether a child of a table is its caption or a header. In
// a table that is all th, only the first row is.
func isAboveData(b, lastRow, header *box) bool {
	if b.atom != atom.Tr || b.isHeader {
		return true
	}
	return !b.hasData && (header == nil || lastRow.hasData && !header.isHeader)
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
		return b.blocks() < layoutRow && strings.Count(f.page.Blocks[b.end-1].Text, "\t") <= 1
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

// size returns the length of the blocks from first up to end.
func (f *listFinder) size(first, end int32) int {
	return int(f.offsets[end] - f.offsets[first])
}
