package cif

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"

	"github.com/cif/cif/internal/visual"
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
	diff  visual.Diff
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
	tolerance := max(cmp.Or(opts.Tolerance, visual.DefaultTolerance), 0)
	return newPixelResult(visual.Align(before, after).Diff(tolerance, opts.Masks), after)
}

func newPixelResult(d visual.Diff, after image.Image) PixelResult {
	r := PixelResult{Share: d.Share, Regions: make([]Region, len(d.Regions)), diff: d, after: after}
	for i, region := range d.Regions {
		r.Regions[i] = regionOf(region)
	}
	return r
}

// Overlay draws the second image, faded, with the pixels that differ in red and
// a frame around each region. It returns nil for a result read from JSON.
func (r *PixelResult) Overlay() image.Image {
	if r.after == nil {
		return nil
	}
	return r.diff.Overlay(r.after)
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
