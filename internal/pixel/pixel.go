// Package pixel compares two images row by row, after aligning the rows, so
// that content which was only pushed down is no difference.
package pixel

import (
	"bytes"
	"image"
	"image/draw"

	"github.com/cespare/xxhash/v2"

	"github.com/cif/cif/internal/align"
)

// A Picture is an image as rows of four bytes a pixel, with its origin at 0, 0.
type Picture struct {
	pix           []byte
	stride        int
	Width, Height int
}

// From returns the pixels of two images, in one format. It copies them only if
// they have another.
func From(a, b image.Image) (Picture, Picture) {
	x, xOK := a.(*image.NRGBA)
	y, yOK := b.(*image.NRGBA)
	if xOK && yOK {
		return Picture{x.Pix, x.Stride, x.Rect.Dx(), x.Rect.Dy()}, Picture{y.Pix, y.Stride, y.Rect.Dx(), y.Rect.Dy()}
	}
	return from(a), from(b)
}

func from(img image.Image) Picture {
	rgba, ok := img.(*image.RGBA)
	if !ok {
		rgba = image.NewRGBA(img.Bounds())
		draw.Draw(rgba, rgba.Rect, img, rgba.Rect.Min, draw.Src)
	}
	return Picture{rgba.Pix, rgba.Stride, rgba.Rect.Dx(), rgba.Rect.Dy()}
}

func (p *Picture) row(y int) []byte {
	if p.Width == 0 {
		return nil
	}
	return p.pix[y*p.stride:][:4*p.Width]
}

// Rows says which row of one picture each row of another stands for.
type Rows struct {
	// Source holds, for each new row, the old one or align.None.
	Source []int
	// Equal marks the new rows that are known to equal their source.
	Equal []bool
	// Removed lists the runs of old rows that have no new one.
	Removed []Removal
}

// A Removal is Count rows that stood before the new row At.
type Removal struct{ At, Count int }

// Align matches the rows of b with those of a, over the width that they share.
func Align(a, b *Picture) Rows {
	rows := Rows{Source: make([]int, b.Height), Equal: make([]bool, b.Height)}
	width := 4 * min(a.Width, b.Width)
	equal := func(i, j int) bool { return bytes.Equal(a.row(i)[:width], b.row(j)[:width]) }
	top, endA, endB := 0, a.Height, b.Height
	for ; top < min(endA, endB) && equal(top, top); top++ {
		rows.Source[top], rows.Equal[top] = top, true
	}
	for ; top < min(endA, endB) && equal(endA-1, endB-1); endA, endB = endA-1, endB-1 {
		rows.Source[endB-1], rows.Equal[endB-1] = endA-1, true
	}
	hashes := func(p *Picture, end int) []uint64 {
		h := make([]uint64, end-top)
		for y := range h {
			h[y] = xxhash.Sum64(p.row(top + y)[:width])
		}
		return h
	}
	x, y := hashes(a, endA), hashes(b, endB)
	partners := align.InOrder(x, y)
	if len(x) == len(y) && !worthShifting(x, y, partners) {
		for k := range y {
			rows.Source[top+k], rows.Equal[top+k] = top+k, x[k] == y[k]
		}
		return rows
	}
	i, j := top, top
	for k, partner := range partners {
		if partner != align.None {
			rows.fillGap(i, top+partner, j, top+k)
			i, j = top+partner+1, top+k+1
			rows.Source[j-1], rows.Equal[j-1] = i-1, true
		}
	}
	rows.fillGap(i, endA, j, endB)
	return rows
}

// worthShifting reports whether the alignment explains clearly more than rows
// in place do. Blank rows are all alike, and invite shifts that mean nothing.
func worthShifting(x, y []uint64, partners []int) bool {
	const leastGain = 8
	gain := 0
	for k, partner := range partners {
		if k > 0 && y[k] == y[k-1] {
			continue
		}
		if partner != align.None {
			gain++
		}
		if x[k] == y[k] {
			gain--
		}
	}
	return gain >= leastGain
}

// fillGap pairs the rows between two matches from the top.
func (r *Rows) fillGap(i, endA, j, endB int) {
	for ; j < endB; i, j = i+1, j+1 {
		if r.Source[j] = i; i >= endA {
			r.Source[j] = align.None
		}
	}
	if i < endA {
		r.Removed = append(r.Removed, Removal{endB, endA - i})
	}
}

// Follow returns where a rectangle of the old picture is in the new one.
func (r *Rows) Follow(area image.Rectangle) image.Rectangle {
	shift := 0
	for y, source := range r.Source {
		if source != align.None {
			if shift = y - source; source >= area.Min.Y {
				break
			}
		}
	}
	return area.Add(image.Pt(0, shift))
}
