package read

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

const (
	// longestTitle is the most bytes in a title. Longer text is prose.
	longestTitle = 300
	// A title is among a record's first blocks, links and cells. The bounds keep nested
	// records from being read again and again.
	titleBlocks, titleLinks, titleCells = 16, 8, 4
)

// A namer gives titles and links to the records of HTML.
type namer struct {
	*listFinder
	samples []listSample // of each list
	// following holds the next record of each one's list, or 0.
	following []int32
	terms     value.Cell
}

// A listSample is a few records of a list. Text that all of them have, such as
// "Read more", names none.
type listSample struct {
	first, second, last int
	size                int
	// beforeLast stands in for a last row that is the foot of its table.
	beforeLast int
	// badges counts the short lines that rows start with, once that is needed.
	badges map[string]int
	// habits are found when first needed.
	habits     habits
	isSurveyed bool
}

func (f *listFinder) nameRecords(base page.Base) {
	n := namer{listFinder: f, samples: make([]listSample, len(f.page.Lists)), following: make([]int32, len(f.page.Records))}
	for i := range f.page.Records {
		s := &n.samples[f.page.Records[i].List]
		switch s.size {
		case 0:
			s.first, s.second = i, i
		case 1:
			s.second = i
		}
		if s.size > 0 {
			n.following[s.last] = int32(i)
		}
		s.beforeLast, s.last = s.last, i
		s.size++
	}
	for i := range f.page.Records {
		title, link := n.name(i)
		r := &f.page.Records[i]
		r.Title = shortTitle(title)
		if link != nil {
			r.Link = base.Resolve(link.address)
		}
	}
}

func (n *namer) blocksOf(record int) []page.Block {
	r := &n.page.Records[record]
	return n.page.Blocks[r.First:min(r.End, r.First+titleBlocks)]
}

func (n *namer) linksOf(record int) []link {
	e := &n.extents[record]
	return n.links[e.firstLink:min(e.endLink, e.firstLink+titleLinks)]
}

// name returns a record's heading, or else the text of its main link, or else
// its first words; and the link that goes with that.
func (n *namer) name(record int) (title string, main *link) {
	blocks, links := n.blocksOf(record), n.linksOf(record)
	if n.extents[record].isRelease {
		return blocks[0].Text, linkOver(links, n.page.Records[record].First)
	}
	if len(links) > 0 {
		main = &links[0]
	}
	if heading, over := n.titleHeading(record); heading != nil {
		if main != nil && n.isOfInnerList(main, record) {
			main = nil
		}
		return heading.Text, cmp.Or(over, main)
	}
	isRow := n.extents[record].isRow
	titleLink := n.titleLink(record)
	isNamedByLink := titleLink != nil && n.owners[titleLink.first] == int32(record)
	if !isNamedByLink {
		if day := n.dayOfGroup(record); day != "" {
			return n.nameDay(record, day)
		}
	}
	if !isRow && isProse(&blocks[0]) && !n.leads(titleLink, &blocks[0]) {
		return "", nil
	}
	if titleLink != nil {
		title, main = n.titleOf(titleLink, record), titleLink
	}
	switch {
	case isRow && !isWords(title):
		return n.nameRow(record, title), main
	case titleLink == nil:
		return n.firstWords(blocks, record), main
	}
	return title, main
}

// nameRow returns the first words of a row. For want of any it returns the text of
// its link, which is a figure or a serial number, or else its first cell.
func (n *namer) nameRow(record int, linked string) string {
	blocks := n.blocksOf(record)
	if n.startsWithBadge(record) {
		blocks = blocks[1:]
	}
	words := n.firstWords(blocks, record)
	if isWords(words) && !n.isLabel(words, record) {
		return words
	}
	return cmp.Or(linked, words)
}

// longestBadge is the most bytes in a mark such as "New" or "Sold out".
const longestBadge = 16

// startsWithBadge reports whether a row's first cell has a short line above its words,
// which other rows have too.
func (n *namer) startsWithBadge(record int) bool {
	badgeOf := func(record int) string {
		blocks := n.blocksOf(record)
		if len(blocks) == 1 || len(blocks[0].Text) > longestBadge || page.IsRow(blocks[0].Text) {
			return ""
		}
		return blocks[0].Text
	}
	badge, s := badgeOf(record), &n.samples[n.page.Records[record].List]
	if badge == "" {
		return false
	}
	if s.badges == nil {
		s.badges = map[string]int{}
		for i, other := 0, s.first; i < s.size; i, other = i+1, int(n.following[other]) {
			s.badges[badgeOf(other)]++
		}
	}
	return s.badges[badge] > leastSharers
}

// isOfInnerList reports whether a link is one of many in a list inside a record. It
// is then the record's first only until that list changes.
func (n *namer) isOfInnerList(l *link, record int) bool {
	if l.first >= l.end {
		return false
	}
	owner := n.owners[l.first]
	return int(owner) > record && n.samples[n.page.Records[owner].List].size >= leastSorted
}

// nameDay names the record of a day by its date. That is its id too, unless the
// day holds entries with links, which are known by those.
func (n *namer) nameDay(record int, day string) (title string, main *link) {
	r, links := &n.page.Records[record], n.linksOf(record)
	if len(links) == 0 {
		r.ID = day
	}
	return firstCell(n.blocksOf(record)), linkOver(links, r.First)
}

