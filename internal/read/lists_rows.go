package read

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/cif/cif/internal/page"
)

// markRows makes a list of the rows below a table's header, unless the table is a layout.
func (f *listFinder) markRows(children []child) {
	// Below a cell that spans rows, the tabs of a row no longer tell its columns.
	isShifted := slices.ContainsFunc(children, func(c child) bool { return c.spansRows })
	var header *box
	for len(children) > 1 && isAboveData(children[0].box, children[len(children)-1].box, header) {
		if children[0].atom == atom.Tr {
			header = children[0].box
		}
		children = children[1:]
	}
	if children[0].isHeader {
		return // the table is empty
	}
	total := children[len(children)-1].end - children[0].first
	holdsPage := func(c child) bool { return c.blocks() >= layoutRow && 2*c.blocks() > total }
	if header == nil && slices.ContainsFunc(children, holdsPage) {
		return
	}
	if header == nil && f.startsWithBoldHeader(children) {
		header, children = children[0].box, children[1:]
	}
	run := f.markAll(children, atom.Tr)
	joinRowsOfEntries(children)
	if run != noRun && header != nil && header.blocks() == 1 && !isShifted {
		f.runs[run].header = header
	}
}

// mostEntryRows is the most rows of a table that one entry takes.
const mostEntryRows = 3

// joinRowsOfEntries makes one record of a row and the rows of its details. They
// show by a pattern in the number of cells, which all entries repeat. Rows after
// the last whole entry, such as a link to more, stay as they are.
func joinRowsOfEntries(rows []child) {
	first := rows[0]
	length := 1 + slices.IndexFunc(rows[1:], func(c child) bool { return c.cells == first.cells })
	if length <= 1 || length > mostEntryRows || len(rows) < 2*length {
		return
	}
	followers := length - 1
	headsGroup := first.cells < rows[1].cells && (!first.hasLink() || followers > 1)
	if headsGroup {
		return
	}
	rows = rows[:len(rows)-len(rows)%length]
	for i, row := range rows {
		if row.atom != atom.Tr || row.spansRows || row.cells != rows[i%length].cells {
			return
		}
	}
	for entry := range slices.Chunk(rows, length) {
		entry[0].followers = followers
	}
}

// startsWithBoldHeader reports whether the first of rows is a header that is
// made of td: bold words, with no figure, above a row that is not bold.
func (f *listFinder) startsWithBoldHeader(rows []child) bool {
	if len(rows) == 1 || !rows[0].hasBold || rows[1].hasBold || rows[0].blocks() != 1 {
		return false
	}
	text := f.page.Blocks[rows[0].first].Text
	return page.IsRow(text) && !strings.ContainsFunc(text, unicode.IsDigit)
}

// isAboveData reports whether a child of a table is its caption or a header. In
// a table that is all th, only the first row is.
func isAboveData(b, lastRow, header *box) bool {
	if b.atom != atom.Tr || b.isHeader {
		return true
	}
	return !b.hasData && (header == nil || lastRow.hasData && !header.isHeader)
}
