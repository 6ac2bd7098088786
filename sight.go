package cif

import (
	"fmt"
	"image"
	"math/bits"
	"slices"
	"strings"

	"github.com/cif/cif/internal/pack"
)

// A Screenshot is a picture of a whole page.
type Screenshot struct {
	PNG []byte
	// Text says where the page's text is, if the renderer knows. With it, text
	// that is ignored is masked in the picture at once, with no learning.
	Text []TextBox
}

// A TextBox is a text node and the area that it covers.
type TextBox struct {
	Text string
	Region
}

// A shot is a decoded screenshot.
type shot struct {
	png   string
	image image.Image
	text  []TextBox
}

// sight is what the visual layer remembers.
type sight struct {
	png   string // the accepted screenshot
	areas []area
}

// An area is a part of the screenshot that has changed lately.
type area struct {
	Region
	// changes has a bit for each recent visit, the last one lowest.
	changes uint8
}

// noisy reports whether the area changed on most of the last visits: the last
// two, or three of the last five.
func (a area) noisy() bool { return a.changes&3 == 3 || bits.OnesCount8(a.changes&31) >= 3 }

const maxAreas = 64

func (s *sight) code(c *pack.Codec) {
	c.String(&s.png)
	pack.Slice(c, &s.areas, func(a *area) {
		for _, n := range [...]*int{&a.X, &a.Y, &a.Width, &a.Height} {
			pack.Int(c, n)
		}
		pack.Int(c, &a.changes)
	})
}

// NeedsScreenshot reports whether the visual layer wants a screenshot with a
// capture that normalizes to doc.
func (d *Detector) NeedsScreenshot(s State, doc *Document) bool {
	mode := d.judge.opts.Visual
	differs := !s.saw(doc) && (s.text != doc.content.Digest || s.look != doc.content.Page.Look)
	return mode == VisualAlways || mode == VisualOnChange && (s.sight.png == "" || differs)
}

// attach gives a document its screenshot, if the visual layer is on.
func (d *Detector) attach(doc *Document, s *Screenshot) error {
	if s == nil || d.judge.opts.Visual == "" {
		return nil
	}
	img, err := DecodePNG(s.PNG, d.normalizer.limits)
	if err == nil {
		doc.shot = &shot{string(s.PNG), img, s.Text}
	}
	return err
}

// look runs the visual layer. It adds its findings to r, and returns what to remember.
func (h *hearing) look(r *Result, c course, renewed bool) sight {
	seen, now := h.state.sight, h.doc.shot
	if h.judge.opts.Visual == "" {
		return sight{}
	}
	if now == nil {
		return sight{seen.png, age(seen.areas, nil, h.doc.repeat)}
	}
	before, err := DecodePNG([]byte(seen.png), h.judge.opts.Limits)
	if err != nil || renewed { // there is none yet, or none to compare with
		return sight{png: now.png}
	}
	pair := alignImages(before, now.image)
	areas := slices.Clone(seen.areas)
	for i := range areas {
		areas[i].Region = regionOf(pair.rows.Follow(areas[i].Rect()))
	}
	masks := h.textMasks()
	changed := pair.diff(PixelOptions{Masks: masks})
	size := now.image.Bounds().Size()
	learned := age(areas, slices.DeleteFunc(slices.Clone(changed.Regions), func(r Region) bool {
		return 4*r.Width*r.Height > size.X*size.Y // that much is the page, not an advert on it
	}), h.doc.repeat)
	if h.doc.repeat {
		areas = learned
	}
	known := len(masks)
	for _, region := range changed.Regions {
		if slices.ContainsFunc(areas, func(a area) bool { return a.noisy() && a.explains(region) }) {
			masks = append(masks, region.Rect())
			where := fmt.Sprintf("%d×%d at %d,%d", region.Width, region.Height, region.X, region.Y)
			r.Ignored = append(r.Ignored, Ignored{ReasonVisualNoise, where, where})
		}
	}
	if len(masks) > known {
		changed = pair.diff(PixelOptions{Masks: masks})
	}
	r.Layers.Visual, r.Score = changed.Share, max(r.Score, changed.Share)
	if changed.Share == 0 || c == adopt {
		return sight{now.png, learned}
	}
	if !r.Changed && changed.Share < h.judge.opts.Sensitivity || c == wait {
		r.Ignored = append(r.Ignored, Ignored{Reason: ReasonBelowThreshold, After: fmt.Sprintf("%.3g%% of the screenshot", 100*changed.Share)})
		return sight{seen.png, age(seen.areas, nil, h.doc.repeat)}
	}
	if r.Visual = &changed; !r.Changed {
		r.Changed, r.Type = true, TypeContentChange
	}
	return sight{now.png, learned}
}

// textMasks covers the text whose change a rule has explained. The boxes are
// widened, since the text that was there may have been longer.
func (h *hearing) textMasks() (masks []image.Rectangle) {
	const most = 200 // blocks; each is searched for every box
	for _, box := range h.doc.shot.text {
		text := strings.Join(strings.Fields(box.Text), " ")
		for _, i := range h.Ignored[:min(len(h.Ignored), most)] {
			if text != "" && strings.Contains(i.After, text) && !strings.Contains(i.Before, text) && 3*len(text) >= min(len(i.After), 12) {
				spare := 2 + box.Width*max(len(i.Before)-len(i.After)+2, 2)/len(text)
				masks = append(masks, image.Rect(box.X-spare, box.Y-2, box.X+box.Width+spare, box.Y+box.Height+2))
				break
			}
		}
	}
	return masks
}

// explains reports whether a region is the area changing again: it lies in the
// area, or makes it at most twice as large.
func (a area) explains(r Region) bool {
	both := a.Rect().Union(r.Rect())
	return a.Rect().Inset(-8).Overlaps(r.Rect()) && both.Dx()*both.Dy() <= 2*(a.Width+8)*(a.Height+8)
}

// age returns the areas after a visit on which the given regions changed. A
// change between back-to-back captures makes its area noisy at once.
func age(areas []area, changed []Region, repeat bool) []area {
	areas, mark := slices.Clone(areas), uint8(3)
	if !repeat {
		mark = 1
		for i := range areas {
			areas[i].changes <<= 1
		}
	}
	for _, r := range changed {
		i := slices.IndexFunc(areas, func(a area) bool { return a.explains(r) || !a.noisy() && a.Rect().Overlaps(r.Rect()) })
		if i >= 0 {
			areas[i] = area{regionOf(areas[i].Rect().Union(r.Rect())), areas[i].changes | mark}
		} else if len(areas) < maxAreas {
			areas = append(areas, area{r, mark})
		}
	}
	return slices.DeleteFunc(areas, func(a area) bool { return a.changes == 0 })
}
