package cif

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"

	"github.com/cif/cif/internal/pixel"
)

// PixelOptions tune [PixelDiff]. The zero value suits screenshots.
type PixelOptions struct {
	// Tolerance is how far a colour channel may move unnoticed, out of 255. Zero
	// means 12, and a negative value none.
	Tolerance int
	// Masks are areas of the second image that do not count.
	Masks []image.Rectangle
}

// A PixelResult is how two images differ. Its coordinates are those of the
// second image, from its top left corner.
type PixelResult struct {
	// Share is the part of the area that differs, from 0 to 1.
	Share float64 `json:"share"`
	// Regions are the areas that differ, from the top down. Rows that were
	// removed show as a line where they stood.
	Regions []Region `json:"regions"`

	after image.Image
	runs  []pixel.Run
}

// A Region is a rectangle of pixels.
type Region struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

func regionOf(r image.Rectangle) Region { return Region{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }

// Rect returns the region as a rectangle.
func (r Region) Rect() image.Rectangle { return image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height) }

// PixelDiff compares two images of any kind and size, without resampling. It
// aligns their rows first, so a banner pushed in on top marks the banner and not
// all below it, and it tolerates edges that are smoothed another way.
func PixelDiff(before, after image.Image, opts PixelOptions) PixelResult {
	return alignImages(before, after).diff(opts)
}

type alignedImages struct {
	a, b  pixel.Picture
	rows  pixel.Rows
	after image.Image
}

func alignImages(before, after image.Image) *alignedImages {
	p := &alignedImages{after: after}
	p.a, p.b = pixel.From(before, after)
	p.rows = pixel.Align(&p.a, &p.b)
	return p
}

func (p *alignedImages) diff(opts PixelOptions) PixelResult {
	r := PixelResult{Regions: []Region{}, after: p.after}
	r.runs = pixel.Compare(&p.a, &p.b, &p.rows, max(cmp.Or(opts.Tolerance, 12), 0), opts.Masks)
	width, height, differing := max(p.a.Width, p.b.Width), p.b.Height, 0
	for _, run := range r.runs {
		differing += int(run.X1 - run.X0)
	}
	for _, gone := range p.rows.Removed {
		line := pixel.Run{Y: int32(max(min(gone.At, p.b.Height-1), 0)), X1: int32(width)}
		if !slices.ContainsFunc(opts.Masks, func(m image.Rectangle) bool { return line.Rect().In(m.Inset(-1)) }) {
			differing, height = differing+gone.Count*width, height+gone.Count
			r.runs = append(r.runs, line)
		}
	}
	slices.SortStableFunc(r.runs, func(a, b pixel.Run) int { return cmp.Compare(a.Y, b.Y) })
	for _, region := range pixel.Regions(r.runs) {
		r.Regions = append(r.Regions, regionOf(region))
	}
	if differing > 0 {
		r.Share = float64(differing) / float64(width*height)
	}
	return r
}

// Overlay draws the second image, faded, with the pixels that differ in red and
// a frame around each region. It returns nil for a result read from JSON.
func (r *PixelResult) Overlay() image.Image {
	if r.after == nil {
		return nil
	}
	source := r.after.Bounds()
	size := source.Sub(source.Min)
	for _, region := range r.Regions {
		size = size.Union(region.Rect())
	}
	overlay := image.NewRGBA(size)
	paint := func(area image.Rectangle, c color.Color) {
		draw.Draw(overlay, area, image.NewUniform(c), image.Point{}, draw.Over)
	}
	paint(size, color.White)
	draw.Draw(overlay, size, r.after, source.Min, draw.Over)
	paint(size, color.NRGBA{255, 255, 255, 130})
	red := color.NRGBA{220, 30, 60, 255}
	for _, run := range r.runs {
		paint(run.Rect(), color.NRGBA{red.R, red.G, red.B, 170})
	}
	for _, region := range r.Regions {
		out, in := region.Rect().Inset(-6), region.Rect().Inset(-4)
		paint(image.Rect(out.Min.X, out.Min.Y, out.Max.X, in.Min.Y), red)
		paint(image.Rect(out.Min.X, in.Max.Y, out.Max.X, out.Max.Y), red)
		paint(image.Rect(out.Min.X, in.Min.Y, in.Min.X, in.Max.Y), red)
		paint(image.Rect(in.Max.X, in.Min.Y, out.Max.X, in.Max.Y), red)
	}
	return overlay
}

// DecodePNG decodes a screenshot. It checks the size against
// [Limits.MaxPixels] first, and fails with [ErrLimit] before it allocates.
func DecodePNG(data []byte, limits Limits) (image.Image, error) {
	most := limits.withDefaults().MaxPixels
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err == nil && int64(config.Width)*int64(config.Height) > int64(most) {
		return nil, limitError("MaxPixels", most)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("cif: unreadable screenshot: %w", err)
	}
	return img, nil
}
