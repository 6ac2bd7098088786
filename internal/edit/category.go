package edit

import (
	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
)

// A Category says what an edit is about.
type Category string

// The categories.
const (
	Price        Category = "price"
	Availability Category = "availability"
	NewEntry     Category = "new_entry"
	RemovedEntry Category = "removed_entry"
	Figure       Category = "figure"
	Date         Category = "date"
	Wording      Category = "wording"
	Move         Category = "move"
)

// termWords is the most words in a line that is there to state a price or a stock.
const termWords = 8

// categoryOf tells it from the values of two blocks. One that came or went is wording,
// until it is known to be an entry.
func categoryOf(kind Kind, before, after *memory.Block) Category {
	x, y := before.Get(), after.Get()
	isTerm := max(before.Words, after.Words) <= termWords
	keepsWords := kind == Modified && before.Skeleton == after.Skeleton && len(x.Numerals) == len(y.Numerals)
	switch {
	case kind == Moved:
		return Move
	case x.Prices != y.Prices && (keepsWords || isTerm && kind == Modified):
		return Price
	case x.Stock != y.Stock && isTerm:
		return Availability
	case !keepsWords:
		return Wording
	}
	return categoryOfNumerals(x, y)
}

func categoryOfNumerals(x, y *form.Values) Category {
	category := Wording
	if x.Anchor.Lead != y.Anchor.Lead {
		category = Date
	}
	for i, n := range y.Numerals {
		switch {
		case n.Hash == x.Numerals[i].Hash || n.Kind == form.ID:
		case n.IsTime() && n.Measure != form.Age:
			category = Date
		default:
			return Figure
		}
	}
	return category
}

// markEntries gives their category to the blocks of records that came or went.
func (l *List) markEntries() {
	for i := range l.Edits {
		switch e := &l.Edits[i]; {
		case e.Kind == Moved: // it may have been joined from a removal and an addition
			e.Category = Move
		case e.Record == nil || e.Record.Whole != e.Kind:
		case e.Kind == Added:
			e.Category = NewEntry
		default:
			e.Category = RemovedEntry
		}
	}
}
