package match

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
