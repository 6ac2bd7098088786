package pixel

import (
	"cmp"
	"image"
	"slices"
)

// A cover tells which pixels of a row lie in some rectangles. It sweeps down the
// picture, so its cost does not grow with how much they overlap.
type cover struct {
	edges []edge // those still to come, from the top down
	// steps holds how many more rectangles are over each pixel than over the one before.
	steps   []int32
	covered []bool
}

// An edge is the top (+1) or the bottom (-1) of a rectangle.
type edge struct {
	y, x0, x1 int
	step      int32
}

func newCover(width int, areas ...[]image.Rectangle) *cover {
	c := &cover{steps: make([]int32, width+1), covered: make([]bool, width)}
	for _, r := range slices.Concat(areas...) {
		r.Min.X, r.Max.X = max(r.Min.X, 0), min(r.Max.X, width)
		if !r.Empty() {
			c.edges = append(c.edges, edge{r.Min.Y, r.Min.X, r.Max.X, 1}, edge{r.Max.Y, r.Min.X, r.Max.X, -1})
		}
	}
	slices.SortFunc(c.edges, func(a, b edge) int { return cmp.Compare(a.y, b.y) })
	return c
}

// row returns whether each pixel of a row is covered. It must be asked for the
// rows in order, and its answer holds until the next call.
func (c *cover) row(y int) []bool {
	if len(c.edges) == 0 || c.edges[0].y > y {
		return c.covered
	}
	for len(c.edges) > 0 && c.edges[0].y <= y {
		e := c.edges[0]
		c.steps[e.x0] += e.step
		c.steps[e.x1] -= e.step
		c.edges = c.edges[1:]
	}
	var depth int32
	for x := range c.covered {
		depth += c.steps[x]
		c.covered[x] = depth > 0
	}
	return c.covered
}
