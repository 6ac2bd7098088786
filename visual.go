package cif

import (
	"cmp"
	"image"

	"github.com/cif/cif/internal/detect"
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
	return detect.DecodePNG(data, limits.withDefaults().MaxPixels)
}

// A Screenshot is a picture of a whole page.
type Screenshot struct {
	PNG []byte
	// Text says where the page's text is, if the renderer knows. With it, text
	// that is ignored is masked in the picture at once, with no learning.
	Text []TextBox
	// Watched are the areas of the elements that the selector picks, and Ignored
	// those that an ignore selector matches, if the renderer knows. If there are
	// watched areas, only they are compared.
	Watched, Ignored []Region
}

// A TextBox is a text node and the area that it covers.
type TextBox struct {
	Text string
	Region
}

func rectangles(regions []Region) (areas []image.Rectangle) {
	for _, r := range regions {
		areas = append(areas, r.Rect())
	}
	return areas
}

func regions(areas []image.Rectangle) (all []Region) {
	for _, area := range areas {
		all = append(all, regionOf(area))
	}
	return all
}

func (s *Screenshot) internal() *detect.Screenshot {
	if s == nil {
		return nil
	}
	shot := &detect.Screenshot{PNG: s.PNG, Boxes: visual.Boxes{Watched: rectangles(s.Watched), Ignored: rectangles(s.Ignored)}}
	for _, box := range s.Text {
		shot.Text = append(shot.Text, visual.TextBox{Text: box.Text, Area: box.Rect()})
	}
	return shot
}

func newScreenshot(s *detect.Screenshot) *Screenshot {
	if s == nil {
		return nil
	}
	shot := &Screenshot{PNG: s.PNG, Watched: regions(s.Boxes.Watched), Ignored: regions(s.Boxes.Ignored)}
	for _, box := range s.Text {
		shot.Text = append(shot.Text, TextBox{box.Text, regionOf(box.Area)})
	}
	return shot
}
