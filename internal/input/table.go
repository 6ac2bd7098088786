package input

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cif/cif/internal/page"
)

// readCSV reads values that commas, semicolons, bars or tabs separate.
func readCSV(w *dataWriter, src *Source, _ *Options) error {
	text, err := Decode(src.Body, src.ContentType)
	if err != nil {
		return err
	}
	text = lineEnds.Replace(strings.TrimPrefix(text, "\ufeff"))
	r := csv.NewReader(strings.NewReader(text[len(delimiterLine().FindString(text)):]))
	r.Comma, r.LazyQuotes, r.FieldsPerRecord = delimiterOf(text), true, -1
	table := tableWriter{dataWriter: w, delimiter: string(r.Comma)}
	defer table.end()
	for !w.Full() {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		table.row(cells)
	}
	return nil
}

// readTSV reads values that tabs separate. A row is always one line, and
// a quote is text unless it has its like at the other end of the cell.
func readTSV(w *dataWriter, src *Source, _ *Options) error {
	text, err := Decode(src.Body, src.ContentType)
	if err != nil {
		return err
	}
	table := tableWriter{dataWriter: w, delimiter: "\t"}
	for line := range strings.Lines(lineEnds.Replace(text)) {
		if w.Full() {
			break
		}
		cells := strings.Split(strings.Clone(strings.TrimSuffix(line, "\n")), "\t")
		for i := range cells {
			cells[i] = unquote(cells[i])
		}
		table.row(cells)
	}
	table.end()
	return nil
}

func unquote(cell string) string {
	inner, starts := strings.CutPrefix(cell, `"`)
	inner, ends := strings.CutSuffix(inner, `"`)
	if !starts || !ends {
		return cell
	}
	return strings.ReplaceAll(inner, `""`, `"`)
}

// delimiterLine matches the first line with which Excel names the delimiter.
var delimiterLine = pattern(`^sep=[,;\t|]\n`)

// delimiterOf returns the delimiter that is commonest in the first line that has
// any. That is the header, which has no decimal commas.
func delimiterOf(text string) rune {
	for line := range strings.Lines(text) {
		best, most := ',', 0
		for _, delimiter := range ",;\t|" {
			if n := strings.Count(line, string(delimiter)); n > most {
				best, most = delimiter, n
			}
		}
		if most > 0 {
			return best
		}
	}
	return ','
}

// A tableWriter writes a block for each row. A cell is followed by the file's
// delimiter and a tab, so that the row reads as it does in the file.
type tableWriter struct {
	*dataWriter
	delimiter string
	columns   []string
	list      *dataList
}

func (w *tableWriter) row(cells []string) {
	for i := range cells {
		cells[i] = page.Fold(cells[i])
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	awaitsHeader := w.list == nil && w.columns == nil
	switch {
	case len(cells) == 0:
	case awaitsHeader && len(cells) == 1: // a title above the table
		w.cells(cells, topSpot)
	case awaitsHeader && !slices.ContainsFunc(cells, isNumber):
		w.columns = cells
		w.cells(cells, topSpot)
	default:
		w.record(cells)
	}
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil
}

func (w *tableWriter) record(cells []string) {
	if w.list == nil {
		w.list = w.startList(topSpot, w.columns)
	}
	w.cells(cells, w.list.startRecord())
	fields := make([]field, len(cells))
	for i, cell := range cells {
		fields[i] = field{strconv.Itoa(i), cell}
		if i < len(w.columns) {
			fields[i].name = w.columns[i]
		}
	}
	w.list.endRecord(fields)
}

func (w *tableWriter) cells(cells []string, at spot) {
	isTabbed := w.delimiter == "\t"
	for i, cell := range cells {
		if !isTabbed && strings.Contains(cell, w.delimiter) {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		w.Write(cell)
		if !isTabbed && i < len(cells)-1 {
			w.Write(w.delimiter)
		}
		w.Cell()
	}
	w.endField(at)
}

func (w *tableWriter) end() {
	if w.list != nil {
		w.list.end()
	}
}
