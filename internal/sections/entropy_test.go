package sections

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

var usual = &Params{Window: 20, Alpha: 0.35, Penalty: 0.15, StableBelow: 0.3, CyclicBelow: 0.7}

func TestEntropyAndClass(t *testing.T) {
	for _, c := range []struct {
		counts  []int
		entropy float64
		class   Class
	}{
		{[]int{20}, 0, Invariant},
		{[]int{19, 1}, 0.2864, Stable},     // .95×.0740 + .05×4.3219
		{[]int{9, 1}, 0.4690, Cyclic},      // .9×.1520 + .1×3.3219
		{[]int{18, 1, 1}, 0.3590, Cyclic},  // (.9×.1520 + .1×4.3219) / 1.5850
		{[]int{3, 1}, 0.8113, Volatile},    // .75×.4150 + .25×2
		{[]int{2, 1, 1}, 0.9464, Volatile}, // 1.5 / 1.5850
		{[]int{10, 10}, 1, Chaotic},
		{[]int{1, 1, 1, 1, 1, 1, 1}, 1, Chaotic},
	} {
		assert.InDelta(t, c.entropy, entropy(c.counts), 0.00005, c.counts)
		assert.Equal(t, c.class, usual.classify(entropy(c.counts)), c.counts)
	}
}

func TestWeight(t *testing.T) {
	l := usual
	assert.InDelta(t, 1, l.nextWeight(1, []int{5}, false), 0)
	assert.InDelta(t, 0.675, l.nextWeight(1, []int{1, 1}, true), 1e-12)          // .65 + .35×.5 − .15
	assert.InDelta(t, 0.67208, l.nextWeight(0.675, []int{1, 2}, false), 0.00001) // .43875 + .35×2/3
	assert.InDelta(t, 0.05, l.nextWeight(0.1, []int{1, 1, 1, 1, 1}, true), 0)    // .065 + .07 − .15 is under the floor
	assert.InDelta(t, 1, (&Params{}).nextWeight(1, []int{1, 1}, true), 0, "zeros are literal")
}
