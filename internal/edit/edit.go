// Package edit puts verdicts into words: each edit with its text, its headings, its
// record and its grade.
package edit

import (
	"strings"

	"github.com/cif/cif/internal/document"
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/grade"
	"github.com/cif/cif/internal/judge"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/survey"
)

// A Kind is a kind of edit. The zero Kind is none.
type Kind uint8

// The kinds of edit.
const (
	Added Kind = 1 + iota
	Removed
	Modified
	Moved
)

func kindOf(before, after *memory.Block) Kind {
	switch {
	case !before.Present():
		return Added
	case !after.Present():
		return Removed
	}
	return Modified
}

// An Edit is one block that differs from the accepted version. Its small fields stand
// together, since each block of a page may have one.
type Edit struct {
	Before, After string
	Section       document.SectionID
	// Key names the slot, wherever it moves.
	Key uint32
	// Heading holds the headings above the block, and Column the headers of the
	// cells that changed.
	Heading, Column string
	// Record is the one that the block is in, or nil. Its edits share it.
	Record *Record
	// Item is set for a feed's new item.
	Item *document.Item
	// Minor says why the edit is minor, and is None if it is major. Signs are what
	// was weighed, and Certain says that they did not count.
	Minor   grade.Reason
	Signs   grade.Signs
	Certain bool

	Kind     Kind
	Category Category
	// Protected marks an edit of a price or of availability.
	Protected bool
	// Novel marks an edit whose new text the caller has never been shown.
	Novel bool
	// Mattered says that the caller has asked for the edits of this place.
	Mattered bool
	// Renumbered says that only its serial number differs, as another block came or went.
	Renumbered bool

	rewritten             bool // a modified block that kept few of its words
	structural            bool // the first block of a section that came, went or moved
	beforeSize, afterSize int32
	slot                  int32
	hash                  uint64 // of an added or removed block, and of its record
}

// A Record is an entry of a list that has edits.
type Record struct {
	Title, Link string
	// Key names the record for as long as it is on the page.
	Key uint32
	// Whole is Added or Removed if the record came or went, and else zero.
	Whole Kind
	// Texts are those of all its blocks: as they are now or, if it went, as they were.
	Texts []string
	// IsEvent says that it is a new entry, and no part of one.
	IsEvent bool
}

// Options say how edits are described.
type Options struct {
	// HasText says that the slots hold text. Without it, edits get no context and no grade.
	HasText bool
	// Weights grade an edit, which is major from LeastOdds on.
	Weights   *grade.Weights
	LeastOdds int
	// Selects says that the caller has picked what to watch, so every edit is major.
	Selects bool
}

// A List is the edits of a capture.
type List struct {
	Edits []Edit

	*survey.Survey
	options  *Options
	visit    *memory.Visit
	reader   *form.Reader
	verdicts []judge.Verdict
	kinds    []Kind                   // by slot
	headers  map[*page.Block][]string // made when first needed
}

// Describe lists the edits among the verdicts on a page's slots.
func Describe(s *survey.Survey, verdicts []judge.Verdict, v *memory.Visit, reader *form.Reader, o *Options) *List {
	l := &List{Survey: s, options: o, visit: v, reader: reader, verdicts: verdicts}
	count := 0
	for _, verdict := range verdicts {
		if verdict.IsEdit() {
			count++
		}
	}
	if count == 0 {
		return l
	}
	l.findKinds()
	l.listEdits(count)
	if o.HasText {
		l.addRecords()
		l.addHeadings()
		l.addGroups()
		l.addColumns()
	}
	l.Edits = l.oneMoveToRecord(joinMoves(l.Edits))
	if o.HasText {
		l.markEntries()
		l.gradeEdits()
		l.demoteSlides()
		l.demoteScores()
		l.markRenumbered()
	}
	return l
}

func (l *List) findKinds() {
	l.kinds = make([]Kind, len(l.verdicts))
	for k, verdict := range l.verdicts {
		switch slot := &l.Slots[k]; {
		case verdict.Edited:
			l.kinds[k] = kindOf(slot.Accepted(), &slot.Now)
		case verdict.Moved:
			l.kinds[k] = Moved
		}
	}
}

