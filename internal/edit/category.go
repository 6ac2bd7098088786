package edit

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
	"github.com/cif/cif/internal/value"
)

// A Category says what an edit is about.
type Category uint8

// The categories, the most important first.
const (
	Price Category = iota
	Availability
	NewEntry
	RemovedEntry
	Figure
	Date
	Wording
	Move
	// NumCategories is their number.
	NumCategories
)

var categoryNames = [NumCategories]string{"price", "availability", "new_entry", "removed_entry", "figure", "date", "wording", "move"}

func (c Category) String() string { return categoryNames[c] }

// CategoryNamed returns the category with a name. An edit that was stored with none is wording.
func CategoryNamed(name string) Category {
	if i := slices.Index(categoryNames[:], name); i >= 0 {
		return Category(i)
	}
	return Wording
}

// termWords is the most words in a line that is there to state a price or a stock.
const termWords = 8

// categoryOf tells it from the values of two blocks. One that came or went is wording,
// until it is known to be an entry.
func categoryOf(kind Kind, before, after *memory.Block, language string) Category {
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
	return categoryOfNumerals(before, after, language)
}

func categoryOfNumerals(before, after *memory.Block, language string) Category {
	const longestDated = 4 << 10 // bounds the work
	if len(after.Text) <= longestDated && before.Text != after.Text {
		if withoutDates(before.Text, language) == withoutDates(after.Text, language) {
			return Date
		}
	}
	x, y := before.Get(), after.Get()
	for i, n := range y.Numerals {
		if n.Hash != x.Numerals[i].Hash && n.Kind != form.ID {
			return Figure
		}
	}
	if x.Anchor.Lead != y.Anchor.Lead {
		return Date
	}
	return Wording
}

func withoutDates(text, language string) string {
	var rest strings.Builder
	c := value.Cell{Language: language}
	for cell := range page.Cells(text) {
		c.Split(cell)
		for i := 0; i < len(c.Terms); {
			_, end := c.Stamp(i)
			if end == 0 {
				rest.WriteString(c.Terms[i].Text + " ")
			}
			i = max(i+1, end)
		}
	}
	return rest.String()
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
