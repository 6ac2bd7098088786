package page

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCellsKeepTheirColumns(t *testing.T) {
	row := Block{Text: "\tRope\t\t$5"}
	assert.True(t, row.IsRow())
	assert.Equal(t, []string{"", "Rope", "", "$5"}, slices.Collect(row.Cells()))
	assert.Equal(t, 4, CellCount(row.Text))
	assert.Equal(t, "$5", Cell(row.Text, 3))
	assert.Empty(t, Cell(row.Text, 4))
	assert.Empty(t, Cell(row.Text, -1))
	assert.False(t, IsRow("Rope $5"))
}
