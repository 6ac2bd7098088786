package page

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALongBaseIsNotRepeatedInEveryLink(t *testing.T) {
	site := NewBase("https://shop.example/")
	step := strings.Repeat("x", longestBase/2) + "/"
	assert.Equal(t, "https://shop.example/"+step+"a", site.Within(step).Resolve("a"))
	assert.Equal(t, "a", site.Within(step+step).Resolve("a"))
	assert.Equal(t, "a", site.Within(step).Within(step).Resolve("a"), "bases nest in XML")
}
