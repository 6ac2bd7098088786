package pixel

import (
	"image"

	"github.com/cif/cif/internal/align"
)

// A Run is the pixels from X0 up to X1 in row Y of the new picture.
type Run struct{ Y, X0, X1 int32 }

// Compare returns the pixels of b that differ from a by more than tolerance in
// a channel, leaving out anti-aliasing and the masks. Where only one picture
// has pixels, they differ.
func Compare(a, b *Picture, rows *Rows, tolerance int, masks []image.Rectangle) []Run {
	shared, widest := min(a.Width, b.Width), max(a.Width, b.Width)
	c := comparer{a: a, b: b, tolerance: tolerance}
	before, now, none := newCover(widest, a.ignored), newCover(widest, b.ignored, masks), newCover(widest)
	for y, source := range rows.Source {
		isNew := source == align.None
		if rows.Equal[y] && (isNew || shared == widest) {
			continue
		}
		c.maskedNow, c.maskedBefore = now.row(y), none.row(y)
		first := 0 // of the pixels that only one picture has
		if !isNew {
			c.maskedBefore, first = before.row(source), shared
		}
		if !isNew && !rows.Equal[y] {
			c.compareRow(source, y, shared)
		}
		for x := first; x < widest; x++ {
			c.mark(x, y)
		}
	}
	return c.runs
}

type comparer struct {
	a, b      *Picture
	tolerance int
	// maskedBefore and maskedNow are for the current row.
	maskedBefore, maskedNow []bool
	runs                    []Run
}

func (c *comparer) compareRow(source, y, width int) {
	old, now := c.a.row(source), c.b.row(y)
	oldBand, newBand := c.a.band(source), c.b.band(y)
	judged, smoothed := -2, false // the last pixel that differed, and its verdict
	for x := range width {
		p, q := old[4*x:4*x+4], now[4*x:4*x+4]
		if at(old, x) == at(now, x) || distance(p, q) <= c.tolerance {
			continue
		}
		likeTheLast := judged == x-1 && oldBand.isFlatAt(x) && newBand.isFlatAt(x)
		if !likeTheLast {
			smoothed = distance(p, q) <= maxBlend && oldBand.blends(q, x, c.tolerance) && newBand.blends(p, x, c.tolerance)
		}
		judged = x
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

// A band is a row between the rows above and below it.
type band [3][]byte

func (p *Picture) band(y int) band {
	return band{p.row(max(y-1, 0)), p.row(y), p.row(min(y+1, p.Height-1))}
}

// isFlatAt reports whether a pixel has the same surroundings as the one before it.
func (b *band) isFlatAt(x int) bool {
	first, end := 4*(x-2), 4*(x+2)
	if first < 0 || end > len(b[0]) {
		return false
	}
	for _, row := range b {
		if [12]byte(row[first:]) != [12]byte(row[first+4:]) {
			return false
		}
	}
	return true
}

// blends reports whether a colour lies within the colours around a pixel, as
// it does where an edge is smoothed another way.
func (b *band) blends(colour []byte, x, tolerance int) bool {
	low, high := [4]byte{255, 255, 255, 255}, [4]byte{}
	for _, row := range b {
		for i, v := range row[4*max(x-1, 0) : min(4*(x+2), len(row))] {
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
	if c.maskedBefore[x] || c.maskedNow[x] {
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
