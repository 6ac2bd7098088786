package grade

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/words"
)

// A Feature is one thing that the trees may ask of a block.
type Feature uint8

// The features. Sizes are logarithms, and shares are in parts of wholeShare.
const (
	// The block itself.
	ownSize Feature = iota
	ownLinks
	headingLevel
	isControl
	hasFigure
	isSentence
	isQuestion
	isRow

	// Its neighbours.
	previousProse
	nextProse
	nearLinks
	nearProse
	farLinks
	farProse
	nearControls

	// The blocks that share its path of tags.
	pathProse
	pathShare
	pathLinks
	pathBlocks

	// Its place on the page.
	proseBefore
	proseAfter
	sinceParagraph
	untilParagraph
	beforeHeadline
	afterHeadline
	sideOfMain
	sideOfMostProse
	sideOfNearlyAllProse

	// The elements around it.
	inArticle
	inNav
	inHeader
	inFooter
	inAside
	inForm
	inDialog
	boxShare
	boxLinks
	branchShare
	branchLinks
	branchProse
	withHeadlineShare
	lowestWord
	highestWord
	boxWords

	// The list that it is in.
	listShare
	listLength
	recordSize

	// The page.
	pageLinks
	pageProse

	// NumFeatures is their number.
	NumFeatures
)

// Features hold a value for each feature, of at most Largest.
type Features [NumFeatures]uint8

// Largest is the highest value of any feature.
const Largest = 63

const (
	wholeShare = 32
	// Neighbours are near or far within so many blocks.
	near, far = 2, 10
)

// Describe yields the features of each block of a page, which are valid until the
// next. The caller must not change them.
func Describe(p *page.Page, v Vocabulary) iter.Seq2[int, *Features] {
	return func(yield func(int, *Features) bool) {
		s := newSurvey(p, v)
		defer s.release()
		var f Features
		f[pageLinks], f[pageProse] = s.total.linkShare(), magnitude(s.total.prose)
		for i := range int32(len(p.Blocks)) {
			describeBlock(&f, &p.Blocks[i])
			s.describeNeighbours(&f, i)
			s.describePlace(&f, i)
			if i == 0 || s.settingOf[i] != s.settingOf[i-1] {
				s.describeElements(&f, i)
			}
			if i == 0 || s.recordOf[i] != s.recordOf[i-1] {
				s.describeList(&f, i)
			}
			if !yield(int(i), &f) {
				return
			}
		}
	}
}

func describeBlock(f *Features, b *page.Block) {
	own := amountOf(b)
	f[ownSize], f[ownLinks] = magnitude(own.size), own.linkShare()
	f[headingLevel] = b.Heading
	f[isControl] = flag(b.Flags&page.Control != 0)
	f[hasFigure] = flag(len(b.Text) < paragraphSize && words.HasNumber(b.Text))
	f[isSentence] = flag(endsSentence(b.Text))
	f[isQuestion] = flag(strings.HasSuffix(b.Text, "?"))
	f[isRow] = flag(b.IsRow())
}

func (s *survey) describeNeighbours(f *Features, i int32) {
	f[previousProse] = magnitude(s.amount(span{i - 1, i}).unlinked())
	f[nextProse] = magnitude(s.amount(span{i + 1, i + 2}).unlinked())
	nearby, around := s.amount(span{i - near, i + near + 1}), s.amount(span{i - far, i + far + 1})
	f[nearLinks], f[nearProse] = nearby.linkShare(), magnitude(nearby.prose)
	f[farLinks], f[farProse] = around.linkShare(), magnitude(around.prose)
	f[nearControls] = magnitude(around.controls)

	path := s.paths[s.pathOf[i]]
	f[pathProse], f[pathShare] = share(path.prose, s.total.prose), share(path.size, s.total.size)
	f[pathLinks], f[pathBlocks] = path.linkShare(), magnitude(path.blocks)
}

func (s *survey) describePlace(f *Features, i int32) {
	f[proseBefore] = share(s.sums[i].prose, s.total.prose)
	f[proseAfter] = share(s.total.prose-s.sums[i+1].prose, s.total.prose)
	f[sinceParagraph], f[untilParagraph] = magnitude(s.sinceParagraph[i]), magnitude(s.untilParagraph[i])
	f[beforeHeadline], f[afterHeadline] = 0, 0
	if s.headline.blocks() > 0 {
		f[beforeHeadline], f[afterHeadline] = magnitude(s.headline.first-i), magnitude(i+1-s.headline.first)
	}
	f[sideOfMain] = s.main.sideOf(i)
	f[sideOfMostProse], f[sideOfNearlyAllProse] = s.mostProse.sideOf(i), s.nearlyAllProse.sideOf(i)
}

func (s *survey) describeElements(f *Features, i int32) {
	e := &s.settings[s.settingOf[i]]
	for landmark := inArticle; landmark <= inDialog; landmark++ {
		f[landmark] = flag(e.landmarks>>landmark&1 != 0)
	}
	box, branch := s.amount(e.box), s.amount(e.branch)
	f[boxShare], f[boxLinks] = share(box.size, s.total.size), box.linkShare()
	f[branchShare], f[branchLinks] = share(branch.size, s.total.size), branch.linkShare()
	f[branchProse] = share(branch.prose, s.total.prose)
	f[withHeadlineShare] = share(s.amount(e.withHeadline).size, s.total.size)
	f[lowestWord], f[highestWord] = wordValue(e.words.lowest), wordValue(e.words.highest)
	f[boxWords] = wordValue(e.boxWords.lowest + e.boxWords.highest)
}

func (s *survey) describeList(f *Features, i int32) {
	f[listShare], f[listLength], f[recordSize] = 0, 0, 0
	if r := s.recordOf[i]; r != page.NoRecord {
		record := &s.page.Records[r]
		list := s.lists[record.List]
		f[listShare], f[listLength] = share(list.size, s.total.size), magnitude(list.records)
		f[recordSize] = magnitude(s.amount(span{record.First, record.End}).size)
	}
}

// magnitude is about twice the binary logarithm of n, and zero for none or less.
func magnitude(n int32) uint8 {
	if n <= 1 {
		return uint8(max(n, 0))
	}
	length := bits.Len32(uint32(n))
	secondBit := int(n>>(length-2)) & 1
	return uint8(2*(length-1) + secondBit)
}

func share(part, whole int32) uint8 { return uint8(int64(part) * wholeShare / int64(max(whole, 1))) }

func wordValue(weight int8) uint8 { return uint8((int(weight) + 128) / 4) }

func flag(is bool) uint8 {
	if is {
		return 1
	}
	return 0
}
