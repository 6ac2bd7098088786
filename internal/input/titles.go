package input

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/page"
)

const (
	// longestTitle is the most bytes in a title. Longer text is prose.
	longestTitle = 300
	// A title is among a record's first blocks and links. The bounds keep nested
	// records from being read again and again.
	titleBlocks, titleLinks = 16, 8
)

// A namer gives titles and links to the records of HTML.
type namer struct {
	*listFinder
	// ends holds the first and last record of each list. Text that both have,
	// such as "Read more", names neither.
	ends [][2]int
}

func (f *listFinder) nameRecords(base page.Base) {
	n := namer{listFinder: f, ends: make([][2]int, len(f.page.Lists))}
	for i := range slices.Backward(f.page.Records) {
		n.ends[f.page.Records[i].List][0] = i
	}
	for i := range f.page.Records {
		n.ends[f.page.Records[i].List][1] = i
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
	if len(links) > 0 {
		main = &links[0]
	}
	heading := slices.IndexFunc(blocks, func(b page.Block) bool { return b.Heading != 0 })
	if heading >= 0 {
		position := n.page.Records[record].First + int32(heading)
		return blocks[heading].Text, cmp.Or(linkOver(links, position), main)
	}
	isRow := n.extents[record].isRow
	titleLink := n.titleLink(record)
	if !isRow && isProse(&blocks[0]) && !n.leads(titleLink, &blocks[0]) {
		return "", nil
	}
	if titleLink != nil {
		return n.titleOf(titleLink), titleLink
	}
	return firstWords(blocks), main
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
func (n *namer) titleLink(record int) (best *link) {
	links := n.linksOf(record)
	for i := range links {
		l := &links[i]
		if l.first >= l.end || n.isCommon(n.textOf(l), record) {
			continue
		}
		if best == nil || !n.extents[record].isRow && n.length(l) > n.length(best) {
			best = l
		}
	}
	return best
}

func (n *namer) length(l *link) int {
	if l.textStart < l.textEnd {
		return int(l.textEnd - l.textStart)
	}
	return n.size(l.first, l.end)
}

// isCommon reports whether both ends of a record's list have a link with this text.
func (n *namer) isCommon(text []byte, record int) bool {
	ends := n.ends[n.page.Records[record].List]
	hasText := func(l link) bool { return bytes.Equal(n.textOf(&l), text) }
	return len(text) > 0 && ends[0] != ends[1] &&
		slices.ContainsFunc(n.linksOf(ends[0]), hasText) && slices.ContainsFunc(n.linksOf(ends[1]), hasText)
}

func (n *namer) titleOf(l *link) string {
	text := n.textOf(l)
	if len(text) == 0 { // it spans blocks
		return firstWords(n.page.Blocks[l.first:min(l.end, l.first+titleBlocks)])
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

// isProse reports whether a block is a sentence or a clause, and not a label.
func isProse(b *page.Block) bool {
	const longestLabel = 40 // bytes; one may end with an abbreviation
	endsClause := strings.IndexByte(".;,:", b.Text[len(b.Text)-1]) >= 0 || strings.HasSuffix(b.Text, "。")
	isMostlyLink := 2*int(b.Linked) > len(b.Text)
	return !isMostlyLink && (len(b.Text) > longestTitle || endsClause && len(b.Text) > longestLabel)
}

// firstWords returns the first cell or block that is words, and not a price, a
// date or a button. For want of one it returns the first cell.
func firstWords(blocks []page.Block) (first string) {
	for i := range blocks {
		isButton := blocks[i].Flags&page.Control != 0 && int(blocks[i].Linked) == len(blocks[i].Text)
		for cell := range strings.SplitSeq(blocks[i].Text, "\t") {
			if !isButton && isWords(cell) {
				return cell
			}
			first = cmp.Or(first, cell)
		}
	}
	return first
}

// isWords reports whether text starts with more letters than digits, and is no mark.
func isWords(text string) bool {
	const looked = 40 // bytes
	balance := 0
	for _, r := range text[:min(len(text), looked)] {
		if unicode.IsLetter(r) {
			balance++
		} else if unicode.IsDigit(r) {
			balance--
		}
	}
	isMark := strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
	return balance > 0 && !isMark
}

// shortTitle cuts a title that is too long.
func shortTitle(title string) string {
	if len(title) <= longestTitle {
		return title
	}
	return strings.ToValidUTF8(title[:longestTitle], "") + "…"
}
