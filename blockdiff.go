package cif

import (
	"strings"

	"github.com/cif/cif/internal/detect"
	"github.com/cif/cif/internal/edit"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/worddiff"
)

// A Diff lists whole blocks as the page wrote them. No text is both added and
// removed; [Result.Edits] has each record's own.
type Diff struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	Changed []Change `json:"changed"`
	// Moved holds the blocks that only moved.
	Moved []string `json:"moved"`
	// Truncated says that the diff reached [Limits.MaxDiffBytes]. Moved blocks
	// are the first to go, and very long ones are cut to the part that differs.
	Truncated bool `json:"truncated"`
}

// A Change is a modified block.
type Change struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// BlockDiff compares two documents with no history, under the options that made
// the second. It applies the rules that need no learning: scope, forms of noise
// and the caller's patterns. It does not ask whether the documents are usable.
func BlockDiff(before, after *Document) Result {
	return newResult(detect.Diff(before.doc, after.doc), after.doc.MaxDiffBytes())
}

// longEditShare is the part of the limit that each side of an edit may fill, as
// a divisor, once not all fits.
const longEditShare = 4

// capEdits returns the edits whose text fits in the limit, in their order, and
// reports whether any was cut or left out. Minor edits get the room that the major
// ones leave, and moves what is left then.
func capEdits(edits []Edit, limit int) (kept []Edit, truncated bool) {
	essential := 0
	for _, e := range edits {
		if e.Kind != EditMoved {
			essential += e.size()
		}
	}
	shown := func(e Edit) Edit {
		if essential > limit || e.size() > limit {
			e.Before, e.After = excerpt(e.Before, e.After, limit/longEditShare)
		}
		return e
	}
	room, fits := limit, make([]bool, len(edits))
	for turn := range lastTurn + 1 {
		for i, e := range edits {
			if e.turn() != turn {
				continue
			}
			size, isFirst := shown(e).size(), room == limit
			fits[i] = size <= room || isFirst
			truncated = truncated || !fits[i] || size != e.size()
			if fits[i] {
				room -= size
			}
		}
	}
	for i, e := range edits {
		if fits[i] {
			kept = append(kept, shown(e))
		}
	}
	return kept, truncated
}

// Major edits take their turns by category. Minor ones follow, and moves come last.
const (
	lastTurn  = int(edit.NumCategories)
	minorTurn = lastTurn - 1
)

// turn says when an edit gets its room in a diff, from 0 to lastTurn.
func (e Edit) turn() int {
	switch {
	case e.Kind == EditMoved:
		return lastTurn
	case e.Importance == Minor:
		return minorTurn
	}
	return int(edit.CategoryNamed(string(e.Category)))
}

// size is the length of the text that the edit adds to a diff.
func (e Edit) size() int {
	if e.Kind == EditMoved {
		return len(e.After)
	}
	return len(e.Before) + len(e.After)
}

// fill lists edits by kind. Text that leaves one record and comes with another is
// listed as added only, since a diff does not tell records apart.
func (d *Diff) fill(edits []Edit) {
	added := map[string]bool{}
	for _, e := range edits {
		if e.Kind == EditAdded {
			added[e.After] = true
		}
	}
	for _, e := range edits {
		if e.Kind != EditRemoved || !added[e.Before] {
			d.add(e)
		}
	}
}

func (d *Diff) add(e Edit) {
	switch e.Kind {
	case EditAdded:
		d.Added = append(d.Added, e.After)
	case EditRemoved:
		d.Removed = append(d.Removed, e.Before)
	case EditModified:
		d.Changed = append(d.Changed, Change{e.Before, e.After})
	case EditMoved:
		d.Moved = append(d.Moved, e.After)
	}
}

const (
	// leastExcerpt is the fewest bytes that still show a word or two.
	leastExcerpt = 16
	// leadInShare is the part of an excerpt that comes before the difference, as a divisor.
	leadInShare = 4
)

// excerpt cuts two texts to about size bytes each, around their first difference.
func excerpt(a, b string, size int) (string, string) {
	size = max(size, leastExcerpt)
	if len(a) <= size && len(b) <= size {
		return a, b
	}
	from := 0
	if a != b {
		from = max(worddiff.CommonPrefix(a, b)-size/leadInShare, 0)
	}
	cut := func(s string) string {
		part := strings.ToValidUTF8(s[from:min(from+size, len(s))], "")
		if from > 0 {
			part = "…" + part
		}
		if from+size < len(s) {
			part += "…"
		}
		return part
	}
	return cut(a), cut(b)
}

