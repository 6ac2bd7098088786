package edit

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestChangedColumns(t *testing.T) {
	headers := []string{"Berth", "Length", "Fee"}
	assert.Equal(t, "Length, Fee", changedColumns(headers, "North\t9 m\t£5", "North\t12 m\t£6"))
	assert.Equal(t, "Fee", changedColumns(headers, "North\t9 m", "North\t9 m\t£6"))
	assert.Empty(t, changedColumns(headers, "a\tb\tc\td", "a\tb\tc\te"), "more cells than headers")
}

func TestOnlyEqualBlocksJoinAsAMove(t *testing.T) {
	edits := joinMoves([]Edit{{Kind: Removed, Before: "a", hash: 1}, {Kind: Removed, Before: "b", hash: 2}, {Kind: Added, After: "a", hash: 1}})
	assert.Equal(t, []Edit{{Kind: Removed, Before: "b", hash: 2}, {Kind: Moved, Before: "a", After: "a", hash: 1}}, edits)
}
