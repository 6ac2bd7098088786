package page

import (
	"iter"
	"strings"
)

// cellBoundary stands between two cells in the text of a block.
const cellBoundary = "\t"

// IsRow reports whether a block's text has several cells, of which some may be empty.
func IsRow(text string) bool { return strings.Contains(text, cellBoundary) }

// Cells yields the cells of a block's text. A text that is no row is one cell.
func Cells(text string) iter.Seq[string] { return strings.SplitSeq(text, cellBoundary) }

// CellCount returns how many cells [Cells] yields.
func CellCount(text string) int { return strings.Count(text, cellBoundary) + 1 }

// Cell returns cell i of a block's text, counted from zero, or "" if there is none.
func Cell(text string, i int) string {
	for cell := range Cells(text) {
		if i == 0 {
			return cell
		}
		i--
	}
	return ""
}

// IsRow reports whether the block has several cells.
func (b *Block) IsRow() bool { return IsRow(b.Text) }

// Cells yields the block's cells.
func (b *Block) Cells() iter.Seq[string] { return Cells(b.Text) }
