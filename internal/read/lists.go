package read

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/page"
)

// A listFinder walks an outline once, and gives the page its lists, its records
// and the fields of their blocks. lists_runs.go, lists_rows.go and lists_alike.go
// decide what is a list, and lists_titles.go names the records.
type listFinder struct {
	*outline
	page *page.Page
	// offsets holds the length of the text before each block, and of all.
	offsets []int32

	// children and runs are stacks, with the entries of each box being visited.
	children []child
	runs     []run
	// extents has an entry for each of the page's records.
	extents []extent
	// owners holds the innermost record of each block.
	owners []int32
	// spareRecords is where the records are collected. They have no strings yet.
	spareRecords []page.Record

	next    int32  // the first block that has not been passed
	heading uint32 // a hash of the heading above that block
	// Lists in one record, and fields of one record, that stand alike are told
	// apart by their order.
	listsAlike, fieldsAlike siblingCounter
}

// An extent is what naming a record takes, beside its blocks.
type extent struct {
	firstLink, endLink int32
	isRow              bool
	// isCard says that it is too small to have parts under headings.
	isCard bool
	// isRelease says that its first block names a version.
	isRelease bool
}

// A place is where in the page a box stands.
type place struct {
	record int32  // the innermost, or page.NoRecord
	key    uint32 // a hash of the lists and landmarks around
	class  uint32 // the nearest inside the record
	field  uint32 // that of blocks which stand right here
}

// findLists sets the Lists and Records of the page that the outline describes.
// The finder keeps its memory for the next page.
func (f *listFinder) findLists(p *page.Page, o *outline, base page.Base) {
	if f.listsAlike == nil {
		f.listsAlike, f.fieldsAlike = siblingCounter{}, siblingCounter{}
	}
	f.outline, f.page, f.next, f.heading = o, p, 0, 0
	f.offsets, f.owners, f.extents = append(f.offsets[:0], 0), f.owners[:0], f.extents[:0]
	for i := range p.Blocks {
		f.offsets = append(f.offsets, f.offsets[i]+int32(len(p.Blocks[i].Text)))
		f.owners = append(f.owners, page.NoRecord)
	}
	p.Records = f.spareRecords[:0]
	f.visit(&o.boxes[0], place{record: page.NoRecord})
	f.spareRecords, p.Records = p.Records, slices.Clone(p.Records)
	f.nameRecords(base)

	f.page = nil
	clear(f.listsAlike)
	clear(f.fieldsAlike)
}

// enter returns the place inside a box.
func (at place) enter(b *box) place {
	switch b.atom {
	case atom.Nav, atom.Header, atom.Footer, atom.Aside, atom.Dialog, atom.Select:
		at.key = mix(at.key, uint32(b.atom))
	}
	if b.class != 0 {
		at.class = b.class
	}
	at.field = mix(uint32(b.atom), at.class)
	if headingLevel(b.atom) != 0 {
		at.field = uint32(b.atom)
	}
	return at
}

func (f *listFinder) visit(b *box, at place) {
	if b.firstChild != 0 {
		firstChild, firstRun := len(f.children), len(f.runs)
		f.visitChildren(b, f.findRuns(b, at.record), at)
		f.children, f.runs = f.children[:firstChild], f.runs[:firstRun]
	}
	f.pass(b.end, at)
}

func (f *listFinder) visitChildren(parent *box, children []child, at place) {
	for len(children) > 0 {
		c := children[0]
		f.pass(c.first, at)
		if c.run == noRun {
			f.visit(c.box, at.enter(c.box))
			children = children[1:]
			continue
		}
		f.visitRecord(parent, children, at)
		children = children[1+c.followers:]
	}
}

// visitRecord adds the record that starts with the first of children.
func (f *listFinder) visitRecord(parent *box, children []child, at place) {
	c := children[0]
	list := f.listOf(&f.runs[c.run], parent, at)
	members := children[:1+c.followers]
	last := members[len(members)-1]
	record := page.Record{List: list, First: c.first, End: last.end}
	isLed := f.runs[c.run].isLed
	if isLed && len(children) > len(members) {
		record.End = children[len(members)].first // with the loose text before that
	} else if isLed {
		record.End = parent.end
	}
	inside := place{record: int32(len(f.page.Records)), key: f.page.Lists[list].Key}
	f.page.Records = append(page.Roomy(f.page.Records), record)
	f.extents = append(f.extents, extent{
		firstLink: c.firstLink, endLink: last.endLink, isRow: c.atom == atom.Tr, isCard: c.isCardSized(),
		isRelease: f.runs[c.run].areReleases,
	})

	heading := f.heading
	f.heading = 0
	f.visit(c.box, inside)
	for _, follower := range members[1:] {
		f.pass(follower.first, inside)
		f.visit(follower.box, inside.enter(follower.box))
	}
	f.pass(record.End, inside)
	f.heading = heading
}

// listOf returns the list of a run, which it adds for the first record.
func (f *listFinder) listOf(r *run, parent *box, at place) int32 {
	if r.list != noList {
		return r.list
	}
	key := mix(mix(at.key, f.heading), uint32(r.sample.atom))
	list := page.List{Key: f.listsAlike.distinguish(key, at.record), Parent: at.record, Ordered: parent.atom == atom.Ol}
	if r.header != nil {
		list.Columns = slices.Collect(f.page.Blocks[r.header.first].Cells())
	}
	r.list = int32(len(f.page.Lists))
	f.page.Lists = append(f.page.Lists, list)
	return r.list
}

// pass goes over the blocks up to end, which stand right at a place.
func (f *listFinder) pass(end int32, at place) {
	for ; f.next < end; f.next++ {
		b := &f.page.Blocks[f.next]
		isTitle := b.Linked > 0 || at.record != page.NoRecord && f.extents[at.record].isCard
		if b.Heading != 0 && !isTitle {
			f.heading = hashOfWords(b.Text)
		}
		if at.record == page.NoRecord {
			continue
		}
		f.owners[f.next] = at.record
		b.Field = mix(at.key, at.field)
		record := &f.page.Records[at.record]
		if record.End-record.First > 1 {
			b.Field = f.fieldsAlike.distinguish(b.Field, at.record)
		}
	}
}

// hashOfWords leaves out digits and punctuation, so that "74 results" is "78 results".
func hashOfWords(text string) (hash uint32) {
	for i := range len(text) {
		if text[i] >= 'A' {
			hash = hash*31 + uint32(text[i])
		}
	}
	return hash
}

// A siblingCounter counts how often each hash has occurred in its latest record.
type siblingCounter map[uint32]struct {
	record int32
	count  uint32
}

// distinguish returns hash for its first occurrence in a record, and another
// for each that follows.
func (s siblingCounter) distinguish(hash uint32, record int32) uint32 {
	seen := s[hash]
	if seen.record != record {
		seen.record, seen.count = record, 0
	}
	seen.count++
	s[hash] = seen
	if seen.count == 1 {
		return hash
	}
	return mix(hash, seen.count)
}
