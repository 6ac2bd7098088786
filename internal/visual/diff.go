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

// A Pair is two images whose rows have been aligned. Its methods take and return
// the coordinates of the whole images, also if only parts are compared.
type Pair struct {
	a, b             pixel.Picture
	originA, originB image.Point
	rows             pixel.Rows
}

// Align aligns the rows of two images.
func Align(before, after image.Image) *Pair { return alignParts(before, after, Boxes{}, Boxes{}) }

// Boxes say which part of a screenshot counts: the watched areas, or all if there
// are none, without the ignored ones.
type Boxes struct{ Watched, Ignored []image.Rectangle }

func (b Boxes) isEmpty() bool { return len(b.Watched)+len(b.Ignored) == 0 }

func alignParts(before, after image.Image, boxesBefore, boxesAfter Boxes) *Pair {
	p := &Pair{}
	a, b := pixel.From(before, after)
	p.a, p.originA = a.Part(boxesBefore.Watched, boxesBefore.Ignored)
	p.b, p.originB = b.Part(boxesAfter.Watched, boxesAfter.Ignored)
	p.rows = pixel.Align(&p.a, &p.b)
	if !boxesBefore.isEmpty() || !boxesAfter.isEmpty() {
		p.rows.ExcuseSpacing(&p.a, &p.b)
	}
	return p
}

// follow returns where an area of the first image is in the second.
func (p *Pair) follow(area image.Rectangle) image.Rectangle {
	return p.rows.Follow(area.Sub(p.originA)).Add(p.originB)
}

// followBack returns where an area of the second image was in the first.
func (p *Pair) followBack(area image.Rectangle) image.Rectangle {
	return p.rows.FollowBack(area.Sub(p.originB)).Add(p.originA)
}

// looks returns hashes of what an area of the second image showed before, and shows now.
func (p *Pair) looks(area image.Rectangle) (before, now uint32) {
	return uint32(p.a.Hash(p.followBack(area).Sub(p.originA))), uint32(p.b.Hash(area.Sub(p.originB)))
}

// Diff compares the images outside the masks.
func (p *Pair) Diff(tolerance int, masks []image.Rectangle) Diff {
	masks = slices.Clone(masks)
	for i := range masks {
		masks[i] = masks[i].Sub(p.originB)
	}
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
	x, y := int32(p.originB.X), int32(p.originB.Y)
	for i, run := range runs {
		runs[i] = pixel.Run{Y: run.Y + y, X0: run.X0 + x, X1: run.X1 + x}
	}
	slices.SortStableFunc(runs, func(a, b pixel.Run) int { return cmp.Compare(a.Y, b.Y) })
	d := Diff{Runs: runs, Regions: pixel.Regions(runs)}
	if differing > 0 {
		d.Share = float64(differing) / float64(width*height)
	}
	return d
}
