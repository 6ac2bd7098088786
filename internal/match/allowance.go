package match

import (
	"slices"

	"github.com/cif/cif/internal/memory"
	"github.com/cif/cif/internal/noise"
	"github.com/cif/cif/internal/reason"
)

// markAllowances marks the counts that a price plan includes. The slots have been read.
func (p *builder) markAllowances(slots []memory.Slot) {
	hasPrice := func(s memory.Slot) bool { return s.Now.Get().Prices != 0 }
	isWholePage := len(slots) == len(p.Doc.Page.Blocks) // a Field may be given some sections
	if p.Doc.Feed || !isWholePage || !slices.ContainsFunc(slots, hasPrice) {
		return
	}
	for j := range slots {
		slot := &slots[j]
		hasCount := slot.Now.Get().Noise[reason.Counter] != 0
		if hasCount && !slot.Is(memory.Keyed) && noise.IsAllowance(&p.Doc.Page, j) {
			slot.Role |= memory.Wanted
		}
	}
}
