package pixel

import (
	"encoding/binary"
	"image"
	"slices"

	"github.com/cif/cif/internal/align"
)

// A Run is the pixels from X0 up to X1 in row Y of the new picture.
type Run struct{ Y, X0, X1 int32 }

// Compare returns the pixels of b that differ from a by more than tolerance in
// a channel, leaving out anti-aliasing and the masks. Where only one picture
// has pixels, they differ.
func Compare(a, b *Picture, rows *Rows, tolerance int, masks []image.Rectangle) []Run {
	c := comparer{a: a, b: b, rows: rows, tolerance: tolerance}
	shared, widest := min(a.Width, b.Width), max(a.Width, b.Width)
	for y, source := range rows.Source {
		if source != align.None && rows.Equal[y] && shared == widest {
			continue
		}
		c.masks = c.masks[:0]
		for _, m := range masks {
			if m.Min.Y <= y && y < m.Max.Y {
				c.masks = append(c.masks, m)
			}
		}
		from := 0
		if source != align.None {
			if from = shared; !rows.Equal[y] {
				c.compareRow(source, y, shared)
			}
		}
		for x := from; x < widest; x++ {
			c.mark(x, y)
		}
	}
	return c.runs
}

type comparer struct {
	a, b      *Picture
	rows      *Rows
	tolerance int
	masks     []image.Rectangle // of the current row
	runs      []Run
}

func (c *comparer) compareRow(source, y, width int) {
	old, now := c.a.row(source), c.b.row(y)
	for x := range width {
		p, q := old[4*x:4*x+4], now[4*x:4*x+4]
		if binary.LittleEndian.Uint32(p) == binary.LittleEndian.Uint32(q) || distance(p, q) <= c.tolerance {
			continue
		}
		smoothed := distance(p, q) <= maxBlend && blends(q, c.a, x, source, c.tolerance) && blends(p, c.b, x, y, c.tolerance)
		if !smoothed {
			c.mark(x, y)
		}
	}
}

// maxBlend is the most that smoothing moves a channel. Beyond it, ink has
// become paper or paper ink, as when one digit becomes another.
const maxBlend = 128

func distance(p, q []byte) (most int) {
	for i := range 4 {
		most = max(most, int(p[i])-int(q[i]), int(q[i])-int(p[i]))
	}
	return most
}

// blends reports whether a colour lies within the colours around a pixel, as
// it does where an edge is smoothed another way.
func blends(colour []byte, p *Picture, x, y, tolerance int) bool {
	low, high := [4]byte{255, 255, 255, 255}, [4]byte{}
	for row := max(y-1, 0); row <= min(y+1, p.Height-1); row++ {
		for i, v := range p.row(row)[4*max(x-1, 0) : 4*min(x+2, p.Width)] {
			low[i%4], high[i%4] = min(low[i%4], v), max(high[i%4], v)
		}
	}
	for i, v := range colour {
		if int(v) < int(low[i])-tolerance || int(v) > int(high[i])+tolerance {
			return false
		}
	}
	return true
}

func (c *comparer) mark(x, y int) {
	if slices.ContainsFunc(c.masks, func(m image.Rectangle) bool { return m.Min.X <= x && x < m.Max.X }) {
		return
	}
	if n := len(c.runs) - 1; n >= 0 && int(c.runs[n].Y) == y && int(c.runs[n].X1) == x {
		c.runs[n].X1++
	} else {
		c.runs = append(c.runs, Run{int32(y), int32(x), int32(x + 1)})
	}
}

// Rect returns the run as a rectangle.
func (r Run) Rect() image.Rectangle { return image.Rect(int(r.X0), int(r.Y), int(r.X1), int(r.Y)+1) }

// tile is the side of the squares by which differences are grouped. Those in
// squares that touch are one region, so the letters of a word stay together.
const tile = 16

// Regions groups runs, and returns the bounds of each group from the top down.
func Regions(runs []Run) []image.Rectangle {
	bounds := map[image.Point]image.Rectangle{}
	var tiles []image.Point
	for _, r := range runs {
		for at := image.Pt(int(r.X0)/tile, int(r.Y)/tile); at.X*tile < int(r.X1); at.X++ {
			if bounds[at].Empty() {
				tiles = append(tiles, at)
			}
			bounds[at] = bounds[at].Union(r.Rect().Intersect(image.Rectangle{at.Mul(tile), at.Add(image.Pt(1, 1)).Mul(tile)}))
		}
	}
	var regions []image.Rectangle
	for _, first := range tiles {
		var region image.Rectangle
		for open := []image.Point{first}; len(open) > 0; {
			at := open[len(open)-1]
			open = open[:len(open)-1]
			if part, ok := bounds[at]; ok {
				delete(bounds, at)
				region = region.Union(part)
				for k := range 9 {
					open = append(open, at.Add(image.Pt(k%3-1, k/3-1)))
				}
			}
		}
		if !region.Empty() {
			regions = append(regions, region)
		}
	}
	return regions
}