// titleHeading returns the longest of a record's own headings that are links,
// since a short one above that is a topic, or else its first heading.
func (n *namer) titleHeading(record int) (best *page.Block, over *link) {
	blocks, first := n.blocksOf(record), n.page.Records[record].First
	for i := range blocks {
		b, position := &blocks[i], first+int32(i)
		if b.Heading == 0 || n.owners[position] != int32(record) || n.isLabel(b.Text, record) {
			continue
		}
		l := linkOver(n.linksOf(record), position)
		if best == nil || l != nil && (over == nil || len(b.Text) > len(best.Text)) {
			best, over = b, l
		}
	}
	return best, over
}

func linkOver(links []link, block int32) *link {
	for i := range links {
		if links[i].first <= block && block < links[i].end {
			return &links[i]
		}
	}
	return nil
}

func (n *namer) textOf(l *link) []byte { return n.linkText[l.textStart:l.textEnd] }

// titleLink returns the link with the longest text of its own, or in a row the first.
// One that leads where other records do, as to a topic or an employer, comes last.
func (n *namer) titleLink(record int) (best *link) {
	links, bestIsShared := n.linksOf(record), false
	for i := range links {
		l := &links[i]
		if l.first >= l.end || n.isCommon(n.textOf(l), record) {
			continue
		}
		isLonger := best != nil && !n.extents[record].isRow && n.length(l, links) > n.length(best, links)
		if best != nil && !isLonger && !bestIsShared {
			continue
		}
		isShared := len(links) > 1 && n.isShared(l.address, record)
		isBetter := bestIsShared && !isShared || isLonger && isShared == bestIsShared
		if best == nil || isBetter {
			best, bestIsShared = l, isShared
		}
	}
	return best
}

// leastSharers is how many other records must lead to an address for it to be
// none's own. One may be the same entry, pinned to the top.
const leastSharers = 2

// isShared reports whether some of the first records of a record's list lead to an address too.
func (n *namer) isShared(address string, record int) bool {
	s, sharers := &n.samples[n.page.Records[record].List], 0
	leadsThere := func(l link) bool { return l.address == address }
	for i, other := 0, s.first; i < min(s.size, surveyed); i, other = i+1, int(n.following[other]) {
		if other != record && slices.ContainsFunc(n.linksOf(other), leadsThere) {
			sharers++
		}
	}
	return sharers >= leastSharers
}

// length returns that of a link's text. Alt text may only describe a picture, so
// it counts for least if one of the others has words for the same address.
func (n *namer) length(l *link, others []link) int {
	isAlt := func(l link) bool { return l.end-l.first == 1 && n.page.Blocks[l.first].IsAlt }
	namesIt := func(other link) bool { return other.address == l.address && other.first < other.end && !isAlt(other) }
	if isAlt(*l) && slices.ContainsFunc(others, namesIt) {
		return 1
	}
	if l.textStart < l.textEnd {
		return int(l.textEnd - l.textStart)
	}
	return n.size(l.first, l.end)
}

// isCommon reports whether all of the sample of a record's list have a link with this text.
func (n *namer) isCommon(text []byte, record int) bool {
	s := &n.samples[n.page.Records[record].List]
	has := func(record int) bool {
		return slices.ContainsFunc(n.linksOf(record), func(l link) bool { return bytes.Equal(n.textOf(&l), text) })
	}
	mayHaveFoot := n.extents[s.last].isRow && s.size >= leastSorted
	return len(text) > 0 && s.size > 1 && has(s.first) && has(s.second) && (has(s.last) || mayHaveFoot && has(s.beforeLast))
}

// isLabel does the same for a block or a cell. Two records may well have one
// title, so it takes three. Counts of one thing, such as "12 reviews", are a label too.
func (n *namer) isLabel(text string, record int) bool {
	s := &n.samples[n.page.Records[record].List]
	has := func(record int) bool {
		for cell := range leadingCells(n.blocksOf(record)) {
			if cell.text == text || countOneThing(cell.text, text) {
				return true
			}
		}
		return false
	}
	return s.size >= leastUnmarked && has(s.first) && has(s.last) && has(s.second)
}

func (n *namer) titleOf(l *link, record int) string {
	text := n.textOf(l)
	if len(text) == 0 { // it spans blocks
		return n.firstWords(n.page.Blocks[l.first:min(l.end, l.first+titleBlocks)], record)
	}
	if block := n.page.Blocks[l.first].Text; block == string(text) {
		return block
	}
	return page.Fold(string(text))
}

// leads reports whether a block starts with a link, which may be nil.
func (n *namer) leads(l *link, b *page.Block) bool {
	if l == nil {
		return false
	}
	text := n.textOf(l)
	return len(text) <= len(b.Text) && b.Text[:len(text)] == string(text)
}

// firstWords returns the first cell or block that may be a title, and is not the
// record's category. For want of one it returns alt text, or the first cell.
func (n *namer) firstWords(blocks []page.Block, record int) string {
	var alt string
	for c := range leadingCells(blocks) {
		switch {
		case !n.mayBeTitle(c, record) || n.habitsOf(record).isCategory(c):
		case c.block.IsAlt:
			alt = cmp.Or(alt, c.text)
		default:
			return c.text
		}
	}
	return cmp.Or(alt, firstCell(blocks))
}

// mayBeTitle reports whether a cell is words, and not a price, a date, a button or a label.
func (n *namer) mayBeTitle(c cell, record int) bool {
	isButton := c.block.Flags&page.Control != 0 && int(c.block.Linked) == len(c.block.Text)
	return !isButton && isWords(c.text) && !n.isLabel(c.text, record)
}
