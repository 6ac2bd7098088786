package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cif/cif"
	"github.com/cif/cif/internal/ciftest"
)

func TestNewTextIsAnEditWhateverTheScore(t *testing.T) {
	w := ciftest.Watch(t, cif.Options{})
	see := func(text string) bool { return w.See(ciftest.Site("<p>" + text + "</p>")).Changed }
	for _, text := range []string{"Row further", "Made to last", "Row further"} {
		see(text)
	}
	assert.False(t, see("Made to last"), "a known variant")
	assert.True(t, see("Now in oak"))
}
