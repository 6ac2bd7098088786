package engine

import (
	"strings"

	"github.com/cif/cif/internal/match"
)

// isRow reports whether slot k holds several cells of a table.
func (c *Comparison) isRow(k int) bool {
	block := c.marks[k].block
	return block != match.None && strings.Contains(strings.Trim(c.blocks[block].Text, "\t"), "\t")
}

// headersOf returns those of the table whose row slot k holds, or nil.
func (c *Comparison) headersOf(k int) []string {
	block := c.marks[k].block
	if block == match.None || !strings.Contains(c.blocks[block].Text, "\t") {
		return nil
	}
	if c.lists.headers == nil {
		p := &c.doc.Page
		c.lists.headers = make([][]string, max(len(p.Blocks), len(c.blocks)))
		eachInnermost(p, func(r int, first, _ int32) {
			if first == p.Records[r].First { // only there do the tabs count from the first column
				c.lists.headers[first] = p.Lists[p.Records[r].List].Columns
			}
		})
	}
	return c.lists.headers[block]
}

func (c *Comparison) addColumns() {
	for i := range c.Edits {
		if e := &c.Edits[i]; e.Kind == Modified {
			e.Column = changedColumns(c.headersOf(int(e.slot)), e.Before, e.After)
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
			changed = append(changed, shortened(header, longestHeading))
		}
	}
	return strings.Join(changed, ", ")
}
