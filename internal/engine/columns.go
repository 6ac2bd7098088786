package engine

import (
	"slices"
	"strings"

	"github.com/cif/cif/internal/form"
	"github.com/cif/cif/internal/match"
	"github.com/cif/cif/internal/reason"
)

// isRow reports whether slot k holds several cells of a table.
func (c *Comparison) isRow(k int) bool {
	block := c.marks[k].block
	return block != match.None && strings.Contains(strings.Trim(c.blocks[block].Text, "\t"), "\t")
}

// isLinkedRow reports whether it is a row with a link, which a script may have to follow.
func (c *Comparison) isLinkedRow(k int) bool {
	return c.isRow(k) && c.blocks[c.marks[k].block].Linked > 0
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

// onlyTalliesGrew reports whether each count that changed in slot k stands under a
// header that names a counter. "14" under "Views" is the same noise as "Views: 14".
func (c *Comparison) onlyTalliesGrew(k int) bool {
	headers := c.headersOf(k)
	if headers == nil {
		return false
	}
	var tallies []uint32
	reader, cells := c.reader(), strings.Split(c.blocks[c.marks[k].block].Text, "\t")
	for i, cell := range cells[:min(len(cells), len(headers))] {
		if !isBareFigure(cell) {
			continue
		}
		figure, labelled := reader.Read(cell, 0), reader.Read(headers[i]+": "+cell, 0)
		if len(figure.Get().Numerals) == 1 && labelled.Get().Noise[reason.Counter] != 0 {
			tallies = append(tallies, figure.Numerals[0].Hash)
		}
	}
	was := c.marks[k].was.Now.Numerals
	for i, n := range c.next.slots[k].Now.Numerals {
		if n.Measure != form.Count || n.Hash == was[i].Hash {
			continue
		}
		at := slices.Index(tallies, n.Hash)
		if at < 0 {
			return false
		}
		tallies = slices.Delete(tallies, at, at+1)
	}
	return true
}
