package edit

import (
	"strings"

	"github.com/cif/cif/internal/page"
)

// headersOf returns those of the table whose row slot k holds, or nil.
func (l *List) headersOf(k int) []string {
	block := l.Changes[k].Block
	if block == nil || !strings.Contains(block.Text, "\t") {
		return nil
	}
	if l.headers == nil {
		p := &l.Doc.Page
		l.headers = map[*page.Block][]string{}
		for _, r := range p.Records { // only in a record's first block do the tabs count from the first column
			if columns := p.Lists[r.List].Columns; columns != nil {
				l.headers[&p.Blocks[r.First]] = columns
			}
		}
	}
	return l.headers[block]
}

func (l *List) addColumns() {
	for i := range l.Edits {
		if e := &l.Edits[i]; e.Kind == Modified {
			e.Column = changedColumns(l.headersOf(int(e.slot)), e.Before, e.After)
		}
	}
}

// changedColumns returns the headers of the cells in which two rows differ, or
// nothing if the cells cannot be told.
func changedColumns(headers []string, before, after string) string {
	old, now := strings.Split(before, "\t"), strings.Split(after, "\t")
	if len(now) > len(headers) || len(old) > len(headers) {
		return ""
	}
	cell := func(cells []string, i int) string {
		if i < len(cells) {
			return cells[i]
		}
		return ""
	}
	var changed []string
	for i, header := range headers[:max(len(old), len(now))] {
		if header != "" && cell(old, i) != cell(now, i) {
			changed = append(changed, page.Shortened(header, longestHeading))
		}
	}
	return strings.Join(changed, ", ")
}
