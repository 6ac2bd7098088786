package worddiff

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALoneSpaceDoesNotPartTwoChanges(t *testing.T) {
	assert.Equal(t, []Step{{"a ", "red big", "blue small"}, {" boat with ", "oars", "sails"}, {}},
		Compare("a red big boat with oars", "a blue small boat with sails"))
}

func TestOnlyTheWordsNearADifferenceAreSplit(t *testing.T) {
	prose := strings.Repeat("Members may borrow a boat. ", 1000)
	before, after := prose+"The fee is £5 a day. "+prose, prose+"The fee is £6 a day. "+prose
	want := []Step{{Kept: prose + "The fee is £", Removed: "5", Added: "6"}, {Kept: " a day. " + prose}}
	assert.Equal(t, want, Compare(before, after))

	head, tail := sharedEnds(before, after)
	assert.Less(t, len(split(before, head, tail).hashes), 100)
}
