package report

import (
	"cmp"
	"slices"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/page"
)

// A Redline is the two versions that a result compares. [HTML] shows all of After
// with the result's edits marked, and removed blocks where they stood in Before.
// Get both from [cif.Detector.Normalize].
type Redline struct{ Before, After *cif.Document }

// A redlineBlock is a block as the template shows it.
type redlineBlock struct {
	// Kind is empty for a block that is not an edit.
	Kind                cif.EditKind
	Spans               []cif.Span
	IsHeading, IsChrome bool
	// Ignored is the reason why the block differs and is no edit, and Was is
	// its former text.
	Ignored, Was string
}

// blocks returns the document with a result's edits in their places.
func (l *Redline) blocks(r cif.Result) []redlineBlock {
	before, after := newVersion(l.Before), newVersion(l.After)
	pair(before, after)
	edits := r.Edits // these are not capped
	if len(edits) == 0 {
		edits = shownEdits(r)
	}
	from := before.locate(edits, after, func(e cif.Edit) string { return e.Before })
	to := after.locate(edits, before, func(e cif.Edit) string { return e.After })

	shown := after.unmarked(r.Ignored)
	for i, e := range edits {
		if to[i] == align.None {
			continue
		}
		shown[to[i]].mark(e)
		if e.Kind == cif.EditModified && from[i] != align.None {
			before.partners[from[i]] = to[i]
		}
	}

	// The other edits are removed blocks, or have no block of their own, as a price
	// in metadata has none. inserted[i] holds those that stand before shown[i].
	inserted := make([][]redlineBlock, len(shown)+1)
	gaps := before.gaps()
	place := 0
	for i, e := range edits {
		if to[i] != align.None {
			place = to[i] + 1
			continue
		}
		var block redlineBlock
		if from[i] != align.None {
			block, place = before.blocks[from[i]], gaps[from[i]]
		}
		block.mark(e)
		inserted[place] = append(inserted[place], block)
	}

	var all []redlineBlock
	for i, block := range shown {
		all = append(all, inserted[i]...)
		all = append(all, block)
	}
	return append(all, inserted[len(shown)]...)
}

func (b *redlineBlock) mark(e cif.Edit) {
	b.Kind, b.Spans, b.Ignored = e.Kind, e.Spans(), ""
	for i := range b.Spans {
		b.Spans[i].Text = clean(b.Spans[i].Text)
	}
}

// A version is one side of a redline. Its lists are parallel.
type version struct {
	blocks []redlineBlock
	texts  []string
	hashes []uint64
	// partners holds each block's position in the other version, or align.None.
	partners []int
	// neighbours holds the nearest distinctive blocks above and below each block.
	neighbours [][2]neighbour
}

// A neighbour is a block's text, and a text near it that the page has only once.
// It tells the "$39" under one product from the "$39" under another.
type neighbour struct {
	text, distinctive uint64
	isBelow           bool
}

var chrome = []cif.SectionType{cif.SectionNavigation, cif.SectionFooter, cif.SectionSidebar, cif.SectionAd, cif.SectionConsent}

func newVersion(doc *cif.Document) *version {
	v := &version{}
	if doc == nil {
		return v
	}
	for _, section := range cif.Sectionize(doc) {
		isChrome := slices.Contains(chrome, section.Type)
		for _, b := range section.Blocks() {
			v.blocks = append(v.blocks, redlineBlock{
				Spans: []cif.Span{{Text: clean(b.Text)}}, IsHeading: b.Text == section.Heading, IsChrome: isChrome,
			})
			v.texts, v.hashes = append(v.texts, b.Text), append(v.hashes, page.Hash(b.Text))
		}
	}
	v.findNeighbours()
	return v
}

func (v *version) findNeighbours() {
	counts := map[uint64]int{}
	for _, hash := range v.hashes {
		counts[hash]++
	}
	v.neighbours = make([][2]neighbour, len(v.hashes))
	var above, below uint64
	for i, hash := range v.hashes {
		v.neighbours[i][0] = neighbour{text: hash, distinctive: above}
		if counts[hash] == 1 {
			above = hash
		}
	}
	for i, hash := range slices.Backward(v.hashes) {
		v.neighbours[i][1] = neighbour{text: hash, distinctive: below, isBelow: true}
		if counts[hash] == 1 {
			below = hash
		}
	}
}

// pair finds the blocks that two versions have in common, in order.
func pair(before, after *version) {
	after.partners = align.InOrder(before.hashes, after.hashes)
	before.partners = slices.Repeat([]int{align.None}, len(before.hashes))
	for i, partner := range after.partners {
		if partner != align.None {
			before.partners[partner] = i
		}
	}
}

// locate returns the position of each edit's block, or align.None. An edit has
// only its text to go by. Of the blocks with that text, the edits take those that
// look most out of place, in the page's order.
func (v *version) locate(edits []cif.Edit, other *version, side func(cif.Edit) string) []int {
	wanted := map[string]int{}
	for _, e := range edits {
		wanted[side(e)]++
	}
	candidates := map[string][]int{}
	for i, text := range v.texts {
		if wanted[text] > 0 {
			candidates[text] = append(candidates[text], i)
		}
	}
	novelty := v.novelty(other)
	for text, positions := range candidates {
		slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(novelty[b], novelty[a]) })
		positions = positions[:min(wanted[text], len(positions))]
		slices.Sort(positions)
		candidates[text] = positions
	}
	found := slices.Repeat([]int{align.None}, len(edits))
	for i, e := range edits {
		if left := candidates[side(e)]; len(left) > 0 {
			found[i], candidates[side(e)] = left[0], left[1:]
		}
	}
	return found
}

// novelty counts, for each block, the signs that the other version lacks it: no
// partner, and each neighbour that it does not have there.
func (v *version) novelty(other *version) []int {
	known := map[neighbour]bool{}
	for _, both := range other.neighbours {
		known[both[0]], known[both[1]] = true, true
	}
	signs := make([]int, len(v.blocks))
	for i, both := range v.neighbours {
		for _, isNew := range [...]bool{v.partners[i] == align.None, !known[both[0]], !known[both[1]]} {
			if isNew {
				signs[i]++
			}
		}
	}
	return signs
}

// unmarked returns the blocks, with a reason on those whose difference was ignored.
func (v *version) unmarked(ignored []cif.Ignored) []redlineBlock {
	byText := map[string]cif.Ignored{}
	for _, i := range ignored {
		byText[i.After] = i
	}
	blocks := slices.Clone(v.blocks)
	for n, text := range v.texts {
		i, found := byText[text]
		if found && v.partners[n] == align.None {
			blocks[n].Ignored, blocks[n].Was = inWords(i.Reason), clean(i.Before)
		}
	}
	return blocks
}

// gaps returns where each block would stand in the other version: after the
// partner of the last block above it that has one.
func (v *version) gaps() []int {
	gaps := make([]int, len(v.partners))
	gap := 0
	for i, partner := range v.partners {
		gaps[i] = gap
		if partner != align.None {
			gap = partner + 1
		}
	}
	return gaps
}
