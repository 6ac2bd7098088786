package report

import (
	"fmt"
	"slices"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/align"
	"github.com/cif/cif/internal/page"
)

// A Redline is the two versions that a result compares. [HTML] shows all of After
// with the result's edits marked, and removed blocks where they stood in Before.
// Menus and footers are folded, but for their edits. Get both from [cif.Detector.Normalize].
type Redline struct{ Before, After *cif.Document }

// title returns the newer version's title, or else its first heading. l may be nil.
func (l *Redline) title() string {
	if l == nil || l.After == nil {
		return ""
	}
	if title := l.After.Title(); title != "" {
		return title
	}
	for _, b := range newVersion(l.After).blocks {
		if b.Level != 0 && !b.IsChrome {
			return b.Spans[0].Text
		}
	}
	return ""
}

// A redlineBlock is a block as the template shows it.
type redlineBlock struct {
	// Kind is empty for a block that is not an edit.
	Kind     cif.EditKind
	Spans    []cif.Span
	IsChrome bool
	// Level is a heading's, or 0.
	Level int
	// Ignored is the reason why the block differs and is no edit, and Was is
	// its former text.
	Ignored, Was string
	// ID is set on the first of a stretch of edits, and Next is that of the following stretch.
	ID, Next string
}

// A redlineView is the document as the template shows it.
type redlineView struct {
	// FirstEdit is the ID of a block, or empty.
	FirstEdit string
	Runs      []run[redlineBlock]
}

// view links each stretch of edits to the next, and folds the menus. The step's
// number keeps the IDs of several redlines apart.
func (l *Redline) view(r cif.Result, step int) *redlineView {
	blocks := l.blocks(r)
	next := ""
	for i, b := range slices.Backward(blocks) {
		startsStretch := b.Kind != "" && (i == 0 || blocks[i-1].Kind == "")
		if startsStretch {
			blocks[i].ID, blocks[i].Next = fmt.Sprintf("edit-%d-%d", step, i), next
			next = blocks[i].ID
		}
	}
	isUneditedChrome := func(b redlineBlock) bool { return b.IsChrome && b.Kind == "" }
	return &redlineView{FirstEdit: next, Runs: fold(blocks, isUneditedChrome)}
}

// blocks returns the document with a result's edits in their places.
func (l *Redline) blocks(r cif.Result) []redlineBlock {
	before, after := newVersion(l.Before), newVersion(l.After)
	pair(before, after)
	edits := r.Edits // these are not capped
	if len(edits) == 0 {
		edits = shownEdits(r)
	}
	from := before.locate(edits, func(e cif.Edit) string { return e.Before })
	to := after.locate(edits, func(e cif.Edit) string { return e.After })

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
	places []cif.Place
	// partners holds each block's position in the other version, or align.None.
	partners []int
}

var chrome = []cif.SectionType{cif.SectionNavigation, cif.SectionFooter, cif.SectionSidebar, cif.SectionAd, cif.SectionConsent}

func newVersion(doc *cif.Document) *version {
	if doc == nil {
		return &version{}
	}
	v := &version{places: doc.Places()}
	for _, section := range cif.Sectionize(doc) {
		isChrome := slices.Contains(chrome, section.Type)
		for _, b := range section.Blocks() {
			level := v.places[len(v.blocks)].Level
			v.blocks = append(v.blocks, redlineBlock{Spans: []cif.Span{{Text: clean(b.Text)}}, Level: level, IsChrome: isChrome})
			v.texts = append(v.texts, b.Text)
		}
	}
	return v
}

func (v *version) hashes() []uint64 {
	hashes := make([]uint64, len(v.texts))
	for i, text := range v.texts {
		hashes[i] = page.Hash(text)
	}
	return hashes
}

// pair finds the blocks that two versions have in common, in order.
func pair(before, after *version) {
	after.partners = align.InOrder(before.hashes(), after.hashes())
	before.partners = slices.Repeat([]int{align.None}, len(before.texts))
	for i, partner := range after.partners {
		if partner != align.None {
			before.partners[partner] = i
		}
	}
}

// A clue is what an edit tells of its block. The record is zero if any will do.
type clue struct {
	text   string
	record cif.Record
}

// locate returns the position of each edit's block, or align.None. Of the blocks
// with its text, an edit takes the first in its own record, or else the first of
// all. Blocks that both versions have come last.
func (v *version) locate(edits []cif.Edit, side func(cif.Edit) string) []int {
	candidates := map[clue][]int{}
	for _, isShared := range [...]bool{false, true} {
		for i, text := range v.texts {
			if (v.partners[i] != align.None) != isShared {
				continue
			}
			anywhere, inRecord := clue{text: text}, clue{text, v.places[i].Record}
			candidates[anywhere] = append(candidates[anywhere], i)
			if inRecord != anywhere {
				candidates[inRecord] = append(candidates[inRecord], i)
			}
		}
	}
	taken := make([]bool, len(v.texts))
	take := func(c clue) int {
		for n, i := range candidates[c] {
			if !taken[i] {
				taken[i], candidates[c] = true, candidates[c][n+1:]
				return i
			}
		}
		delete(candidates, c)
		return align.None
	}
	found := slices.Repeat([]int{align.None}, len(edits))
	for i, e := range edits {
		if e.Record != nil {
			found[i] = take(clue{side(e), *e.Record})
		}
	}
	for i, e := range edits {
		if found[i] == align.None {
			found[i] = take(clue{text: side(e)})
		}
	}
	return found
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
			blocks[n].Ignored, blocks[n].Was = whyIgnored(i.Reason), clean(i.Before)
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
