package page

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cif/cif/internal/pack"
)

// A Dialect is how a table of CSV or TSV was saved. It holds no text.
type Dialect struct {
	Delimiter byte
	// Columns are in the order of the header. A table with no header has none.
	Columns []Column
}

// A Column is a name in a header.
type Column struct {
	// name is a hash of its letters in lower case, and capitals has a bit for each
	// of the first 64 that is written in upper case.
	name     uint32
	capitals uint64
}

// ColumnsOf returns the columns of a header.
func ColumnsOf(header []string) []Column {
	columns := make([]Column, len(header))
	for i, name := range header {
		columns[i].name = uint32(Hash(strings.ToLower(name)))
		for k, letter := range []rune(name) {
			if unicode.IsUpper(letter) {
				columns[i].capitals |= 1 << k
			}
		}
	}
	return columns
}

// Spell returns the column's name in the letter case that the column has.
func (c Column) Spell(name string) string {
	letters := []rune(strings.ToLower(name))
	for k, letter := range letters {
		if c.capitals>>k&1 != 0 {
			letters[k] = unicode.ToUpper(letter)
		}
	}
	return string(letters)
}

// Positions returns where each of the wanted columns stands among others, or nil
// if they are not the same columns. Those that share a name keep their order.
func Positions(wanted, among []Column) []int {
	if len(wanted) != len(among) {
		return nil
	}
	unused := map[uint32][]int{}
	for i, c := range among {
		unused[c.name] = append(unused[c.name], i)
	}
	var positions []int
	for _, c := range wanted {
		named := unused[c.name]
		if len(named) == 0 {
			return nil
		}
		positions, unused[c.name] = append(positions, named[0]), named[1:]
	}
	return positions
}

// Differs reports whether both dialects are those of tables, and not the same.
// Either may be nil.
func (d *Dialect) Differs(other *Dialect) bool {
	if d == nil || other == nil {
		return false
	}
	return d.Delimiter != other.Delimiter || !slices.Equal(d.Columns, other.Columns)
}

// Delimiters are those that a table may have, the least likely in a cell first.
const Delimiters = "\t;|,"

// Code writes or reads the dialect.
func (d *Dialect) Code(c *pack.Codec) {
	pack.Int(c, &d.Delimiter)
	c.Require(strings.IndexByte(Delimiters, d.Delimiter) >= 0)
	pack.Slice(c, &d.Columns, func(column *Column) {
		pack.Hash(c, &column.name, 4)
		pack.Int(c, &column.capitals)
	})
}
