// Package pixel compares two images row by row, after aligning the rows, so
// that content which was only pushed down is no difference.
package pixel

import (
	"encoding/binary"
	"image"
	"image/draw"

	"github.com/cespare/xxhash/v2"
)

// A Picture is an image as rows of four bytes a pixel, with its origin at 0, 0.
type Picture struct {
	pix           []byte
	stride        int
	Width, Height int
	// ignored are the areas that match anything.
	ignored []image.Rectangle
}

// From returns the pixels of two images, in one format. It copies them only if
// they have another.
func From(a, b image.Image) (Picture, Picture) {
	x, xOK := a.(*image.NRGBA)
	y, yOK := b.(*image.NRGBA)
	if xOK && yOK {
		return newPicture(x.Pix, x.Stride, x.Rect), newPicture(y.Pix, y.Stride, y.Rect)
	}
	return from(a), from(b)
}

func from(img image.Image) Picture {
	rgba, ok := img.(*image.RGBA)
	if !ok {
		rgba = image.NewRGBA(img.Bounds())
		draw.Draw(rgba, rgba.Rect, img, rgba.Rect.Min, draw.Src)
	}
	return newPicture(rgba.Pix, rgba.Stride, rgba.Rect)
}

func newPicture(pix []byte, stride int, bounds image.Rectangle) Picture {
	return Picture{pix: pix, stride: stride, Width: bounds.Dx(), Height: bounds.Dy()}
}

func (p *Picture) row(y int) []byte {
	if p.Width == 0 {
		return nil
	}
	return p.pix[y*p.stride:][:4*p.Width]
}

// Hash returns a hash of the pixels in an area.
func (p *Picture) Hash(area image.Rectangle) uint64 {
	area = area.Intersect(image.Rect(0, 0, p.Width, p.Height))
	digest := xxhash.New()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		_, _ = digest.Write(p.row(y)[4*area.Min.X : 4*area.Max.X])
	}
	return digest.Sum64()
}

// at returns a pixel of a row as one number.
func at(row []byte, x int) uint32 { return binary.LittleEndian.Uint32(row[4*x:]) }
