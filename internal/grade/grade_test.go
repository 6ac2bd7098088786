package grade

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif/internal/page"
)

func TestCosmeticEdits(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          bool
	}{
		{"Opening Hours", "Opening hours", true},
		{"E-mail us", "Email us!", true},
		{"Let's eat, children.", "Let's eat children.", false},
		{"1.5 m", "15 m", false},
		{"-3 degrees", "3 degrees", false},
		{"Fee 5%", "Fee 5", false},
		{"$5", "€5", false},
		{"yes\t\t", "\tyes\t", false},
	} {
		assert.Equal(t, c.want, IsCosmetic(c.before, c.after), "%q to %q", c.before, c.after)
	}
}

func TestWordsOfNames(t *testing.T) {
	var words []string
	for word := range WordsOf(&page.Region{ID: "mainNav", Class: "SITE-footer__x9f px-2"}) {
		words = append(words, string(word))
	}
	assert.Equal(t, []string{"main", "nav", "site", "footer"}, words)
}

func TestATreeGoesRightAboveItsValue(t *testing.T) {
	var tree Tree
	for i := range tree.Splits {
		tree.Splits[i] = Split{ownSize, 7}
	}
	tree.Leaves[0], tree.Leaves[len(tree.Leaves)-1] = -1, 1
	model := Model{Trees: []Tree{tree}}
	assert.Equal(t, -1, model.odds(&Features{ownSize: 7}))
	assert.Equal(t, 1, model.odds(&Features{ownSize: 8}))
}

func TestDistancesFollowTheOdds(t *testing.T) {
	for odds, want := range map[int]Distance{0: Even, Unit: Even - 2, -Unit: Even + 2, 99 * Unit: 0, -99 * Unit: Farthest} {
		assert.Equal(t, want, distanceOf(odds), odds)
	}
}
