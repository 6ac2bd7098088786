// Package visual is the layer that compares screenshots. It masks text whose
// change has been explained, and learns which areas are noise.
package visual

import (
	"cmp"
	"image"
	"slices"

	"github.com/cif/cif/internal/pixel"
)

// DefaultTolerance is how far a colour channel may move unnoticed, out of 255.
const DefaultTolerance = 12

// A Diff is how two images differ, in the coordinates of the second.
type Diff struct {
	// Share is the part of the area that differs.
	Share   float64
	Regions []image.Rectangle
	Runs    []pixel.Run
}

// A Pair is two images whose rows have been aligned.
type Pair struct {
	a, b pixel.Picture
	rows pixel.Rows
}

// Align aligns the rows of two images.
func Align(before, after image.Image) *Pair {
	p := &Pair{}
	p.a, p.b = pixel.From(before, after)
	p.rows = pixel.Align(&p.a, &p.b)
	return p
}

// Diff compares the images outside the masks.
func (p *Pair) Diff(tolerance int, masks []image.Rectangle) Diff {
	runs := pixel.Compare(&p.a, &p.b, &p.rows, tolerance, masks)
	width, height := max(p.a.Width, p.b.Width), p.b.Height
	differing := 0
	for _, run := range runs {
		differing += int(run.X1 - run.X0)
	}
	for _, gone := range p.rows.Removed {
		line := pixel.Run{Y: int32(max(min(gone.At, p.b.Height-1), 0)), X1: int32(width)}
		covers := func(mask image.Rectangle) bool { return line.Rect().In(mask.Inset(-1)) }
		if !slices.ContainsFunc(masks, covers) {
			differing += gone.Count * width
			height += gone.Count
			runs = append(runs, line)
		}
	}
	slices.SortStableFunc(runs, func(a, b pixel.Run) int { return cmp.Compare(a.Y, b.Y) })
	d := Diff{Runs: runs, Regions: pixel.Regions(runs)}
	if differing > 0 {
		d.Share = float64(differing) / float64(width*height)
	}
	return d
}
