package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/page"
)

func TestEachBlockHasItsInnermostRecord(t *testing.T) {
	p := &page.Page{Blocks: make([]page.Block, 9), Records: []page.Record{
		{First: 1, End: 6}, {First: 2, End: 3}, {First: 3, End: 5}, {First: 6, End: 8}, {First: 7, End: 8},
	}}
	records := []byte(".........")
	eachInnermost(p, func(r int, first, end int32) {
		for j := first; j < end; j++ {
			records[j] = byte('0' + r)
		}
	})
	assert.Equal(t, ".0122034.", string(records))
}

func TestWhichTurnoverLooksDrawn(t *testing.T) {
	for why, c := range map[string]struct {
		turnover turnover
		want     bool
	}{
		"all is replaced":     {turnover{records: 4, came: 4, went: 4}, true},
		"the newcomer leaves": {turnover{records: 9, came: 1, went: 1, newcomers: 1, fleeting: 1}, true},
		"the oldest leaves":   {turnover{records: 9, came: 1, went: 1, newcomers: 1}, false},
		"it only empties":     {turnover{records: 4, went: 4}, false},
	} {
		assert.Equal(t, c.want, c.turnover.looksDrawn(), why)
	}
}

func TestWhichTallyShowsAMotion(t *testing.T) {
	for why, c := range map[string]struct {
		tally  fieldTally
		motion memory.Motion
		want   bool
	}{
		"counts grow":       {fieldTally{moved: 3}, memory.CountGrows, true},
		"one of them falls": {fieldTally{moved: 9, fell: 1}, memory.CountGrows, false},
		"two grow":          {fieldTally{moved: 2}, memory.CountGrows, false},
	} {
		assert.Equal(t, c.want, c.tally.shows(c.motion), why)
	}
}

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
