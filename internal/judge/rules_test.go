package judge

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/reason"
)

func TestEveryReasonIsARowOfTheTable(t *testing.T) {
	rows := slices.Concat(textRules, moveRules)
	for why := reason.Pattern; why < reason.Mattered; why++ {
		assert.True(t, slices.ContainsFunc(rows, func(r rule) bool { return r.reason == why }), why)
	}
	for _, r := range rows {
		assert.Equal(t, r.answer == report, r.reason == none, "%s: silence has a reason, and only silence", r.name)
	}
}
