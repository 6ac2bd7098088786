package worddiff

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALoneSpaceDoesNotPartTwoChanges(t *testing.T) {
	assert.Equal(t, []Step{{"a ", "red big", "blue small"}, {" boat with ", "oars", "sails"}, {}},
		Compare("a red big boat with oars", "a blue small boat with sails"))
}
