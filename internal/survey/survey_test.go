package survey

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/memory"
)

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

func TestWhichTallyShowsABehaviour(t *testing.T) {
	for why, c := range map[string]struct {
		tally     fieldTally
		behaviour memory.Behaviour
		want      bool
	}{
		"counts grow":       {fieldTally{moved: 3}, memory.Grows, true},
		"one of them falls": {fieldTally{moved: 9, fell: 1}, memory.Grows, false},
		"two grow":          {fieldTally{moved: 2}, memory.Grows, false},
	} {
		assert.Equal(t, c.want, c.tally.shows(c.behaviour), why)
	}
}
