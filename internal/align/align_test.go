package align

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func longestCommon(a, b []uint64) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			best := max(row[j], row[j+1])
			if x == y {
				best = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return row[len(b)]
}

// matches checks that an alignment is one, and returns its size.
func matches(t *testing.T, a, b []uint64) (n int) {
	last := None
	for j, i := range InOrder(a, b) {
		if i != None {
			require.Greater(t, i, last)
			require.Equal(t, a[i], b[j])
			last, n = i, n+1
		}
	}
	return n
}

func sequence(random *rand.Rand, length int, alphabet uint64) []uint64 {
	s := make([]uint64, length)
	for i := range s {
		s[i] = random.Uint64N(alphabet)
	}
	return s
}

func TestSmallGapsAreOptimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		a, b := sequence(random, random.IntN(30), 4), sequence(random, random.IntN(30), 4)
		require.Equal(t, longestCommon(a, b), matches(t, a, b), "%v %v", a, b)
	}
}

func TestScatteredEditsInRepetitiveText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	a := sequence(random, 50_000, 7)
	b := append([]uint64(nil), a...)
	for i := range 200 {
		b[i*250] = 99
	}
	assert.Equal(t, 49_800, matches(t, a, b))
}

func TestAnExhaustedBudgetStillAligns(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	a, b := sequence(random, 50_000, 3), sequence(random, 50_000, 3)
	a[0], b[0] = 7, 7
	assert.Positive(t, matches(t, a, b))
}

func TestUniqueAndRising(t *testing.T) {
	assert.Equal(t, []int{3, None, None, None, 0, None}, Unique([]uint64{1, 2, 2, 3, 4}, []uint64{3, 2, 4, 4, 1, 9}))
	assert.Equal(t, []bool{false, true, false, true, true}, Rising([]int{9, 1, None, 2, 3}))
}
