package read

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cif/cif/internal/page"
)

// A tableWriter writes a block for each row. A cell is followed by the delimiter
// and a tab, so that the row reads as it does in a file.
type tableWriter struct {
	*dataWriter
	delimiter byte
	// wanted are the columns of the dialect to write in, and order is where each
	// stands in the file. It is nil if the file has other columns.
	wanted []page.Column
	order  []int
	header []string
	list   *dataList
}

// newTableWriter returns a writer for a file with that delimiter. It writes in the
// wanted dialect, or in the file's own if that is nil.
func newTableWriter(w *dataWriter, delimiter byte, wanted *page.Dialect) *tableWriter {
	if wanted == nil {
		return &tableWriter{dataWriter: w, delimiter: delimiter}
	}
	return &tableWriter{dataWriter: w, delimiter: wanted.Delimiter, wanted: wanted.Columns}
}

func (w *tableWriter) row(cells []string) {
	for i := range cells {
		cells[i] = page.Fold(cells[i])
	}
	cells = withoutEmptyEnd(cells)
	awaitsHeader := w.list == nil && w.header == nil
	switch {
	case len(cells) == 0:
	case awaitsHeader && len(cells) == 1: // a title above the table
		w.cells(cells, topSpot)
	case awaitsHeader && !slices.ContainsFunc(cells, isNumber):
		w.setHeader(cells)
		w.cells(w.header, topSpot)
	default:
		w.record(withoutEmptyEnd(w.inOrder(cells)))
	}
}

func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil
}

// leastRecased is the fewest names in another letter case that are a new style of
// header. One alone may be a new unit, as from "mW" to "MW".
const leastRecased = 2

func (w *tableWriter) setHeader(names []string) {
	w.order = page.Positions(w.wanted, page.ColumnsOf(names))
	w.header = w.inOrder(names)
	if w.order == nil {
		return
	}
	respelled, recased := slices.Clone(w.header), 0
	for i, column := range page.ColumnsOf(w.header) {
		if column != w.wanted[i] {
			respelled[i] = w.wanted[i].Spell(w.header[i])
			recased++
		}
	}
	if recased >= leastRecased {
		w.header = respelled
	}
}

// inOrder returns a row's cells in the wanted order. Those past the header stay last.
func (w *tableWriter) inOrder(cells []string) []string {
	if w.order == nil {
		return cells
	}
	ordered := make([]string, max(len(w.order), len(cells)))
	copy(ordered, cells)
	for i, position := range w.order {
		ordered[i] = ""
		if position < len(cells) {
			ordered[i] = cells[position]
		}
	}
	return ordered
}

func (w *tableWriter) record(cells []string) {
	if w.list == nil {
		w.list = w.startList(topSpot, w.header)
	}
	w.cells(cells, w.list.startRecord())
	fields := make([]field, len(cells))
	for i, cell := range cells {
		fields[i] = field{strconv.Itoa(i), cell}
		if i < len(w.header) {
			fields[i].name = w.header[i]
		}
	}
	w.list.endRecord(fields)
}

func (w *tableWriter) cells(cells []string, at spot) {
	delimiter, isTabbed := string(w.delimiter), w.delimiter == '\t'
	for i, cell := range cells {
		if !isTabbed && strings.Contains(cell, delimiter) {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		w.Write(cell)
		if !isTabbed && i < len(cells)-1 {
			w.Write(delimiter)
		}
		w.Cell()
	}
	w.endField(at)
}

// end notes the dialect that was written. A row with none below it may be no header.
func (w *tableWriter) end() {
	w.dialect = &page.Dialect{Delimiter: w.delimiter}
	if w.list != nil {
		w.list.end()
		w.dialect.Columns = page.ColumnsOf(w.header)
	}
}
