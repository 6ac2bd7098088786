package report

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/headline"
)

// withoutDelimiters drops the comma, or the like, that each cell of a row of CSV
// ends with. Reports put a bar between cells.
func withoutDelimiters(row cif.Edit) cif.Edit {
	both := row.Before + row.After
	for _, delimiter := range [...]string{",\t", ";\t", "|\t"} {
		if strings.Count(both, delimiter) == strings.Count(both, "\t") {
			row.Before, row.After = strings.ReplaceAll(row.Before, delimiter, "\t"), strings.ReplaceAll(row.After, delimiter, "\t")
			break
		}
	}
	return row
}

// changedCells returns an edit for each cell that differs in a record's row, with
// its column. It returns nil if the row is better shown whole: when the title does
// not say which row it is, or the headers do not say which cells.
func changedCells(row cif.Edit) []cif.Edit {
	before, after := strings.Split(row.Before, "\t"), strings.Split(row.After, "\t")
	if row.Column == "" || row.Record.Title == "" || len(before) != len(after) {
		return nil
	}
	var cells []cif.Edit
	for i := range before {
		if before[i] != after[i] {
			cell := row
			cell.Before, cell.After = before[i], after[i]
			cells = append(cells, cell)
		}
	}
	if slices.ContainsFunc(cells, func(cell cif.Edit) bool { return cell.After == row.Record.Title }) {
		return nil
	}
	if len(cells) == 1 {
		return cells
	}
	columns := strings.Split(row.Column, columnSeparator)
	if len(columns) != len(cells) {
		return nil
	}
	for i := range cells {
		cells[i].Column = columns[i]
	}
	return cells
}

// dataField matches the start of a block of JSON such as `shop.items[].price: 5`. Its
// group is the path of the record's array.
var dataField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^\s:]*)\[\]\.[^\s:]+: `)
})

// arrayNames gives a field of JSON the heading that it lacks: "shop.items".
func arrayNames(text string) string {
	match := dataField().FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return clean(headline.JoinFilled(headingSeparator, strings.Split(match[1], "[].")...))
}

// withoutArrayPath drops what all fields of a record of JSON start with.
func withoutArrayPath(e cif.Edit) cif.Edit {
	match := dataField().FindStringSubmatch(textOf(e))
	if match == nil {
		return e
	}
	path := match[1] + "[]."
	e.Before, e.After = strings.TrimPrefix(e.Before, path), strings.TrimPrefix(e.After, path)
	return e
}

// changedField reads a modified "key: value" as a cell whose column is the key.
func changedField(e cif.Edit) (cell cif.Edit, found bool) {
	key, after, isField := strings.Cut(e.After, ": ")
	before, hasSameKey := strings.CutPrefix(e.Before, key+": ")
	isOneWord := !strings.ContainsAny(key, " \t")
	if e.Kind != cif.EditModified || e.Column != "" {
		return e, false
	}
	e.Before, e.After, e.Column = before, after, key
	return e, isField && hasSameKey && isOneWord
}
