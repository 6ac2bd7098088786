package grade

import (
	"slices"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/page"
)

// A span is the blocks from first up to end.
type span struct{ first, end int32 }

func (s span) blocks() int32      { return s.end - s.first }
func (s span) covers(t span) bool { return s.first <= t.first && t.end <= s.end }

// sideOf is 0 for a span that is empty, and 1, 2 or 3 for a block before, after or in it.
func (s span) sideOf(i int32) uint8 {
	switch {
	case s.blocks() == 0:
		return 0
	case i < s.first:
		return 1
	case i >= s.end:
		return 2
	}
	return 3
}

// paragraphSize is the least text outside links, in bytes, that counts as prose.
const paragraphSize = 80

// An amount sums up some blocks. Sizes are in bytes.
type amount struct{ size, linked, prose, blocks, controls int32 }

func amountOf(b *page.Block) amount {
	a := amount{size: int32(len(b.Text)), linked: b.Linked, blocks: 1}
	if a.unlinked() >= paragraphSize {
		a.prose = a.unlinked()
	}
	if b.Flags&page.Control != 0 {
		a.controls = 1
	}
	return a
}

func (a amount) unlinked() int32  { return a.size - a.linked }
func (a amount) linkShare() uint8 { return share(a.linked, a.size) }

func (a amount) plus(b amount) amount {
	return amount{a.size + b.size, a.linked + b.linked, a.prose + b.prose, a.blocks + b.blocks, a.controls + b.controls}
}

func (a amount) minus(b amount) amount {
	return amount{a.size - b.size, a.linked - b.linked, a.prose - b.prose, a.blocks - b.blocks, a.controls - b.controls}
}

// A setting is what the elements around a block say of it.
type setting struct {
	// box is the innermost element with several blocks, and withHeadline the
	// innermost that holds the headline. branch is the outermost that does not.
	element, box, withHeadline, branch span
	// landmarks has the bit of each feature from inArticle to inDialog that holds.
	landmarks uint64
	// words are those of the elements in the branch, and boxWords those of the innermost.
	words, boxWords leaning
}

// A survey is what the features of a page's blocks share.
type survey struct {
	page  *page.Page
	sums  []amount // of the blocks before each
	total amount

	// mostProse and nearlyAllProse are the smallest elements with that much of it.
	headline, main, mostProse, nearlyAllProse span

	leanings page.Memo[leaning]
	paths    []amount
	settings []setting
	lists    []struct{ size, records int32 }
	// These are by block.
	pathOf, settingOf, recordOf    []int32
	sinceParagraph, untilParagraph []int32
}

// surveys keeps tables that have grown to the size of a page.
var surveys = sync.Pool{New: func() any { return new(survey) }}

func newSurvey(p *page.Page, v Vocabulary) *survey {
	s := surveys.Get().(*survey)
	s.page = p
	s.sumBlocks()
	s.findParagraphs()
	s.findLandmarks()
	s.findSettings(v)
	s.findRecords()
	return s
}

// release gives up the survey, and its hold on the page.
func (s *survey) release() {
	const mostKept = 1 << 15 // blocks or elements
	if max(cap(s.sums), cap(s.settings)) <= mostKept {
		*s = survey{sums: s.sums[:0], paths: s.paths[:0], settings: s.settings[:0]}
		surveys.Put(s)
	}
}

// amount returns that of the part of a span that is on the page.
func (s *survey) amount(of span) amount {
	last := int32(len(s.sums) - 1)
	return s.sums[min(of.end, last)].minus(s.sums[min(max(of.first, 0), last)])
}

func (s *survey) sumBlocks() {
	blocks := s.page.Blocks
	s.sums, s.pathOf = append(slices.Grow(s.sums, len(blocks)+1), amount{}), make([]int32, len(blocks))
	numbers := map[uint32]int32{}
	var number int32
	for i := range blocks {
		own, path := amountOf(&blocks[i]), blocks[i].Path
		s.sums = append(s.sums, s.sums[i].plus(own))
		if i == 0 || path != blocks[i-1].Path {
			var known bool
			if number, known = numbers[path]; !known {
				number, s.paths = int32(len(s.paths)), append(s.paths, amount{})
				numbers[path] = number
			}
		}
		s.pathOf[i], s.paths[number] = number, s.paths[number].plus(own)
	}
	s.total = s.sums[len(blocks)]
}

// noParagraph is the distance, in blocks, to a paragraph that is not there.
const noParagraph = 1 << 20

func (s *survey) findParagraphs() {
	n := len(s.page.Blocks)
	s.sinceParagraph, s.untilParagraph = make([]int32, n), make([]int32, n)
	since, until := int32(noParagraph), int32(noParagraph)
	for i := range n {
		back := n - 1 - i
		since, until = since+1, until+1
		s.sinceParagraph[i], s.untilParagraph[back] = since, until
		if s.sums[i+1].prose > s.sums[i].prose {
			since = 0
		}
		if s.sums[back+1].prose > s.sums[back].prose {
			until = 0
		}
	}
}