func (l *List) listEdits(count int) {
	isReplaced, replaced := l.findReplaced()
	l.Edits = make([]Edit, 0, count+replaced)
	for k, kind := range l.kinds {
		if kind == 0 {
			continue
		}
		before, after := l.Slots[k].Accepted(), &l.Slots[k].Now
		if kind == Moved {
			before = after
		}
		if isReplaced[k] {
			l.Edits = append(l.Edits, l.newEdit(k, Removed, before, &memory.Block{}), l.newEdit(k, Added, &memory.Block{}, after))
			continue
		}
		edit := l.newEdit(k, kind, before, after)
		if kind == Modified && before.Hash == after.Hash {
			edit.After += l.addressesOf(k)
		}
		edit.rewritten = kind == Modified && memory.Likeness(before, after) < memory.Alike
		l.Edits = append(l.Edits, edit)
	}
}

// addressesOf returns those of the block in slot k, as text to follow its own.
func (l *List) addressesOf(k int) string {
	b := l.Changes[k].Block
	if b == nil {
		return " <another address>"
	}
	return " <" + strings.Join(l.Doc.Page.Targets[b.FirstTarget:b.EndTarget], " ") + ">"
}

// Slot returns the position of the edit's slot in the page.
func (e *Edit) Slot() int { return int(e.slot) }

// Sizes returns the lengths of an edit's texts, which a field knows too.
func (e *Edit) Sizes() (before, after int) { return int(e.beforeSize), int(e.afterSize) }

func (l *List) newEdit(k int, kind Kind, before, after *memory.Block) Edit {
	slot, x, y := &l.Slots[k], before.Get(), after.Get()
	otherCurrency := kind == Modified && x.Currency != y.Currency
	e := Edit{
		Kind: kind, Category: categoryOf(kind, before, after, l.reader.Language), Before: before.Text, After: after.Text, Section: document.SectionID(slot.Section), Key: slot.ID,
		Protected:  x.Prices != y.Prices && !otherCurrency || x.Stock != y.Stock,
		beforeSize: before.Size, afterSize: after.Size, hash: before.Hash | after.Hash,
		structural: slot.Is(memory.Opens) && l.takesSection(k),
		Novel:      kind != Moved && slot.Unreported(l.visit), slot: int32(k), Mattered: l.Matters(k) || kind == Moved && l.visit.Matters(memory.RunTopic(slot.Run)),
	}
	isParagraph := !slot.Is(memory.Keyed) && (isProse(before) || isProse(after))
	if home := l.homeOf(slot, isParagraph); home != 0 {
		e.hash = form.Mix(e.hash, l.identityInPage(home))
	}
	if kind == Added {
		e.Item = l.ItemOf(k)
	}
	return e
}

// homeOf returns the record that a block cannot move out of, or 0. A paragraph may
// move from one clause to another. A field does not leave its record, and a dish
// that goes to another day is off one menu and on another.
func (l *List) homeOf(slot *memory.Slot, isProse bool) int32 {
	if slot.Record == 0 {
		return 0
	}
	switch record := &l.Records[slot.Record-1]; {
	case record.Loose:
		return record.Parent
	case isProse && !record.IsEntry():
		return 0
	}
	return slot.Record
}

// identityInPage is a hash of a record's identity. Unless that is a link, which is the
// same wherever it stands, it holds those of the records that it came or went with.
func (l *List) identityInPage(r int32) uint64 {
	record := &l.Records[r-1]
	hash := uint64(record.Identity())
	for record.Link == 0 && record.Parent != 0 {
		p := l.Presence[record.Parent]
		record = &l.Records[record.Parent-1]
		if p.Came(match.InAccepted) || p.Went(match.InAccepted) {
			hash = form.Mix(hash, uint64(record.Identity()))
		}
	}
	return hash
}

func isProse(b *memory.Block) bool { return match.IsDistinctive(b) && b.Get().Prices == 0 }

// takesSection reports whether the edit at k takes its section along.
func (l *List) takesSection(k int) bool {
	kind, slots := l.kinds[k], l.Slots
	if kind == Modified || kind == Moved {
		return kind == Moved && slots[k].Is(memory.Heading)
	}
	for k++; k < len(slots) && !slots[k].Is(memory.Opens); k++ {
		if l.kinds[k] != kind && slots[k].Now.Present() && slots[k].IsContent() {
			return kind == Removed && l.kinds[k] == Added
		}
	}
	return true
}
