package visual

import (
	"image"
	"image/color"
	"image/draw"
)

// The colours of an overlay.
var (
	fade      = color.NRGBA{255, 255, 255, 130}
	highlight = color.NRGBA{220, 30, 60, 170}
	frame     = color.NRGBA{220, 30, 60, 255}
)

// A frame stands so many pixels off its region, and is so many wide.
const frameGap, frameWidth = 4, 2

// Overlay draws the second image, faded, with the pixels that differ in red and
// a frame around each region.
func (d *Diff) Overlay(after image.Image) image.Image {
	source := after.Bounds()
	size := source.Sub(source.Min)
	for _, region := range d.Regions {
		size = size.Union(region)
	}
	overlay := image.NewRGBA(size)
	paint := func(area image.Rectangle, c color.Color) {
		draw.Draw(overlay, area, image.NewUniform(c), image.Point{}, draw.Over)
	}
	paint(size, color.White)
	draw.Draw(overlay, size, after, source.Min, draw.Over)
	paint(size, fade)
	for _, run := range d.Runs {
		paint(run.Rect(), highlight)
	}
	for _, region := range d.Regions {
		inner := region.Inset(-frameGap)
		outer := inner.Inset(-frameWidth)
		paint(image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, inner.Min.Y), frame)
		paint(image.Rect(outer.Min.X, inner.Max.Y, outer.Max.X, outer.Max.Y), frame)
		paint(image.Rect(outer.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y), frame)
		paint(image.Rect(inner.Max.X, inner.Min.Y, outer.Max.X, inner.Max.Y), frame)
	}
	return overlay
}