// The percentages of a page's prose that are most of it, and nearly all.
const mostPercent, nearlyAllPercent = 55, 85

func (s *survey) findLandmarks() {
	holds := func(element span, percent int64) bool {
		return 100*int64(s.amount(element).prose) > percent*int64(s.total.prose)
	}
	for i := range s.page.Regions { // the innermost come first
		r := &s.page.Regions[i]
		element := span{r.First, r.End}
		if (r.Atom == atom.Main || r.Role == "main") && element.blocks() > s.main.blocks() {
			s.main = element
		}
		if s.mostProse.blocks() == 0 && holds(element, mostPercent) {
			s.mostProse = element
		}
		if s.nearlyAllProse.blocks() == 0 && holds(element, nearlyAllPercent) {
			s.nearlyAllProse = element
		}
	}
	isHeadline := func(b page.Block) bool { return b.Heading == 1 && b.Linked == 0 }
	if i := int32(slices.IndexFunc(s.page.Blocks[s.main.first:], isHeadline)); i >= 0 {
		s.headline = span{s.main.first + i, s.main.first + i + 1}
	}
}

// findSettings goes through the blocks and the elements from the last to the first,
// in which order each element comes before those inside it.
func (s *survey) findSettings(v Vocabulary) {
	regions, all := s.page.Regions, span{0, int32(len(s.page.Blocks))}
	s.settings = append(slices.Grow(s.settings, len(regions)+1), setting{element: all, box: all, withHeadline: all})
	s.settingOf = make([]int32, all.end)
	open := []int32{0}
	innermost := func() int32 { return open[len(open)-1] }
	for i := all.end - 1; i >= 0; i-- {
		for s.settings[innermost()].element.first > i {
			open = open[:len(open)-1]
		}
		for ; len(regions) > 0 && regions[len(regions)-1].End > i; regions = regions[:len(regions)-1] {
			s.settings = append(s.settings, s.within(s.settings[innermost()], &regions[len(regions)-1], v))
			open = append(open, int32(len(s.settings)-1))
		}
		s.settingOf[i] = innermost()
	}
}

// within returns the setting inside an element, given that around it.
func (s *survey) within(e setting, r *page.Region, v Vocabulary) setting {
	e.element = span{r.First, r.End}
	if e.element.blocks() > 1 {
		e.box = e.element
	}
	if landmark, is := landmarkOf(r); is {
		e.landmarks |= 1 << landmark
	}
	e.boxWords = s.leanings.Of(r.Class, v.leaningOf)
	if r.ID != "" {
		e.boxWords = e.boxWords.with(v.leaningOf(r.ID))
	}
	switch {
	case s.holdsTheTop(e.element):
		e.withHeadline = e.element
	case e.branch.blocks() == 0:
		e.branch, e.words = e.element, e.boxWords
	default:
		e.words = e.words.with(e.boxWords)
	}
	return e
}

// holdsTheTop reports whether an element holds the headline or, if there is none, most of the text.
func (s *survey) holdsTheTop(element span) bool {
	if s.headline.blocks() > 0 {
		return element.covers(s.headline)
	}
	return s.amount(element).size > s.total.size/2
}

func landmarkOf(r *page.Region) (landmark Feature, is bool) {
	switch {
	case r.Atom == atom.Article:
		return inArticle, true
	case r.Atom == atom.Nav, r.Role == "navigation", r.Role == "menubar":
		return inNav, true
	case r.Atom == atom.Header, r.Role == "banner":
		return inHeader, true
	case r.Atom == atom.Footer, r.Role == "contentinfo":
		return inFooter, true
	case r.Atom == atom.Aside, r.Role == "complementary":
		return inAside, true
	case r.Atom == atom.Form, r.Role == "search":
		return inForm, true
	case r.Atom == atom.Dialog, r.Role == "dialog", r.Role == "alertdialog":
		return inDialog, true
	}
	return 0, false
}

// findRecords gives each block the innermost record that holds it.
func (s *survey) findRecords() {
	p := s.page
	s.lists = make([]struct{ size, records int32 }, len(p.Lists))
	s.recordOf = make([]int32, len(p.Blocks))
	current, next := int32(page.NoRecord), int32(0)
	for i := range int32(len(p.Blocks)) {
		for current != page.NoRecord && p.Records[current].End <= i {
			current = p.Lists[p.Records[current].List].Parent
		}
		for ; int(next) < len(p.Records) && p.Records[next].First <= i; next++ {
			record := &p.Records[next]
			list := &s.lists[record.List]
			list.size += s.amount(span{record.First, record.End}).size
			list.records++
			current = next
		}
		s.recordOf[i] = current
	}
}