// An Edit is one block that differs from the accepted version. It round-trips
// through JSON, so that it can come back as feedback.
//
// Where the edits of a result would repeat more than 128 KiB of headings, columns
// and records, and 256 bytes for each edit, later ones have these names cut short.
// Only the first edit of a record is then sure to have its link.
type Edit struct {
	Kind EditKind `json:"kind"`
	// Before is empty for an added block, and After for a removed one.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Section is the ID of the block's section.
	Section string `json:"section"`
	// Key names the block's place in this state, through later edits and moves.
	Key string `json:"key"`

	// Category says what the edit is about.
	Category Category `json:"category,omitempty"`
	// Importance is the edit's grade, and Reason says why if it is minor.
	Importance Importance  `json:"importance,omitempty"`
	Reason     MinorReason `json:"reason,omitempty"`

	// Heading holds the headings above the block, the outermost first, with " › "
	// between them.
	Heading string `json:"heading,omitempty"`
	// Record is the entry of a list that the block is in, if any.
	Record *Record `json:"record,omitempty"`
	// Column holds the headers of the cells that changed, in a row of a table.
	Column string `json:"column,omitempty"`
	// Price is set if the edit changes a price.
	Price *PriceChange `json:"price,omitempty"`
}

// A Category says what an edit is about.
type Category string

// The categories, in the order in which they rank for a headline.
const (
	CategoryPrice        Category = "price"
	CategoryAvailability Category = "availability"
	CategoryNewEntry     Category = "new_entry"     // a block of a record that came
	CategoryRemovedEntry Category = "removed_entry" // a block of a record that went
	CategoryFigure       Category = "figure"        // other numbers, in the same words
	CategoryDate         Category = "date"          // another date or time, in the same words
	CategoryWording      Category = "wording"
	CategoryMove         Category = "move"
)

// An Importance says whether a change is likely to be what the page is watched for.
// Alerts that an earlier release stored have none, and count as major.
type Importance string

// The grades.
const (
	Major Importance = "major"
	Minor Importance = "minor"
)

// A MinorReason says why an edit is minor.
type MinorReason string

// The reasons for a minor edit.
const (
	MinorOutside   MinorReason = "outside"   // it is outside the main content
	MinorMoved     MinorReason = "moved"     // the text only moved
	MinorCosmetic  MinorReason = "cosmetic"  // only letter case, spacing or punctuation, in no sentence
	MinorRecurring MinorReason = "recurring" // the text has come and gone before
	MinorScore     MinorReason = "score"     // only the score before the title of a feed's item
	MinorUpgrade   MinorReason = "upgrade"   // a new release's way of reading may have caused it
)

// A Record is one entry of a list: a card, a row, an item, or an element of an array.
type Record struct {
	Title string `json:"title,omitempty"`
	// Link is absolute, if the capture has a URL. One of over 2,048 bytes is left out.
	Link string `json:"link,omitempty"`
}

// An EditKind says what happened to a block.
type EditKind string

// The kinds of edit.
const (
	EditAdded    EditKind = "added"
	EditRemoved  EditKind = "removed"
	EditModified EditKind = "modified"
	EditMoved    EditKind = "moved"
)

// mark returns the edit as feedback. One that cif did not make has no key.
func (e Edit) mark() memory.Mark {
	return memory.Mark{Key: detect.ParseKey(e.Key), Before: e.Before, After: e.After, IsMove: e.Kind == EditMoved}
}

// A Span is a stretch of an edited block.
type Span struct {
	// Kind is [EditAdded], [EditRemoved], or empty for text that stayed.
	Kind EditKind
	Text string
}

// Spans compares the block word by word. The spans that are not added join up
// to Before, and those that are not removed to After. A number such as
// "1,299.00" is one word, and so is each character of a script without spaces.
func (e Edit) Spans() []Span {
	var spans []Span
	add := func(kind EditKind, text string) {
		if text != "" {
			spans = append(spans, Span{kind, text})
		}
	}
	for _, step := range worddiff.Compare(e.Before, e.After) {
		add("", step.Kept)
		add(EditRemoved, step.Removed)
		add(EditAdded, step.Added)
	}
	return spans
}

// A PriceChange holds both amounts of an edit that changes a price. They are in
// one currency.
type PriceChange struct {
	// Before and After are exact decimal amounts.
	Before   string `json:"before"`
	After    string `json:"after"`
	Currency string `json:"currency,omitempty"`
}
