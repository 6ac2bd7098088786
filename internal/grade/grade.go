// Package grade says whether an edit is major or minor.
//
// A [Model] does so in two steps. Boosted trees give each block of a page its
// [Distance] from the page's core, the part that the page exists for. A weighted
// sum then joins that with the other [Signs] of an edit. Both use integers alone,
// so every platform gives the same grade.
//
// The command in the folder train fits the model, and writes fitted.go.
package grade

import "github.com/cif/cif/internal/page"

// Unit is one natural logarithm of odds, in the integers of a model.
const Unit = 256

// A Model holds all that is learned from labelled pages.
type Model struct {
	Words Vocabulary
	// Trees add up to the log odds that a block is in the core.
	Trees   []Tree
	Weights Weights
}

// A Distance says how far a block is from the core. Zero, which stands for
// unknown too, is surely inside. Each step takes half a Unit off the odds.
type Distance uint8

// The distances at which a block is as likely in the core as not, and surely outside.
const (
	Even     Distance = 7
	Farthest Distance = 15
)

// Distances returns that of each block of a page of HTML.
func (m *Model) Distances(p *page.Page) []Distance {
	distances := make([]Distance, len(p.Blocks))
	for i, features := range Describe(p, m.Words) {
		distances[i] = distanceOf(m.odds(features))
	}
	return distances
}

// odds adds up the trees. The Depth steps of each are written out, which lets a
// processor work on several trees at once.
func (m *Model) odds(f *Features) (sum int) {
	var values answers
	copy(values[:], f[:])
	trees := m.Trees
	for i := range trees {
		t := &trees[i]
		node := values.side(&t.Splits[0])
		node = 2*node + values.side(&t.Splits[1+node])
		node = 2*node + values.side(&t.Splits[3+node])
		node = 2*node + values.side(&t.Splits[7+node])
		sum += int(t.Leaves[node])
	}
	return sum
}

func distanceOf(odds int) Distance {
	const step = Unit / 2
	rounded := (int(Even)*step - odds + step/2) / step
	return Distance(min(max(rounded, 0), int(Farthest)))
}

// Depth is the number of questions on the way to a leaf.
const Depth = 4

// A Tree is a complete binary tree of questions, in the order of a heap.
type Tree struct {
	Splits [1<<Depth - 1]Split
	Leaves [1 << Depth]int16
}

// A Split sends a block to the right if a feature is above a value.
type Split struct {
	Feature Feature
	Above   uint8
}

// answers are features with room for any Feature, so that no index needs a check.
type answers [1 << 8]uint8

// side is 1 for the right and 0 for the left.
func (a *answers) side(s *Split) int { return int(flag(a[s.Feature] > s.Above)) & 1 }
